//! How results are presented: their unit, their bands, and what pictures show besides them.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::number;
use crate::unit::{Amount, Unit};

/// How a map's results are written. Each field is the command's flag of that name.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OutputOptions {
    /// The unit of the distances that are written, and of the bare numbers here.
    pub unit: Option<Unit>,
    /// The unit of the lengths of routes, where `unit` is one of time.
    pub length_unit: Option<Unit>,
    /// Whether GeoTIFF and `.npy` files hold distances as 32-bit floats.
    pub float32: bool,
    /// The rising upper ends of the bands, for pictures, polygons and tables.
    pub bands: Vec<Amount>,
    /// How much dearer than the best a route of a corridor may be.
    pub within: Option<Margin>,
    /// Whether a route is written as the line through its [waypoints](wayfield::Route::waypoints).
    pub waypoints: bool,
    /// The title of pictures.
    pub title: Option<String>,
    /// Vector files to draw on pictures, each as `FILE` or `FILE:LAYER`.
    pub overlays: Vec<String>,
}

impl OutputOptions {
    /// Sets the units from text: one unit, or one of time and one of length, as in `h,km`.
    pub fn set_unit(&mut self, text: &str) -> Result<()> {
        let units = text.split(',').map(str::parse).collect::<Result<Vec<Unit>>>()?;
        (self.unit, self.length_unit) = match units[..] {
            [only] => (Some(only), None),
            [time, length] | [length, time] if time.is_time() && !length.is_time() => {
                (Some(time), Some(length))
            }
            _ => {
                return Err(Error::invalid(
                    "give one unit, or one of time and one of length, as in h,km",
                ));
            }
        };
        Ok(())
    }
}

/// How much more than the least cost is allowed: `5%`, or a distance such as `10min`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Margin {
    /// So many hundredths of the least cost.
    Percent(f64),
    /// A distance.
    Distance(Amount),
}

impl Margin {
    /// The distance that it is, as the margin of a mosaic must be.
    pub fn of_mosaic(self) -> Result<Amount> {
        let Self::Distance(amount) = self else {
            let why = format!("the margin of a mosaic must be a distance, not {self}");
            return Err(Error::invalid(why).help("its links differ in cost; give one such as 500"));
        };
        Ok(amount)
    }
}

impl FromStr for Margin {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let margin = match text.trim().strip_suffix('%').and_then(number::finite) {
            Some(percent) => Self::Percent(percent),
            None => Self::Distance(text.parse()?),
        };
        match margin {
            Self::Percent(number) | Self::Distance(Amount { number, .. }) if number >= 0.0 => {
                Ok(margin)
            }
            _ => Err(Error::invalid("a margin must be 0 or more, such as 5% or 10min")),
        }
    }
}

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Percent(percent) => write!(f, "{}%", number::exact(*percent)),
            Self::Distance(amount) => amount.fmt(f),
        }
    }
}
