//! Waypoints: few points, whose straight legs are free and cost no more than a route does.
//!
//! Among walls alone, the route is pulled taut, and neighbouring bends are then merged where that
//! adds little length. On uneven costs, straight legs replace the stretches that cost no less.

use std::array::from_fn;

use super::funnel::pull_taut;
use super::polyline::{TIE, centre_line, polyline_cost, shortened, take_short_cuts};
use crate::base::{Point, Result, Unwrapped};
use crate::graph::{LinePricing, Stepper};
use crate::index::BitGrid;

/// The share by which merging bends may lengthen the taut line.
const MERGING_SLACK: f64 = 0.005;
/// The share by which the waypoints of an any-angle route on uneven costs may be dearer than it.
const ANY_ANGLE_SLACK: f64 = 0.01;

/// The waypoints of one leg, given its cells and, with any-angle moves, its polyline.
pub(super) fn leg_waypoints(
    stepper: &Stepper,
    bits: Option<&BitGrid>,
    cells: &[Unwrapped],
    line: Option<Vec<Point>>,
) -> Result<Vec<Point>> {
    let graph = stepper.graph;
    if let pricing @ (LinePricing::Length | LinePricing::Clearance) = graph.properties.lines {
        let taut = match line {
            Some(line) => line,
            None if pricing == LinePricing::Length => pull_taut(stepper, bits, cells)?,
            None => take_short_cuts(stepper, &shortened(stepper, cells)?, TIE)?,
        };
        let lengths: [[f64; 3]; 3] = from_fn(|rows| {
            from_fn(|cols| graph.line_length(Point::default(), (rows, cols).into()))
        });
        let length = |step: &[Unwrapped]| {
            lengths[step[0].0.abs_diff(step[1].0)][step[0].1.abs_diff(step[1].1)]
        };
        return Ok(merge_bends(stepper, taut, cells.windows(2).map(length).sum()));
    }
    let centres = centre_line(stepper, cells)?;
    let cost = |points: &[Point]| polyline_cost(stepper, points);
    match line {
        Some(line) if cost(&line) <= cost(&centres) => {
            let ratio = (1.0 + ANY_ANGLE_SLACK).min(cost(&centres) / cost(&line));
            take_short_cuts(stepper, &line, ratio)
        }
        _ => take_short_cuts(stepper, &centres, TIE),
    }
}

/// Replaces pairs of bends that turn the same way by one, where the legs before and after them
/// meet. The line stays no longer than `most`.
///
/// A taut line round a curved wall bends at many corners, and a few bends serve as well.
fn merge_bends(stepper: &Stepper, mut points: Vec<Point>, most: f64) -> Vec<Point> {
    let length = |a, b| stepper.graph.line_length(a, b);
    let taut: f64 = points.windows(2).map(|leg| length(leg[0], leg[1])).sum();
    let mut slack = (most - taut).min(MERGING_SLACK * taut);
    // The merges that add least come first.
    for share in [1.0 / 64.0, 1.0 / 16.0, 1.0 / 4.0, 1.0] {
        let mut kept = 0;
        for at in 0..points.len() {
            (points[kept], kept) = (points[at], kept + 1);
            let [.., a, b, c, d] = points[..kept] else { continue };
            let (inward, middle, outward) = (b - a, c - b, d - c);
            let (turn, first_turn) = (inward.cross(outward), inward.cross(middle));
            if turn * first_turn <= 0.0 || first_turn * middle.cross(outward) <= 0.0 {
                continue;
            }
            let bend = b + inward * (middle.cross(outward) / turn);
            let extra = length(b, bend) + length(bend, c) - length(b, c);
            let is_free = || polyline_cost(stepper, &[b, bend, c]).is_finite();
            if extra <= slack * share && is_free() {
                (points[kept - 3], points[kept - 2], kept, slack) =
                    (bend, d, kept - 1, slack - extra);
            }
        }
        points.truncate(kept);
    }
    points
}
