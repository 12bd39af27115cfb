//! The cells in sight of a cell, by shadow casting. It takes time in proportion to their number.
//!
//! Each of four quadrants is scanned outward, one line of cells at a time. A quadrant keeps the
//! ranges of slopes that no wall has shaded yet.

use super::nearest::{Nearest, offsets};
use crate::base::{Cell, Result, push};
use crate::graph::kd_tree::NearestSearch;
use crate::graph::rules::Hex;
use crate::graph::stepper::Stepper;

/// An offset in rows and columns.
type Offset = (isize, isize);

/// Lets `nearest` visit the open cells within its radius that a straight line from the centre of
/// `eye` reaches through cells that are open in `walls`.
pub(super) fn visit_open_cells(
    stepper: &Stepper,
    walls: &Stepper,
    eye: Cell,
    nearest: &mut Nearest,
) -> Result<()> {
    if let Some(hex) = stepper.graph.hex() {
        return visit_open_hexagons(stepper, walls, hex, eye, nearest);
    }
    let [rows, cols] = offsets(stepper.graph, eye);
    let floor_at = |(down, across): Offset| {
        let is_inside = rows.contains(&down) && cols.contains(&across);
        stepper.graph.offset(eye, down, across).filter(|&cell| is_inside && walls.is_open(cell))
    };
    let lead = nearest.squared_distance(eye, eye).sqrt();
    let mut quadrants = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|it| (it, vec![(-1.0, 1.0)]));
    let (mut depth, mut still_lit) = (0, Vec::new());
    while quadrants.iter().any(|(_, lit)| !lit.is_empty()) {
        depth += 1;
        for ((down, across), lit) in &mut quadrants {
            let (far, step) =
                (depth as f64, if *down == 0 { nearest.size.1 } else { nearest.size.0 });
            if (far - 0.5) * step - lead > nearest.radius().sqrt() {
                lit.clear();
            }
            for (mut low, high) in lit.drain(..) {
                let (first, last) = ((low * far) as isize - 2, (high * far) as isize + 2);
                let (first, last) = (first.max(-depth), last.min(depth));
                nearest.count_work(first.abs_diff(last) + 1)?;
                for side in first..=last {
                    let offset = (*down * depth + *across * side, *across * depth + *down * side);
                    let Some(cell) = floor_at(offset) else {
                        let (from, to) = shadow(far, side as f64);
                        if low <= from.min(high) {
                            push(&mut still_lit, (low, from.min(high)))?;
                        }
                        low = f64::max(low, to);
                        continue;
                    };
                    // A slope on the edge of two shadows may squeeze between two walls.
                    if (low..=high).contains(&(side as f64 / far))
                        && stepper.is_open(cell)
                        && nearest.squared_distance(cell, cell) <= nearest.radius()
                        && is_in_sight(offset, |offset| floor_at(offset).is_some())
                    {
                        nearest.visit(cell)?;
                    }
                }
                if low <= high {
                    push(&mut still_lit, (low, high))?;
                }
            }
            std::mem::swap(lit, &mut still_lit);
        }
    }
    Ok(())
}

/// Does the same on hexagons, ring by ring. A hexagon is in sight if it takes no more steps than
/// it would with no walls.
fn visit_open_hexagons(
    stepper: &Stepper,
    walls: &Stepper,
    hex: Hex,
    eye: Cell,
    nearest: &mut Nearest,
) -> Result<()> {
    let (graph, lead) = (stepper.graph, nearest.squared_distance(eye, eye).sqrt());
    let (mut ring, mut depth) = (vec![eye], 0);
    while !ring.is_empty() && depth as f64 * nearest.size.0 - lead <= nearest.radius().sqrt() {
        depth += 1;
        nearest.count_work(ring.len())?;
        for cell in std::mem::take(&mut ring) {
            let steps = graph.steps.iter().filter(|&step| hex.has(step, graph.line_of(cell)));
            (steps.filter_map(|step| graph.neighbour(cell, step)))
                .filter(|&next| walls.is_open(next) && graph.hex_steps(hex, eye, next) == depth)
                .try_for_each(|next| push(&mut ring, next))?;
        }
        ring.sort_unstable();
        ring.dedup();
        ring.iter().filter(|&&it| stepper.is_open(it)).try_for_each(|&it| nearest.visit(it))?;
    }
    Ok(())
}

/// The open range of the slopes that pass through the cell at a depth of `far`, and so far to the
/// `side`.
fn shadow(far: f64, side: f64) -> (f64, f64) {
    let (left, right) = (side - 0.5, side + 0.5);
    (left / (far + 0.5 * left.signum()), right / (far - 0.5 * right.signum()))
}

/// Whether the line to an offset stays on the floor. At a corner, one side must be floor.
fn is_in_sight((rows, cols): Offset, is_floor: impl Fn(Offset) -> bool) -> bool {
    let is_open =
        |down: isize, across: isize| is_floor((down * rows.signum(), across * cols.signum()));
    let (mut down, mut across) = (0, 0);
    while (down, across) != (rows.abs(), cols.abs()) {
        // The line leaves this cell by the edge that it reaches first.
        let (row_edge, col_edge) = ((2 * down + 1) * cols.abs(), (2 * across + 1) * rows.abs());
        if row_edge == col_edge && !is_open(down + 1, across) && !is_open(down, across + 1) {
            return false;
        }
        down += isize::from(row_edge <= col_edge);
        across += isize::from(col_edge <= row_edge);
        if !is_open(down, across) {
            return false;
        }
    }
    true
}
