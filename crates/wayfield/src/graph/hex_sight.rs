//! Line of sight on hexagons, as they are drawn.

use super::rules::Hex;
use super::step::Step;
use crate::base::{Point, Unwrapped};

/// Crossings that are within this share of a line of each other are at one corner.
const TOUCH: f64 = 1e-12;

/// Whether the line between the centres of two hexagons crosses no blocked one. It may run
/// along the edge of a blocked hexagon, but not between two.
pub(super) fn is_in_hex_sight(
    hex: Hex,
    from: Unwrapped,
    to: Unwrapped,
    is_open: impl Fn(Unwrapped) -> bool,
) -> bool {
    let (start, mut cell) = (hex.position(from), from);
    let line = hex.position(to) - start;
    while cell != to && is_open(cell) {
        // Each neighbour ahead, with the share of the line at which it crosses their edge.
        let centre = hex.position(cell);
        let steps = (0..8).map(Step::of).filter(|&step| hex.has(step, hex.by_line(cell).0));
        let exits = steps.filter_map(|step| {
            let next = (cell.0 + isize::from(step.rows), cell.1 + isize::from(step.cols));
            let normal: Point = hex.position(next) - centre;
            let speed = line.dot(normal);
            (speed > 1e-6).then(|| ((0.5 - (start - centre).dot(normal)) / speed, speed, next))
        });
        let first = exits.clone().map(|exit| exit.0).fold(f64::INFINITY, f64::min);
        // At a corner, the line goes on into the neighbour that lies most nearly ahead.
        let tied = exits.filter(|exit| exit.0 <= first + TOUCH);
        let fastest = tied.clone().map(|exit| exit.1).fold(0.0, f64::max);
        let mut ahead = tied.filter(|exit| exit.1 >= fastest - 1e-6).map(|exit| exit.2);
        let Some(next) = ahead.find(|&next| is_open(next)) else { return false };
        cell = next;
    }
    is_open(cell)
}
