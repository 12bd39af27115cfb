//! Converts the places and the options of a query.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};
use wayfield_request::{OptionKind, Request, RuleValue};

use crate::grid::Grid;
use crate::places::Places;
use crate::rules::{number, rule_value};
use crate::{cells, errors, interrupt};

/// The starts, any goals, any stops, the most threads, and the options by name.
#[derive(FromPyObject)]
pub(crate) struct Given<'py>(
    Places<'py>,
    Option<Places<'py>>,
    Option<Places<'py>>,
    usize,
    Bound<'py, PyDict>,
);

impl Given<'_> {
    /// The request. An option that is `None` keeps its default.
    pub fn request(&self, grid: &Grid) -> PyResult<Request> {
        let (Self(starts, goals, via, threads, options), shape) = (self, grid.engine().shape());
        let sources = |it: &Option<Places>| it.as_ref().map(|it| it.sources(shape)).transpose();
        let mut request = Request::new(starts.sources(shape)?, sources(goals)?);
        (request.via, request.threads) = (sources(via)?.unwrap_or_default(), *threads);
        request.monitor = Some(interrupt::monitor());
        request.has_chosen_corners = grid.0.options().corners.is_some();
        for (name, value) in options.iter().filter(|(_, value)| !value.is_none()) {
            let name = name.extract()?;
            if let "avoid" | "stop_at" = name {
                let list = if name == "avoid" { &mut request.avoid } else { &mut request.stop_at };
                *list = cells::many(value.cast()?, shape)?;
                continue;
            }
            let value = match Request::kind(name) {
                OptionKind::Flag => RuleValue::Flag(value.is_truthy()?),
                OptionKind::DistanceByAngle if value.cast::<PyMapping>().is_ok() => {
                    by_angle(grid, name, value.cast()?)?
                }
                OptionKind::Distance | OptionKind::DistanceByAngle => {
                    RuleValue::Number(grid.distance(name, &value)?)
                }
                OptionKind::Length => RuleValue::Number(grid.length(name, &value)?),
                OptionKind::Plain => rule_value(&value),
            };
            request.set(name, value).map_err(errors::files)?;
        }
        Ok(request)
    }
}

/// The option `name` as rows of an angle and a distance in the grid's own unit.
fn by_angle(grid: &Grid, name: &str, given: &Bound<'_, PyMapping>) -> PyResult<RuleValue> {
    let row = |item: Bound<'_, PyAny>| {
        let (angle, cost): (Bound<'_, PyAny>, Bound<'_, PyAny>) = item.extract()?;
        Ok((number(&format!("an angle of {name}"), &angle)?, grid.distance(name, &cost)?))
    };
    given.items()?.iter().map(row).collect::<PyResult<_>>().map(RuleValue::ByRow)
}

/// The note on corners, if the query of that name has `reached` less than it would with others.
#[pyfunction]
pub(crate) fn corner_notes(
    py: Python<'_>,
    grid: &Grid,
    given: Given<'_>,
    query: &str,
    reached: usize,
) -> PyResult<Vec<String>> {
    let (request, query) = (given.request(grid)?, query.parse().map_err(errors::files)?);
    let (cells, grid) = (grid.engine().shape().cells(), grid.engine().clone());
    let hint = interrupt::run_over(py, cells, move || request.corner_hint(query, &grid, reached))?;
    Ok(hint.iter().map(|hint| hint.worded(errors::KEYWORDS)).collect())
}
