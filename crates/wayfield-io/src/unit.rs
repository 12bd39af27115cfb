//! The units that times and lengths are given and written in.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, quoted};
use crate::number;

/// A unit of time or of length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Unit {
    Seconds,
    Minutes,
    Hours,
    Metres,
    Kilometres,
}

impl Unit {
    const ALL: [Self; 5] =
        [Self::Seconds, Self::Minutes, Self::Hours, Self::Metres, Self::Kilometres];

    /// Its symbol, its name, and how many seconds or metres it is.
    fn facts(self) -> (&'static str, &'static str, f64) {
        match self {
            Self::Seconds => ("s", "seconds", 1.0),
            Self::Minutes => ("min", "minutes", 60.0),
            Self::Hours => ("h", "hours", 3600.0),
            Self::Metres => ("m", "metres", 1.0),
            Self::Kilometres => ("km", "kilometres", 1000.0),
        }
    }

    /// Its name in the plural, such as `minutes`.
    pub fn name(self) -> &'static str {
        self.facts().1
    }

    /// How many seconds or metres it is.
    pub fn size(self) -> f64 {
        self.facts().2
    }

    pub(crate) fn is_time(self) -> bool {
        matches!(self, Self::Seconds | Self::Minutes | Self::Hours)
    }
}

/// Takes a symbol, such as `min`, or a name, such as `minutes`.
impl FromStr for Unit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found =
            Self::ALL.into_iter().find(|unit| [unit.facts().0, unit.name()].contains(&text));
        found.ok_or_else(|| {
            Error::invalid(format!("the unit {} is not one of s, min, h, m and km", quoted(text)))
        })
    }
}

/// Shows its symbol.
impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.facts().0)
    }
}

/// A distance as a user gives it: `2h`, or a bare number in the unit of the outputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub(crate) number: f64,
    pub(crate) unit: Option<Unit>,
}

impl From<f64> for Amount {
    fn from(number: f64) -> Self {
        Self { number, unit: None }
    }
}

impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Ok(number) = text.parse::<f64>() {
            return Ok(number.into());
        }
        let digits = text.trim_end_matches(char::is_alphabetic);
        let wrong =
            || Error::invalid(format!("{} is not a distance, such as 90 or 2h", quoted(text)));
        let number = number::finite(digits).ok_or_else(wrong)?;
        Ok(Self { number, unit: Some(text[digits.len()..].parse()?) })
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&number::exact(self.number))?;
        self.unit.map_or(Ok(()), |unit| unit.fmt(f))
    }
}
