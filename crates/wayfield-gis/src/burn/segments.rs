//! A spatial index of the barriers' segments, which tells whether a short segment meets any.

use wayfield::support::push;
use wayfield::{Cell, Result, Shape};

use crate::scan::{Point, TOUCH, between, clip, nearest_cell, trace};

/// The side of one bucket of the index, in cells.
const BUCKET: usize = 2;
/// Two opposite shifts, below [`TOUCH`] and in no special direction, that move a road off the
/// vertices and segments of a barrier. Passing through a vertex then counts as one crossing, and
/// touching it as none or two.
pub(super) const NUDGES: [Point; 2] = [
    (0.241_421_356 * TOUCH, 0.361_803_399 * TOUCH),
    (-0.241_421_356 * TOUCH, -0.361_803_399 * TOUCH),
];
/// How far beside its buckets or cells a segment may pass, where it goes through a corner.
const MARGIN: f64 = 4.0 * TOUCH;

type Segment = (Point, Point);

pub(super) struct SegmentIndex<'b> {
    segments: &'b [Segment],
    buckets: Shape,
    /// Each bucket with each segment that passes through it, sorted.
    entries: Vec<(Cell, usize)>,
}

impl<'b> SegmentIndex<'b> {
    pub fn new(shape: Shape, segments: &'b [Segment]) -> Result<Self> {
        let buckets = Shape::new(shape.rows.div_ceil(BUCKET), shape.cols.div_ceil(BUCKET));
        let mut entries = Vec::new();
        for (index, &(from, to)) in segments.iter().enumerate() {
            for piece in trace(buckets, in_buckets(from), in_buckets(to)) {
                push(&mut entries, (piece.cell, index))?;
            }
        }
        entries.sort_unstable();
        Ok(Self { segments, buckets, entries })
    }

    /// Whether a segment touches or crosses a barrier.
    pub fn touches(&self, from: Point, to: Point) -> bool {
        self.near(from, to).any(|index| touch(self.segments[index], (from, to)))
    }

    /// Whether a segment crosses an odd number of those barrier segments whose index `counts`.
    pub fn changes_side(&self, from: Point, to: Point, counts: impl Fn(usize) -> bool) -> bool {
        let mut crossed: Vec<usize> =
            self.crossed(from, to, NUDGES[0]).filter(|&index| counts(index)).collect();
        crossed.sort_unstable();
        crossed.dedup();
        crossed.len() % 2 == 1
    }

    /// The barrier segments that a short segment crosses once it is nudged. Some may come twice.
    pub fn crossed(&self, from: Point, to: Point, nudge: Point) -> impl Iterator<Item = usize> {
        let [from, to] = [from, to].map(|(row, col)| (row + nudge.0, col + nudge.1));
        self.near(from, to).filter(move |&index| cross(self.segments[index], (from, to)))
    }

    /// The barrier segments that enter or touch a cell. Some may come twice.
    pub fn in_cell(&self, cell: Cell) -> impl Iterator<Item = usize> {
        let (top, left) = (cell.row as f64, cell.col as f64);
        let scaled = |at: f64| (at + MARGIN) / (1.0 + 2.0 * MARGIN);
        let within = move |(row, col): Point| (scaled(row - top), scaled(col - left));
        self.near((top, left), (top + 1.0, left + 1.0)).filter(move |&index| {
            let (from, to) = self.segments[index];
            clip(Shape::new(1, 1), within(from), within(to)).is_some()
        })
    }

    /// The segments in the buckets around a short segment. Some may come twice.
    fn near(&self, from: Point, to: Point) -> impl Iterator<Item = usize> {
        let bucket = |point| nearest_cell(self.buckets, in_buckets(point));
        let low = bucket((from.0.min(to.0) - MARGIN, from.1.min(to.1) - MARGIN));
        let high = bucket((from.0.max(to.0) + MARGIN, from.1.max(to.1) + MARGIN));
        (low.row..=high.row).flat_map(move |row| {
            let first = self.entries.partition_point(|entry| entry.0 < Cell::new(row, low.col));
            let within = move |entry: &&(Cell, usize)| entry.0 <= Cell::new(row, high.col);
            self.entries[first..].iter().take_while(within).map(|entry| entry.1)
        })
    }
}

fn in_buckets((row, col): Point) -> Point {
    (row / BUCKET as f64, col / BUCKET as f64)
}

/// Whether each segment has its ends on different sides of the other.
fn cross(one: Segment, other: Segment) -> bool {
    let is_left = |(from, to): Segment, point: Point| {
        (to.0 - from.0) * (point.1 - from.1) > (to.1 - from.1) * (point.0 - from.0)
    };
    is_left(one, other.0) != is_left(one, other.1) && is_left(other, one.0) != is_left(other, one.1)
}

fn touch(one: Segment, other: Segment) -> bool {
    let is_on = |(from, to): Segment, point: Point| {
        let (rows, cols) = (to.0 - from.0, to.1 - from.1);
        let along = (point.0 - from.0) * rows + (point.1 - from.1) * cols;
        let share = along / (rows * rows + cols * cols).max(f64::MIN_POSITIVE);
        let nearest = between(from, to, share.clamp(0.0, 1.0));
        (nearest.0 - point.0).powi(2) + (nearest.1 - point.1).powi(2) < TOUCH * TOUCH
    };
    cross(one, other)
        || is_on(one, other.0)
        || is_on(one, other.1)
        || is_on(other, one.0)
        || is_on(other, one.1)
}
