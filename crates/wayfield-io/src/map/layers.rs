//! Turns a raster into one of the grid's three layers, applying the user's walls and legend.

use wayfield::{Cell, Layer, Shape};

use super::classes::{self, ClassCosts};
use super::legend::{Legend, Mode};
use crate::error::{Error, Result};
use crate::message::message;
use crate::number;
use crate::options::Options;
use crate::read::{Content, Numbers, Raster, TextGrid, cells, open_cells};

/// A blocked cell, in a layer of bytes.
const BLOCKED: u8 = u8::MAX;

/// The layers of a grid that is yet to be built.
#[derive(Default)]
pub(super) struct GridLayers {
    pub passable: Option<Layer<'static>>,
    pub cost: Option<Layer<'static>>,
    pub height: Option<Layer<'static>>,
    /// 1 where travel is on foot, and so depends on the slope.
    pub walking: Option<Layer<'static>>,
    /// 1 where it is by bicycle.
    pub bicycling: Option<Layer<'static>>,
}

impl GridLayers {
    /// Each mode of travel that depends on the slope, with its layer.
    pub fn modes(&mut self) -> [(Mode, &mut Option<Layer<'static>>); 2] {
        [(Mode::Walking, &mut self.walking), (Mode::Bicycling, &mut self.bicycling)]
    }

    /// Whether a cell would be open if it had a cost.
    pub fn has_ground(&self, cell: Cell) -> bool {
        self.passable.as_ref().is_none_or(|open| open.value(cell) == 1.0)
            && self.height.as_ref().is_none_or(|height| !height.value(cell).is_nan())
    }
}

pub(super) fn passable(raster: &Raster, options: &Options) -> Result<Layer<'static>> {
    let walls = options.walls.as_deref();
    let ambiguous = || {
        let cause =
            format!("{} holds numbers, which could be costs, heights or walls", raster.name);
        Error::invalid(cause).help(message! {
            "give it as ", [cost], " or as ", [height], ", name its blocked values with ", [walls],
            ", or its classes with ", [legend]
        })
    };
    match (&raster.content, walls) {
        (Content::Open(open), _) => Ok(open.layer(1.0)),
        (Content::Numbers(_), None) => Err(ambiguous()),
        (Content::Text(text), None) if text.position(|c| !c.is_ascii_digit()).is_none() => {
            Err(ambiguous())
        }
        (Content::Text(text), _) => {
            let walls = raster.wall_characters(walls, options);
            text.layer(|c| (!walls.contains(&c)).into())
        }
        (Content::Numbers(numbers), _) => {
            let walls = ClassCosts::of(numbers, walls, None)?;
            let open = numbers.values().map(|value| walls.get(value).is_none());
            Ok(open_cells(raster.shape, open)?.layer(1.0))
        }
    }
}

pub(super) fn cost(
    raster: &Raster,
    walls: Option<&str>,
    legend: Option<&Legend>,
    options: &Options,
) -> Result<Layer<'static>> {
    match (&raster.content, legend) {
        (Content::Open(open), _) => Ok(open.layer(1.0)),
        (Content::Text(text), _) => {
            text_cost(text, &raster.wall_characters(walls, options), legend)
        }
        (Content::Numbers(numbers), None) if walls.is_none() => Ok(numbers.layer(1.0)),
        (Content::Numbers(numbers), None) => {
            let walls = ClassCosts::of(numbers, walls, None)?;
            let cost = |value| walls.get(value).unwrap_or(value);
            Storage::for_all(numbers.values().map(cost))
                .layer(raster.shape, numbers.values().map(cost))
        }
        (Content::Numbers(numbers), Some(legend)) => {
            class_cost(numbers, walls, legend).map_err(|error| error.in_file(&raster.name))
        }
    }
}

fn class_cost(numbers: &Numbers, walls: Option<&str>, legend: &Legend) -> Result<Layer<'static>> {
    let (costs, mut unlisted) = (ClassCosts::of(numbers, walls, Some(legend))?, None);
    let values = numbers.values().enumerate().map(|(index, value)| {
        costs.get(value).unwrap_or_else(|| unlisted.get_or_insert((index, value)).1)
    });
    let layer = Storage::for_all(legend.classes()?.iter().map(|class| class.1))
        .layer(numbers.shape(), values);
    let Some((index, value)) = unlisted else { return layer };
    let first = format!("{}, the value at {}", number::exact(value), numbers.shape().cell(index));
    let missing = numbers.values().filter(|&value| costs.get(value).is_none());
    Err(classes::missing(missing, &first, number::exact, Error::invalid))
}

fn text_cost(text: &TextGrid, walls: &[char], legend: Option<&Legend>) -> Result<Layer<'static>> {
    let listed = legend.map(Legend::characters).transpose()?;
    let cost = |c: char| {
        let entry = listed.iter().flatten().find(|(key, _)| *key == c);
        match (entry, &listed) {
            (Some(&(_, cost)), _) => Some(cost),
            _ if walls.contains(&c) => Some(f64::NAN),
            (_, Some(_)) => (!c.is_ascii_digit()).then_some(1.0),
            (_, None) => c.to_digit(10).map(f64::from),
        }
    };
    if let Some(cell) = text.position(|c| cost(c).is_none()) {
        let c = text.character(cell);
        return Err(match legend {
            Some(_) => {
                let missing = text.values(|c| cost(c).is_none().then_some(u32::from(c))).flatten();
                let name = |code| char::from_u32(code as u32).unwrap_or(c).to_string();
                let at_cell = |cause| text.error_at(cell, cause);
                classes::missing(missing.map(f64::from), &format!("'{c}'"), name, at_cell)
            }
            None => text
                .error_at(cell, format!("'{c}' is not a digit, so it has no cost"))
                .help(message!("give characters their costs with ", [legend])),
        });
    }
    let cost = |c| cost(c).unwrap_or(f64::NAN);
    match Storage::for_all(listed.iter().flatten().map(|entry| entry.1)) {
        Storage::Byte => Ok(text.layer(|c| byte(cost(c)))?.nodata(BLOCKED.into())),
        storage => storage.layer(text.shape(), text.values(cost)),
    }
}

/// The heights times `factor`.
pub(super) fn height(raster: &Raster, factor: f64, options: &Options) -> Result<Layer<'static>> {
    let text = match &raster.content {
        Content::Open(numbers) | Content::Numbers(numbers) => return Ok(numbers.layer(factor)),
        Content::Text(text) => text,
    };
    let in_digits =
        text.position(|c| c != '#').is_some_and(|cell| text.character(cell).is_ascii_digit());
    let walls = raster.wall_characters(Some("#"), options);
    let height = |c: char| match (c, in_digits) {
        _ if walls.contains(&c) => Some(BLOCKED),
        ('0'..='9', true) => Some(c as u8 - b'0'),
        ('a'..='z', false) => Some(c as u8 - b'a'),
        ('S', false) => Some(0),
        ('E', false) => Some(25),
        _ => None,
    };
    if let Some(cell) = text.position(|c| height(c).is_none()) {
        let error = text.error_at(cell, format!("'{}' is not a height", text.character(cell)));
        return Err(
            error.help("heights in text are all digits, or all 'a' to 'z' with 'S' and 'E'")
        );
    }
    let layer = text.layer(|c| height(c).unwrap_or(BLOCKED))?.nodata(BLOCKED.into());
    Ok(if factor == 1.0 { layer } else { layer.scaled(factor, 0.0) })
}

/// The first columns of a layer.
pub(super) fn cropped(layer: &Layer, shape: Shape) -> Result<Layer<'static>> {
    let values = cells(shape).map(|cell| layer.value(cell));
    Storage::for_all(values.clone()).layer(shape, values)
}

/// The type that a layer is kept in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Storage {
    Byte,
    Single,
    Double,
}

impl Storage {
    /// The smallest type that holds each of the values exactly.
    pub fn for_all(values: impl Iterator<Item = f64>) -> Self {
        let of = |value: f64| match value {
            _ if value.is_nan() || (f64::from(value as u8) == value && value < BLOCKED.into()) => {
                Self::Byte
            }
            _ if f64::from(value as f32) == value => Self::Single,
            _ => Self::Double,
        };
        values.map(of).fold(Self::Byte, Self::max)
    }

    /// A layer of values in row-major order. NaN is a blocked cell.
    pub fn layer(self, shape: Shape, values: impl Iterator<Item = f64>) -> Result<Layer<'static>> {
        let options = &Options::default();
        let numbers = match self {
            Self::Byte => Numbers::collect(shape, Some(BLOCKED.into()), options, values.map(byte)),
            Self::Single => Numbers::collect(shape, None, options, values.map(|v| v as f32)),
            Self::Double => Numbers::collect(shape, None, options, values),
        };
        Ok(numbers?.layer(1.0))
    }
}

fn byte(value: f64) -> u8 {
    if value.is_nan() { BLOCKED } else { value as u8 }
}
