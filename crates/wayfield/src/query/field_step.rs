//! Moving down a [`Field`] one cell at a time.

use super::descent::refine;
use super::field::Field;
use crate::base::{Cell, Error, Result, push};
use crate::graph::{Orientation, Step, Stepper, seed_at};
use crate::kernel::{Distance, Precision};
use crate::solve::{Router, StepRun};
use crate::trace::{Move, step_down, straighten_by_cost};

/// A route may begin with any move whose total is within this share of the least. It is far more than
/// rounding, which grows with the route and not with the distance.
const TIE: f64 = 1e-7;
/// The same in 32-bit floats.
const SINGLE_TIE: f64 = 1e-3;

impl<D: Distance, B: AsRef<[D]>> Field<'_, D, B> {
    /// The next cell from `cell` toward its source, by a step or a link. There is none at a source,
    /// nor where the field is not reached.
    ///
    /// Among equal steps it takes the one that [`route`](Self::route) would, so a chase runs straight.
    /// Across free cells and at any angle, it follows [`direction`](Self::direction). If that cell is
    /// one to `avoid`, it is the nearer cell with the cheapest way on, among the others, if any.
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
        let (stepper, cell) = (self.inputs.stepper(), cell.into());
        self.with_router(&stepper, &mut |router| self.step_from(router, cell, &avoid))
    }

    /// Moves each of `cells` by its [`step`](Self::step). One that has none stays where it is. They do
    /// not make way for each other, so two may come to the same cell.
    pub fn step_all(&self, cells: &mut [Cell], avoid: impl Fn(Cell) -> bool) -> Result<()> {
        let stepper = self.inputs.stepper();
        let step_each = &mut |router: &mut Router| {
            for cell in cells.iter_mut() {
                *cell = self.step_from(router, *cell, &avoid)?.unwrap_or(*cell);
                router.count_work(1)?;
            }
            Ok(None)
        };
        self.with_router(&stepper, step_each).map(drop)
    }

    fn with_router(
        &self,
        stepper: &Stepper,
        work: &mut dyn FnMut(&mut Router) -> Result<Option<Cell>>,
    ) -> Result<Option<Cell>> {
        let (grid, options) = (self.inputs.searched(), &self.inputs.options);
        grid.0.searchers.lend(|it| work(&mut options.router(grid, stepper, &mut it.0.scratch)))
    }

    fn step_from(
        &self,
        router: &mut Router,
        cell: Cell,
        avoid: &dyn Fn(Cell) -> bool,
    ) -> Result<Option<Cell>> {
        let (field, stepper) = (self.solved(), router.stepper);
        let here = field.at(stepper.graph.check(cell)?);
        if here.is_infinite() || seed_at(self.roots()?, cell).is_some() {
            return Ok(None);
        }
        // The moves to nearer cells: how many are about as good as any, and the best that is free.
        let (mut tied, mut last_tied, mut best) = (0, cell, (f64::INFINITY, None));
        let (back, is_nearer) =
            (self.inputs.orientation.reversed(), |_: &_, next| field.at(next) < here);
        let tie = if D::PRECISION == Precision::Single { SINGLE_TIE } else { TIE };
        let mut is_exact = false;
        stepper.expand_with_links(cell, back, &mut (), is_nearer, |(), _, next, cost| {
            let total = stepper.precision.sum(field.at(next), cost);
            if total <= here + tie * (here.abs() + cost) {
                (tied, last_tied, is_exact) = (tied + 1, next, is_exact || total == here);
            }
            if total < best.0 && !avoid(next) {
                best = (total, Some(next));
            }
        });
        let by_direction = || Ok::<_, Error>(self.onward(stepper, cell)?.map(|(_, next)| next));
        let preferred = match tied {
            _ if !is_exact || stepper.graph.properties.any_angle.is_some() => by_direction()?,
            1 => Some(last_tied),
            // Only steps that get nearer, and directions, are sure never to lead in a circle.
            _ => match self.first_of_route(router, cell)? {
                Some(next) if field.at(next) < here => Some(next),
                _ => by_direction()?,
            },
        };
        Ok(if preferred.is_some_and(avoid) { best.1 } else { preferred })
    }

    /// The cell beside `cell` on its [route](Self::route).
    fn first_of_route(&self, router: &mut Router, cell: Cell) -> Result<Option<Cell>> {
        let (field, graph, way) = (self.solved(), router.stepper.graph, self.inputs.orientation);
        if self.list_first_stretch(router, cell)? {
            router.count_work(router.scratch.steps.len())?;
            if may_begin_otherwise(&router.scratch.steps) {
                straighten_by_cost(router, cell)?;
            }
            return Ok(graph.neighbour(cell, Step::of(router.scratch.steps[0])));
        }
        let runs = self.descend(router, cell)?;
        let mut runs = refine(router, runs, way, &|cell| field.at(cell), &|_| false)?;
        if way == Orientation::Forward {
            StepRun::reverse_all(&mut runs);
        }
        Ok(match runs[0].codes.first() {
            Some(&code) => graph.neighbour(cell, Step::of(code)),
            None => runs.get(1).map(|run| run.first),
        })
    }

    /// Lists the router's steps down from `cell`, as long as they have only two headings. It tells
    /// whether those alone decide how the route begins, which spares finding the rest.
    fn list_first_stretch(&self, router: &mut Router, mut cell: Cell) -> Result<bool> {
        let (field, stepper, roots) = (self.solved(), router.stepper, self.roots()?);
        let (graph, steps) = (stepper.graph, &mut router.scratch.steps);
        let way = (self.inputs.orientation, graph.properties.has_zigzags);
        let may_change_source = way.1 && !self.has_one_source();
        let may_be_flat = graph.properties.has_free_steps || !graph.links.is_empty();
        if way.0 == Orientation::Forward || may_change_source || may_be_flat {
            return Ok(false);
        }
        steps.clear();
        let mut headings = [None; 2];
        while seed_at(roots, cell).is_none() {
            let Some((step, next)) = step_down(stepper, way, cell, |cell| field.at(cell)) else {
                return Ok(false);
            };
            let heading = graph.heading(cell, step);
            if !headings.iter_mut().any(|known| *known.get_or_insert(heading) == heading) {
                break;
            }
            push(steps, step.code)?;
            cell = next;
        }
        Ok(true)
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

/// Whether straightening may change the first of these steps. A line begins with its commoner step.
fn may_begin_otherwise(steps: &[u8]) -> bool {
    let mut lead = 0;
    steps.iter().any(|&code| {
        lead += if code == steps[0] { 1 } else { -1 };
        lead <= 0
    })
}
