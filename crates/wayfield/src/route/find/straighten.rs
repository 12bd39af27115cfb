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

use super::{Finder, Scratch};
use crate::grid::Map;
use crate::rules::Step;
use crate::{Cell, Error, Moves, Result};

/// Two sums of the same costs in different orders are within this ratio.
const TIE: f64 = 1.0 + 1e-12;

/// Steps of two kinds, spread evenly, as in Bresenham's line.
#[derive(Clone, Copy)]
pub(in crate::route) struct Line {
    codes: [u8; 2],
    len: usize,
    /// How many steps are of the second kind.
    seconds: usize,
}

impl Line {
    pub fn new(codes: [u8; 2], counts: [usize; 2]) -> Self {
        Self { codes, len: counts[0] + counts[1], seconds: counts[1] }
    }

    fn of(steps: &[u8], codes: [u8; 2]) -> Self {
        Self {
            codes,
            len: steps.len(),
            seconds: steps.iter().filter(|&&it| it == codes[1]).count(),
        }
    }

    #[inline(always)]
    pub fn steps(self) -> impl ExactSizeIterator<Item = u8> {
        let mut error = self.len / 2;
        (0..self.len).map(move |_| {
            error += self.seconds;
            let is_second = error >= self.len;
            error -= if is_second { self.len } else { 0 };
            self.codes[usize::from(is_second)]
        })
    }

    /// The rows and columns that it spans.
    #[inline(always)]
    fn span(self) -> (isize, isize) {
        let (first, second) = (Step::of(self.codes[0]), Step::of(self.codes[1]));
        let (firsts, seconds) = ((self.len - self.seconds) as isize, self.seconds as isize);
        let total = |a: i8, b: i8| firsts * isize::from(a) + seconds * isize::from(b);
        (total(first.rows, second.rows), total(first.cols, second.cols))
    }
}

/// Redraws `steps` from `start` as lines, each about as long as can be. `fits(cell, old, line)`
/// tells whether a line may stand in for the old steps from that cell.
pub(super) fn straighten(
    map: &Map,
    start: Cell,
    steps: &mut [u8],
    fits: impl Fn(Cell, &[u8], Line) -> bool,
) {
    // Where a diagonal is shorter than two steps, a route turns a right angle only at an obstacle.
    let has_stairs = map.rules.moves == Moves::Four || map.rules.diagonal == Some(2.0);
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
            let (cell, most) = (map.offset(start, down, across).unwrap_or(start), end - at);
            let fits = |len: usize| fits(cell, &rest[..len], Line::of(&rest[..len], codes));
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

/// Doubles a length that fits, and then halves the gap, to within an eighth.
fn longest(mut good: usize, most: usize, fits: impl Fn(usize) -> bool) -> usize {
    let mut bad = most + 1;
    while bad - good > 1 + good / 8 || (bad > most && good < most) {
        let len = if bad > most { (2 * good + 1).min(most) } else { good.midpoint(bad) };
        *(if fits(len) { &mut good } else { &mut bad }) = len;
    }
    good
}

impl Finder<'_> {
    /// Straightens the steps from `start` under any rules.
    pub(super) fn tidy(&mut self, start: Cell) -> Result<()> {
        let (grid, map) = (self.grid, self.grid.map);
        let sum = |mut cell: Cell, steps: &mut dyn Iterator<Item = u8>, most: f64| {
            steps.map(Step::of).try_fold(0.0, |sum, step| {
                let sum = sum + grid.cost(cell, step);
                cell = map.neighbour(cell, step)?;
                (sum <= most).then_some(sum)
            })
        };
        straighten(map, start, &mut self.scratch.steps, |cell, old, line| {
            line.steps().eq(old.iter().copied())
                || sum(cell, &mut old.iter().copied(), f64::MAX)
                    .is_some_and(|old| sum(cell, &mut line.steps(), old * TIE).is_some())
        });
        // Only where steps are free, or nearly, can a line cross the rest of a shortest route.
        let costs = map.traits.costs;
        let is_even = costs.least * 1e6 > costs.most && map.rules.spacing.uniform().is_some();
        if is_even && map.rules.walk.is_none() { Ok(()) } else { self.cut_loops(start) }
    }

    fn cut_loops(&mut self, start: Cell) -> Result<()> {
        let (map, Scratch { nodes, steps, .. }) = (self.grid.map, &mut *self.scratch);
        let next =
            |cell, code| map.neighbour(cell, Step::of(code)).ok_or(Error::LayersChanged { cell });
        nodes.reset(map.shape)?;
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
}
