//! Among equally short routes, one that looks natural.
//!
//! Searches leave all the steps of one kind before all those of another. Any order of the same
//! steps ends at the same cell, so this spreads them evenly wherever that costs no more.
//!
//! ```text
//! S . . . . . .        S * . . . . .
//! . * . . . . .   =>   . . * * * . .
//! . . * * * * E        . . . . . * E
//! ```

use crate::base::{Cell, Error, Result};
use crate::graph::{Graph, Line, Step};
use crate::solve::{Router, Scratch};

/// Two sums of the same costs in different orders are within this ratio.
const TIE: f64 = 1.0 + 1e-12;

/// Redraws the headings `steps` from `start` as lines, each about as long as can be.
/// `fits(cell, old, line)` tells whether a line may stand in for the old steps from that cell.
pub(crate) fn straighten(
    graph: &Graph,
    start: Cell,
    steps: &mut [u8],
    mut fits: impl FnMut(Cell, &[u8], Line) -> bool,
) {
    // Where a diagonal is shorter than two steps, a route turns a right angle only at an obstacle.
    let has_stairs = graph.properties.has_staircases;
    let mix = |a: Step, b: Step| a.rows * b.rows + a.cols * b.cols + i8::from(has_stairs) > 0;
    // The steps up to `end` are of two kinds. Those up to `at` lead `down` and `across`.
    let (mut at, mut end, mut down, mut across) = (0, 0, 0, 0);
    while let Some(&first) = steps.get(at) {
        let rest = &mut steps[at..];
        let Some(bend) = rest.iter().position(|&code| code != first) else { return };
        let (codes, is_new) = ([first, rest[bend]], at + bend >= end);
        let mut line = Line::new(codes, [bend, 0]);
        if mix(Step::of(first), Step::of(rest[bend])) {
            if is_new {
                let is_third = |&code: &u8| (code != codes[0]) & (code != codes[1]);
                end = at + rest.iter().position(is_third).unwrap_or(rest.len());
            }
            let (cell, most) =
                (graph.after_headings(start, (down, across)).unwrap_or(start), end - at);
            let mut fits = |len: usize| fits(cell, &rest[..len], Line::of(&rest[..len], codes));
            let len = match most {
                ..=2 => bend,
                _ if is_new && fits(most) => most,
                _ => longest(bend, most, fits),
            };
            line = Line::of(&rest[..len], codes);
            rest.iter_mut().zip(line.steps()).for_each(|(old, new)| *old = new);
        }
        let (rows, cols) = line.span();
        (at, down, across) = (at + line.len, down + rows, across + cols);
    }
}

/// About the greatest length from `good` to `most` that fits. It doubles the length, and then
/// bisects to within an eighth.
pub(super) fn longest(mut good: usize, most: usize, mut fits: impl FnMut(usize) -> bool) -> usize {
    let mut bad = most + 1;
    while bad - good > 1 + good / 8 || (bad > most && good < most) {
        let len = if bad > most { (2 * good + 1).min(most) } else { good.midpoint(bad) };
        *(if fits(len) { &mut good } else { &mut bad }) = len;
    }
    good
}

/// Straightens the router's last steps from `start`, wherever that costs no more.
pub(crate) fn straighten_by_cost(router: &mut Router, start: Cell) -> Result<()> {
    let (stepper, graph) = (router.stepper, router.stepper.graph);
    let sum = |mut cell: Cell, steps: &mut dyn Iterator<Item = u8>, most: f64| {
        steps.map(Step::of).try_fold(0.0, |sum, heading| {
            let step = graph.step_toward(cell, heading);
            let sum = sum + stepper.cost(cell, step);
            cell = graph.neighbour(cell, step)?;
            (sum <= most).then_some(sum)
        })
    };
    // Where the spacing varies by row, the same free steps in another order may be longer.
    let is_as_short = |cell, old: &[u8], line: Line| {
        !graph.properties.has_free_cells
            || graph.hex().is_some()
            || graph.length_of(cell, line.steps())
                <= graph.length_of(cell, old.iter().copied()) * TIE
    };
    recode(graph, start, &mut router.scratch.steps, |cell, step| (step, graph.heading(cell, step)));
    straighten(graph, start, &mut router.scratch.steps, |cell, old, line| {
        line.steps().eq(old.iter().copied())
            || sum(cell, &mut old.iter().copied(), f64::MAX)
                .is_some_and(|old| sum(cell, &mut line.steps(), old * TIE).is_some())
                && is_as_short(cell, old, line)
    });
    recode(graph, start, &mut router.scratch.steps, |cell, heading| {
        let step = graph.step_toward(cell, heading);
        (step, step)
    });
    // Only where steps are free, or nearly, can a line cross the rest of a shortest route.
    if graph.properties.has_free_steps { cut_loops(graph, router.scratch, start) } else { Ok(()) }
}

/// Turns the codes of steps into those of their headings, or back. The two differ only on hexagons.
/// `convert(cell, old)` gives the step that is taken out of that cell, and what to store for it.
fn recode(
    graph: &Graph,
    mut cell: Cell,
    codes: &mut [u8],
    convert: impl Fn(Cell, Step) -> (Step, Step),
) {
    for code in codes.iter_mut().take_while(|_| graph.hex().is_some()) {
        let (taken, stored) = convert(cell, Step::of(*code));
        (cell, *code) = (graph.neighbour(cell, taken).unwrap_or(cell), stored.code);
    }
}

/// Removes from the last steps every stretch that returns to a cell already passed.
fn cut_loops(graph: &Graph, Scratch { nodes, steps, .. }: &mut Scratch, start: Cell) -> Result<()> {
    let next =
        |cell, code| graph.neighbour(cell, Step::of(code)).ok_or(Error::LayersChanged { cell });
    nodes.reset(graph.shape)?;
    // Each cell learns how many steps lead to its last visit.
    let mut cell = start;
    for (at, &code) in steps.iter().enumerate() {
        nodes.at(cell)?.cost = at as u64;
        cell = next(cell, code)?;
    }
    nodes.at(cell)?.cost = steps.len() as u64;
    let (mut cell, mut kept) = (start, 0);
    while let Some(&code) = steps.get(nodes.at(cell)?.cost as usize) {
        steps[kept] = code;
        (cell, kept) = (next(cell, code)?, kept + 1);
    }
    steps.truncate(kept);
    Ok(())
}
