//! Rules from keyword arguments.

use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};
use wayfield::{Error, Rules, Spacing, Wrap};

use crate::errors;

/// `rules` with each rule in `given` set.
pub(crate) fn apply(mut rules: Rules, given: &Bound<'_, PyDict>) -> PyResult<Rules> {
    for (name, value) in given {
        let name: &str = name.extract()?;
        let optional = || (!value.is_none()).then(|| number(name, &value)).transpose();
        match name {
            "moves" => rules.moves = choice(&value)?,
            "corners" => rules.corners = choice(&value)?,
            "charge" => rules.charge = choice(&value)?,
            "wrap" => rules.wrap = if value.is_none() { Wrap::None } else { choice(&value)? },
            "walk" => rules.walk = (!value.is_none()).then(|| choice(&value)).transpose()?,
            "spacing" => rules.spacing = spacing(&value)?,
            "diagonal" => rules.diagonal = optional()?,
            "max_climb" => rules.max_climb = optional()?,
            "max_drop" => rules.max_drop = optional()?,
            "max_slope" => rules.max_slope = optional()?,
            "clearance" => rules.clearance = optional()?.unwrap_or(0.0),
            _ => return Err(PyValueError::new_err(format!("there is no rule named {name}"))),
        }
    }
    Ok(rules)
}

/// The keyword arguments that give `rules`.
pub(crate) fn to_dict<'py>(
    py: Python<'py>,
    rules: &Rules,
    rows: usize,
) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    dict.set_item("moves", rules.moves.to_string().parse::<u8>()?)?;
    dict.set_item("corners", rules.corners.to_string())?;
    dict.set_item("diagonal", rules.diagonal)?;
    dict.set_item("wrap", (rules.wrap != Wrap::None).then(|| rules.wrap.to_string()))?;
    match rules.spacing.uniform() {
        Some((row_step, col_step)) if row_step == col_step => dict.set_item("spacing", row_step)?,
        Some(steps) => dict.set_item("spacing", steps)?,
        None => {
            let by_row: Vec<_> = (0..rows).map(|row| rules.spacing.at(row)).collect();
            dict.set_item("spacing", by_row)?;
        }
    }
    dict.set_item("charge", rules.charge.to_string())?;
    dict.set_item("max_climb", rules.max_climb)?;
    dict.set_item("max_drop", rules.max_drop)?;
    dict.set_item("max_slope", rules.max_slope)?;
    dict.set_item("walk", rules.walk.map(|walk| walk.to_string()))?;
    dict.set_item("clearance", rules.clearance)?;
    Ok(dict)
}

/// The argument called `name`, as a number. `diagonal=True` or `snap=True` is a switch in other
/// libraries, and must not pass for a length of 1.
pub(crate) fn number(name: &str, value: &Bound<'_, PyAny>) -> PyResult<f64> {
    let number = value.extract().ok().filter(|_| !value.is_instance_of::<PyBool>());
    number.ok_or_else(|| PyValueError::new_err(format!("{name} must be a number, not {value:?}")))
}

fn choice<T: FromStr<Err = Error>>(value: &Bound<'_, PyAny>) -> PyResult<T> {
    value.str()?.to_str()?.parse().map_err(errors::engine)
}

fn spacing(value: &Bound<'_, PyAny>) -> PyResult<Spacing> {
    if let Ok(side) = value.extract() {
        Ok(Spacing::square(side))
    } else if let Ok(by_row) = value.extract::<Vec<[f64; 2]>>() {
        Ok(Spacing::by_row(by_row.into_iter().map(Into::into).collect::<Vec<_>>()))
    } else if let Ok([row_step, col_step]) = value.extract::<[f64; 2]>() {
        Ok(Spacing::new(row_step, col_step))
    } else {
        Err(PyValueError::new_err(format!(
            "spacing must be a number, a (row step, column step), or one such pair for each row, \
             not {value:?}"
        )))
    }
}
