//! Converts rules to and from the properties of an object.

use js_sys::{Array, Object, Reflect};
use wasm_bindgen::prelude::*;
use wayfield::Rules;
use wayfield_io::Options;
use wayfield_request::{GivenRules, Listing, RuleValue};

use crate::arrays;
use crate::errors::{PROPERTIES, Result, camel_case};

/// The names of the rules of movement.
#[wasm_bindgen(js_name = ruleNames)]
pub fn rule_names() -> Vec<String> {
    GivenRules::NAMES.iter().map(|name| camel_case(name)).collect()
}

/// The row and the column of each step, one after the other.
#[wasm_bindgen(js_name = stepOffsets)]
pub fn step_offsets() -> Vec<i32> {
    wayfield::STEPS.iter().flat_map(|&(rows, cols)| [rows as i32, cols as i32]).collect()
}

/// The name of each step on square cells.
#[wasm_bindgen(js_name = stepNames)]
pub fn step_names() -> Vec<String> {
    wayfield::Compass::ALL.iter().map(|step| step.name().into()).collect()
}

/// The directions that are no steps: by a link, at a source, and unreached.
#[wasm_bindgen(js_name = directionCodes)]
pub fn direction_codes() -> Vec<u8> {
    vec![wayfield::BY_LINK, wayfield::AT_SOURCE, wayfield::UNREACHED]
}

/// Options that override rules. `values` has one for each of [`rule_names`], or `undefined`.
pub(crate) fn options(values: &Array) -> Result<Options> {
    let mut options = Options::default();
    options.wording = PROPERTIES;
    for (name, value) in GivenRules::NAMES.iter().zip(values.iter()) {
        if !value.is_undefined() {
            options.set(name, rule_value(&value)?)?;
        }
    }
    Ok(options)
}

pub(crate) fn rule_value(value: &JsValue) -> Result<RuleValue> {
    let pair = |value: &JsValue| {
        let pair = value.dyn_ref::<Array>().filter(|pair| pair.length() == 2)?;
        pair.get(0).as_f64().zip(pair.get(1).as_f64())
    };
    if let Some(rows) = value.dyn_ref::<Array>() {
        // The rule makes copies of its own.
        arrays::check_room((rows.length() as usize).saturating_mul(128))?;
        if let Some(pairs) = rows.iter().map(|row| pair(&row)).collect() {
            return Ok(RuleValue::ByRow(pairs));
        }
    }
    Ok(if value.is_null() {
        RuleValue::Off
    } else if let Some(word) = value.as_string() {
        RuleValue::Word(word)
    } else if let Some(number) = value.as_f64() {
        RuleValue::Number(number)
    } else if let Some((first, second)) = pair(value) {
        RuleValue::Pair(first, second)
    } else {
        let shown = js_sys::JSON::stringify(value).ok().and_then(|json| json.as_string());
        RuleValue::Other(shown.unwrap_or_else(|| "that value".into()))
    })
}

/// The properties that give `rules` on a grid with so many rows: all, or those that are not at
/// their defaults.
pub(crate) fn to_object(rules: &Rules, rows: usize, with_defaults: bool) -> Result<Object> {
    arrays::check_room(if rules.spacing.uniform().is_some() {
        0
    } else {
        rows.saturating_mul(16)
    })?;
    let pair =
        |(first, second): (f64, f64)| JsValue::from(Array::of2(&first.into(), &second.into()));
    let (object, listing) =
        (Object::new(), if with_defaults { Listing::All } else { Listing::Changed });
    for (name, value) in listing.of(rules, rows) {
        let value = match value {
            RuleValue::Word(word) => word.parse::<u8>().map_or_else(|_| word.into(), JsValue::from),
            RuleValue::Number(number) => number.into(),
            RuleValue::Pair(first, second) => pair((first, second)),
            RuleValue::Size(size) => pair((size.rows as f64, size.cols as f64)),
            RuleValue::ByRow(pairs) => pairs.into_iter().map(pair).collect::<Array>().into(),
            _ => JsValue::NULL,
        };
        // Setting a property of a new, plain object cannot fail.
        let _ = Reflect::set(&object, &camel_case(name).into(), &value);
    }
    Ok(object)
}
