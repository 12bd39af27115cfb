//! Summarises what a file holds, without building a grid from it.

use std::path::Path;

use wayfield::Shape;

use super::raster::{Content, Raster, Role, check_band};
use crate::{Coordinates, Options, Result};

/// A summary of one file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Info {
    /// `text`, `movingai`, `csv`, `npy`, `image`, `ros`, `asc`, `xyz`, `hgt` or `geotiff`.
    pub format: &'static str,
    /// Its rows and columns.
    pub shape: Shape,
    /// NumPy's name for the type of its samples, or `char`.
    pub dtype: &'static str,
    /// The least and the greatest value, if it has any numbers.
    pub range: Option<(f64, f64)>,
    /// How many cells are walls or have no data.
    pub blocked: usize,
    /// The nodata value that it declares.
    pub nodata: Option<f64>,
    /// The unit of its values, if it names one.
    pub unit: Option<String>,
    /// Where it lies.
    pub coordinates: Option<Coordinates>,
    /// What was assumed in reading it.
    pub notes: Vec<String>,
}

impl Info {
    /// Reads a file, with the options that say how: `nodata`, `band`, `unknown` and `max_cells`.
    pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::of(Raster::read(path.as_ref(), Role::Open, options)?, options)
    }

    pub(crate) fn of(raster: Raster, options: &Options) -> Result<Self> {
        check_band(&[&raster], options)?;
        let (dtype, (range, blocked)) = match &raster.content {
            Content::Numbers(numbers) => (numbers.dtype, summary(numbers.values())),
            Content::Open(open) => {
                let blocked = open.values().filter(|&open| open == 0.0).count();
                let range = (blocked == 0, blocked < raster.shape.cells());
                ("bool", (Some((range.0.into(), range.1.into())), blocked))
            }
            Content::Text(text) => {
                let walls = raster.wall_characters(None, options);
                let digit = |c: char| c.to_digit(10).filter(|_| !walls.contains(&c));
                let (range, _) = summary(text.values(|c| digit(c).map_or(f64::NAN, f64::from)));
                ("char", (range, text.values(|c| walls.contains(&c)).filter(|&wall| wall).count()))
            }
        };
        let format = raster.format.into();
        let Raster { shape, coordinates, encoding, notes, .. } = raster;
        let vertical_unit = encoding.vertical_unit.map(|metres| format!("{metres} m"));
        let (nodata, unit) = (encoding.nodata.first().copied(), encoding.unit.or(vertical_unit));
        Ok(Self { format, shape, dtype, range, blocked, nodata, unit, coordinates, notes })
    }
}

/// Returns the range of the finite values, and the count of the others.
fn summary(values: impl Iterator<Item = f64>) -> (Option<(f64, f64)>, usize) {
    let (mut least, mut most, mut others) = (f64::INFINITY, f64::NEG_INFINITY, 0);
    values.for_each(|value| match value.is_finite() {
        true => (least, most) = (least.min(value), most.max(value)),
        false => others += 1,
    });
    ((least <= most).then_some((least, most)), others)
}
