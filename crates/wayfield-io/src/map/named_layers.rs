//! A grid's layers by name, which is how they cross to and from the language bindings.
//!
//! The names are `passable`, `cost`, `height`, `on_foot`, `unknown`, `current east`,
//! `current north`, and `step E` and the like. Pickles hold them, so they must keep their meaning.

use wayfield::{Grid, GridBuilder, PerCell};

use crate::error::{Error, Result};

/// Gives `builder` each of the `named` layers.
pub fn with_layers(
    mut builder: GridBuilder<'static>,
    named: Vec<(String, PerCell<'static>)>,
) -> Result<GridBuilder<'static>> {
    let mut current = [None, None];
    for (name, quantity) in named {
        match (name.as_str(), name.strip_prefix("step "), quantity) {
            ("passable", _, PerCell::Layer(layer)) => builder = builder.passable(layer),
            ("cost", _, PerCell::Layer(layer)) => builder = builder.cost(layer),
            ("height", _, PerCell::Layer(layer)) => builder = builder.height(layer),
            ("on_foot", _, PerCell::Layer(layer)) => builder = builder.on_foot(layer),
            ("unknown", _, PerCell::Layer(layer)) => builder = builder.unknown(layer),
            ("current east", _, part) => current[0] = Some(part),
            ("current north", _, part) => current[1] = Some(part),
            (_, Some(step), factor) => builder = builder.step(step.parse()?, factor),
            _ => return Err(Error::invalid(format!("there is no layer named {name}"))),
        }
    }
    Ok(if let [Some(east), Some(north)] = current { builder.current(east, north) } else { builder })
}

/// Every layer that `grid` has.
pub fn layers(grid: &Grid<'static>) -> Vec<(String, PerCell<'static>)> {
    let main = [("passable", grid.passable()), ("cost", grid.cost()), ("height", grid.height())];
    let main = main.into_iter().filter_map(|(name, layer)| Some((name, layer?.clone())));
    main.map(|(name, layer)| (name.into(), PerCell::Layer(layer)))
        .chain(more_layers(grid))
        .collect()
}

/// Those beyond `passable`, `cost` and `height`.
pub fn more_layers(grid: &Grid<'static>) -> Vec<(String, PerCell<'static>)> {
    let masks = [("on_foot", grid.on_foot()), ("unknown", grid.unknown())].into_iter();
    let masks = masks.filter_map(|(name, mask)| Some((name.into(), PerCell::Layer(mask?.clone()))));
    let current = ["east", "north"].iter().zip(grid.current().into_iter().flatten());
    let current = current.map(|(name, part)| (format!("current {name}"), part.clone()));
    let steps = grid.steps().iter().map(|(name, factor)| (format!("step {name}"), factor.clone()));
    masks.chain(current).chain(steps).collect()
}
