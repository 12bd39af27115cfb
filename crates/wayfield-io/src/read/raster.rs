//! One band of one file, as every reader returns it.

use wayfield::Shape;

use super::numbers::Numbers;
use super::text_grid::TextGrid;
use crate::encoding::Encoding;
use crate::message::message;
use crate::options::MAX_CELLS;
use crate::text::visible;
use crate::{Coordinates, Error, Options, Result, number};

/// The blocked terrain of a Moving AI map: out of bounds (two ways), trees and water.
pub(super) const MOVING_AI_WALLS: [char; 4] = ['@', 'O', 'T', 'W'];

/// A format that can be read.
#[derive(Clone, Copy, PartialEq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum InputFormat {
    Text,
    MovingAi,
    Csv,
    Npy,
    Image,
    Ros,
    Asc,
    Xyz,
    GeoTiff,
    Hgt,
}

/// What a file is read for. An image, for one, can give either open cells or numbers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// To find the open cells, by the format's own convention.
    Open,
    /// To find the open cells, by values that the user names.
    Walls,
    /// To get costs, heights or classes.
    Values,
}

/// The cells of a raster.
pub(crate) enum Content {
    /// 1 where a cell is open, and 0 where it is blocked.
    Open(Numbers),
    Text(TextGrid),
    Numbers(Numbers),
}

/// One band of one file.
pub(crate) struct Raster {
    pub name: String,
    pub format: InputFormat,
    pub shape: Shape,
    pub content: Content,
    pub coordinates: Option<Coordinates>,
    /// What the file says of the samples. `content` has its nodata, scale and offset applied.
    pub encoding: Encoding,
    /// 1 where a ROS map's cell is unknown, and 0 elsewhere.
    pub unknown: Option<Numbers>,
    /// How many bands the file has.
    pub bands: usize,
    pub notes: Vec<String>,
}

impl Raster {
    pub(super) fn new(format: InputFormat, content: Content) -> Self {
        let shape = match &content {
            Content::Open(numbers) | Content::Numbers(numbers) => numbers.shape(),
            Content::Text(text) => text.shape(),
        };
        let (name, coordinates, encoding, notes) = Default::default();
        Self { name, format, shape, content, coordinates, encoding, unknown: None, bands: 1, notes }
    }

    /// Refuses a raster of another shape, or one that lies elsewhere.
    pub fn check_same_cells(&self, other: &Self) -> Result<()> {
        other.check_covers(&self.name, self.shape, self.coordinates.as_ref())
    }

    /// Refuses this raster unless it has that shape and place. Messages call those cells `name`.
    pub fn check_covers(&self, name: &str, shape: Shape, at: Option<&Coordinates>) -> Result<()> {
        let size = |Shape { rows, cols }| format!("has {rows} rows and {cols} columns");
        let (theirs, own) = match (at, &self.coordinates) {
            _ if shape != self.shape => (size(shape), size(self.shape)),
            (Some(at), Some(own)) if !at.agrees_with(own, shape) => {
                (at.describe(shape), own.describe(shape))
            }
            _ => return Ok(()),
        };
        let error = Error::invalid(format!("{name} {theirs}, but {} {own}", self.name));
        Err(error.help(message!(
            "they must cover the same cells; ",
            [align = "FILE"],
            " resamples layers onto those of that file"
        )))
    }

    /// Returns the characters that block a cell: `walls` or else the format's own, and the user's
    /// nodata value if it is a digit.
    pub fn wall_characters(&self, walls: Option<&str>, options: &Options) -> Vec<char> {
        let own = if self.format == InputFormat::MovingAi { &MOVING_AI_WALLS[..] } else { &['#'] };
        let mut walls = walls.map_or_else(|| own.to_vec(), |walls| visible(walls).collect());
        let nodata = options.nodata.and_then(number::whole).filter(|&digit| digit < 10);
        walls.extend(nodata.map(|digit| char::from(b'0' + digit as u8)));
        walls
    }
}

/// Refuses a choice of band that none of a map's rasters has. Those with one band ignore the choice.
pub(crate) fn check_band(rasters: &[&Raster], options: &Options) -> Result<()> {
    let band = options.band.unwrap_or(1);
    match rasters.iter().find(|raster| raster.format == InputFormat::GeoTiff) {
        _ if rasters.iter().any(|raster| (1..=raster.bands).contains(&band)) => Ok(()),
        Some(raster) => Err(no_band(band, raster.bands).in_file(&raster.name)),
        None => Err(Error::invalid(format!("there is no band {band}: only a GeoTIFF has several"))),
    }
}

pub(super) fn no_band(band: usize, bands: usize) -> Error {
    Error::invalid(format!("there is no band {band}: the file has {bands}, counted from 1"))
}

/// Checks the shape that a header claims against the limit. Call it before taking any memory.
pub(super) fn claimed_shape(rows: usize, cols: usize, options: &Options) -> Result<Shape> {
    match rows as u128 * cols as u128 {
        0 => Err(Error::invalid(format!("the grid has no cells: it is {rows} × {cols}"))),
        cells => check_claim(cells, &Shape { rows, cols }, options).map(|()| Shape { rows, cols }),
    }
}

/// Refuses a header whose `shape` has more `cells` than the limit.
pub(crate) fn check_claim(
    cells: u128,
    shape: &dyn std::fmt::Display,
    options: &Options,
) -> Result<()> {
    let limit = options.max_cells.unwrap_or(MAX_CELLS).min(isize::MAX as u64 / 8);
    if cells <= u128::from(limit) {
        return Ok(());
    }
    let why = format!("the header claims {shape} cells, over the limit of {limit}");
    Err(Error::invalid(why).help(message!("if that is right, raise the limit with ", [max_cells])))
}

/// Returns the error for a file that is too short for the shape that it claims.
pub(super) fn cut_short(Shape { rows, cols }: Shape, what: &str) -> Error {
    Error::invalid(format!("the file is cut short: it does not hold {rows} × {cols} {what}"))
}
