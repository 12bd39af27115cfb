//! Keeping a route from being read against another map, or one that has changed since it was found.

use crate::base::{Error, FoundOn, Result};
use crate::grid::Grid;
use crate::trace::Route;

impl Route {
    /// Fails with [`Error::GridChanged`] if `grid` is the route's own, but an edit lies between the
    /// two. A clone that was taken before the edit still has the route's map.
    pub fn check_up_to_date(&self, grid: &Grid) -> Result<()> {
        let has_changed = self.found_on.is_outdated_by(grid.0.history.version);
        if has_changed { Err(Error::GridChanged) } else { Ok(()) }
    }

    /// `grid` as the route's query saw it, unless it is another grid, or has changed since.
    pub(super) fn own_grid<'a>(&self, grid: &Grid<'a>) -> Result<Grid<'a>> {
        if self.found_on.is_other_map(grid.0.history.version) {
            return Err(Error::OtherGrid);
        }
        self.check_up_to_date(grid)?;
        self.overlay.clone().map_or_else(|| Ok(grid.clone()), |it| grid.with_overlay(it))
    }

    /// Records that it was found on `grid` as that is now.
    pub(super) fn belong_to(&mut self, grid: &Grid) {
        self.found_on = FoundOn(Some(grid.0.history.version));
        self.overlay = grid.0.graph.overlay().cloned();
    }
}
