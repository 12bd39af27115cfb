//! The cells that lines and polygons block.

use wayfield::support::push;
use wayfield::{Buffer, Result, Shape};

use crate::scan::{ON_EDGE, Point, clip, fill_polygon, sides, trace};

/// The mark of a cell that a line, or the border of a polygon, passes through.
const CROSSED: u8 = 1;
/// The mark of a cell whose centre is inside a polygon.
const INSIDE: u8 = 2;
/// The further mark of a cell that the border of a polygon passes through.
const BORDER: u8 = 4;

/// Lines and polygons that block every cell that they enter.
pub struct Barriers {
    pub(super) shape: Shape,
    marks: Buffer<u8>,
    /// The parts of the lines and borders that are on the grid.
    pub(super) segments: Vec<(Point, Point)>,
    /// For each segment, whether it is part of a polygon's border.
    pub(super) is_border: Vec<bool>,
}

impl Barriers {
    /// No barriers, on a grid of this shape.
    pub fn new(shape: Shape) -> Result<Self> {
        let marks = Buffer::zeroed(shape.cells())?;
        Ok(Self { shape, marks, segments: Vec::new(), is_border: Vec::new() })
    }

    /// Blocks the cells that a line passes through. Returns whether any of it is on the grid.
    pub fn add_line(&mut self, line: &[Point]) -> Result<bool> {
        let before = self.segments.len();
        line.windows(2).try_for_each(|ends| self.add_segment(ends[0], ends[1], false))?;
        Ok(self.segments.len() > before)
    }

    /// Blocks the cells that a polygon overlaps, however thinly, but not those that it only
    /// touches along an edge. Returns whether any of it is on the grid.
    pub fn add_polygon(&mut self, rings: &[Vec<Point>]) -> Result<bool> {
        let (before, mut holds_a_centre) = (self.segments.len(), false);
        fill_polygon(self.shape, rings, |cells| {
            self.marks[cells].iter_mut().for_each(|mark| *mark |= INSIDE);
            holds_a_centre = true;
        })?;

        for (from, to) in rings.iter().flat_map(|ring| sides(ring)) {
            self.add_segment(from, to, true)?;
        }
        Ok(holds_a_centre || self.segments.len() > before)
    }

    /// Marks the cells of a segment. A border marks only those whose interior it enters.
    fn add_segment(&mut self, from: Point, to: Point, is_border: bool) -> Result<()> {
        let Some((from, to)) = clip(self.shape, from, to) else { return Ok(()) };
        let is_off_edge = |at: f64| (at - at.round()).abs() > 2.0 * ON_EDGE;
        let counts = |(row, col): Point| !is_border || (is_off_edge(row) && is_off_edge(col));
        for piece in trace(self.shape, from, to).filter(|piece| counts(piece.middle)) {
            self.marks[self.shape.index(piece.cell)] |=
                if is_border { CROSSED | BORDER } else { CROSSED };
        }
        push(&mut self.is_border, is_border)?;
        push(&mut self.segments, (from, to))
    }

    /// Whether a barrier blocks the cell at `index`.
    #[inline]
    pub fn blocks(&self, index: usize) -> bool {
        self.marks[index] != 0
    }

    /// Whether a polygon blocks the cell at `index`.
    pub fn has_polygon(&self, index: usize) -> bool {
        self.marks[index] & (INSIDE | BORDER) != 0
    }

    /// Whether the centre of the cell at `index` is inside a polygon.
    pub(super) fn covers(&self, index: usize) -> bool {
        self.marks[index] & INSIDE != 0
    }
}
