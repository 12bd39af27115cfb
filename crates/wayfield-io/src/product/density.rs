//! Counts the routes that pass each cell.

use wayfield::Buffer;

use super::Trip;
use crate::{Map, Result, memory};

impl Map<'_> {
    /// Counts the routes that pass each cell. A knight's step counts in the cells that it crosses.
    pub fn density(&self, trips: &[Trip]) -> Result<Buffer<u32>> {
        self.check_on_map(trips)?;
        let (routes, shape) =
            (memory::collect(trips.iter().map(Trip::cells))?, self.grid().shape());
        let jumps = |trip: &Trip| memory::collect(trip.route.into_iter().flat_map(|it| it.jumps()));
        let jumps = memory::try_collect(trips.iter().map(jumps))?;
        let is_jump = |route: usize, at| jumps[route].binary_search(&at).is_ok();
        Ok(self
            .options
            .progress
            .step("counting", None, |work| wayfield_gis::density(shape, &routes, is_jump, work))?)
    }
}
