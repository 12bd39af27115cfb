//! The exact Euclidean distance transform of a rectangle, in linear time (Felzenszwalb and
//! Huttenlocher, "Distance Transforms of Sampled Functions", 2012).
//!
//! One pass down and one up find each cell's gap to the nearest site in its own column. Along a
//! row, the squared distance to each column's site is then a parabola, and the result is the lower
//! envelope of those. Where sites are near, it is faster to try every nearby column, in vectors.

use fearless_simd::Level;

use crate::base::{Buffer, Result, Shape, filled, vectorized};

/// How offsets are measured: `unit × √(weights.0 × rows² + weights.1 × cols²)`. With whole weights
/// the sums are exact, so sites that tie give the same bits.
#[derive(Clone, Copy)]
pub(super) struct Metric {
    pub weights: (f64, f64),
    pub unit: f64,
}

/// The distance of each cell to the nearest site, or infinity if there is none. `mark(row, free)`
/// sets `free` to 0 at the sites of a row, and to 1 elsewhere.
pub(super) fn transform(
    shape: Shape,
    metric: Metric,
    level: Level,
    mark: impl Fn(usize, &mut [u8]),
) -> Result<Buffer<f64>> {
    let mut distances = Buffer::<f64>::zeroed(shape.cells())?;
    let (mut free, mut gaps) = (filled(0, shape.cols)?, filled(f64::INFINITY, shape.cols)?);
    for (row, above) in distances.chunks_mut(shape.cols).enumerate() {
        mark(row, &mut free);
        let cells = above.iter_mut().zip(&mut gaps).zip(&free);
        vectorized!(level, {
            for ((above, gap), &free) in cells {
                *gap = if free == 1 { *gap + 1.0 } else { 0.0 };
                *above = *gap;
            }
        });
    }
    gaps.fill(f64::INFINITY);
    let mut envelope = filled(Parabola::default(), shape.cols)?;
    let mut padded = filled(f64::INFINITY, shape.cols.next_multiple_of(RUN) + 2 * NEAR)?;
    for row in distances.chunks_mut(shape.cols).rev() {
        let cells = row.iter_mut().zip(&mut gaps);
        vectorized!(level, {
            for (cell, gap) in cells {
                *gap = if *cell < *gap + 1.0 { *cell } else { *gap + 1.0 };
                *cell = metric.weights.0 * (*gap * *gap);
            }
        });
        padded[NEAR..][..shape.cols].copy_from_slice(row);
        let (lowered, by_column) = (&mut *row, &padded[..]);
        if !vectorized!(level, lower_to_nearby(lowered, by_column, metric.weights.1)) {
            row.copy_from_slice(&padded[NEAR..][..shape.cols]);
            lower_to_envelope(row, metric.weights.1, &mut envelope);
        }
        vectorized!(level, row.iter_mut().for_each(|cell| *cell = metric.unit * cell.sqrt()));
    }
    Ok(distances)
}

/// The cells that [`lower_to_nearby`] takes at once, and how many columns it tries on either side.
const RUN: usize = 16;
const NEAR: usize = 96;

/// Does what [`lower_to_envelope`] does, unless some cell has no site near, and tells whether it
/// did. `padded` has the row from index [`NEAR`] on, between infinities.
#[inline(always)]
fn lower_to_nearby(row: &mut [f64], padded: &[f64], weight: f64) -> bool {
    let lesser = |a: f64, b: f64| if a < b { a } else { b };
    for (at, cells) in row.chunks_mut(RUN).enumerate() {
        let around = &padded[at * RUN..][..RUN + 2 * NEAR];
        let mut least = [0.0; RUN];
        least[..cells.len()].copy_from_slice(cells);
        for apart in 1.. {
            let across = weight * (apart * apart) as f64;
            if apart % 4 == 1 && least.iter().fold(true, |all, &it| all & (it <= across)) {
                break;
            }
            if apart > NEAR {
                return false;
            }
            let (left, right) = (&around[NEAR - apart..][..RUN], &around[NEAR + apart..][..RUN]);
            for col in 0..RUN {
                least[col] = lesser(least[col], lesser(left[col], right[col]) + across);
            }
        }
        cells.copy_from_slice(&least[..cells.len()]);
    }
    true
}

/// The squared distance to one site, along a row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Parabola {
    col: f64,
    /// Its value in its own column.
    least: f64,
    /// Its value in column 0.
    at_zero: f64,
}

/// Replaces the squared distances within columns by those to the sites of all columns.
pub(crate) fn lower_to_envelope(row: &mut [f64], weight: f64, envelope: &mut [Parabola]) {
    // The parabolas of the envelope are the lower convex hull of the points (col, at_zero).
    let mut len = 0;
    for (&least, col) in row.iter().zip(0_u32..).filter(|(least, _)| least.is_finite()) {
        let col = f64::from(col);
        let new = Parabola { col, least, at_zero: least + weight * (col * col) };
        while let [.., a, b] = envelope[..len]
            && (new.at_zero - b.at_zero) * (b.col - a.col)
                <= (b.at_zero - a.at_zero) * (col - b.col)
        {
            len -= 1;
        }
        envelope[len] = new;
        len += 1;
    }
    let Some((mut best, mut rest)) = envelope[..len].split_first() else { return };
    for (cell, col) in row.iter_mut().zip(0_u32..) {
        let value = |it: &Parabola| it.least + weight * (f64::from(col) - it.col).powi(2);
        while let [next, later @ ..] = rest
            && value(next) <= value(best)
        {
            (best, rest) = (next, later);
        }
        *cell = value(best);
    }
}
