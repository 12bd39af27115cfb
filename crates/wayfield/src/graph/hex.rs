//! Hexagons, stored in a rectangular array.
//!
//! A hexagon's six steps are six of the eight steps of its cell in the array. In the offset layouts
//! every other *line* (a row or a column) is shifted by half a cell, so which two diagonals are
//! missing depends on the line's parity:
//!
//! ```text
//! odd-r    a b c        from an even row   . x x .      from an odd row   . . x x
//!           d e f                          . x o x                        . x o x
//!          g h i                           . x x .                        . . x x
//! ```
//!
//! Searches see a grid with diagonal steps, some of which are forbidden. A step's *heading* is its
//! offset in axial coordinates, which is the same for all parallel steps.

use std::ops::Range;

use super::grid_graph::Graph;
use super::pace::EastNorth;
use super::rules::{Compass, Hex, Wrap};
use super::step::Step;
use crate::base::{Cell, Error, Point, Result, Unwrapped};

/// How far apart lines are, in steps: √3 / 2.
const LINE_GAP: f64 = 0.866_025_403_784_438_6;

impl Hex {
    /// Whether the shifted lines are columns, so that the hexagons have flat tops.
    #[inline(always)]
    pub fn shifts_columns(self) -> bool {
        matches!(self, Self::OddQ | Self::EvenQ)
    }

    /// Where the centre of `cell` is drawn, in steps down and to the right.
    pub fn centre(self, cell: Cell) -> Point {
        self.position((cell.row as isize, cell.col as isize))
    }

    /// The same for a cell that may lie past a seam.
    pub(super) fn position(self, cell: Unwrapped) -> Point {
        let (line, along) = self.by_line(cell);
        self.by_line((line as f64 * LINE_GAP, along as f64 + 0.5 * self.shift(line) as f64)).into()
    }

    /// The `(row, col)` offset in the array of the step out of `cell` that is drawn toward `name`,
    /// if a hexagon has such a step.
    pub fn offset(self, cell: Cell, name: Compass) -> Option<(isize, isize)> {
        let line = self.by_line((cell.row, cell.col)).0 as isize;
        let step = self.steps(line).find(|&step| self.name(step, line) == Some(name))?;
        Some((step.rows.into(), step.cols.into()))
    }

    /// Turns `(row, col)` into `(line, place along it)`, and back.
    #[inline(always)]
    pub(super) fn by_line<T>(self, (row, col): (T, T)) -> (T, T) {
        if self.shifts_columns() { (col, row) } else { (row, col) }
    }

    /// By how many half cells `line` is shifted.
    #[inline(always)]
    pub(super) fn shift(self, line: isize) -> isize {
        match self {
            Self::OddR | Self::OddQ => line & 1,
            Self::EvenR | Self::EvenQ => !line & 1,
            Self::Axial => line,
        }
    }

    /// How many lines, and how many half cells along them, an offset from a cell in `line` spans.
    #[inline(always)]
    fn span(self, offset: (isize, isize), line: isize) -> (isize, isize) {
        let (lines, along) = self.by_line(offset);
        (lines, 2 * along + self.shift(line + lines) - self.shift(line))
    }

    /// Whether a hexagon in `line` has this step of the array.
    #[inline(always)]
    pub(super) fn has(self, step: Step, line: isize) -> bool {
        self.span((step.rows.into(), step.cols.into()), line).1.abs() <= 2
    }

    fn steps(self, line: isize) -> impl Iterator<Item = Step> {
        (0..8).map(Step::of).filter(move |&step| self.has(step, line))
    }

    /// The name of `step` out of `line` as it is drawn, if a hexagon there has that step.
    #[inline(always)]
    pub(super) fn name(self, step: Step, line: isize) -> Option<Compass> {
        let (lines, halves) = self.span((step.rows.into(), step.cols.into()), line);
        let (down, right) = self.by_line((lines as i8, halves.signum() as i8));
        (halves.abs() <= 2).then(|| Compass::ALL[usize::from(Step::by(down, right).code)])
    }

    /// The unit vector of `step` out of `line`.
    pub(super) fn course(self, step: Step, line: isize) -> EastNorth {
        let (lines, halves) = self.span((step.rows.into(), step.cols.into()), line);
        let (down, right) = self.by_line((lines as f64 * LINE_GAP, halves as f64 * 0.5));
        [right, -down]
    }

    /// The axial offset of an offset in the array from `cell` if `sign` is 1, or the reverse if it
    /// is -1.
    fn convert(self, cell: Cell, offset: (isize, isize), sign: isize) -> (isize, isize) {
        let line = self.by_line((cell.row, cell.col)).0 as isize;
        let (lines, along) = self.by_line(offset);
        let drift = (self.shift(line + lines) - self.shift(line) - lines) / 2;
        self.by_line((lines, along + sign * drift))
    }

    /// The heading of `step` out of `cell`.
    pub(crate) fn heading(self, cell: Cell, step: Step) -> Step {
        let (rows, cols) = self.convert(cell, (step.rows.into(), step.cols.into()), 1);
        Step::by(rows as i8, cols as i8)
    }
}

impl Graph<'_> {
    /// The layout of the hexagons, if the cells are such.
    #[inline(always)]
    pub fn hex(&self) -> Option<Hex> {
        self.rules.hex
    }

    /// The row of `cell`, or its column if hexagons shift the columns. A step has the same length,
    /// course and name all along such a line.
    #[inline(always)]
    pub(super) fn line_of(&self, cell: Cell) -> isize {
        (if self.rules.hex.is_some_and(Hex::shifts_columns) { cell.col } else { cell.row }) as isize
    }

    /// The name of `step` out of a cell in `line`, if such a cell has that step.
    #[inline(always)]
    pub(super) fn name_of(&self, step: Step, line: isize) -> Option<Compass> {
        match self.rules.hex {
            Some(hex) => hex.name(step, line),
            None => Some(Compass::ALL[usize::from(step.code % 16)]),
        }
    }

    /// The heading of `step` out of `cell`. Two steps are parallel if their headings are equal.
    #[inline(always)]
    pub fn heading(&self, cell: Cell, step: Step) -> Step {
        self.rules.hex.map_or(step, |hex| hex.heading(cell, step))
    }

    /// The step out of `cell` that has this heading.
    #[inline(always)]
    pub fn step_toward(&self, cell: Cell, heading: Step) -> Step {
        let Some(hex) = self.rules.hex else { return heading };
        let (rows, cols) = hex.convert(cell, (heading.rows.into(), heading.cols.into()), -1);
        Step::by(rows as i8, cols as i8)
    }

    /// The cell that is reached from `cell` by steps whose headings add up to `total`.
    #[inline(always)]
    pub fn after_headings(&self, cell: Cell, total: (isize, isize)) -> Option<Cell> {
        let (rows, cols) = self.rules.hex.map_or(total, |hex| hex.convert(cell, total, -1));
        self.offset(cell, rows, cols)
    }

    /// How many lines, and how many half cells along them, lie between two hexagons the short way.
    fn hex_gaps(&self, hex: Hex, from: Cell, to: Cell) -> (usize, usize) {
        let offset = (to.row as isize - from.row as isize, to.col as isize - from.col as isize);
        let (lines, halves) = hex.span(offset, self.line_of(from));
        let (lens, wraps) = ((self.shape.rows, self.shape.cols), (self.wrap.y(), self.wrap.x()));
        let (lens, wraps) = (hex.by_line(lens), hex.by_line(wraps));
        let short = |gap: usize, len: usize, wraps| if wraps { gap.min(len - gap) } else { gap };
        (
            short(lines.unsigned_abs(), lens.0, wraps.0),
            short(halves.unsigned_abs(), 2 * lens.1, wraps.1),
        )
    }

    /// The square of the straight line between two cells, if they are hexagons.
    #[inline]
    pub fn hex_squared_distance(&self, from: Cell, to: Cell) -> Option<f64> {
        let (lines, halves) = self.hex_gaps(self.rules.hex?, from, to);
        let in_steps = 0.75 * (lines as f64).powi(2) + 0.25 * (halves as f64).powi(2);
        Some(in_steps * self.cell_size(0).0.powi(2))
    }

    /// A few of the hexagons in the columns `cols` of `row`, among which are all that are nearest to
    /// `goal`: those across from it, and those at the ends.
    pub fn hexagons_nearest_to(
        &self,
        goal: Cell,
        row: usize,
        cols: Range<usize>,
    ) -> impl Iterator<Item = Cell> + use<> {
        let is_axial = self.rules.hex == Some(Hex::Axial);
        let drift = if is_axial { (goal.row as isize - row as isize) / 2 } else { 0 };
        let (across, first, end) =
            (goal.col as isize + drift, cols.start as isize, cols.end as isize);
        let near = [across - 1, across, across + 1, first, first + 1, end - 2, end - 1].into_iter();
        near.filter(move |col| (first..end).contains(col))
            .map(move |col| Cell::new(row, col as usize))
    }

    /// The fewest steps between two hexagons on open ground.
    pub(super) fn hex_steps(&self, hex: Hex, from: Cell, to: Cell) -> usize {
        let (lines, halves) = self.hex_gaps(hex, from, to);
        lines + halves.saturating_sub(lines) / 2
    }

    /// A row step and a column step that measure no straight line from `row` as longer than it is.
    /// On square cells they measure it exactly.
    pub fn least_cell_size(&self, row: usize) -> (f64, f64) {
        // Hexagons are at least √3 / 2 times the greater gap in rows or columns apart.
        let (size, share) = (self.cell_size(row), if self.rules.hex.is_some() { 0.6 } else { 1.0 });
        (size.0 * share, size.1 * share)
    }

    /// Refuses `rule`, which measures straight lines, on an axial grid that wraps. The shortest
    /// line there may wind round the grid many times.
    pub fn check_straight_lines(&self, rule: &'static str) -> Result<()> {
        if self.rules.hex == Some(Hex::Axial) && self.wrap != Wrap::None {
            let problem = "does not go with axial hexagons that wrap; use an offset layout";
            return Err(Error::bad_rule(rule, problem));
        }
        Ok(())
    }
}
