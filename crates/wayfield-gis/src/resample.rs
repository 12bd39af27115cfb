//! Brings a raster of classes or heights onto another grid, by the rules of GDAL's warp.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use wayfield::{Cell, Layer, Result, Shape};

use crate::scan::{Point, TOUCH};
use crate::warp::{NOWHERE, Warp, convert_row};
use crate::work::Work;

/// How many columns are converted at a time.
const BATCH: usize = 1024;

/// How a cell of the grid gets its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The value under the cell's centre.
    Nearest,
    /// A mean of the values around the cell's centre, with weights that fall linearly. It takes in
    /// more than four values where the raster is finer than the grid.
    Bilinear,
}

/// Writes a value from `source` for each cell of the grid to `out`, as `store` converts it.
///
/// The value is NaN where the cell's centre is off the raster or on its nodata. Returns how many
/// cells are off the raster.
pub fn resample<T: Send>(
    source: &Layer,
    warp: &Warp,
    method: Method,
    store: impl Fn(f64) -> T + Sync,
    out: &mut [T],
    work: Work,
) -> Result<usize> {
    let (cols, radii) = (warp.target.cols, kernel_radii(warp));
    let uncovered = AtomicUsize::new(0);
    work.fill_rows(out, cols, |first_row, block| {
        let mut points = [NOWHERE; BATCH];
        for (row, values) in (first_row..).zip(block.chunks_mut(cols)) {
            for (batch, values) in values.chunks_mut(BATCH).enumerate() {
                let points = &mut points[..values.len()];
                convert_row(
                    warp.to_source,
                    (row as f64 + 0.5, (batch * BATCH) as f64 + 0.5),
                    points,
                );
                let is_off = |&&point: &&Point| cell_under(warp.source, point).is_none();
                uncovered.fetch_add(points.iter().filter(is_off).count(), Relaxed);
                for (value, &point) in values.iter_mut().zip(&*points) {
                    let under =
                        cell_under(warp.source, point).map_or(f64::NAN, |cell| source.value(cell));
                    *value = store(match (under, method) {
                        (under, Method::Bilinear) if !under.is_nan() => {
                            bilinear(source, point, radii)
                        }
                        (under, _) => under,
                    });
                }
            }
        }
    })?;
    Ok(uncovered.into_inner())
}

#[inline]
pub(crate) fn cell_under(shape: Shape, (row, col): Point) -> Option<Cell> {
    let (row, col) = (row + TOUCH, col + TOUCH);
    let is_inside =
        (0.0..shape.rows as f64).contains(&row) && (0.0..shape.cols as f64).contains(&col);
    is_inside.then(|| Cell::new(row as usize, col as usize))
}

/// The weighted mean of the values that exist within so many rows and columns of a point.
#[inline]
fn bilinear(source: &Layer, point: Point, radii: Point) -> f64 {
    let weights = |at: f64, radius: f64, count: usize| {
        let near = (at + 0.5 - radius) as usize..((at + 0.5 + radius) as usize).min(count);
        near.map(move |index| (index, 1.0 - (index as f64 + 0.5 - at).abs() / radius))
    };
    let (shape, mut sum, mut total_weight) = (source.shape(), 0.0, 0.0);
    for (row, row_weight) in weights(point.0, radii.0, shape.rows) {
        for (col, col_weight) in weights(point.1, radii.1, shape.cols) {
            let (value, weight) = (source.value(Cell::new(row, col)), row_weight * col_weight);
            if !value.is_nan() && weight > 0.0 {
                sum += weight * value;
                total_weight += weight;
            }
        }
    }
    sum / total_weight
}

/// How many rows and columns of the raster the bilinear weights reach: as many as a cell of the
/// grid spans, and at least one.
fn kernel_radii(warp: &Warp) -> Point {
    let span_at = |share: f64| {
        let (row, col) = (share * warp.target.rows as f64, share * warp.target.cols as f64);
        let [here, below, beside] =
            [(row, col), (row + 1.0, col), (row, col + 1.0)].map(warp.to_source);
        let (here, below, beside) = (here?, below?, beside?);
        let rows = (below.0 - here.0).abs() + (beside.0 - here.0).abs();
        Some((rows, (below.1 - here.1).abs() + (beside.1 - here.1).abs()))
    };
    // The least of three places is safe from a seam that runs through one of them.
    let spans = [0.49, 0.5, 0.51].into_iter().filter_map(span_at);
    let least = spans.reduce(|one, other| (one.0.min(other.0), one.1.min(other.1)));
    let (rows, cols) = least.unwrap_or((1.0, 1.0));
    // GDAL rounds a span that is within 0.05 of a whole number.
    let rounded = |span: f64| if (span - span.round()).abs() < 0.05 { span.round() } else { span };
    (rounded(rows).max(1.0), rounded(cols).max(1.0))
}
