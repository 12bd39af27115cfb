//! Where the points of one grid lie on another.
//!
//! Converting between reference systems is slow, but smooth. So a row of points is converted
//! exactly only here and there, and interpolated in between wherever that is accurate enough.

use std::ops::Range;

use wayfield::Shape;

use crate::scan::{Point, between};

/// The most that an interpolated position may be off, in cells.
const TOLERANCE: f64 = 1e-4;
/// The most points that are interpolated between two exact ones.
const LONGEST_SPAN: usize = 128;
/// How many points along each side of the grid are used to find the part of the raster under it.
const LATTICE: usize = 64;
/// The position of a point that has none on the other grid.
pub(crate) const NOWHERE: Point = (f64::NAN, f64::NAN);

/// The relation between a raster and the grid that it is brought onto.
#[derive(Clone, Copy)]
pub struct Warp<'a> {
    /// The shape of the raster.
    pub source: Shape,
    /// The shape of the grid.
    pub target: Shape,
    /// Converts a point of the grid to a point of the raster.
    pub to_source: &'a (dyn Fn(Point) -> Option<Point> + Sync),
    /// Converts a point of the raster to a point of the grid.
    pub to_target: &'a (dyn Fn(Point) -> Option<Point> + Sync),
    /// How many of the grid's columns would go once round the globe, if its columns are meridians.
    pub target_period: Option<f64>,
    /// The same for the raster's columns.
    pub source_period: Option<f64>,
}

impl Warp<'_> {
    /// The rows and columns of the raster that may overlap the grid.
    pub fn window(&self) -> (Range<usize>, Range<usize>) {
        let points: Vec<Point> = self.lattice(LATTICE).filter_map(self.to_source).collect();
        let range = |axis: fn(&Point) -> f64, count: usize| {
            let low = points.iter().map(axis).fold(f64::INFINITY, f64::min);
            let high = points.iter().map(axis).fold(f64::NEG_INFINITY, f64::max);
            // The margin covers what bulges out between the lattice's points.
            let margin = 2.0 + 4.0 * (high - low) / LATTICE as f64;
            let end = ((high + margin) as usize).min(count);
            ((low - margin) as usize).min(end)..end
        };
        (range(|point| point.0, self.source.rows), range(|point| point.1, self.source.cols))
    }

    /// Whether the raster's cells are smaller than the grid's, over most of the grid.
    pub fn source_is_finer(&self) -> bool {
        const STEP: f64 = 0.25;
        let vote = |(row, col): Point| {
            let [here, below, beside] =
                [(row, col), (row + STEP, col), (row, col + STEP)].map(self.to_source);
            let (here, below, beside) = (here?, below?, beside?);
            let area =
                (below.0 - here.0) * (beside.1 - here.1) - (below.1 - here.1) * (beside.0 - here.0);
            Some(if area.abs() > 1.001 * STEP * STEP { 1 } else { -1 })
        };
        self.lattice(4).filter_map(vote).sum::<i32>() > 0
    }

    /// Points that divide each side of the grid into so many parts.
    fn lattice(&self, parts: usize) -> impl Iterator<Item = Point> {
        let along =
            move |count: usize| (0..=parts).map(move |at| (at * count) as f64 / parts as f64);
        let Shape { rows, cols } = self.target;
        along(rows).flat_map(move |row| along(cols).map(move |col| (row, col)))
    }
}

/// Converts the points `first`, and one column further for each further element of `out`.
pub(crate) fn convert_row(
    convert: &dyn Fn(Point) -> Option<Point>,
    first: Point,
    out: &mut [Point],
) {
    let exact = |index: usize| convert((first.0, first.1 + index as f64)).unwrap_or(NOWHERE);
    out[0] = exact(0);
    for start in (0..out.len() - 1).step_by(LONGEST_SPAN) {
        let end = (start + LONGEST_SPAN).min(out.len() - 1);
        out[end] = exact(end);
        fill_span(&exact, start, end, out);
    }
}

/// Fills the points between two that are known.
fn fill_span(exact: &impl Fn(usize) -> Point, start: usize, end: usize, out: &mut [Point]) {
    if end - start < 2 {
        return;
    }
    let middle = start.midpoint(end);
    out[middle] = exact(middle);
    let share =
        |index: usize, start: usize, end: usize| (index - start) as f64 / (end - start) as f64;
    let guess = between(out[start], out[end], share(middle, start, end));
    // Halving a span quarters its error. The comparison fails for NaN, as it should.
    let is_straight =
        (guess.0 - out[middle].0).abs() + (guess.1 - out[middle].1).abs() < 4.0 * TOLERANCE;
    for (start, end) in [(start, middle), (middle, end)] {
        if is_straight {
            for index in start + 1..end {
                out[index] = between(out[start], out[end], share(index, start, end));
            }
        } else {
            fill_span(exact, start, end, out);
        }
    }
}
