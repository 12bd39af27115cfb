//! Moving down a [`Field`] one cell at a time.

use super::field::Field;
use crate::base::{Cell, Result};
use crate::graph::{Stepper, seed_at};
use crate::kernel::Distance;
use crate::trace::{Move, step_down};

impl<D: Distance, B: AsRef<[D]>> Field<'_, D, B> {
    /// The next cell from `cell` toward its source, by a step or a link. There is none at a source,
    /// nor where the field is not reached.
    ///
    /// It is where [`direction`](Self::direction) leads, unless that cell is one to `avoid`. Then it
    /// is the nearer cell with the cheapest way on, among those not to avoid, if there is one.
    ///
    /// ```
    /// use wayfield::{Cell, Grid, Layer};
    ///
    /// let grid = Grid::builder().passable(Layer::new(2, 2, [true; 4])).build()?;
    /// let (field, monster) = (grid.field_to([(1, 1)]).solve()?, Cell::new(0, 1));
    /// assert_eq!(field.step((0, 0), |_| false)?, Some(monster));
    /// assert_eq!(field.step((0, 0), |cell| cell == monster)?, Some(Cell::new(1, 0)));
    /// # Ok::<(), wayfield::Error>(())
    /// ```
    pub fn step(
        &self,
        cell: impl Into<Cell>,
        avoid: impl Fn(Cell) -> bool,
    ) -> Result<Option<Cell>> {
        let (field, stepper) = (self.solved(), self.grid().stepper());
        let cell = stepper.graph.check(cell.into())?;
        match self.onward(&stepper, cell)? {
            Some((_, next)) if avoid(next) => {}
            onward => return Ok(onward.map(|(_, next)| next)),
        }
        let (back, mut best) = (self.inputs.orientation.reversed(), (f64::INFINITY, None));
        let is_wanted = |_: &_, next| field.at(next) < field.at(cell) && !avoid(next);
        stepper.expand_with_links(cell, back, &mut best, is_wanted, |best, _, next, cost| {
            if field.at(next) + cost < best.0 {
                *best = (field.at(next) + cost, Some(next));
            }
        });
        Ok(best.1)
    }

    /// The move that the direction of `cell` stands for. The directions of the whole field are worked
    /// out only at a flat.
    pub(super) fn onward(&self, stepper: &Stepper, cell: Cell) -> Result<Option<Move>> {
        let field = self.solved();
        if self.derived.direction.get().is_none() {
            if field.at(cell).is_infinite() || seed_at(self.roots()?, cell).is_some() {
                return Ok(None);
            }
            let way = (self.inputs.orientation, false);
            if let Some(found) = step_down(stepper, way, cell, |cell| field.at(cell)) {
                return Ok(Some(found));
            }
        }
        Ok(self.directions()?.onward(stepper.graph, cell))
    }
}
