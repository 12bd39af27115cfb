//! One pass over a volume's layers, which checks them and finds the open cells.

use fearless_simd::Level;

use super::lattice::Lattice;
use super::open_cells::OpenCells;
use crate::base::{Monitor, Result, VolumeError, filled, report, vectorized};
use crate::graph::{Layer, Reader, View, with_type};

/// How many cells are surveyed between two calls to the monitor.
const CELLS_PER_REPORT: usize = 1 << 22;

#[derive(Clone, Default)]
pub(crate) struct Layers<'a> {
    pub passable: Option<Layer<'a>>,
    pub cost: Option<Layer<'a>>,
    pub image: Option<Layer<'a>>,
}

pub(super) struct Survey {
    pub open: OpenCells,
    pub has_walls: bool,
    /// The least and the greatest cost of an open cell.
    pub costs: [f64; 2],
    /// The greatest magnitude in the image.
    pub brightest: f64,
}

/// The range of some floats that are not negative. It holds their bits, which sort as they do and
/// let the loop be vectorised.
#[derive(Clone, Copy)]
struct Range {
    least: i64,
    most: i64,
}

impl Range {
    const EMPTY: Self = Self { least: f64::MAX.to_bits() as i64, most: 0 };

    /// Clears the `flags` of the `values` that are not finite, and takes in the magnitudes of the open cells.
    #[inline(always)]
    fn include(&mut self, values: &[f64], flags: &mut [u8]) {
        let Self { mut least, mut most } = *self;
        for (value, flag) in values.iter().zip(flags) {
            let bits = value.abs().to_bits() as i64;
            let is_finite = bits <= Self::EMPTY.least;
            *flag &= u8::from(is_finite);
            let [low, high] = if *flag == 1 { [bits; 2] } else { [Self::EMPTY.least, 0] };
            (least, most) = (least.min(low), most.max(high));
        }
        *self = Self { least, most };
    }

    fn ends(self) -> [f64; 2] {
        [self.least.min(self.most), self.most].map(|bits| f64::from_bits(bits as u64))
    }
}

pub(super) fn survey(
    layers: &Layers,
    lattice: &Lattice,
    level: Level,
    monitor: Option<&dyn Monitor>,
) -> Result<Survey> {
    let named = [("passable", &layers.passable), ("cost", &layers.cost), ("image", &layers.image)];
    for (layer, len) in named.iter().filter_map(|(name, it)| Some((*name, it.as_ref()?.len()))) {
        if len != lattice.cells() {
            return Err(VolumeError::WrongLength { layer, shape: lattice.shape(), len }.into());
        }
    }
    let readers = named.map(|(_, layer)| layer.as_ref().map(Layer::reader));
    if readers.iter().all(Option::is_none) {
        return Err(VolumeError::NoLayer.into());
    }
    let [planes, rows, cols] = lattice.sides;
    let mut open = OpenCells::new(lattice)?;
    let (flags, values) = (filled(0, open.flags_len())?, filled(0.0, cols)?);
    let mut row =
        RowSurvey { lattice, readers, flags, values, ranges: [Range::EMPTY; 2], has_walls: false };
    let rows_per_report = CELLS_PER_REPORT.div_ceil(cols);
    for line in 0..planes * rows {
        let (row, open) = (&mut row, &mut open);
        vectorized!(level, {
            let checked = row.read(level, line * cols);
            open.set_row(lattice, [line / rows, line % rows], &mut row.flags);
            checked
        })?;
        if (line + 1) % rows_per_report == 0 {
            report(monitor, line as f64 / (planes * rows) as f64)?;
        }
    }
    open.join_seams(lattice);
    let costs = if layers.cost.is_some() { row.ranges[0].ends() } else { [1.0; 2] };
    Ok(Survey { open, has_walls: row.has_walls, costs, brightest: row.ranges[1].ends()[1] })
}

struct RowSurvey<'s> {
    lattice: &'s Lattice,
    /// Those of `passable`, `cost` and `image`.
    readers: [Option<Reader<'s>>; 3],
    flags: Vec<u8>,
    values: Vec<f64>,
    /// Those of `cost` and `image`.
    ranges: [Range; 2],
    has_walls: bool,
}

impl RowSurvey<'_> {
    /// Checks the row that starts at index `start`, and flags its open cells.
    #[inline(always)]
    fn read(&mut self, level: Level, start: usize) -> Result<()> {
        let (lattice, values) = (self.lattice, &mut self.values[..]);
        let flags = &mut self.flags[1..][..values.len()];
        let [passable, cost, image] = &self.readers;
        let bytes = passable.and_then(|it| plain_bytes(it, start..start + values.len()));
        match (bytes, passable) {
            (Some(bytes), _) => flags.copy_from_slice(bytes),
            (None, Some(passable)) => {
                read_values(level, passable, start, values);
                let wanted = "true or false (1 or 0); give other numbers as cost";
                let is_bad = |value: f64| (value != 0.0) & (value != 1.0) & !value.is_nan();
                check(values, is_bad, (lattice, start), ["passable", wanted])?;
                flags.iter_mut().zip(&*values).for_each(|(flag, &it)| *flag = u8::from(it == 1.0));
            }
            (None, None) => flags.fill(1),
        }
        if let Some(cost) = cost {
            read_values(level, cost, start, values);
            let wanted = "0 or more; to block a cell, make it infinite or nodata";
            check(values, |value| value < 0.0, (lattice, start), ["cost", wanted])?;
            self.ranges[0].include(values, flags);
        }
        if let Some(image) = image {
            read_values(level, image, start, values);
            let wanted = "finite; to block a cell, make it NaN or nodata";
            check(values, f64::is_infinite, (lattice, start), ["image", wanted])?;
            self.ranges[1].include(values, flags);
        }
        self.has_walls |= flags.iter().fold(1, |all, flag| all & flag) == 0;
        Ok(())
    }
}

/// Some samples of a layer, if they are bytes of 0 and 1 that stand for themselves.
#[inline(always)]
fn plain_bytes(layer: Reader<'_>, indexes: std::ops::Range<usize>) -> Option<&[u8]> {
    let View::U8(typed) = layer.view else { return None };
    let bytes = &typed.values[indexes];
    let is_plain = [0, 1].map(|byte| layer.scale.apply(typed.raw(byte))) == [0.0, 1.0];
    (is_plain && bytes.iter().fold(0, |any, byte| any | byte) <= 1).then_some(bytes)
}

#[inline(never)]
fn read_values(level: Level, layer: &Reader, start: usize, values: &mut [f64]) {
    let Reader { view, scale } = *layer;
    vectorized!(level, {
        with_type!(view, typed => for (value, &sample) in values.iter_mut().zip(&typed.values[start..]) {
            *value = scale.apply(typed.raw(sample));
        })
    });
}

#[inline(always)]
fn check(
    values: &[f64],
    is_bad: impl Fn(f64) -> bool,
    (lattice, start): (&Lattice, usize),
    [layer, wanted]: [&'static str; 2],
) -> Result<()> {
    if !values.iter().fold(false, |any, &value| any | is_bad(value)) {
        return Ok(());
    }
    let col = values.iter().position(|&value| is_bad(value)).unwrap_or(0);
    let cell = lattice.voxel(lattice.at_index(start + col));
    Err(VolumeError::BadValue { layer, cell, value: values[col], wanted }.into())
}
