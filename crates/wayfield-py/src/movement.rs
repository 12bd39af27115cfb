//! The layers beyond passable, cost and height, which cross to and from Python by name.
//!
//! The names are `on_foot`, `unknown`, `current east`, `current north`, and `step E` and the like.
//! Pickles hold them, so they must keep their meaning.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wayfield::{Grid, GridBuilder, PerCell};

use crate::errors;
use crate::layer::LayerArray;

/// A number for all cells, or a layer.
#[derive(FromPyObject)]
pub(crate) enum Quantity<'py> {
    Uniform(f64),
    Layer(LayerArray<'py>),
}

/// Gives `builder` each of the `named` layers.
pub(crate) fn add(
    mut builder: GridBuilder<'static>,
    named: Vec<(String, Quantity<'_>)>,
) -> PyResult<GridBuilder<'static>> {
    let mut current = [None, None];
    for (name, quantity) in named {
        let quantity = match quantity {
            Quantity::Uniform(value) => PerCell::Uniform(value),
            Quantity::Layer(array) => PerCell::Layer(array.layer()?),
        };
        match (name.as_str(), name.strip_prefix("step "), quantity) {
            ("on_foot", _, PerCell::Layer(layer)) => builder = builder.on_foot(layer),
            ("unknown", _, PerCell::Layer(layer)) => builder = builder.unknown(layer),
            ("current east", _, part) => current[0] = Some(part),
            ("current north", _, part) => current[1] = Some(part),
            (_, Some(step), factor) => {
                builder = builder.step(step.parse().map_err(errors::engine)?, factor)
            }
            _ => return Err(PyValueError::new_err(format!("there is no layer named {name}"))),
        }
    }
    Ok(if let [Some(east), Some(north)] = current { builder.current(east, north) } else { builder })
}

/// Those that `grid` has.
pub(crate) fn of(grid: &Grid<'static>) -> Vec<(String, PerCell<'static>)> {
    let masks = [("on_foot", grid.on_foot()), ("unknown", grid.unknown())].into_iter();
    let masks = masks.filter_map(|(name, mask)| Some((name.into(), PerCell::Layer(mask?.clone()))));
    let current = ["east", "north"].iter().zip(grid.current().into_iter().flatten());
    let current = current.map(|(name, part)| (format!("current {name}"), part.clone()));
    let steps = grid.steps().iter().map(|(name, factor)| (format!("step {name}"), factor.clone()));
    masks.chain(current).chain(steps).collect()
}
