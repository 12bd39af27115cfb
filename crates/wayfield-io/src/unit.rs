//! The one table of units, and the one parser of a number with a unit, wherever it is written.

use std::fmt;
use std::str::FromStr;

use self::Dimension::{Length, Slope, Speed, Time};
use crate::error::{Error, Result, quoted};
use crate::number::{self, Decimal};

/// What a unit measures. Sizes are in seconds, metres, metres a second, and percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dimension {
    Time,
    Length,
    Speed,
    Slope,
}

/// What a distance may be measured in.
pub(crate) const DISTANCE: &[Dimension] = &[Time, Length];

/// Defines [`Unit`] with the first rows, and `MEASURES` with all of them.
macro_rules! units {
    (written { $($unit:ident: $written:expr,)* } only_read { $($read:expr,)* }) => {
        /// A unit of time or of length that results can be written in.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the names say it all")]
        pub enum Unit { $($unit),* }

        const UNITS: &[Unit] = &[$(Unit::$unit),*];
        const MEASURES: &[Measure] = &[$($written,)* $($read,)*];
    };
}

// Any length over any time is a speed too, so most speeds need no row.
units! {
    written {
        Seconds: row(Time, 1.0, "s seconds second sec secs"),
        Minutes: row(Time, 60.0, "min minutes minute mins"),
        Hours: row(Time, 3600.0, "h hours hour hr hrs"),
        Metres: row(Length, 1.0, "m metres metre meters meter"),
        Kilometres: row(Length, 1000.0, "km kilometres kilometre kilometers kilometer"),
        Miles: row(Length, 1609.344, "mi miles mile"),
        NauticalMiles: NAUTICAL_MILES,
    }
    only_read {
        row(Time, 86_400.0, "d days day"),
        row(Length, 0.01, "cm centimetres centimetre centimeters centimeter"),
        row(Speed, 1.0, "m/s mps"),
        KILOMETRES_PER_HOUR,
        row(Speed, 1852.0 / 3600.0, "kn knots knot kt kts"),
        row(Speed, 0.447_04, "mph mi/h mi/hr miles/hour miles/h milesperhour"),
        row(Slope, 1.0, "% percent pct perc percentage percentrise"),
        DEGREES,
        RISE_OVER_RUN,
    }
}

const NAUTICAL_MILES: Measure = row(Length, 1852.0, "nmi nauticalmiles nauticalmile");
pub(crate) const KILOMETRES_PER_HOUR: Measure = row(Speed, 1000.0 / 3600.0, "km/h kph kmph");
pub(crate) const RISE_OVER_RUN: Measure =
    row(Slope, 100.0, "m/m rise/run riseoverrun ratio fraction");
/// It has no size, since a slope is the tangent of its angle.
const DEGREES: Measure = row(Slope, 0.0, "° degrees degree deg º");

/// Any unit that can be read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measure {
    pub dimension: Dimension,
    pub size: f64,
    /// Its symbol, its name and its other spellings, as [`Self::find`] simplifies them.
    spellings: &'static str,
}

const fn row(dimension: Dimension, size: f64, spellings: &'static str) -> Measure {
    Measure { dimension, size, spellings }
}

impl Measure {
    /// The unit that `text` spells, such as `Minutes`, `km/h`, `km per hour` or `m s-1`.
    pub fn find(text: &str) -> Option<Self> {
        let named = |name: &str| {
            MEASURES.iter().copied().find(|it| it.spellings.split(' ').any(|own| own == name))
        };
        let is_kept = |c: &char| !c.is_whitespace() && !"_.*^·".contains(*c);
        let plain: String = text.chars().filter(is_kept).map(|c| c.to_ascii_lowercase()).collect();
        let quotient = plain.trim_end_matches("-1").trim_end_matches("⁻¹");
        let speed = |length: &Self| {
            let rests = length.spellings.split(' ').filter_map(|own| quotient.strip_prefix(own));
            let mut times = rests
                .filter_map(|rest| named(rest.trim_start_matches("per").trim_start_matches('/')));
            let time = times.find(|time| time.dimension == Time)?;
            Some(row(Speed, length.size / time.size, ""))
        };
        named(&plain)
            .or_else(|| MEASURES.iter().filter(|it| it.dimension == Length).find_map(speed))
    }

    /// The same, or an error unless it has one of the `wanted` dimensions.
    pub fn parse(text: &str, wanted: &[Dimension]) -> Result<Self> {
        let cause = match Self::find(text) {
            Some(unit) if wanted.contains(&unit.dimension) => return Ok(unit),
            Some(_) => "is of the wrong kind",
            None => "is not known",
        };
        let error = Error::invalid(format!("the unit {} {cause}", quoted(text)));
        if wanted.is_empty() {
            return Err(error.help("these numbers take no unit"));
        }
        let known = MEASURES.iter().filter(|it| wanted.contains(&it.dimension));
        Err(error.help(format!("use one of {}", symbols(known.copied()))))
    }

    fn spelling(self, index: usize) -> &'static str {
        self.spellings.split(' ').nth(index).unwrap_or_default()
    }

    pub fn symbol(self) -> &'static str {
        self.spelling(0)
    }

    pub fn name(self) -> &'static str {
        // A spelling has no spaces.
        if self == NAUTICAL_MILES { "nautical miles" } else { self.spelling(1) }
    }
}

impl PartialEq for Measure {
    fn eq(&self, other: &Self) -> bool {
        (self.dimension, self.size) == (other.dimension, other.size)
    }
}

fn symbols(units: impl Iterator<Item = Measure>) -> String {
    units.map(Measure::symbol).collect::<Vec<_>>().join(", ")
}

impl Unit {
    pub(crate) fn measure(self) -> Measure {
        MEASURES[self as usize]
    }

    /// Its name in the plural, such as `minutes`.
    pub fn name(self) -> &'static str {
        self.measure().name()
    }

    /// How many seconds or metres it is.
    pub fn size(self) -> f64 {
        self.measure().size
    }

    pub(crate) fn is_time(self) -> bool {
        self.measure().dimension == Time
    }
}

/// Takes a symbol, such as `min`, or a name, such as `minutes`.
impl FromStr for Unit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (units, found) = (UNITS.iter().copied(), Measure::find(text));
        units.clone().find(|unit| Some(unit.measure()) == found).ok_or_else(|| {
            let known = symbols(units.map(Self::measure));
            Error::invalid(format!("the unit {} is not one of {known}", quoted(text)))
        })
    }
}

/// Shows its symbol.
impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.measure().symbol())
    }
}

/// A distance as a user gives it: `2h`, or a bare number in the unit of the outputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub(crate) number: f64,
    pub(crate) unit: Option<Measure>,
}

impl Amount {
    /// Its number, if it has no unit.
    pub fn bare(self) -> Option<f64> {
        self.unit.is_none().then_some(self.number)
    }

    /// Reads a finite number, which a unit of one of the `wanted` dimensions may follow. Messages
    /// call it `name`.
    pub(crate) fn parse(
        name: &str,
        text: &str,
        decimal: Decimal,
        wanted: &[Dimension],
    ) -> Result<Self> {
        let (digits, unit) = number::split_unit(text);
        let number = decimal.parse(digits).filter(|number| number.is_finite());
        let number = number.ok_or_else(|| {
            Error::invalid(format!("the {name} {} is not a number", quoted(text.trim())))
        })?;
        let unit = (!unit.is_empty()).then(|| Measure::parse(unit, wanted)).transpose()?;
        Ok(Self { number, unit })
    }

    /// The amount under a heading that states `unit`. A unit of its own must be of the same kind.
    pub(crate) fn in_column(self, unit: Option<Measure>) -> Result<Self> {
        if self.unit.zip(unit).is_some_and(|(own, other)| own.dimension != other.dimension) {
            return Err(Error::invalid(format!("{self} does not fit the unit of its column")));
        }
        Ok(Self { unit: self.unit.or(unit), ..self })
    }

    /// Reads the length called `name`, such as `500`, `2km` or `inf`.
    pub fn parse_length(name: &str, text: &str) -> Result<Self> {
        let bare = text.trim().parse::<f64>().map(Self::from);
        bare.or_else(|_| Self::parse(name, text, Decimal::Point, &[Length]))
    }

    /// The length called `name`, on a map whose lengths may be `in_metres`. A bare number is in the
    /// map's own unit, whatever that of the outputs is.
    pub fn length(self, name: &str, in_metres: bool) -> Result<f64> {
        let problem = match self.unit {
            _ if self.number.is_nan() || self.number < 0.0 => "must be a length of 0 or more",
            None => return Ok(self.number),
            Some(unit) if unit.dimension != Length => "must be a length",
            Some(unit) if in_metres => return Ok(self.number * unit.size),
            Some(_) => "must be a bare number on a map that has no reference system",
        };
        Err(Error::invalid(format!("{name} {problem}, not {self}")))
    }

    /// Reads a speed, in metres a second if it has a unit.
    pub(crate) fn speed(text: &str) -> Result<f64> {
        let Self { number, unit } = Self::parse("speed", text, Decimal::Point, &[Speed])?;
        Ok(number * unit.map_or(1.0, |unit| unit.size))
    }

    /// The amount in `target`, which a bare number is in already. An angle of 90° or more is NaN.
    pub(crate) fn in_unit(self, target: Measure) -> f64 {
        match self.unit.filter(|&unit| unit != target) {
            None => self.number,
            Some(unit) if unit != DEGREES => self.number * unit.size / target.size,
            Some(_) if self.number.abs() >= 90.0 => f64::NAN,
            Some(_) => {
                let rise = number::without_noise(self.number.to_radians().tan());
                Self { number: rise, unit: Some(RISE_OVER_RUN) }.in_unit(target)
            }
        }
    }
}

impl From<f64> for Amount {
    fn from(number: f64) -> Self {
        Self { number, unit: None }
    }
}

impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // A limit may be `inf`.
        let bare = text.trim().parse::<f64>().map(Self::from);
        bare.or_else(|_| Self::parse("distance", text, Decimal::Point, DISTANCE))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", number::exact(self.number), self.unit.map_or("", Measure::symbol))
    }
}
