//! Adds points to a line so that it stays true under a conversion that bends it.

use geo_types::Coord;

use crate::error::Result;
use crate::memory::push;

/// Follows the curves that straight edges become under a conversion.
pub(super) struct Curve<F> {
    /// Converts a point. It is also given the converted point before that one.
    pub convert: F,
    /// An edge longer than this is always halved, since it may bend one way and then back.
    pub longest: f64,
    /// How far a converted edge's middle may be from the middle of its chord.
    pub tolerance: f64,
}

impl<F: Fn(Coord, Option<Coord>) -> Option<Coord>> Curve<F> {
    /// An edge is halved at most so many times.
    const DEPTH: u32 = 16;

    /// The converted line, or None if a point of it cannot be converted.
    pub fn follow(&self, line: &[Coord]) -> Result<Option<Vec<Coord>>> {
        let mut points: Vec<Coord> = Vec::new();
        let (mut from, mut ahead) = (line.first().copied().unwrap_or_default(), Vec::new());
        for &vertex in line {
            // These are the ends still to be reached, nearest last, with how often each was halved.
            ahead.push((vertex, 0));
            while let Some((to, depth)) = ahead.pop() {
                let (start, middle) = (points.last().copied(), (from + to) / 2.0);
                let Some(end) = (self.convert)(to, start) else { return Ok(None) };
                let length = |step: Coord| step.x.hypot(step.y);
                let bends = |start: Coord| {
                    let true_middle = (self.convert)(middle, Some(start));
                    true_middle.is_none_or(|it| length(it - (start + end) / 2.0) > self.tolerance)
                };
                if depth < Self::DEPTH
                    && (length(to - from) > self.longest || start.is_some_and(bends))
                {
                    ahead.extend([(to, depth + 1), (middle, depth + 1)]);
                } else {
                    push(&mut points, end)?;
                    from = to;
                }
            }
        }
        Ok(Some(points))
    }
}
