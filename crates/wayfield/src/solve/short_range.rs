//! A field whose limit leaves it a few cells, as a game's move range has.
//!
//! Even one tile would cost more than those cells do. Under the common rules, the square that the
//! limit allows is copied, and solved in rounds: each relaxes the steps out of the cells that the last
//! one lowered. No route within the limit has more steps than the square's radius, which bounds the
//! rounds. Nothing is sorted, and no branch depends on a distance.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::search::FieldSearch;
use crate::base::{Cell, Result, Shape, filled};
use crate::graph::{Orientation, PlainSteps, Seed, Step, Stepper};
use crate::kernel::{Distance, Precision};

/// The most cells in the squares that the limit allows round the seeds. Of so many, Dijkstra's
/// algorithm takes those that it reaches in about the time of one visit to a tile.
const MOST_CELLS_FOR_QUEUE: f64 = 300.0;
/// The same for rounds.
const MOST_CELLS_FOR_ROUNDS: f64 = 1700.0;
/// Up to a limit of so many steps, rounding adds up to far less than a millionth of a step.
const MOST_STEPS_FROM_ZERO: f64 = 1e6;

impl FieldSearch<'_> {
    /// Whether the limit leaves so few cells that a queue beats tiles.
    pub(super) fn is_short_range(&self) -> bool {
        let origins = (self.seeds.len() + self.graph.links.all(self.orientation).len()) as f64;
        let most = MOST_CELLS_FOR_QUEUE / self.graph.tuning.budget_scale.max(1.0);
        let fits = |radius: f64| origins * (1.0 + 2.0 * radius).powi(2) <= most;
        origins <= most && self.radius().is_some_and(fits)
    }

    /// The most rows or columns that steps within the limit lead from a seed.
    fn radius(&self) -> Option<f64> {
        if self.limit >= f64::MAX || self.graph.properties.any_angle.is_some() {
            return None;
        }
        let start = self.seeds.iter().map(|seed| seed.start).fold(f64::INFINITY, f64::min);
        let step = self.graph.least_step_cost();
        let is_precise = self.limit.abs().max(start.abs()) < MOST_STEPS_FROM_ZERO * step;
        let steps = ((self.limit - start) / step + 1e-6).floor().max(0.0);
        is_precise.then_some(self.graph.steps.reach() as f64 * steps)
    }

    /// Solves the field in rounds, if it has one seed, a short range and the common rules. It tells
    /// whether it did.
    pub(super) fn solve_in_rounds<D: Distance>(&self, field: &mut [D]) -> Result<bool> {
        let (&[seed], shape) = (self.seeds, self.graph.shape) else { return Ok(false) };
        let suits = D::PRECISION != Precision::Single && self.limit <= D::MOST;
        let Some(window) = suits.then(|| self.window_by_rounds(seed)).flatten().transpose()? else {
            return Ok(false);
        };
        self.clear(field)?;
        for row in window.rows.clone() {
            let first = Cell::new(row, window.cols.start);
            let out = &mut field[shape.index(first)..][..window.cols.len()];
            for (out, &[_, distance]) in out.iter_mut().zip(&window.cells[window.index(first)..]) {
                *out = if distance < f64::INFINITY { D::from_f64(distance) } else { D::UNREACHED };
            }
        }
        Ok(true)
    }

    fn window_by_rounds(&self, seed: Seed) -> Option<Result<Window>> {
        let (graph, radius) = (self.graph, self.radius()?);
        // A flood is faster than tiles are.
        let can_flood = graph.properties.flood_step.is_some();
        let most = if can_flood { MOST_CELLS_FOR_QUEUE } else { MOST_CELLS_FOR_ROUNDS };
        let span = |at: usize, len: usize| {
            at.saturating_sub(radius as usize)..len.min(at.saturating_add(radius as usize + 1))
        };
        let (rows, cols) =
            (span(seed.cell.row, graph.shape.rows), span(seed.cell.col, graph.shape.cols));
        let is_short = (1.0 + 2.0 * radius).powi(2) * graph.tuning.budget_scale.max(1.0) <= most;
        if !is_short || seed.start > self.limit {
            return None;
        }
        let stepper = Stepper::new(graph);
        let steps = PlainSteps::with_hexagons_and_stops(&stepper)?;
        let stops = match graph.overlay() {
            Some(overlay) => {
                let first = graph.shape.index(Cell::new(rows.start, 0));
                overlay.stops_for(self.orientation)?.within(first..rows.end * graph.shape.cols)
            }
            None => &[],
        };
        Some(Window::new(&steps, rows, cols, stops).and_then(|mut window| {
            match steps.out_of(seed.cell).count() {
                4 => window.solve::<4>(&steps, seed, self.orientation, self.limit),
                6 => window.solve::<6>(&steps, seed, self.orientation, self.limit),
                _ => window.solve::<8>(&steps, seed, self.orientation, self.limit),
            }
            .map(|()| window)
        }))
    }
}

/// A copy of some rows and columns, within a border of blocked cells.
struct Window {
    rows: Range<usize>,
    cols: Range<usize>,
    /// The cost and the distance of each cell.
    cells: Vec<[f64; 2]>,
    /// The [`CLOSED`] and [`ODD`] bits of each cell.
    flags: Vec<u8>,
}

/// The cell is in the next round already, or is a stop and so in none.
const CLOSED: u8 = 1;
/// The cell has the steps of the second row or column, which differ from the first's on hexagons.
const ODD: u8 = 2;

impl Window {
    fn new(
        steps: &PlainSteps,
        rows: Range<usize>,
        cols: Range<usize>,
        stops: &[usize],
    ) -> Result<Self> {
        let size = Shape::new(rows.len() + 2, cols.len() + 2);
        let (cells, flags) = (filled([f64::INFINITY; 2], size.cells())?, filled(0, size.cells())?);
        let mut window = Self { rows: rows.clone(), cols: cols.clone(), cells, flags };
        let inside = &mut window.cells[size.cols + 1..];
        steps.read_costs((rows.clone(), cols.clone()), inside, size.cols);
        let varies_to = |cell| !steps.out_of(cell).eq(steps.out_of(Cell::new(0, 0)));
        let [by_row, by_col] =
            [Cell::new(1, 0), Cell::new(0, 1)].map(|it| usize::from(varies_to(it)));
        for row in rows {
            let at = window.index(Cell::new(row, cols.start));
            for (flags, col) in window.flags[at..].iter_mut().zip(cols.clone()) {
                *flags = ODD * ((row & by_row) | (col & by_col)) as u8;
            }
        }
        let stops = stops.iter().map(|&index| steps.shape().cell(index));
        for stop in stops.filter(|stop| cols.contains(&stop.col)) {
            let at = window.index(stop);
            window.flags[at] |= CLOSED;
        }
        Ok(window)
    }

    fn stride(&self) -> usize {
        self.cols.len() + 2
    }

    fn index(&self, cell: Cell) -> usize {
        (cell.row - self.rows.start + 1) * self.stride() + cell.col - self.cols.start + 1
    }

    /// Finds the distances from `seed`, where each cell has `N` steps.
    fn solve<const N: usize>(
        &mut self,
        steps: &PlainSteps,
        seed: Seed,
        orientation: Orientation,
        limit: f64,
    ) -> Result<()> {
        let (stride, first) = (self.stride() as isize, self.index(seed.cell));
        let offset = |step: Step| isize::from(step.rows) * stride + isize::from(step.cols);
        let moves = [Cell::new(0, 0), Cell::new(1, 1)].map(|cell| {
            let mut moves = [(0, 0); N];
            let found = steps.out_of(cell).map(|step| (usize::from(step.code), offset(step)));
            moves.iter_mut().zip(found).for_each(|(slot, found)| *slot = found);
            moves
        });
        let (cells, flags) = (&mut self.cells[..], &mut self.flags[..]);
        // The rounds follow each other in one ring, which holds no cell twice.
        let mut ring = filled(first as u16, cells.len().next_power_of_two())?;
        let (last, mut head, mut tail) =
            (ring.len() - 1, 0, usize::from(flags[first] & CLOSED == 0));
        cells[first][1] = seed.start;
        while head < tail {
            let at = usize::from(ring[head & last]);
            head += 1;
            flags[at] &= !CLOSED;
            let [here, distance] = cells[at];
            let beside =
                |code: usize| cells[at.wrapping_add_signed(offset(Step::of(code as u8)))][0];
            let allowed = if N == 8 { steps.past_corners(beside) } else { u8::MAX };
            for (code, offset) in moves[usize::from(flags[at] & ODD != 0)] {
                let next = at.wrapping_add_signed(offset);
                let [there, old] = cells[next];
                // Out of a blocked cell, a step costs infinity or NaN.
                let (from, to) =
                    if orientation == Orientation::Forward { (here, there) } else { (there, here) };
                let new = distance + steps.cost(code, from, to);
                let is_lower = (new < old) & (new <= limit) & (N != 8 || allowed >> code & 1 != 0);
                cells[next][1] =
                    f64::from_bits(select_unpredictable(is_lower, new.to_bits(), old.to_bits()));
                ring[tail & last] = next as u16;
                tail += usize::from(is_lower & (flags[next] & CLOSED == 0));
                flags[next] |= CLOSED * u8::from(is_lower);
            }
        }
        Ok(())
    }
}
