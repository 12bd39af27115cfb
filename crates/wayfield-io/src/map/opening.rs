//! Opens the walls that a legend, a list of walls or a text map put among the costs.

use wayfield::{Cell, Grid};

use crate::error::{Error, Result};
use crate::memory;

/// What the cells of a map that have no cost stand for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum MissingCosts {
    /// They are the user's own numbers, and stay blocked until they get a cost.
    #[default]
    Given,
    /// They are walls, which become plain ground when they are opened.
    Walls,
    /// They are walls among speeds, where no ground is plain.
    WallsAmongSpeeds,
}

impl MissingCosts {
    /// The costs that `cells` need for a change that gives only `passable`, if it opens any such wall.
    pub fn to_open(
        self,
        grid: &Grid,
        cells: &[Cell],
        passable: impl Iterator<Item = bool> + Clone,
    ) -> Result<Option<Vec<f64>>> {
        let Some(layer) = grid.cost().filter(|_| self != Self::Given) else { return Ok(None) };
        let changes = || cells.iter().copied().zip(passable.clone());
        let opens_wall = |&(cell, opens): &(Cell, bool)| opens && !layer.value(cell).is_finite();
        let Some((wall, _)) = changes().find(opens_wall) else { return Ok(None) };
        if self == Self::WallsAmongSpeeds {
            let error = Error::invalid(format!("the legend gives the wall at {wall} no speed"));
            return Err(error.help("to open it, set its cost too, in seconds per metre"));
        }
        let cost = |change| if opens_wall(&change) { 1.0 } else { layer.value(change.0) };
        memory::collect(changes().map(cost)).map(Some)
    }
}
