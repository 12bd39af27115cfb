//! A craft in moving water or air.
//!
//! The craft steers so that it keeps to the line of the step. The part of the current across that
//! line uses up some of its speed, and the part along the line adds to what is left.

use super::grid_graph::Graph;
use super::rules::SLACK;
use super::step::Step;

/// A vector's parts toward the east and toward the north, which is toward row 0.
pub(crate) type EastNorth = [f64; 2];

/// The seconds that a craft of `speed` takes for `length` along the unit vector `course`. It is
/// infinite where the craft cannot hold that course, or makes no headway on it.
#[inline(always)]
pub(crate) fn seconds(speed: f64, length: f64, course: EastNorth, current: EastNorth) -> f64 {
    let along = current[0] * course[0] + current[1] * course[1];
    let across = current[0] * course[1] - current[1] * course[0];
    let headway = along + (speed * speed - across * across).sqrt();
    // Against a current as fast as the craft, rounding may leave a trace of headway.
    if headway > speed * SLACK { length / headway } else { f64::INFINITY }
}

/// The current that a step meets between two cells.
#[inline(always)]
pub(crate) fn mean(from: EastNorth, to: EastNorth) -> EastNorth {
    [(from[0] + to[0]) * 0.5, (from[1] + to[1]) * 0.5]
}

impl Graph<'_> {
    /// The unit vector of `step` on the map, out of a cell in this [line](Graph::line_of).
    pub(super) fn course(&self, step: Step, line: isize) -> EastNorth {
        if let Some(hex) = self.rules.hex {
            return hex.course(step, line);
        }
        let (east, north) = (f64::from(step.cols), -f64::from(step.rows));
        if step.rows == 0 || step.cols == 0 {
            return [east, north];
        }
        let (row_step, col_step) = self.rules.spacing.uniform().unwrap_or_else(|| {
            let size =
                |row: isize| self.cell_size(row.rem_euclid(self.shape.rows as isize) as usize);
            let (here, there) = (size(line), size(line + isize::from(step.rows)));
            ((here.0 + there.0) / 2.0, (here.1 + there.1) / 2.0)
        });
        let (east, north) = (east * col_step, north * row_step);
        let length = (north * north + east * east).sqrt();
        [east / length, north / length]
    }
}
