//! The arrays that a field gives, and one view of them that every writer can use.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;

use wayfield::{Cell, Shape};

use crate::{Error, Map, Margin, Result, parallel};

/// About how many cells a thread formats at a time.
const BATCH: usize = 1 << 16;

/// One value for each cell of a grid, in row-major order.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Values<'a> {
    /// Distances, infinite where unreached.
    Distance(&'a [f64]),
    /// Distances, `u32::MAX` where unreached. They are written just as the others are.
    WholeDistance(&'a [u32]),
    /// Distances, infinite where unreached. They too are written as the others are.
    SingleDistance(&'a [f32]),
    /// Nearest sources, -1 where unreached.
    Nearest(&'a [i32]),
    /// Direction codes, 255 where unreached.
    Direction(&'a [u8]),
}

impl Values<'_> {
    pub(crate) fn are_distances(self) -> bool {
        !matches!(self, Self::Nearest(_) | Self::Direction(_))
    }
}

/// Converts a whole-number distance to a real one.
fn widen(&distance: &u32) -> f64 {
    if distance == u32::MAX { f64::INFINITY } else { distance.into() }
}

/// What the values of an output mean.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    Distances,
    /// The costs of a corridor, of which those above `limit` count as unreached.
    Corridor {
        least: f64,
        limit: f64,
    },
    Sources,
    Directions,
    /// How many routes pass each cell. They are stored and written as nearest sources are.
    Density,
}

/// Values together with their map, in the shape that the map's files have. Distances are read in
/// the unit of the outputs.
pub(crate) struct OutputRaster<'a> {
    pub map: &'a Map<'a>,
    pub values: Values<'a>,
    /// How many threads may encode it.
    pub threads: usize,
    pub subject: Subject,
    pub shape: Shape,
    /// What a distance is divided by, and the greatest result that counts as reached.
    unit_size: f64,
    limit: f64,
}

impl<'a> OutputRaster<'a> {
    pub fn new(map: &'a Map<'a>, values: Values<'a>) -> Result<Self> {
        let Shape { rows, cols } = map.grid().shape();
        let len = match values {
            Values::Distance(values) => values.len(),
            Values::WholeDistance(values) => values.len(),
            Values::SingleDistance(values) => values.len(),
            Values::Nearest(values) => values.len(),
            Values::Direction(values) => values.len(),
        };
        if len != rows * cols {
            let why = format!("{len} values do not fit a grid of {rows} × {cols} cells");
            return Err(Error::invalid(why));
        }
        let threads = Self::affordable_threads(map)?;
        let subject = match values {
            Values::Nearest(_) => Subject::Sources,
            Values::Direction(_) => Subject::Directions,
            _ => Subject::Distances,
        };
        Ok(Self {
            map,
            values,
            subject,
            threads,
            shape: map.file_shape(),
            unit_size: map.output_unit_size(),
            limit: f64::INFINITY,
        })
    }

    /// The raster of a product that has a value for each cell, with its places.
    pub fn of(
        map: &'a Map<'a>,
        product: crate::Product<'a>,
    ) -> Result<Option<(Self, &'a [crate::Place])>> {
        use crate::Product::{Corridor, Field, Mosaic};
        Ok(Some(match product {
            Field(values, places) => (Self::new(map, values)?, places),
            Corridor(costs, places) => (Self::of_corridor(map, costs)?, places),
            Mosaic(detours, places, within) => (Self::of_mosaic(map, detours, within)?, places),
            _ => return Ok(None),
        }))
    }

    /// Returns how many threads there is memory for.
    fn affordable_threads(map: &Map) -> Result<usize> {
        let Shape { rows, cols } = map.grid().shape();
        // Each thread has a few batches of text, or a few tiles, waiting to be written.
        let waiting = (6 * cols.max(BATCH)).min(rows * cols);
        let threads = parallel::threads(map.options.threads, rows * cols);
        parallel::affordable(threads, 64 * waiting + (4 << 20))
    }

    /// The same raster, with no more threads than fit in the memory that is left now.
    pub fn with_affordable_threads(&self) -> Result<Self> {
        Ok(Self { threads: Self::affordable_threads(self.map)?, ..*self })
    }

    fn of_corridor(map: &'a Map<'a>, costs: &'a [f64]) -> Result<Self> {
        let raster = Self::new(map, Values::Distance(costs))?;
        let least = raster.range().0;
        let limit = map.corridor_limit(least)?;
        Ok(Self { subject: Subject::Corridor { least, limit }, limit, ..raster })
    }

    /// The detours of a mosaic, which were solved up to `within` in the grid's own unit.
    fn of_mosaic(map: &'a Map<'a>, detours: &'a [f64], within: f64) -> Result<Self> {
        map.output().within.map(Margin::of_mosaic).transpose()?;
        let (raster, limit) =
            (Self::new(map, Values::Distance(detours))?, map.corridor_limit(0.0)?);
        let subject = Subject::Corridor { least: 0.0, limit: limit.min(within / raster.unit_size) };
        Ok(Self { subject, limit, ..raster })
    }

    pub fn of_density(map: &'a Map<'a>, counts: &'a [u32]) -> Result<Self> {
        let raster = Self::new(map, Values::Nearest(bytemuck::cast_slice(counts)))?;
        Ok(Self { subject: Subject::Density, ..raster })
    }

    /// Returns whether distances are written just as they are stored.
    pub fn is_verbatim(&self) -> bool {
        self.unit_size == 1.0 && self.limit == f64::INFINITY
    }

    #[inline]
    fn converted(&self, distance: f64) -> f64 {
        let distance = distance / self.unit_size;
        if distance > self.limit { f64::INFINITY } else { distance }
    }

    #[inline]
    pub fn get(&self, row: usize, col: usize) -> f64 {
        self.at(self.map.grid().shape().index(self.map.seam().fold(Cell::new(row, col))))
    }

    /// Returns the value of the grid's cell at `index`.
    #[inline]
    pub fn at(&self, index: usize) -> f64 {
        match self.values {
            Values::Distance(values) => self.converted(values[index]),
            Values::WholeDistance(values) => self.converted(widen(&values[index])),
            Values::SingleDistance(values) => self.converted(values[index].into()),
            Values::Nearest(values) => values[index].into(),
            Values::Direction(values) => values[index].into(),
        }
    }

    /// Returns some columns of a row. They are not copied if they need no converting.
    pub fn part(&self, row: usize, cols: Range<usize>) -> Cow<'a, [f64]> {
        let stride = self.map.grid().shape().cols;
        let stored = row * stride + cols.start..row * stride + cols.end;
        match self.values {
            _ if cols.end > stride => cols.map(|col| self.get(row, col)).collect(),
            Values::Distance(values) if self.is_verbatim() => values[stored].into(),
            Values::Distance(values) => {
                values[stored].iter().map(|&it| self.converted(it)).collect()
            }
            Values::WholeDistance(values) => {
                values[stored].iter().map(|it| self.converted(widen(it))).collect()
            }
            Values::SingleDistance(values) => {
                values[stored].iter().map(|&it| self.converted(it.into())).collect()
            }
            _ => cols.map(|col| self.get(row, col)).collect(),
        }
    }

    pub fn row(&self, row: usize) -> Cow<'a, [f64]> {
        self.part(row, 0..self.shape.cols)
    }

    pub fn is_open(&self, row: usize, col: usize) -> bool {
        self.map.grid().is_open(self.map.seam().fold(Cell::new(row, col)))
    }

    /// Returns the value of a cell that was not reached.
    pub fn unreached(&self) -> f64 {
        match self.values {
            Values::Nearest(_) => -1.0,
            Values::Direction(_) => 255.0,
            _ => f64::INFINITY,
        }
    }

    /// Returns the least and greatest value of a reached cell, or zeros if there is none.
    pub fn range(&self) -> (f64, f64) {
        let unreached = self.unreached();
        // Keeping eight of each lets the comparisons run side by side.
        let (mut least, mut most) = ([f64::INFINITY; 8], [f64::NEG_INFINITY; 8]);
        let mut take = |values: &[f64]| {
            for ((least, most), &value) in least.iter_mut().zip(&mut most).zip(values) {
                let value = if value == unreached { f64::NAN } else { value };
                *least = if value < *least { value } else { *least };
                *most = if value > *most { value } else { *most };
            }
        };
        for row in (0..self.shape.rows).map(|row| self.row(row)) {
            let (eights, rest) = row.as_chunks::<8>();
            eights.iter().for_each(|values| take(values));
            take(rest);
        }
        let least = least.into_iter().fold(f64::INFINITY, f64::min);
        let most = most.into_iter().fold(f64::NEG_INFINITY, f64::max);
        if least <= most { (least, most) } else { (0.0, 0.0) }
    }

    /// Returns the nodata value for a file. For distances it is -9999, unless one is that low.
    pub fn nodata(&self) -> f64 {
        let has_low = |all: &[f64]| all.iter().fold(false, |any, &value| any | (value <= -9999.0));
        match self.values {
            Values::Distance(values) if has_low(values) && self.map.output().float32 => {
                f32::MIN.into()
            }
            Values::Distance(values) if has_low(values) => f64::MIN,
            Values::SingleDistance(values) if values.iter().any(|&it| it <= -9999.0) => {
                f32::MIN.into()
            }
            values if values.are_distances() => -9999.0,
            _ => self.unreached(),
        }
    }

    /// Writes a line for each row, formatting them on all cores.
    pub fn write_lines(
        &self,
        out: &mut dyn Write,
        line: impl Fn(usize, &mut String) + Sync,
    ) -> Result<()> {
        let (rows, batch) = (self.shape.rows, BATCH.div_ceil(self.shape.cols));
        let lines = |index: usize| {
            let mut text = String::new();
            for row in index * batch..rows.min((index + 1) * batch) {
                line(row, &mut text);
                text.push('\n');
            }
            text
        };
        let write = |index, text: String| {
            self.map.options.progress.written(index * batch, rows)?;
            Ok(out.write_all(text.as_bytes())?)
        };
        parallel::in_order(self.threads, rows.div_ceil(batch), lines, write)
    }
}
