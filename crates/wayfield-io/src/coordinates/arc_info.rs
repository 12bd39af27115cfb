//! Reads the `.prj` files of Arc/INFO, which have a keyword and its value on each line.
//!
//! ```text
//! Projection  UTM
//! Zone        33
//! Datum       WGS84
//! Units       METERS
//! Parameters
//! ```

use std::fmt::Write;

use super::epsg;
use super::units::{US_SURVEY_FOOT, Unit};

/// Each projection's name, its PROJ name, and the lines after `Parameters`, in their order.
const PROJECTIONS: [(&str, &str, &[&str]); 7] = [
    ("GEOGRAPHIC", "longlat", &[]),
    ("UTM", "utm", &[]),
    ("ALBERS", "aea", &["lat_1", "lat_2", "lon_0", "lat_0", "x_0", "y_0"]),
    ("LAMBERT", "lcc", &["lat_1", "lat_2", "lon_0", "lat_0", "x_0", "y_0"]),
    ("TRANSVERSE", "tmerc", &["k", "lon_0", "lat_0", "x_0", "y_0"]),
    ("MERCATOR", "merc", &["lon_0", "lat_ts", "x_0", "y_0"]),
    ("POLYCONIC", "poly", &["lon_0", "lat_0", "x_0", "y_0"]),
];

/// Arc/INFO's names of datums, with their EPSG codes.
const DATUMS: [(&str, u32); 8] = [
    ("WGS84", 6326),
    ("WGS72", 6322),
    ("NAD27", 6267),
    ("NAD83", 6269),
    ("NAR_C", 6269),
    ("EUR", 6230),
    ("ED50", 6230),
    ("GDA94", 6283),
];

/// Its names of spheroids, with PROJ's, for a file that names no datum.
const SPHEROIDS: [(&str, &str); 7] = [
    ("WGS84", "WGS84"),
    ("GRS80", "GRS80"),
    ("GRS1980", "GRS80"),
    ("CLARKE1866", "clrk66"),
    ("INT1909", "intl"),
    ("KRASOVSKY", "krass"),
    ("BESSEL", "bessel"),
];

/// The text of such a file, in upper case.
pub(super) struct ArcInfo(String);

impl ArcInfo {
    /// Takes the text if it has this form.
    pub fn recognise(text: &str) -> Option<Self> {
        let file = Self(text.to_uppercase());
        (!text.contains('[') && file.value("PROJECTION").is_some()).then_some(file)
    }

    /// The words of each line, less any comment.
    fn lines(&self) -> impl Iterator<Item = Vec<&str>> {
        let lines = self.0.split(['\n', '\r']).filter_map(|line| line.split("/*").next());
        lines.map(|line| line.split_whitespace().collect::<Vec<_>>()).filter(|it| !it.is_empty())
    }

    fn value(&self, keyword: &str) -> Option<&str> {
        self.lines().find(|words| words[0] == keyword)?.get(1).copied()
    }

    fn length(&self, keyword: &str) -> Option<f64> {
        match self.value(keyword)? {
            "METERS" | "METER" | "METRES" => Some(1.0),
            "FEET" => Some(US_SURVEY_FOOT),
            // A number tells how many of the unit make a metre.
            count => {
                count.parse::<f64>().ok().filter(|&it| it.is_normal() && it > 0.0).map(f64::recip)
            }
        }
    }

    /// The unit of x and y.
    pub fn unit(&self) -> Unit {
        match (self.value("PROJECTION"), self.value("UNITS")) {
            (Some("GEOGRAPHIC"), None | Some("DD")) => Unit::DEGREES,
            (Some("GEOGRAPHIC"), Some("DS")) => Unit::Angle(1.0 / 3600.0),
            (Some("GEOGRAPHIC"), _) => Unit::Unknown,
            (_, None) => Unit::Length(1.0),
            _ => self.length("UNITS").map_or(Unit::Unknown, Unit::Length),
        }
    }

    /// The unit of heights in metres, if it is given.
    pub fn height_unit(&self) -> Option<f64> {
        self.length("ZUNITS")
    }

    /// The EPSG code of the datum.
    pub fn datum(&self) -> Option<u32> {
        let name = self.value("DATUM")?;
        DATUMS.iter().find(|datum| datum.0 == name).map(|datum| datum.1)
    }

    /// The system as PROJ text, or None if any part of it is not understood.
    pub fn to_proj(&self) -> Option<String> {
        let (_, name, parameters) =
            PROJECTIONS.iter().find(|it| Some(it.0) == self.value("PROJECTION"))?;
        let mut text = format!("+proj={name}");
        let shift = |keyword| self.value(keyword).map_or(Some(0.0), |it| it.parse::<f64>().ok());
        let (x_shift, y_shift) = (shift("XSHIFT")?, shift("YSHIFT")?);
        let is_south = *name == "utm" && y_shift == 1e7;
        if x_shift != 0.0 || y_shift != 0.0 && !is_south {
            return None;
        }
        if *name == "utm" {
            let zone: i8 = self.value("ZONE")?.parse().ok()?;
            let south = if is_south || zone < 0 { " +south" } else { "" };
            write!(text, " +zone={}{south}", zone.unsigned_abs()).ok()?;
        }
        let mut values = self.lines().skip_while(|words| words[0] != "PARAMETERS").skip(1);
        for parameter in *parameters {
            write!(text, " +{parameter}={}", sexagesimal(&values.next()?)?).ok()?;
        }
        let earth = match self.datum() {
            Some(datum) => epsg::datum_text(epsg::geographic_on(datum)?),
            None => {
                let named = SPHEROIDS.iter().find(|it| Some(it.0) == self.value("SPHEROID"))?;
                format!("+ellps={}", named.1)
            }
        };
        match self.unit() {
            Unit::Length(metres) => Some(format!("{text} {earth} +to_meter={metres}")),
            Unit::Angle(_) => Some(format!("{text} {earth}")),
            _ => None,
        }
    }
}

/// A plain number, or degrees, minutes and seconds with the sign on the degrees.
fn sexagesimal(words: &[&str]) -> Option<f64> {
    let part = |(word, parts): (&&str, f64)| Some(word.parse::<f64>().ok()?.abs() / parts);
    let size: f64 = words.iter().zip([1.0, 60.0, 3600.0]).map(part).sum::<Option<_>>()?;
    Some(if words[0].starts_with('-') { -size } else { size })
}
