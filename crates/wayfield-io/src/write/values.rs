//! The arrays that a field gives, seen as one kind of thing by the writers.

use std::io::Write;

use wayfield::{Cell, Shape};

use crate::{Error, Map, Result, parallel};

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
    /// Nearest sources, -1 where unreached.
    Nearest(&'a [i32]),
    /// Direction codes, 255 where unreached.
    Direction(&'a [u8]),
}

/// Values on their map, in the shape of its files.
pub(crate) struct Plane<'a> {
    pub map: &'a Map<'a>,
    pub values: Values<'a>,
    pub shape: Shape,
    /// The columns in `values`. Any beyond them repeat the first.
    stride: usize,
}

impl<'a> Plane<'a> {
    pub fn new(map: &'a Map<'a>, values: Values<'a>) -> Result<Self> {
        let Shape { rows, cols } = map.grid().shape();
        let len = match values {
            Values::Distance(values) => values.len(),
            Values::WholeDistance(values) => values.len(),
            Values::Nearest(values) => values.len(),
            Values::Direction(values) => values.len(),
        };
        if len != rows * cols {
            return Err(Error::invalid(format!(
                "{len} values do not fit a grid of {rows} × {cols} cells"
            )));
        }
        Ok(Self { map, values, shape: map.file_shape(), stride: cols })
    }

    #[inline]
    pub fn get(&self, row: usize, col: usize) -> f64 {
        let index = row * self.stride + if col < self.stride { col } else { 0 };
        match self.values {
            Values::Distance(values) => values[index],
            Values::WholeDistance(values) if values[index] == u32::MAX => f64::INFINITY,
            Values::WholeDistance(values) => values[index].into(),
            Values::Nearest(values) => values[index].into(),
            Values::Direction(values) => values[index].into(),
        }
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        (0..self.shape.cols).map(move |col| self.get(row, col))
    }

    pub fn is_open(&self, row: usize, col: usize) -> bool {
        self.map.grid().is_open(Cell::new(row, col % self.stride))
    }

    /// The value of a cell that was not reached.
    pub fn unreached(&self) -> f64 {
        match self.values {
            Values::Distance(_) | Values::WholeDistance(_) => f64::INFINITY,
            Values::Nearest(_) => -1.0,
            Values::Direction(_) => 255.0,
        }
    }

    /// The least and greatest value of a reached cell, or zeros if there is none.
    pub fn range(&self) -> (f64, f64) {
        let (mut least, mut most, unreached) = (f64::INFINITY, f64::NEG_INFINITY, self.unreached());
        for value in
            (0..self.shape.rows).flat_map(|row| self.row(row)).filter(|&value| value != unreached)
        {
            least = if value < least { value } else { least };
            most = if value > most { value } else { most };
        }
        if least <= most { (least, most) } else { (0.0, 0.0) }
    }

    /// What a raster holds where unreached: for distances, -9999 unless one is as low as that.
    pub fn nodata(&self) -> f64 {
        match self.values {
            Values::Distance(values)
                if values.iter().fold(false, |low, &value| low | (value <= -9999.0)) =>
            {
                f64::MIN
            }
            Values::Distance(_) | Values::WholeDistance(_) => -9999.0,
            _ => self.unreached(),
        }
    }

    pub fn threads(&self) -> usize {
        parallel::threads(self.map.options.threads, self.shape.rows * self.shape.cols)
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
        parallel::in_order(self.threads(), rows.div_ceil(batch), lines, |_, text| {
            Ok(out.write_all(text.as_bytes())?)
        })
    }
}
