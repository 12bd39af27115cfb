//! A* from one cell to another nearby, compiled for 4 and for 8 [plain steps](PlainSteps).
//!
//! It first prices the straight line. On the cheapest ground, that is the route. Elsewhere the line
//! bounds the route's cost, so that most neighbours never enter the queue.

use super::handover::{Handover, WIDEST_STRIP};
use super::router::{Router, SearchResult};
use super::scratch::{BucketQueue, DenseNodes, Scratch, TIE};
use crate::base::{Cell, REPORT_EVERY, Result, Shape, push, report, reserve};
use crate::graph::{Line, PlainSteps, STEPS, Step};
use crate::index::Heuristic;

/// The box has a margin of so many cells, plus the leg's span up to the second figure. A search that
/// reaches its rim is due to hand over anyway.
const MARGIN: (usize, usize) = (24, 100);
/// The bit of a node's code that tells that it was expanded at its distance.
const CLOSED: u8 = 1 << 7;
/// A cell is opened again only for a gain of more than this ratio.
const ROUNDING: f64 = 1.0 + 16.0 * f64::EPSILON;

/// The shape of the steps that were found.
pub(crate) enum Drawn {
    AsLine,
    AnyHow,
}

/// Finds a leg and leaves its steps in the router's scratch space. It is `None` if the leg is too
/// long for this search.
pub(crate) fn search(
    router: &mut Router,
    steps: &PlainSteps,
    ends @ [start, goal]: [Cell; 2],
) -> Result<Option<SearchResult<Drawn>>> {
    let (stepper, graph) = (router.stepper, router.stepper.graph);
    let (heuristic, has_diagonals) = (router.indexes.heuristic(graph), graph.steps.has_diagonals());
    let line = Line::between(start, goal, has_diagonals);
    let Scratch { dense, steps: codes, .. } = &mut *router.scratch;
    codes.clear();
    reserve(codes, line.len)?;
    codes.extend(line.steps());

    // One row has no other route, and on the cheapest ground there is no better one.
    let (is_one_line, limit) =
        (graph.shape.rows.min(graph.shape.cols) == 1, router.limit.min(f64::MAX));
    let least = heuristic.measure(start.row.abs_diff(goal.row), start.col.abs_diff(goal.col));
    let enough = if is_one_line { limit } else { limit.min(least * TIE) };
    let take = |(cell, sum): (Cell, f64), &code: &u8| {
        let sum = sum + stepper.cost(cell, Step::of(code));
        (sum <= enough).then(|| (moved(cell, code.into()), sum))
    };
    if codes.iter().try_fold((start, 0.0), take).is_some() {
        return Ok(Some(SearchResult::Found(Drawn::AsLine)));
    } else if is_one_line {
        return Ok(Some(SearchResult::NotConnected));
    } else if !dense.reset(graph.shape, ends, MARGIN.0 + span(start, goal).min(MARGIN.1))? {
        return Ok(None);
    }

    let by_line = price(dense, steps, start, line.steps(), f64::MAX);
    let (places, bound) = (ends.map(|it| dense.place_of(it)), (by_line / TIE).min(limit.next_up()));
    let run = if has_diagonals { run::<1> } else { run::<2> };
    Ok(Some(match run(router, steps, &heuristic, places, bound)? {
        None => SearchResult::GaveUp,
        Some(cost) if cost.min(by_line) > limit => SearchResult::NotConnected,
        Some(cost) if by_line <= cost => SearchResult::Found(Drawn::AsLine),
        Some(_) => trace(router.scratch, places).map(|()| SearchResult::Found(Drawn::AnyHow))?,
    }))
}

/// Lists the steps that led from one place to another. A node's code changes only when its distance
/// falls, so the codes form no cycle.
fn trace(Scratch { dense, steps, .. }: &mut Scratch, [start, mut place]: [Cell; 2]) -> Result<()> {
    steps.clear();
    while place != start {
        let code = dense.codes[dense.index(place)] & !CLOSED;
        push(steps, code)?;
        place = moved(place, Step::of(code).reversed().code.into());
    }
    steps.reverse();
    Ok(())
}

/// Whether `line` costs no more than the `old` steps from `cell`, which the last search has found.
pub(crate) fn is_no_dearer(
    dense: &mut DenseNodes,
    steps: &PlainSteps,
    (cell, old): (Cell, &[u8]),
    line: Line,
) -> bool {
    line.steps().eq(old.iter().copied()) || {
        let most = price(dense, steps, cell, old.iter().copied(), f64::MAX) * TIE;
        price(dense, steps, cell, line.steps(), most).is_finite()
    }
}

/// The cost of the steps `codes` from `cell`, within the box. It is infinite if one is forbidden, or
/// if they cost more than `most`.
#[inline(never)]
fn price(
    dense: &mut DenseNodes,
    steps: &PlainSteps,
    cell: Cell,
    codes: impl Iterator<Item = u8>,
    most: f64,
) -> f64 {
    let (mut place, mut sum) = (dense.place_of(cell), 0.0);
    for code in codes.map(|code| usize::from(code % 8)) {
        dense.fill_around(steps, place);
        let cost_at = |place| dense.nodes[dense.index(place)][0];
        let next = moved(place, code);
        sum += steps.cost(code, cost_at(place), cost_at(next));
        if sum > most || steps.past_corners(|it| cost_at(moved(place, it))) >> code & 1 == 0 {
            return f64::INFINITY;
        }
        place = next;
    }
    sum
}

/// The line of cells across a strip at a leg's start. Every route from behind it passes one of them,
/// so once all are settled, the ground behind is of no use.
struct Crossing {
    is_row: bool,
    at: usize,
    /// Whether the goal has a higher row or column.
    leads_up: bool,
    /// A bit for each of its open cells that is yet to be settled.
    unsettled: u32,
}

impl Crossing {
    /// The crossing for two places in the box, if the grid is a strip.
    fn new(dense: &mut DenseNodes, steps: &PlainSteps, [start, goal]: [Cell; 2]) -> Option<Self> {
        let Shape { rows, cols } = steps.shape();
        if rows.min(cols) > WIDEST_STRIP {
            return None;
        }
        let is_row = cols < rows;
        let [(at, own), (to, _)] = [start, goal].map(|it| Self::along_and_across(is_row, it));
        // The box holds the strip's whole width, inside its border.
        let is_open = |&across: &usize| {
            let place = if is_row { Cell::new(at, across) } else { Cell::new(across, at) };
            dense.fill_around(steps, place);
            dense.nodes[dense.index(place)][0].is_finite()
        };
        let unsettled =
            (1..=rows.min(cols)).filter(|&it| it != own).filter(is_open).map(|it| 1 << it).sum();
        Some(Self { is_row, at, leads_up: to >= at, unsettled })
    }

    #[inline(always)]
    fn along_and_across(is_row: bool, Cell { row, col }: Cell) -> (usize, usize) {
        if is_row { (row, col) } else { (col, row) }
    }

    /// Notes that `place` is settled, and tells whether it need not be expanded.
    #[inline(always)]
    fn cuts_off(&mut self, place: Cell) -> bool {
        let (at, across) = Self::along_and_across(self.is_row, place);
        self.unsettled &= !(u32::from(at == self.at) << across);
        self.unsettled == 0 && at != self.at && (at < self.at) == self.leads_up
    }
}

/// Searches by the steps whose codes are multiples of `EVERY`. It gives the goal's distance if that
/// is below `bound`, or else infinity, or `None` once the tiled search promises to be faster.
#[inline(never)]
fn run<const EVERY: usize>(
    router: &mut Router,
    steps: &PlainSteps,
    heuristic: &Heuristic,
    [start, goal]: [Cell; 2],
    mut bound: f64,
) -> Result<Option<f64>> {
    let handover = Handover::for_dense_search(router.stepper.graph);
    let Scratch { dense, queue, .. } = &mut *router.scratch;
    let estimate = |at: Cell| {
        heuristic.measure_by(2 / EVERY, at.row.abs_diff(goal.row), at.col.abs_diff(goal.col))
    };
    dense.fill_around(steps, goal);
    let mut crossing = Crossing::new(dense, steps, [start, goal]);
    let (stride, first, last) = (dense.extent[1], dense.index(start), dense.index(goal));
    (dense.nodes[first][1], dense.codes[first]) = (0.0, 0);
    queue.clear_for_floats_from(estimate(start));
    let (whole, mut expanded, mut place) = (span(start, goal), 0_usize, start);
    let mut left = whole;
    loop {
        if dense.is_on_rim(place) {
            return Ok(None);
        }
        dense.fill_around(steps, place);
        let (at, nodes) = (dense.index(place), &mut dense.nodes[..]);
        let rows = [at - stride, at, at + stride].map(|middle| &nodes[middle - 1..middle + 2]);
        let node = |code: usize| rows[(STEPS[code].0 + 1) as usize][(STEPS[code].1 + 1) as usize];
        let ([here, so_far], mut distances, mut falling) = (rows[1][1], [0.0; 8], 0_u8);
        for code in (0..8 / EVERY).map(|it| it * EVERY) {
            let [there, known] = node(code);
            distances[code] = so_far + steps.cost(code, here, there);
            falling |= u8::from(distances[code] * ROUNDING < known) << code;
        }
        if EVERY == 1 {
            falling &= steps.past_corners(|code| node(code)[0]);
        }
        while falling != 0 {
            let code = falling.trailing_zeros() as usize % 8;
            falling &= falling - 1;
            let (next, distance) = (moved(place, code), distances[code]);
            let (at, total) = (next.row * stride + next.col, distance + estimate(next));
            if total < bound {
                (nodes[at][1], dense.codes[at]) = (distance, code as u8);
                queue.push_float(total, next)?;
            }
        }
        bound = bound.min(nodes[last][1] / TIE);

        expanded += 1;
        left = left.min(span(place, goal));
        if expanded.is_multiple_of(16) {
            let done = (whole - left) as f64 / whole as f64;
            if handover.is_due(expanded, whole, done) {
                return Ok(None);
            }
            if expanded.is_multiple_of(REPORT_EVERY) {
                report(router.monitor, done)?;
            }
        }
        match next_open(dense, queue, bound, &mut crossing)? {
            Some(next) => place = next,
            None => return Ok(Some(dense.nodes[last][1])),
        }
    }
}

/// Closes the next node of the queue, if its total is below `bound`.
#[inline(always)]
fn next_open(
    dense: &mut DenseNodes,
    queue: &mut BucketQueue,
    bound: f64,
    crossing: &mut Option<Crossing>,
) -> Result<Option<Cell>> {
    while let Some(place) = queue.pop()?.filter(|_| f64::from_bits(queue.level()) < bound) {
        let at = dense.index(place);
        if dense.codes[at] & CLOSED == 0 {
            dense.codes[at] |= CLOSED;
            if !crossing.as_mut().is_some_and(|it| it.cuts_off(place)) {
                return Ok(Some(place));
            }
        }
    }
    Ok(None)
}

#[inline(always)]
fn moved(place: Cell, code: usize) -> Cell {
    let (rows, cols) = STEPS[code % 8];
    Cell::new(place.row.wrapping_add_signed(rows), place.col.wrapping_add_signed(cols))
}

/// The rows or the columns between two cells, whichever are more.
#[inline(always)]
fn span(one: Cell, other: Cell) -> usize {
    one.row.abs_diff(other.row).max(one.col.abs_diff(other.col))
}
