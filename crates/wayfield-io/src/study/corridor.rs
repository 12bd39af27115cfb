//! Refuses a corridor whose best route would join a place to itself.

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::memory;
use crate::places::Place;

impl Place {
    /// Checks the ends of a corridor. An area may not be at both, and nor may a whole list of places.
    pub fn check_corridor(starts: &[Self], goals: &[Self]) -> Result<()> {
        memory::check(48 * (starts.len() + goals.len()))?;
        let [from, to] = [starts, goals]
            .map(|places| places.iter().map(|place| &place.cells[..]).collect::<HashSet<_>>());
        let are_same = from.len() > 1 && from == to;
        let is_at_both = |it: &&Self| (are_same || it.is_area) && to.contains(&it.cells[..]);
        let Some(place) = starts.iter().find(is_at_both) else { return Ok(()) };
        let cause = format!(
            "'{}' is both a start and a goal, so the corridor would only join it to itself",
            place.label()
        );
        Err(Error::invalid(cause).help("give different places for the two ends"))
    }
}
