//! The value of a rule or of a query's option, in a form that any front end can give or show.

use std::fmt;
use std::path::PathBuf;

use wayfield::{
    Charge, Compass, Corners, Hex, Knight, Moves, Shape, Spacing, Ties, TurnCost, Walk, WalkTable,
    Wrap,
};

use crate::error::{Error, Result};

/// The value of a rule or of an option that is set by name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RuleValue {
    /// The rule is switched off.
    Off,
    /// Yes or no.
    Flag(bool),
    /// A number, such as a length.
    Number(f64),
    /// The name of a choice, such as `"tobler"` or `"8"`.
    Word(String),
    /// Two numbers, such as a row step and a column step.
    Pair(f64, f64),
    /// So many rows and columns.
    Size(Shape),
    /// Rows of two numbers: a row step and a column step for each row of a grid, for `walk` a
    /// slope and a speed in km/h, or for `turn_cost` an angle and its cost.
    ByRow(Vec<(f64, f64)>),
    /// A value that no rule takes, written as an error should show it.
    Other(String),
}

impl fmt::Display for RuleValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => f.write_str("none"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Word(text) | Self::Other(text) => f.write_str(text),
            Self::Pair(first, second) => write!(f, "{first},{second}"),
            Self::Size(size) => write!(f, "{},{}", size.rows, size.cols),
            Self::ByRow(_) => f.write_str("by row"),
        }
    }
}

/// One metre a second, in kilometres an hour.
pub const KMH: f64 = 3.6;

/// What the rule `walk` takes its speeds from.
#[derive(Clone, Debug, PartialEq)]
pub enum Walking {
    /// A formula.
    Formula(Walk),
    /// The speed at each slope.
    Table(WalkTable),
    /// A CSV file with the columns `slope` and `speed_kmh`, which wayfield-io reads into a table.
    File(PathBuf),
}

impl Walking {
    /// The table with these rows of a slope and a speed in km/h.
    pub fn table(rows: Vec<(f64, f64)>) -> wayfield::Result<WalkTable> {
        WalkTable::new(rows.into_iter().map(|(slope, speed)| (slope, speed / KMH)))
    }
}

impl From<Walking> for Option<Walk> {
    fn from(walking: Walking) -> Self {
        if let Walking::Formula(formula) = walking { Some(formula) } else { None }
    }
}

/// The type of a rule or of an option.
pub(crate) trait FromValue: Sized {
    /// Converts the value of the one called `name`.
    fn from_value(name: &str, value: RuleValue) -> Result<Self>;
}

/// The type of a rule in force.
pub(crate) trait ToValue {
    /// The value on a grid with so many rows.
    fn to_value(&self, rows: usize) -> RuleValue;
}

/// Implements [`FromValue`] for types that say what they want, and the values that give them.
macro_rules! from_values {
    ($($type:ty, $wanted:literal { $($value:pat $(if $fits:expr)? => $given:expr,)* })*) => {$(
        impl FromValue for $type {
            fn from_value(name: &str, value: RuleValue) -> Result<Self> {
                use RuleValue::*;
                match value {
                    $($value $(if $fits)? => Ok($given),)*
                    _ => Err(wrong(name, $wanted, value)),
                }
            }
        }
    )*};
}

from_values! {
    bool, "a boolean" {
        Flag(flag) => flag,
    }
    f64, "a number" {
        Number(number) => number,
    }
    (f64, f64), "two numbers, a radius and a weight" {
        Pair(radius, weight) => (radius, weight),
    }
    Shape, "whole numbers of rows and columns" {
        Size(size) => size,
        Number(side) if is_count(side) => Self::new(side as usize, side as usize),
        Pair(rows, cols) if is_count(rows) && is_count(cols) => Self::new(rows as usize, cols as usize),
    }
    Spacing, "a number, a (row step, column step), or one such pair for each row" {
        Number(side) => Self::square(side),
        Pair(row_step, col_step) => Self::new(row_step, col_step),
        ByRow(sizes) => Self::by_row(sizes),
    }
    TurnCost, "a number, or a cost for each angle" {
        Number(cost) => cost.into(),
        ByRow(costs) => Self::by_angle(costs)?,
    }
    Option<Compass>, "the name of a step, such as E or NW" {
        Word(name) if name.parse::<Compass>().is_ok() => name.parse().ok(),
    }
}

fn is_count(number: f64) -> bool {
    number >= 0.0 && number.fract() == 0.0
}

fn wrong(name: &str, wanted: &str, value: RuleValue) -> Error {
    let quote = if matches!(value, RuleValue::Word(_)) { "'" } else { "" };
    Error::invalid(format!("{name} must be {wanted}, not {quote}{value}{quote}"))
}

impl FromValue for Walking {
    fn from_value(name: &str, value: RuleValue) -> Result<Self> {
        match value {
            RuleValue::ByRow(rows) => Ok(Self::Table(Self::table(rows)?)),
            _ => Walk::from_value(name, value).map(Self::Formula),
        }
    }
}

impl<T: ToValue> ToValue for Option<T> {
    fn to_value(&self, rows: usize) -> RuleValue {
        self.as_ref().map_or(RuleValue::Off, |value| value.to_value(rows))
    }
}

impl ToValue for f64 {
    fn to_value(&self, _: usize) -> RuleValue {
        RuleValue::Number(*self)
    }
}

impl ToValue for (f64, f64) {
    fn to_value(&self, _: usize) -> RuleValue {
        RuleValue::Pair(self.0, self.1)
    }
}

impl ToValue for Shape {
    fn to_value(&self, _: usize) -> RuleValue {
        RuleValue::Size(*self)
    }
}

impl ToValue for Spacing {
    fn to_value(&self, rows: usize) -> RuleValue {
        match self.uniform() {
            Some((row_step, col_step)) if row_step == col_step => RuleValue::Number(row_step),
            Some((row_step, col_step)) => RuleValue::Pair(row_step, col_step),
            None => RuleValue::ByRow((0..rows).map(|row| self.at(row)).collect()),
        }
    }
}

impl ToValue for WalkTable {
    fn to_value(&self, _: usize) -> RuleValue {
        RuleValue::ByRow(self.rows().map(|(slope, speed)| (slope, speed * KMH)).collect())
    }
}

/// Converts choices among names, both ways. The name `none` is [`RuleValue::Off`].
macro_rules! choices {
    ($($choice:ty),*) => {$(
        impl FromValue for $choice {
            fn from_value(_: &str, value: RuleValue) -> Result<Self> {
                Ok(value.to_string().parse()?)
            }
        }

        impl ToValue for $choice {
            fn to_value(&self, _: usize) -> RuleValue {
                let name = self.to_string();
                if name == "none" { RuleValue::Off } else { RuleValue::Word(name) }
            }
        }
    )*};
}
choices!(Hex, Knight, Moves, Corners, Wrap, Charge, Walk, Ties);
