//! The costs with turns from eight places at once, by sweeps with one place in each lane of a vector.
//!
//! Where all turns cost the same, a cell needs only its least cost by any heading. A *run* goes along a
//! line of cells, and carries the cost of coming straight on:
//!
//! ```text
//! run = min(run, before + turn) + step;   cell = min(cell, run)
//! ```
//!
//! A pass goes down the rows, or up, and runs both ways along each. So it settles every route that
//! never goes back a row, however often that turns.

use crate::base::{Cell, Result, Shape, filled, push, report, vectorized};
use crate::graph::{Endpoints, Graph, Orientation, Step, Turns, Wrap};
use crate::solve::router::Router;

/// How many places are swept from at once.
pub(crate) const LANES: usize = 8;
/// The largest grid, on which each thread takes 64 MB.
const MOST_CELLS: usize = 1 << 20;
/// A search expands one state in about the time that so many steps are swept, or so many are priced.
const SWEPT_PER_STATE: f64 = 20.0;
const PRICED_PER_STATE: f64 = 4.0;
/// Sweeps are not tried unless there is time for so many passes.
const LEAST_PASSES: f64 = 8.0;

/// A cost for each place.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([f64; LANES]);

const UNREACHED: Lanes = Lanes([f64::INFINITY; LANES]);

/// What the sweeps from all places share.
pub(crate) struct TurnSweeps {
    /// Each step, with the cost of entering each cell by it.
    planes: Vec<(Step, Vec<f64>)>,
    turn: f64,
    /// After so many passes, searches would have been as fast.
    most_passes: usize,
}

impl TurnSweeps {
    /// Whether sweeps can solve this graph with these turns.
    pub fn suit(graph: &Graph, turns: &Turns) -> bool {
        let is_flat = graph.hex().is_none() && graph.wrap == Wrap::None && graph.links.is_empty();
        let (least, most) = turns.range();
        let is_small = graph.shape.cells() <= MOST_CELLS && graph.properties.costs.most < 1e200;
        is_flat && is_small && graph.steps.reach() == 1 && least == most && most.is_finite()
    }

    /// The sweeps that run this way from so many `places`, if they promise to be faster than searches
    /// that expand so many `states` for each. They [suit](Self::suit) the graph.
    pub fn new(
        router: &Router,
        (turns, orientation): (&Turns, Orientation),
        (places, states): (usize, usize),
    ) -> Result<Option<Self>> {
        let (stepper, graph, shape) =
            (router.stepper, router.stepper.graph, router.stepper.graph.shape);
        let states =
            states as f64 / (shape.cells() * turns.count()) as f64 / graph.tuning.budget_scale;
        let most_passes = places.min(LANES) as f64 * states * SWEPT_PER_STATE;
        if most_passes < LEAST_PASSES || places as f64 * states * PRICED_PER_STATE < 2.0 {
            return Ok(None);
        }
        let mut planes = Vec::new();
        for step in graph.steps.iter() {
            let mut plane = filled(f64::INFINITY, shape.cells())?;
            for (row, costs) in plane.chunks_mut(shape.cols).enumerate() {
                report(router.monitor, 0.0)?;
                let cells = (0..shape.cols).map(|col| Cell::new(row, col));
                for (cell, cost) in cells.zip(costs).filter(|it| stepper.is_open(it.0)) {
                    if graph.neighbour(cell, step.reversed()).is_some() {
                        *cost = stepper.cost_into(cell, step.reversed(), orientation);
                    }
                }
            }
            push(&mut planes, (step, plane))?;
        }
        Ok(Some(Self { planes, turn: turns.range().0, most_passes: most_passes as usize }))
    }

    /// Writes a line of `costs` for each of up to [`LANES`] places `near`, with one for each of `far`.
    /// It is false if it gives up, as it does in a maze.
    pub fn solve(
        &self,
        router: &Router,
        (near, far): (&[Endpoints], &[Endpoints]),
        costs: &mut [f64],
    ) -> Result<bool> {
        let (shape, level) = (router.stepper.graph.shape, router.stepper.graph.tuning.level);
        let mut field = filled(UNREACHED, shape.cells())?;
        let mut runs = filled(UNREACHED, self.planes.len() * (shape.rows + shape.cols))?;
        for (lane, place) in near.iter().enumerate() {
            // The first step is no turn.
            place.open.iter().for_each(|it| field[shape.index(it.cell)].0[lane] = -self.turn);
        }
        for pass in 0.. {
            report(router.monitor, 0.0)?;
            let (field, runs, down) = (&mut field[..], &mut runs[..], [1, -1][pass % 2]);
            if !vectorized!(level, self.pass(shape, field, runs, down)) && pass > 0 {
                break;
            } else if pass >= self.most_passes {
                return Ok(false);
            }
        }
        for (lane, line) in costs.chunks_mut(far.len()).enumerate() {
            for (cost, place) in line.iter_mut().zip(far) {
                let found = place.open.iter().map(|it| field[shape.index(it.cell)].0[lane]);
                *cost = found.fold(f64::INFINITY, f64::min).max(0.0);
            }
        }
        Ok(true)
    }

    /// Sweeps the rows `down` by 1 or -1, and tells whether any cost fell.
    #[inline(always)]
    fn pass(&self, shape: Shape, field: &mut [Lanes], runs: &mut [Lanes], down: i8) -> bool {
        let (Shape { rows, cols }, mut changes) = (shape, [0; LANES]);
        runs.fill(UNREACHED);
        for count in 0..rows {
            let first = cols * if down > 0 { count } else { rows - 1 - count };
            let (above, rest) = field.split_at_mut(first);
            let (row, below) = rest.split_at_mut(cols);
            let before = if down > 0 { &above[first.saturating_sub(cols)..] } else { below };
            let ways = self.planes.iter().zip(runs.chunks_mut(rows + cols));
            for ((step, plane), runs) in ways.filter(|it| it.0.0.rows == down && count > 0) {
                // A slanting run keeps its place in `runs` from row to row.
                let (skipped, shift) = match step.cols {
                    1 => ([1, 0], rows - count),
                    0 => ([0, 0], 0),
                    _ => ([0, 1], count),
                };
                let cells = row.iter_mut().zip(&plane[first..]).zip(&mut runs[shift..]);
                let before = &before[skipped[1]..cols];
                for (((cell, &cost), run), &before) in cells.skip(skipped[0]).zip(before) {
                    *run = self.relax(*run, before, cost, cell, &mut changes);
                }
            }
            for (step, plane) in self.planes.iter().filter(|it| it.0.rows == 0) {
                let (mut run, mut before) = (UNREACHED, UNREACHED);
                let costs = &plane[first..first + cols];
                for at in 0..cols {
                    let col = if step.cols > 0 { at } else { cols - 1 - at };
                    // What the run itself lowers a cell to is of no use to the run.
                    let old = row[col];
                    run = self.relax(run, before, costs[col], &mut row[col], &mut changes);
                    before = old;
                }
            }
        }
        changes != [0; LANES]
    }

    /// Takes a `run` one `step` on into `cell`, and sets bits of `changes` where that falls.
    #[inline(always)]
    fn relax(
        &self,
        mut run: Lanes,
        before: Lanes,
        step: f64,
        cell: &mut Lanes,
        changes: &mut [u64; LANES],
    ) -> Lanes {
        let (least, mut new) = (|a: f64, b: f64| if a < b { a } else { b }, *cell);
        for (lane, changes) in changes.iter_mut().enumerate() {
            run.0[lane] = least(run.0[lane], before.0[lane] + self.turn) + step;
            new.0[lane] = least(run.0[lane], new.0[lane]);
            *changes |= new.0[lane].to_bits() ^ cell.0[lane].to_bits();
        }
        *cell = new;
        run
    }
}
