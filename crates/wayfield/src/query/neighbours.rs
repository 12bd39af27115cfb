//! The cells that are one move away.

use crate::base::{Cell, Result, sort_by, with_capacity};
use crate::graph::{Orientation, STEPS};
use crate::grid::Grid;

impl Grid<'_> {
    /// The cells that one step or link leads to from `cell`, row after row, each with the least cost
    /// of going there. A blocked cell has none.
    ///
    /// ```
    /// use wayfield::{Cell, Grid, Layer};
    ///
    /// let grid = Grid::builder().cost(Layer::new(1, 3, [2, 1, 5])).build()?;
    /// assert_eq!(grid.neighbours((0, 1))?, [(Cell::new(0, 0), 2.0), (Cell::new(0, 2), 5.0)]);
    /// # Ok::<(), wayfield::Error>(())
    /// ```
    pub fn neighbours(&self, cell: impl Into<Cell>) -> Result<Vec<(Cell, f64)>> {
        let (stepper, way) = (self.stepper(), Orientation::Forward);
        let cell = stepper.graph.check(cell.into())?;
        let mut found = with_capacity(STEPS.len() + stepper.graph.links.at(cell, way).len())?;
        if stepper.is_open(cell) {
            stepper.for_each_move(cell, way, &mut |_, next, cost| found.push((next, cost)));
        }
        sort_by(&mut found, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        found.dedup_by_key(|it| it.0);
        found.retain(|it| it.0 != cell);
        Ok(found)
    }
}
