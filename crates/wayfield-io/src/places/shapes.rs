//! The cells that lines and polygons cover. Points here are (row, col), in fractions of a cell.

use wayfield::{Cell, Shape};

use crate::coordinates::cell_at;

type Point = (f64, f64);

/// Adds every cell that a line passes through.
pub(super) fn trace(shape: Shape, line: &[Point], cells: &mut Vec<Cell>) {
    for ends in line.windows(2) {
        let (from, step) = (ends[0], (ends[1].0 - ends[0].0, ends[1].1 - ends[0].1));
        // The segment is cut where it crosses the grid's lines, and each piece lies in one cell.
        let mut cuts = vec![0.0, 1.0];
        for (start, step, count) in [(from.0, step.0, shape.rows), (from.1, step.1, shape.cols)] {
            let (low, high) =
                (start.min(start + step).max(0.0), start.max(start + step).min(count as f64));
            let crossed = low.ceil() as usize..=high.floor() as usize;
            cuts.extend(
                crossed
                    .map(|line| (line as f64 - start) / step)
                    .filter(|cut| (0.0..1.0).contains(cut)),
            );
        }
        cuts.sort_by(f64::total_cmp);
        let middles = cuts
            .windows(2)
            .filter(|piece| piece[1] - piece[0] > 1e-12)
            .map(|piece| (piece[0] + piece[1]) / 2.0);
        cells.extend(
            middles.filter_map(|at| cell_at(shape, (from.0 + at * step.0, from.1 + at * step.1))),
        );
    }
}

/// Adds every cell whose centre is inside a polygon. Rings after the first are its holes.
pub(super) fn fill(shape: Shape, rings: &[Vec<Point>], cells: &mut Vec<Cell>) {
    // The first row or column whose centre is at or after a position.
    let first = |at: f64, count: usize| ((at - 0.5).ceil() as usize).min(count);
    let mut crossings = Vec::new();
    for ring in rings {
        for (a, b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            for row in first(a.0.min(b.0), shape.rows)..first(a.0.max(b.0), shape.rows) {
                crossings.push((row, a.1 + (row as f64 + 0.5 - a.0) / (b.0 - a.0) * (b.1 - a.1)));
            }
        }
    }
    crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for &[(row, enter), (_, leave)] in crossings.as_chunks().0 {
        cells.extend(
            (first(enter, shape.cols)..first(leave, shape.cols)).map(|col| Cell::new(row, col)),
        );
    }
}
