//! The value of a rule of movement, in a form that any front end can give or show.

use std::fmt;

use wayfield::{Charge, Corners, Hex, Knight, Moves, Shape, Spacing, Walk, WalkTable, Wrap};

use crate::error::{Error, Result};

/// The value of a rule, as [`Options::set`](crate::Options::set) takes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RuleValue {
    /// The rule is switched off.
    Off,
    /// A number, such as a length.
    Number(f64),
    /// The name of a choice, such as `"tobler"` or `"8"`.
    Word(String),
    /// Two numbers, such as a row step and a column step.
    Pair(f64, f64),
    /// So many rows and columns.
    Size(Shape),
    /// Rows of two numbers: a row step and a column step for each row of a grid, or for `walk` a
    /// slope and a speed in km/h.
    ByRow(Vec<(f64, f64)>),
    /// A value that no rule takes, written as an error should show it.
    Other(String),
}

impl fmt::Display for RuleValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => f.write_str("none"),
            Self::Number(number) => number.fmt(f),
            Self::Word(text) | Self::Other(text) => f.write_str(text),
            Self::Pair(first, second) => write!(f, "{first},{second}"),
            Self::Size(size) => write!(f, "{},{}", size.rows, size.cols),
            Self::ByRow(_) => f.write_str("by row"),
        }
    }
}

/// The type of a rule, which converts to and from a [`RuleValue`].
pub(crate) trait RuleType: Sized {
    /// Converts the value of the rule called `name`.
    fn from_value(name: &str, value: RuleValue) -> Result<Self>;

    /// The value on a grid with so many rows.
    fn to_value(&self, rows: usize) -> RuleValue;
}

fn wrong(name: &str, wanted: &str, value: RuleValue) -> Error {
    let quote = if matches!(value, RuleValue::Word(_)) { "'" } else { "" };
    Error::invalid(format!("{name} must be {wanted}, not {quote}{value}{quote}"))
}

impl RuleType for f64 {
    fn from_value(name: &str, value: RuleValue) -> Result<Self> {
        match value {
            RuleValue::Number(number) => Ok(number),
            _ => Err(wrong(name, "a number", value)),
        }
    }

    fn to_value(&self, _: usize) -> RuleValue {
        RuleValue::Number(*self)
    }
}

/// The radius and the weight of `inflate`.
impl RuleType for (f64, f64) {
    fn from_value(name: &str, value: RuleValue) -> Result<Self> {
        match value {
            RuleValue::Pair(radius, weight) => Ok((radius, weight)),
            _ => Err(wrong(name, "two numbers, a radius and a weight", value)),
        }
    }

    fn to_value(&self, _: usize) -> RuleValue {
        RuleValue::Pair(self.0, self.1)
    }
}

impl RuleType for Shape {
    fn from_value(name: &str, value: RuleValue) -> Result<Self> {
        let count =
            |number: f64| (number >= 0.0 && number.fract() == 0.0).then_some(number as usize);
        let size = match value {
            RuleValue::Size(size) => Some((size.rows, size.cols)),
            RuleValue::Number(side) => count(side).zip(count(side)),
            RuleValue::Pair(rows, cols) => count(rows).zip(count(cols)),
            _ => None,
        };
        let wanted = "whole numbers of rows and columns";
        size.map(|(rows, cols)| Self::new(rows, cols)).ok_or_else(|| wrong(name, wanted, value))
    }

    fn to_value(&self, _: usize) -> RuleValue {
        RuleValue::Size(*self)
    }
}

impl RuleType for Spacing {
    fn from_value(name: &str, value: RuleValue) -> Result<Self> {
        let wanted = "a number, a (row step, column step), or one such pair for each row";
        match value {
            RuleValue::Number(side) => Ok(Self::square(side)),
            RuleValue::Pair(row_step, col_step) => Ok(Self::new(row_step, col_step)),
            RuleValue::ByRow(sizes) => Ok(Self::by_row(sizes)),
            _ => Err(wrong(name, wanted, value)),
        }
    }

    fn to_value(&self, rows: usize) -> RuleValue {
        match self.uniform() {
            Some((row_step, col_step)) if row_step == col_step => RuleValue::Number(row_step),
            Some((row_step, col_step)) => RuleValue::Pair(row_step, col_step),
            None => RuleValue::ByRow((0..rows).map(|row| self.at(row)).collect()),
        }
    }
}

/// One metre a second, in kilometres an hour.
pub(crate) const KMH: f64 = 3.6;

impl RuleType for WalkTable {
    fn from_value(name: &str, value: RuleValue) -> Result<Self> {
        match value {
            RuleValue::ByRow(rows) => {
                Ok(Self::new(rows.into_iter().map(|(slope, speed)| (slope, speed / KMH)))?)
            }
            _ => Err(wrong(name, "rows of a slope and a speed in km/h", value)),
        }
    }

    fn to_value(&self, _: usize) -> RuleValue {
        RuleValue::ByRow(self.rows().map(|(slope, speed)| (slope, speed * KMH)).collect())
    }
}

/// Implements [`RuleType`] for choices among names. The name `none` is [`RuleValue::Off`].
macro_rules! choices {
    ($($choice:ty),*) => {$(
        impl RuleType for $choice {
            fn from_value(_: &str, value: RuleValue) -> Result<Self> {
                Ok(value.to_string().parse()?)
            }

            fn to_value(&self, _: usize) -> RuleValue {
                let name = self.to_string();
                if name == "none" { RuleValue::Off } else { RuleValue::Word(name) }
            }
        }
    )*};
}
choices!(Hex, Knight, Moves, Corners, Wrap, Charge, Walk);
