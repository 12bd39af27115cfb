//! Adding switchbacks to a line. On a steep slope, two legs to either side of the straight way can
//! take less time than it does, and moving a line's bends never finds that.

use crate::base::{Monitor, Point, Result, push, report};
use crate::graph::Stepper;

/// How far to the side a switchback's bend may lie, as a share of the leg that it replaces.
const WIDTHS: [f64; 5] = [0.15, 0.3, 0.5, 0.8, 1.3];
/// A leg of fewer cells than this is not halved.
const SHORTEST: f64 = 2.0;
/// More bends are worth having only if they cut the cost to this share.
const WORTHWHILE: f64 = 0.99;

/// `points`, with bends added wherever they pay.
pub(super) fn add_switchbacks(
    stepper: &Stepper,
    points: &[Point],
    monitor: Option<&dyn Monitor>,
) -> Result<Vec<Point>> {
    let mut line = vec![points[0]];
    for leg in points.windows(2) {
        report(monitor, 1.0)?;
        extend(stepper, &mut line, leg[1])?;
    }
    Ok(line)
}

/// Extends `line` to `end` by a straight leg, by one switchback, or by the best for each half of the
/// way. Returns what that costs.
fn extend(stepper: &Stepper, line: &mut Vec<Point>, end: Point) -> Result<f64> {
    let (len, start) = (line.len(), line[line.len() - 1]);
    let (span, straight) = (end - start, stepper.line_cost(start, end));
    let (middle, sideways) = (start + span * 0.5, Point::new(-span.col, span.row));
    let bends = WIDTHS.iter().flat_map(|&it| [middle + sideways * it, middle - sideways * it]);
    let best_bend = bends
        .map(|bend| (stepper.line_cost(start, bend) + stepper.line_cost(bend, end), bend))
        .filter(|&(cost, _)| cost < straight * WORTHWHILE)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let whole = best_bend.map_or(straight, |(cost, _)| cost);

    if span.norm() >= SHORTEST {
        let halves = extend(stepper, line, middle)? + extend(stepper, line, end)?;
        if halves < whole * WORTHWHILE {
            return Ok(halves);
        }
        line.truncate(len);
    }
    if let Some((_, bend)) = best_bend {
        push(line, bend)?;
    }
    push(line, end)?;
    Ok(whole)
}
