//! A straight line made of steps of two kinds.

use super::step::Step;
use crate::base::Cell;

/// Steps of two kinds, spread evenly, as in Bresenham's line.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    codes: [u8; 2],
    pub len: usize,
    /// How many steps are of the second kind.
    seconds: usize,
}

impl Line {
    pub fn new(codes: [u8; 2], counts: [usize; 2]) -> Self {
        Self { codes, len: counts[0] + counts[1], seconds: counts[1] }
    }

    /// The line of the fewest steps between two square cells, with diagonal steps or without.
    #[inline(always)]
    pub fn between(from: Cell, to: Cell, has_diagonals: bool) -> Self {
        let (rows, cols) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
        let sign = |from: usize, to: usize| if to < from { -1 } else { 1 };
        let (down, across) = (sign(from.row, to.row), sign(from.col, to.col));
        let straight = [Step::by(0, across).code, Step::by(down, 0).code];
        if !has_diagonals {
            return Self::new(straight, [cols, rows]);
        }
        let codes = [straight[usize::from(rows > cols)], Step::by(down, across).code];
        Self::new(codes, [rows.abs_diff(cols), rows.min(cols)])
    }

    /// The line with as many of each of the two `codes` as `steps` has.
    pub fn of(steps: &[u8], codes: [u8; 2]) -> Self {
        let seconds = steps.iter().filter(|&&it| it == codes[1]).count();
        Self { codes, len: steps.len(), seconds }
    }

    /// The direction code of each step.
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
    pub fn span(self) -> (isize, isize) {
        let (first, second) = (Step::of(self.codes[0]), Step::of(self.codes[1]));
        let (firsts, seconds) = ((self.len - self.seconds) as isize, self.seconds as isize);
        let total = |a: i8, b: i8| firsts * isize::from(a) + seconds * isize::from(b);
        (total(first.rows, second.rows), total(first.cols, second.cols))
    }
}
