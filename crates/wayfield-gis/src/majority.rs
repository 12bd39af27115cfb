//! Brings a raster of classes onto coarser cells, each of which gets the class that covers most of it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use wayfield::support::{filled, for_each_parallel, push};
use wayfield::{Layer, Result};

use crate::regrid::share_out;
use crate::resample::cell_under;
use crate::warp::{NOWHERE, Warp, convert_row};
use crate::work::Work;

/// Shares of a cell that differ by no more than this are equal.
const TIE: f64 = 1e-9;

/// What a value of the raster stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    /// Values with the same key count together.
    pub key: u64,
    /// Whether it blocks the way.
    pub is_wall: bool,
}

/// How many cells of the grid need a word to the user.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Resampled {
    /// Those whose centre is off the raster.
    pub uncovered: usize,
    /// Those that came out open, though they held some wall.
    pub opened: usize,
}

/// A value of the raster, and the share of one cell of the grid that it covers.
struct Part {
    class: Class,
    value: f64,
    share: f64,
}

/// Writes to `out`, as `store` converts it, a value of the class with the greatest area in each cell.
///
/// Nodata is NaN, and is classed like any other value. A tie goes to the class under the centre, or
/// else to the lowest key. A cell whose centre is off the raster gets NaN.
pub fn majority<T: Send>(
    source: &Layer,
    warp: &Warp,
    classify: &(dyn Fn(f64) -> Class + Sync),
    store: fn(f64) -> T,
    out: &mut [T],
    work: Work,
) -> Result<Resampled> {
    let (cols, [uncovered, opened]) = (warp.target.cols, [0, 0].map(AtomicUsize::new));
    let rows = out.chunks_mut(cols).enumerate();
    for_each_parallel(rows, work.threads, (work.monitor, 1.0), |rows, _| {
        let (mut changes, mut parts) = (filled(0.0, warp.source.cols + 1)?, Vec::<Part>::new());
        let points = || filled(NOWHERE, cols + 1);
        let (mut upper, mut centres, mut lower) = (points()?, points()?, points()?);
        for (row, values) in rows {
            convert_row(warp.to_source, (row as f64, 0.0), &mut upper);
            convert_row(warp.to_source, (row as f64 + 0.5, 0.5), &mut centres);
            convert_row(warp.to_source, (row as f64 + 1.0, 0.0), &mut lower);
            for (col, stored) in values.iter_mut().enumerate() {
                let Some(under) = cell_under(warp.source, centres[col]) else {
                    *stored = store(f64::NAN);
                    uncovered.fetch_add(1, Relaxed);
                    continue;
                };
                let value = source.value(under);
                let central = classify(value);
                parts.clear();
                push(&mut parts, Part { class: central, value, share: 2.0 * TIE })?;
                let corners = [upper[col], upper[col + 1], lower[col + 1], lower[col]];
                let (onto, centre) = ((warp.source, warp.source_period), || Some(centres[col]));
                share_out(onto, corners, centre, &mut changes, |index, share| {
                    let value = source.value(warp.source.cell(index));
                    match parts.last_mut().filter(|last| last.value.to_bits() == value.to_bits()) {
                        Some(last) => last.share += share,
                        None => push(&mut parts, Part { class: classify(value), value, share })?,
                    }
                    Ok(())
                })?;
                let has_wall = parts.iter().any(|part| part.class.is_wall && part.share > TIE);
                let (class, value) = greatest(&mut parts);
                *stored = store(value);
                if has_wall && !class.is_wall {
                    opened.fetch_add(1, Relaxed);
                }
            }
        }
        Ok(())
    })?;
    Ok(Resampled { uncovered: uncovered.into_inner(), opened: opened.into_inner() })
}

/// The class whose `parts` add up to most, and the value of the largest of those. There is at least one.
fn greatest(parts: &mut [Part]) -> (Class, f64) {
    parts.sort_unstable_by(|a, b| a.class.cmp(&b.class).then(b.share.total_cmp(&a.share)));
    let (mut best, mut most) = (&parts[0], f64::NEG_INFINITY);
    for same in parts.chunk_by(|a, b| a.class == b.class) {
        let share: f64 = same.iter().map(|part| part.share).sum();
        if share > most + TIE {
            (best, most) = (&same[0], share);
        }
    }
    (best.class, best.value)
}
