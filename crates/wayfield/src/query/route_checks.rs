//! Refusing the options of routes that are bad, or do not go together.

use super::options::Options;
use super::turning::Turning;
use crate::base::{Error, Result};
use crate::grid::Grid;

impl Options {
    /// Does what [`Self::check`] does, and refuses options of routes that are bad or do not go
    /// together.
    pub fn check_for_routes(&self, grid: &Grid) -> Result<()> {
        self.check()?;
        if self.is_plain() {
            return Ok(());
        }
        Turning::new(&grid.0.graph, self)?;
        let is_any_angle = grid.0.graph.properties.any_angle.is_some();
        let has_turns = self.turn_cost.is_some() || self.fewest_turns;
        let (rule, problem) = match self.limit {
            Some(limit) if limit.is_nan() => ("limit", "must be a number, not NaN"),
            Some(_) if self.closest && (has_turns || is_any_angle || !self.via.is_empty()) => {
                let problem =
                    "with closest does not go with via, turn_cost, ties or any-angle moves";
                ("limit", problem)
            }
            _ => return Ok(()),
        };
        Err(Error::bad_rule(rule, problem))
    }
}
