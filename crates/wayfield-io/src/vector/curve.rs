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
    /// An edge is halved at most so many times for its length, and as often again for its bends.
    /// That spans the globe twice over, and brings a kilometre's error down to a millimetre.
    const DEPTH: u32 = 10;

    /// The converted line, or None if a point of it cannot be converted or an edge is too long.
    pub fn follow(&self, line: &[Coord]) -> Result<Option<Vec<Coord>>> {
        let mut points: Vec<Coord> = Vec::new();
        let (mut from, mut ahead) = (line.first().copied().unwrap_or_default(), Vec::new());
        for &vertex in line {
            if length(vertex - from) > self.longest * f64::from(1 << Self::DEPTH) {
                return Ok(None);
            }
            // These are the ends still to be reached, nearest last, with their halvings for bends.
            ahead.push((vertex, 0));

            while let Some((to, depth)) = ahead.pop() {
                let (start, middle) = (points.last().copied(), (from + to) / 2.0);
                let Some(end) = (self.convert)(to, start) else { return Ok(None) };
                let bends = |start: Coord| {
                    let true_middle = (self.convert)(middle, Some(start));
                    true_middle.is_none_or(|it| length(it - (start + end) / 2.0) > self.tolerance)
                };
                let is_long = length(to - from) > self.longest;
                if is_long || depth < Self::DEPTH && start.is_some_and(bends) {
                    let depth = depth + u32::from(!is_long);
                    ahead.extend([(to, depth), (middle, depth)]);
                } else {
                    push(&mut points, end)?;
                    from = to;
                }
            }
        }
        Ok(Some(points))
    }
}

fn length(step: Coord) -> f64 {
    step.x.hypot(step.y)
}
