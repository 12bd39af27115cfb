//! Exact distances around the sources of an any-angle field.
//!
//! The sweeps interpolate between neighbours, which is least accurate where the front is most
//! curved: next to a point source. So the cells there start at the cost of the straight line from
//! the source, and the sweeps lower those that have a better way.
//!
//! A source's lines reach half way to the next source cell at most. So the work is bounded by the
//! size of the grid however many sources there are, and the cells of an area get none.

use super::search::FieldSearch;
use crate::base::{Buffer, Cell, Point, Result, Unwrapped, push, report, sort_by};
use crate::graph::{Orientation, Seed, Step, Stepper};

/// How far the lines reach, in cells. Beyond it, the error on open ground stays under 0.16%.
pub(crate) const LINE_RADIUS: isize = 24;

/// Calls `start` with each cell near one of the seeds, and the distance that a straight line gives it.
pub(crate) fn for_each_line_start(
    search: &FieldSearch,
    start: &mut dyn FnMut(Cell, f64) -> Result<()>,
) -> Result<()> {
    let FieldSearch { graph, seeds, orientation, monitor, .. } = *search;
    let mut is_seed =
        Buffer::<u8>::zeroed(if seeds.len() > 1 { graph.shape.cells().div_ceil(8) } else { 0 })?;
    for at in seeds.iter().map(|seed| graph.shape.index(seed.cell)).filter(|_| seeds.len() > 1) {
        is_seed[at / 8] |= 1 << (at % 8);
    }
    // Half the rows or columns to the next source cell, or `most` if that is less.
    let radius = |cell: Cell, most: isize| {
        let is_other = |(rows, cols)| {
            let other = graph.offset(cell, rows, cols).filter(|&other| other != cell);
            other
                .map(|it| graph.shape.index(it))
                .is_some_and(|at| is_seed[at / 8] >> (at % 8) & 1 != 0)
        };
        let gap = (1..2 * most).find(|&gap| seeds.len() > 1 && ring(gap).any(is_other));
        gap.map_or(most, |gap| gap / 2)
    };
    // Within one cell, the lines are just the steps.
    let mut isolated = Vec::new();
    seeds
        .iter()
        .filter(|seed| radius(seed.cell, 2) == 2)
        .try_for_each(|&seed| push(&mut isolated, seed))?;
    sort_by(&mut isolated, |a, b| a.cell.cmp(&b.cell).then(a.start.total_cmp(&b.start)));
    isolated.dedup_by_key(|seed| seed.cell);

    let (stepper, mut distances) = (Stepper::new(graph), Vec::new());
    let least_step = graph.least_step_cost();
    for (done, &seed) in isolated.iter().enumerate() {
        if done % 8 == 7 {
            report(monitor, 0.0)?;
        }
        let disc = Disc {
            stepper: &stepper,
            orientation,
            seed,
            radius: radius(seed.cell, LINE_RADIUS),
            least_step,
        };
        disc.fill(&mut distances, start)?;
    }
    Ok(())
}

/// The offsets that are `gap` rows or columns away.
fn ring(gap: isize) -> impl Iterator<Item = Unwrapped> {
    (-gap..gap).flat_map(move |at| [(-gap, at), (at, gap), (gap, -at), (-at, -gap)])
}

/// The cells within `radius` of a seed.
struct Disc<'d> {
    stepper: &'d Stepper<'d>,
    orientation: Orientation,
    seed: Seed,
    radius: isize,
    /// No step costs less.
    least_step: f64,
}

impl Disc<'_> {
    /// Works outward, ring by ring. A cell gets its line only if a step leads from it to a nearer
    /// cell of the ring before, so that directions can always be followed down to the seed.
    fn fill(
        &self,
        distances: &mut Vec<f64>,
        start: &mut dyn FnMut(Cell, f64) -> Result<()>,
    ) -> Result<()> {
        let Self { stepper, orientation, seed, radius, .. } = *self;
        let side = 2 * radius + 1;
        let index = |(rows, cols): Unwrapped| ((rows + radius) * side + cols + radius) as usize;
        distances.clear();
        distances.resize((side * side) as usize, f64::INFINITY);
        distances[index((0, 0))] = seed.start;
        for gap in 1..=radius {
            for (rows, cols) in ring(gap).filter(|it| it.0 * it.0 + it.1 * it.1 <= radius * radius)
            {
                let Some(cell) = stepper.graph.offset(seed.cell, rows, cols) else { continue };
                let ends =
                    (Point::from(seed.cell), Point::from(seed.cell) + Point::centre((rows, cols)));
                let distance = seed.start
                    + match orientation {
                        Orientation::Forward => stepper.line_cost(ends.0, ends.1),
                        Orientation::Backward => stepper.line_cost(ends.1, ends.0),
                    };
                let leads_down = |back: Step| {
                    let next = (rows + isize::from(back.rows), cols + isize::from(back.cols));
                    next.0.abs().max(next.1.abs()) < gap
                        && distances[index(next)] < distance
                        && stepper.cost_into(cell, back, orientation).is_finite()
                };
                if distance.is_finite()
                    && stepper.graph.steps.iter().any(leads_down)
                    && !self.is_on_flat(cell, distance)
                {
                    distances[index((rows, cols))] = distance;
                    start(cell, distance)?;
                }
            }
        }
        Ok(())
    }

    /// Whether a step or a link into `cell` adds nothing to its `distance`. Directions across such flats need
    /// distances that the sweeps gave.
    fn is_on_flat(&self, cell: Cell, distance: f64) -> bool {
        let is_free =
            |back| distance + self.stepper.cost_into(cell, back, self.orientation) == distance;
        let links = self.stepper.graph.links.at(cell, self.orientation.reversed());
        links.iter().any(|link| distance + link.cost == distance)
            || distance + self.least_step == distance
                && self.stepper.graph.steps.iter().any(is_free)
    }
}
