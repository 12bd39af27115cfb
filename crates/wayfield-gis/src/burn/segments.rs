//! A spatial index of the barriers' segments, which tells whether a short segment meets any.

use wayfield::{Cell, Result, Shape};

use crate::scan::{Point, between, nearest_cell, trace};
use crate::work::push;

/// The side of one bucket of the index, in cells.
const BUCKET: usize = 2;
/// Segments that come within this many cells of each other touch.
pub(super) const TOUCH: f64 = 1e-6;
/// A shift, far below [`TOUCH`] and in no special direction, that moves a road off the vertices
/// and segments of a barrier. Passing through a vertex then counts as one crossing, and touching
/// it as none or two.
const NUDGE: Point = (0.414_213_56e-9, 0.618_033_99e-7);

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
            for (bucket, _) in trace(buckets, in_buckets(from), in_buckets(to)) {
                push(&mut entries, (bucket, index))?;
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
        let [from, to] = [from, to].map(|(row, col)| (row + NUDGE.0, col + NUDGE.1));
        let mut crossed: Vec<usize> = self
            .near(from, to)
            .filter(|&index| counts(index) && cross(self.segments[index], (from, to)))
            .collect();
        crossed.sort_unstable();
        crossed.dedup();
        crossed.len() % 2 == 1
    }

    /// The segments in the buckets around a short segment. Some may come twice.
    fn near(&self, from: Point, to: Point) -> impl Iterator<Item = usize> {
        let bucket = |point| nearest_cell(self.buckets, in_buckets(point));
        let low = bucket((from.0.min(to.0) - TOUCH, from.1.min(to.1) - TOUCH));
        let high = bucket((from.0.max(to.0) + TOUCH, from.1.max(to.1) + TOUCH));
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
