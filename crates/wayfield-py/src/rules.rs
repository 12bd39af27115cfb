//! Converts rules to and from keyword arguments.

use numpy::PyUntypedArray;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyString};
use wayfield::Rules;
use wayfield_io::Options;
use wayfield_request::{Listing, RuleValue};

use crate::{allocate, errors};

/// Options that override each rule in `given`.
pub(crate) fn options(given: &Bound<'_, PyDict>) -> PyResult<Options> {
    options_by(given, Options::set)
}

/// The same, with another way to `set` a rule.
pub(crate) fn options_by(
    given: &Bound<'_, PyDict>,
    set: fn(&mut Options, &str, RuleValue) -> wayfield_io::Result<()>,
) -> PyResult<Options> {
    let mut options = Options::default();
    options.wording = errors::KEYWORDS;
    for (name, value) in given {
        if value.is_instance_of::<PyList>() || value.is_instance_of::<PyUntypedArray>() {
            allocate::check(value.len().unwrap_or(0), 64)?;
        }
        set(&mut options, name.extract()?, rule_value(&value)).map_err(errors::files)?;
    }
    Ok(options)
}

pub(crate) fn rule_value(value: &Bound<'_, PyAny>) -> RuleValue {
    if value.is_none() {
        RuleValue::Off
    } else if value.is_instance_of::<PyString>() {
        RuleValue::Word(value.to_string())
    } else if let Some(number) = as_number(value) {
        RuleValue::Number(number)
    } else if let Ok(pairs) = value.extract::<Vec<[f64; 2]>>() {
        RuleValue::ByRow(pairs.into_iter().map(Into::into).collect())
    } else if let Ok([first, second]) = value.extract::<[f64; 2]>() {
        RuleValue::Pair(first, second)
    } else {
        RuleValue::Other(value.to_string())
    }
}

/// The keyword arguments that give `rules`, on a grid with so many rows.
pub(crate) fn to_dict<'py>(
    py: Python<'py>,
    rules: &Rules,
    rows: usize,
) -> PyResult<Bound<'py, PyDict>> {
    allocate::check(if rules.spacing.uniform().is_some() { 0 } else { rows }, 160)?;
    let dict = PyDict::new(py);
    for (name, value) in Listing::Basic.of(rules, rows) {
        match value {
            RuleValue::Word(word) => match word.parse::<u8>() {
                Ok(count) => dict.set_item(name, count),
                Err(_) => dict.set_item(name, word),
            },
            RuleValue::Number(number) => dict.set_item(name, number),
            RuleValue::Pair(first, second) => dict.set_item(name, (first, second)),
            RuleValue::Size(size) => dict.set_item(name, (size.rows, size.cols)),
            RuleValue::ByRow(pairs) => dict.set_item(name, pairs),
            _ => dict.set_item(name, py.None()),
        }?;
    }
    Ok(dict)
}

/// The argument called `name`, as a number.
pub(crate) fn number(name: &str, value: &Bound<'_, PyAny>) -> PyResult<f64> {
    let wrong = || PyValueError::new_err(format!("{name} must be a number, not {value:?}"));
    as_number(value).ok_or_else(wrong)
}

/// `diagonal=True` or `snap=True` is a switch in other libraries, so a boolean is no number here.
fn as_number(value: &Bound<'_, PyAny>) -> Option<f64> {
    value.extract().ok().filter(|_| !value.is_instance_of::<PyBool>())
}

/// The length called `name`, from a number or from text such as `2km`, on a map whose lengths may be
/// `in_metres`. The engine checks the range of a number.
#[pyfunction]
pub(crate) fn length(name: &str, given: &Bound<'_, PyAny>, in_metres: bool) -> PyResult<f64> {
    let Ok(text) = given.cast::<PyString>() else { return number(name, given) };
    let amount = wayfield_io::Amount::parse_length(name, text.to_str()?);
    amount.and_then(|it| it.length(name, in_metres)).map_err(errors::files)
}
