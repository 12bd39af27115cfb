//! A* from one cell to another nearby, compiled for 4 and for 8 [plain steps](PlainSteps).
//!
//! It first prices the straight line. On the cheapest ground, that is the route. Elsewhere it bounds
//! the route's cost, so that most neighbours never enter the queue.

use super::handover::Handover;
use super::router::{Router, SearchResult};
use super::scratch::{BucketQueue, DenseNodes, Scratch, TIE};
use crate::base::{Cell, REPORT_EVERY, Result, push, report, reserve};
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
#[derive(PartialEq)]
pub(crate) enum Drawn {
    AsLine,
    AnyHow,
}

/// Finds a leg and leaves its steps in the router's scratch space. It is `None` if the grid's rules
/// or the length of the leg do not suit this search.
pub(crate) fn search(router: &mut Router, ends: [Cell; 2]) -> Result<Option<SearchResult<Drawn>>> {
    let graph = router.stepper.graph;
    // Free cells need the shortest of the cheapest routes, which is read from a pool of nodes.
    let steps = PlainSteps::new(router.stepper).filter(|_| !graph.properties.has_free_cells);
    let margin = MARGIN.0 + span(ends[0], ends[1]).min(MARGIN.1);
    match steps {
        Some(steps) if router.scratch.dense.reset(graph.shape, ends, margin)? => {
            search_box(router, &steps, ends.map(|it| router.scratch.dense.place_of(it))).map(Some)
        }
        _ => Ok(None),
    }
}

#[inline(always)]
fn search_box(
    router: &mut Router,
    steps: &PlainSteps,
    [start, goal]: [Cell; 2],
) -> Result<SearchResult<Drawn>> {
    let graph = router.stepper.graph;
    let (heuristic, has_diagonals) = (router.indexes.heuristic(graph), graph.steps.has_diagonals());
    let Scratch { dense, steps: codes, .. } = &mut *router.scratch;
    let line = Line::between(start, goal, has_diagonals);
    codes.clear();
    reserve(codes, line.len)?;
    codes.extend(line.steps());
    let by_line = price(dense, steps, start, codes);
    let least = heuristic.measure(start.row.abs_diff(goal.row), start.col.abs_diff(goal.col));

    let mut searched = f64::INFINITY;
    if by_line > least * TIE {
        let bound = (by_line / TIE).min(router.limit.next_up());
        let run = if has_diagonals { run::<1> } else { run::<2> };
        let Some(cost) = run(router, steps, &heuristic, [start, goal], bound)? else {
            return Ok(SearchResult::GaveUp);
        };
        searched = cost;
    }
    if searched.min(by_line) > router.limit.min(f64::MAX) {
        return Ok(SearchResult::NotConnected);
    }
    if by_line <= searched {
        return Ok(SearchResult::Found(Drawn::AsLine));
    }
    let (Scratch { dense, steps: codes, .. }, mut place) = (&mut *router.scratch, goal);
    codes.clear();
    // A node's code changes only when its distance falls, so the codes form no cycle.
    while place != start {
        let code = dense.codes[dense.index(place)] & !CLOSED;
        push(codes, code)?;
        place = moved(place, Step::of(code).reversed().code.into());
    }
    codes.reverse();
    Ok(SearchResult::Found(Drawn::AnyHow))
}

/// The cost of the steps `codes` from `place`, which is infinite if one is forbidden.
#[inline(always)]
fn price(dense: &mut DenseNodes, steps: &PlainSteps, mut place: Cell, codes: &[u8]) -> f64 {
    let mut sum = 0.0;
    for code in codes.iter().map(|&code| usize::from(code % 8)) {
        dense.fill_around(steps, place);
        let cost_at = |place| dense.nodes[dense.index(place)][0];
        let next = moved(place, code);
        sum += steps.cost(code, cost_at(place), cost_at(next));
        if sum == f64::INFINITY
            || steps.past_corners(|it| cost_at(moved(place, it))) >> code & 1 == 0
        {
            return f64::INFINITY;
        }
        place = next;
    }
    sum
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
        match next_open(dense, queue, bound)? {
            Some(next) => place = next,
            None => return Ok(Some(dense.nodes[last][1])),
        }
    }
}

/// Closes the next node of the queue, if its total is below `bound`.
#[inline(always)]
fn next_open(dense: &mut DenseNodes, queue: &mut BucketQueue, bound: f64) -> Result<Option<Cell>> {
    while let Some(place) = queue.pop()?.filter(|_| f64::from_bits(queue.level()) < bound) {
        let at = dense.index(place);
        if dense.codes[at] & CLOSED == 0 {
            dense.codes[at] |= CLOSED;
            return Ok(Some(place));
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
