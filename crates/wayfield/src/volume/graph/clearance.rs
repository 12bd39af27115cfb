//! Clearance: an exact Euclidean distance transform, thresholded, one plane at a time.
//!
//! A pass through the planes keeps each cell's gap to the last wall in line with it. Lower envelopes
//! down and across the plane turn those gaps into squared distances. One pass each way sees all
//! walls. Lines with no wall near are skipped, so that empty space costs little.

use super::lattice::Lattice;
use super::open_cells::{OpenBits, OpenCells};
use crate::base::{Monitor, Result, filled, report};
use crate::graph::{Parabola, lower_to_envelope};

/// The cells that are `open`, and no nearer than `radius` to one that is not.
pub(super) fn cleared(
    open: OpenBits,
    lattice: &Lattice,
    (spacing, radius): ([f64; 3], f64),
    monitor: Option<&dyn Monitor>,
) -> Result<OpenCells> {
    let [planes, rows, cols] = lattice.sides;
    let mut cleared = OpenCells::new(lattice)?;
    let mut flags = filled(0, cleared.flags_len())?;
    let (mut gaps, mut squares) = (filled(0.0, rows * cols)?, filled(0.0, rows * cols)?);
    let longest = 3 * rows.max(cols);
    let (line, hull) = (filled(0.0, longest)?, filled(Parabola::default(), longest)?);
    let mut envelope = Envelope { line, hull, near: (radius * radius).max(f64::MIN_POSITIVE) };
    // Walls behind a seam are met in a run-up.
    let run_up = if lattice.wraps[0] { planes.min((radius / spacing[0]) as usize) } else { 0 };
    for is_backward in [false, true] {
        gaps.fill(f64::INFINITY);
        for count in planes - run_up..2 * planes {
            let plane = if is_backward { planes - 1 - count % planes } else { count % planes };
            advance(&mut gaps, open, plane, cols);
            report(
                monitor,
                (usize::from(is_backward) * 2 * planes + count) as f64 / (4 * planes) as f64,
            )?;
            if count < planes {
                continue;
            }
            let mut is_near = filled(false, cols)?;
            for (squares, gaps) in squares.chunks_mut(cols).zip(gaps.chunks(cols)) {
                for ((square, gap), is_near) in squares.iter_mut().zip(gaps).zip(&mut is_near) {
                    *square = (gap * spacing[0]).powi(2);
                    *is_near |= *square < envelope.near;
                }
            }
            for col in (0..cols).filter(|&col| is_near[col]) {
                envelope.lower(&mut squares[col..], (rows, cols), spacing[1], lattice.wraps[1]);
            }
            for (row, squares) in squares.chunks_mut(cols).enumerate() {
                if squares.iter().fold(false, |any, &square| any | (square < envelope.near)) {
                    envelope.lower(squares, (cols, 1), spacing[2], lattice.wraps[2]);
                }
                let so_far = if is_backward { cleared.reader() } else { open };
                for (at, (flags, squares)) in
                    flags[1..].chunks_mut(16).zip(squares.chunks(16)).enumerate()
                {
                    let run = so_far.run([plane, row, 16 * at]);
                    for (bit, (flag, &square)) in flags.iter_mut().zip(squares).enumerate() {
                        *flag = (run >> bit) as u8 & u8::from(square >= envelope.near);
                    }
                }
                cleared.set_row(lattice, [plane, row], &mut flags);
            }
        }
    }
    cleared.join_seams(lattice);
    Ok(cleared)
}

/// Moves the `gaps`, which count planes, on to `plane`.
fn advance(gaps: &mut [f64], open: OpenBits, plane: usize, cols: usize) {
    for (row, gaps) in gaps.chunks_mut(cols).enumerate() {
        for (at, gaps) in gaps.chunks_mut(16).enumerate() {
            let run = open.run([plane, row, 16 * at]);
            for (bit, gap) in gaps.iter_mut().enumerate() {
                *gap = if run >> bit & 1 == 1 { *gap + 1.0 } else { 0.0 };
            }
        }
    }
}

struct Envelope {
    line: Vec<f64>,
    hull: Vec<Parabola>,
    /// Only squared distances below this matter.
    near: f64,
}

impl Envelope {
    /// Lowers `len` squared distances, which lie `stride` apart, by the others along their line.
    fn lower(
        &mut self,
        squares: &mut [f64],
        (len, stride): (usize, usize),
        size: f64,
        wraps: bool,
    ) {
        let copies = if wraps { 3 } else { 1 };
        let line = &mut self.line[..copies * len];
        for (value, &square) in line[..len].iter_mut().zip(squares.iter().step_by(stride)) {
            *value = if square < self.near { square } else { f64::INFINITY };
        }
        (1..copies).for_each(|copy| line.copy_within(..len, copy * len));
        lower_to_envelope(line, size * size, &mut self.hull);
        let middle = &line[copies / 2 * len..][..len];
        squares.iter_mut().step_by(stride).zip(middle).for_each(|(square, &it)| *square = it);
    }
}
