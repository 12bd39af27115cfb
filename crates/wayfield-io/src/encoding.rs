//! What the samples of a raster mean: which are nodata, how they are scaled, and their unit.
//!
//! Files and Python's labelled arrays are all read by these rules, which follow GDAL's.

use crate::error::{Error, Result, quoted};
use crate::message::{Message, message};
use crate::number::rounded;
use crate::unit::{Dimension, Measure};

const FOOT: f64 = 0.3048;

/// Each unit's length in metres, and its spellings as [`plain_unit`] gives them.
const UNITS: [(f64, &str); 14] = [
    (1.0, "m metre meter mtr gpm"),
    (0.1, "dm decimetre decimeter"),
    (0.01, "cm centimetre centimeter"),
    (0.001, "mm millimetre millimeter"),
    (1000.0, "km kilometre kilometer"),
    (FOOT, "ft foot internationalfoot footinternational footintl intlfoot intft"),
    (1200.0 / 3937.0, "usft ftus usfoot footus ussurveyfoot ussurveyft footussurvey surveyfoot"),
    (0.304_797_265_4, "clarkesfoot footclarke"),
    (0.304_800_749_1, "britishfoot1936 footbritish1936"),
    (0.0254, "in inch inche"),
    (0.9144, "yd yard"),
    (1.8288, "fath fathom"),
    (1609.344, "mi mile"),
    (1852.0, "nmi nauticalmile"),
];

/// Words that may follow the unit of a height, as in `m a.s.l.`, to name what it is measured from.
const DATUMS: [&str; 7] = ["above", "amsl", "asl", "msl", "navd", "ngvd", "egm"];

/// What programs write where they know of no unit.
const NO_UNIT: [&str; 5] = ["", "unknown", "unspecified", "none", "undefined"];

/// How the samples of one band become values: `sample * scale + offset`, unless they are nodata.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Encoding {
    /// The values that are declared to mark a missing cell.
    pub nodata: Vec<f64>,
    /// What a sample is multiplied by.
    pub scale: f64,
    /// What is added after that.
    pub offset: f64,
    /// The unit of the values, as the band names it.
    pub unit: Option<String>,
    /// The unit of the vertical reference system in metres. The band's own unit overrides it.
    pub vertical_unit: Option<f64>,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { nodata: Vec::new(), scale: 1.0, offset: 0.0, unit: None, vertical_unit: None }
    }
}

impl Encoding {
    /// Returns the inclusive ranges of the samples that are nodata, for the type that NumPy calls
    /// `dtype`. That type can hold the ends of a range of floats exactly.
    ///
    /// An integer is nodata if it equals the whole part of a declared value. A float is nodata if it
    /// is within about five parts in ten million of one, since files often round the declared value.
    /// If that value is near the type's extreme, so is every sample near that extreme.
    pub fn nodata_ranges(&self, dtype: &str) -> Vec<(f64, f64)> {
        let ranges = |&value: &f64| match dtype {
            "float16" => [Some(half::f16::from_f64(value).to_f64()).map(|it| (it, it)), None],
            "float32" => float32_ranges(value),
            _ if dtype.starts_with("float") => float_ranges(value, f64::MAX),
            _ => [value.is_finite().then_some((value.trunc(), value.trunc())), None],
        };
        self.nodata.iter().filter(|value| !value.is_nan()).flat_map(ranges).flatten().collect()
    }

    /// Returns the metres in one unit of height, if a unit is stated. One that is not known is refused.
    pub fn height_factor(&self) -> Result<Option<f64>> {
        let Some(unit) = self.stated_unit() else { return Ok(self.vertical_unit) };
        Self::metres_per(unit).map(Some).ok_or_else(|| {
            Error::invalid(format!("the unit of the heights, {}, is not known", quoted(unit)))
                .help(message!("give the size of their unit in metres, with ", [z_scale]))
        })
    }

    /// Returns the note on heights that are converted to metres.
    pub(crate) fn height_note(&self) -> Option<Message> {
        let factor = rounded(self.height_factor().ok()?.filter(|&metres| metres != 1.0)?);
        let name = match self.stated_unit() {
            _ if factor == rounded(FOOT) => "feet".into(),
            Some(unit) => quoted(unit),
            None => "the unit of their reference system".into(),
        };
        Some(message!("heights are in {name}, and were multiplied by {factor}"))
    }

    /// Returns the metres a second in the unit of a current, which is 1 if none is stated.
    pub fn speed_factor(&self) -> Result<f64> {
        self.stated_unit().map_or(Ok(1.0), |it| Ok(Measure::parse(it, &[Dimension::Speed])?.size))
    }

    fn stated_unit(&self) -> Option<&str> {
        self.unit.as_deref().filter(|unit| !NO_UNIT.contains(&&*plain_unit(unit)))
    }

    /// Returns the length in metres of a unit such as `km`, `Foot_US` or `metres above sea level`.
    pub fn metres_per(unit: &str) -> Option<f64> {
        let plain = plain_unit(unit);
        let end = DATUMS.iter().filter_map(|datum| plain.find(datum)).min();
        let name = &plain[..end.unwrap_or(plain.len())];
        // `ms` is no plural of `m`.
        let singular = name.strip_suffix('s').filter(|singular| singular.len() > 2);
        let matches = |known: &str| known == name || Some(known) == singular;
        UNITS.iter().find(|(_, names)| names.split(' ').any(matches)).map(|unit| unit.0)
    }
}

/// Returns a unit's name in lower case and without punctuation, with `foot` in place of `feet`.
fn plain_unit(unit: &str) -> String {
    let is_punctuation = |c: char| c.is_whitespace() || "_-.,'()[]".contains(c);
    let unit = unit.replace(['è', 'È'], "e").to_ascii_lowercase();
    unit.replace(is_punctuation, "").replace("feet", "foot")
}

/// Returns the floats that GDAL takes as equal to `nodata`, in a type whose greatest is `max`.
///
/// Its test is |a − b| < 2ε|a + b|, with float32's ε. The first range solves that. The second holds
/// the samples for which the sum overflows, which also passes the test.
fn float_ranges(nodata: f64, max: f64) -> [Option<(f64, f64)>; 2] {
    let (size, epsilon) = (nodata.abs(), f64::from(f32::EPSILON));
    let ratio = (1.0 + 2.0 * epsilon) / (1.0 - 2.0 * epsilon);
    let near = (size / ratio, (size * ratio).min(max).max(size));
    // The sum overflows when it passes `max` by half of the gap between the greatest floats.
    let half_gap = if max == f64::MAX { 2f64.powi(970) } else { 2f64.powi(103) };
    let overflowing = (half_gap..=max).contains(&size).then_some((max - size + half_gap, max));
    let signed = |(low, high): (f64, f64)| if nodata < 0.0 { (-high, -low) } else { (low, high) };
    [Some(near), overflowing].map(|range| range.map(signed))
}

fn float32_ranges(nodata: f64) -> [Option<(f64, f64)>; 2] {
    // A value that is written with few digits may lie just beyond the extreme that it stands for.
    let max = f64::from(f32::MAX);
    let nodata = if nodata.abs() < max * (1.0 + 2e-6) { nodata.clamp(-max, max) } else { nodata };
    let inward = |(low, high): (f64, f64)| {
        let (first, last) = (low as f32, high as f32);
        let first = if f64::from(first) < low { first.next_up() } else { first };
        let last = if f64::from(last) > high { last.next_down() } else { last };
        (first.into(), last.into())
    };
    float_ranges((nodata as f32).into(), max).map(|range| range.map(inward))
}

/// Tells whether a value is in one of the ranges that [`Encoding::nodata_ranges`] returns.
#[inline]
pub(crate) fn is_within(ranges: &[(f64, f64)], value: f64) -> bool {
    ranges.iter().any(|&(low, high)| low <= value && value <= high)
}
