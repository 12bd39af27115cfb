//! The TIFF tags that place a raster: its transform, and the directory of GeoKeys.

use std::collections::BTreeMap;

use tiff_reader::{Ifd, Tag, TagValue};

use super::crs::{Crs, Unit};
use super::{Coordinates, projections};
use crate::{Error, Result};

const PIXEL_SCALE: u16 = 33550;
const TIE_POINTS: u16 = 33922;
const TRANSFORMATION: u16 = 34264;
const KEY_DIRECTORY: u16 = 34735;
const KEY_NUMBERS: u16 = 34736;
const KEY_TEXT: u16 = 34737;
pub(crate) const GDAL_METADATA: u16 = 42112;
pub(crate) const GDAL_NODATA: u16 = 42113;

const MODEL: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
pub(super) const GEOGRAPHIC: u16 = 2048;
pub(super) const DATUM: u16 = 2050;
pub(super) const SEMI_MAJOR: u16 = 2057;
pub(super) const SEMI_MINOR: u16 = 2058;
pub(super) const INVERSE_FLATTENING: u16 = 2059;
pub(super) const TO_WGS84: u16 = 2062;
const PROJECTED: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
pub(super) const PROJECTION: u16 = 3074;
pub(super) const METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
/// This key and those after it describe heights.
const VERTICAL: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const MODEL_PROJECTED: u16 = 1;
const MODEL_GEOGRAPHIC: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;
/// How ArcGIS and GDAL put WKT in a citation, for a system that keys cannot express.
const WKT_PREFIX: &str = "ESRI PE String = ";

#[derive(Clone)]
enum Value {
    Code(u16),
    Numbers(Vec<f64>),
    Text(String),
}

#[derive(Clone, Default)]
pub(crate) struct GeoKeys(BTreeMap<u16, Value>);

impl GeoKeys {
    pub fn from_tags(ifd: &Ifd) -> Self {
        let directory =
            ifd.tag(KEY_DIRECTORY).and_then(|tag| tag.value.as_u16_slice()).unwrap_or_default();
        let numbers = doubles(ifd, KEY_NUMBERS).unwrap_or_default();
        let text =
            ifd.tag(KEY_TEXT).and_then(|tag| tag.value.as_str()).unwrap_or_default().as_bytes();
        let entries = directory.as_chunks::<4>().0.iter().skip(1).take(256).filter_map(
            |&[id, tag, count, at]| {
                let range = usize::from(at)..usize::from(at) + usize::from(count);
                let value = match tag {
                    0 => Value::Code(at),
                    KEY_NUMBERS => Value::Numbers(numbers.get(range)?.to_vec()),
                    KEY_TEXT => {
                        let bytes = text.get(range.start..range.end.min(text.len()))?;
                        Value::Text(
                            String::from_utf8_lossy(bytes).trim_end_matches(['|', '\0']).into(),
                        )
                    }
                    _ => return None,
                };
                Some((id, value))
            },
        );
        Self(entries.collect())
    }

    /// A key's code, unless it says "undefined" or "user-defined".
    pub(super) fn code(&self, id: u16) -> Option<u16> {
        match self.0.get(&id)? {
            &Value::Code(code @ 1..USER_DEFINED) => Some(code),
            _ => None,
        }
    }

    pub(super) fn numbers(&self, id: u16) -> Option<&[f64]> {
        if let Value::Numbers(numbers) = self.0.get(&id)? { Some(numbers) } else { None }
    }

    pub(super) fn number(&self, id: u16) -> Option<f64> {
        self.numbers(id)?.first().copied()
    }

    fn text(&self, id: u16) -> Option<&str> {
        if let Value::Text(text) = self.0.get(&id)? { Some(text) } else { None }
    }

    fn is_projected(&self) -> bool {
        self.code(MODEL).map_or(self.0.contains_key(&PROJECTED), |model| model == MODEL_PROJECTED)
    }

    pub(super) fn unit(&self) -> Unit {
        if self.code(MODEL) == Some(MODEL_GEOGRAPHIC) {
            return Unit::Degrees;
        }
        let metres =
            self.code(LINEAR_UNIT).and_then(metres).or_else(|| self.number(LINEAR_UNIT_SIZE));
        metres.map_or(Unit::Unknown, Unit::Length)
    }

    /// The unit of heights in metres, if it is given.
    pub fn height_unit(&self) -> Option<f64> {
        // The common vertical systems in feet, whose unit a file need not repeat.
        let by_system = || match self.code(VERTICAL)? {
            5702 | 6360 => metres(9003),
            8228 => metres(9002),
            _ => None,
        };
        self.code(VERTICAL_UNIT).and_then(metres).or_else(by_system)
    }

    pub fn into_crs(self) -> Option<Crs> {
        let wkt = [PROJECTED_CITATION, CITATION]
            .into_iter()
            .find_map(|id| self.text(id)?.strip_prefix(WKT_PREFIX));
        let code = self.code(if self.is_projected() { PROJECTED } else { GEOGRAPHIC });
        let mut crs = match (code, wkt) {
            (Some(code), None) => Crs::from_epsg(code.into()),
            (Some(code), _) if self.is_projected() => Crs::from_epsg(code.into()),
            (_, Some(wkt)) => Crs::parse(wkt),
            _ => match projections::from_keys(&self) {
                Some(text) => Crs::parse(&text),
                None if self.unit() == Unit::Unknown => return None,
                None => Crs::new(self.unconvertible(), None, None),
            },
        };
        // Old files pair the code of a system in metres with another unit, which then rules.
        if let (Unit::Length(listed), Unit::Length(own), Some(text)) =
            (crs.unit(), self.unit(), &crs.proj_text)
            && (listed / own - 1.0).abs() > 1e-9
        {
            let kept = text
                .split_whitespace()
                .filter(|word| !word.starts_with("+units=") && !word.starts_with("+to_meter="));
            crs = Crs::parse(&format!("{} +to_meter={own}", kept.collect::<Vec<_>>().join(" ")));
        }
        if crs.declared_unit == Unit::Unknown {
            crs.declared_unit = self.unit();
        }
        crs.keys = Some(self);
        Some(crs)
    }

    /// WKT that keeps the name and unit of a system that we cannot convert.
    fn unconvertible(&self) -> String {
        let name = self
            .text(CITATION)
            .or(self.text(PROJECTED_CITATION))
            .unwrap_or("user-defined")
            .replace('"', "'");
        match self.unit() {
            Unit::Length(metres) => format!("LOCAL_CS[\"{name}\",UNIT[\"unit\",{metres}]]"),
            _ => format!("GEOGCS[\"{name}\"]"),
        }
    }

    /// The keys of an output in this system. Its values are not heights, and its cells are areas.
    fn for_output(crs: &Crs) -> Result<Self> {
        let mut keys = match (&crs.keys, crs.epsg) {
            (Some(keys), _) => keys.0.clone(),
            (_, Some(code)) if crs.is_geographic() => {
                [(MODEL, Value::Code(MODEL_GEOGRAPHIC)), (GEOGRAPHIC, Value::Code(code))].into()
            }
            (_, Some(code)) => {
                [(MODEL, Value::Code(MODEL_PROJECTED)), (PROJECTED, Value::Code(code))].into()
            }
            _ => {
                let wkt = crs.wkt().ok_or_else(|| {
                    Error::invalid(format!("cannot write {} into a GeoTIFF", crs.name()))
                })?;
                [
                    (MODEL, Value::Code(USER_DEFINED)),
                    (PROJECTED_CITATION, Value::Text(format!("{WKT_PREFIX}{wkt}"))),
                ]
                .into()
            }
        };
        keys.retain(|&id, _| id < VERTICAL);
        keys.insert(RASTER_TYPE, Value::Code(PIXEL_IS_AREA));
        Ok(Self(keys))
    }

    fn into_tags(self) -> Vec<Tag> {
        let mut directory = vec![1, 1, 0, self.0.len() as u16];
        let (mut numbers, mut text) = (Vec::new(), String::new());
        for (id, value) in self.0 {
            match value {
                Value::Code(code) => directory.extend([id, 0, 1, code]),
                Value::Numbers(own) => {
                    directory.extend([id, KEY_NUMBERS, own.len() as u16, numbers.len() as u16]);
                    numbers.extend(own);
                }
                Value::Text(own) => {
                    let own = own.replace(|c: char| !c.is_ascii() || c == '\0', "_") + "|";
                    directory.extend([id, KEY_TEXT, own.len() as u16, text.len() as u16]);
                    text += &own;
                }
            }
        }
        let numbers =
            (!numbers.is_empty()).then(|| Tag::new(KEY_NUMBERS, TagValue::Double(numbers)));
        let text = (!text.is_empty()).then(|| Tag::new(KEY_TEXT, TagValue::Ascii(text)));
        [Some(Tag::new(KEY_DIRECTORY, TagValue::Short(directory))), numbers, text]
            .into_iter()
            .flatten()
            .collect()
    }
}

fn metres(unit_code: u16) -> Option<f64> {
    match unit_code {
        9001 => Some(1.0),
        9002 => Some(0.3048),
        9003 => Some(1200.0 / 3937.0),
        9036 => Some(1000.0),
        _ => None,
    }
}

fn doubles(ifd: &Ifd, tag: u16) -> Option<Vec<f64>> {
    ifd.tag(tag)?.value.as_f64_vec()
}

/// The transform from the outer corner of the first cell, if the file has one.
pub(crate) fn transform(ifd: &Ifd, keys: &GeoKeys) -> Result<Option<[f64; 6]>> {
    let [matrix, scale, ties] =
        [TRANSFORMATION, PIXEL_SCALE, TIE_POINTS].map(|tag| doubles(ifd, tag).unwrap_or_default());
    let [a, b, c, d, e, f] = match (&matrix[..], &scale[..], &ties[..]) {
        (_, &[width, height, ..], &[col, row, _, x, y, ..]) => {
            [width, 0.0, x - col * width, 0.0, -height, y + row * height]
        }
        (&[a, b, _, c, d, e, _, f, ..], ..) => [a, b, c, d, e, f],
        (_, _, []) => return Ok(None),
        _ => {
            return Err(Error::invalid(
                "the raster is placed by control points, not by a transform",
            )
            .help("warp it to a regular grid"));
        }
    };
    let inset = if keys.code(RASTER_TYPE) == Some(PIXEL_IS_POINT) { 0.5 } else { 0.0 };
    Ok(Some([a, b, c - inset * (a + b), d, e, f - inset * (d + e)]))
}

/// The tags that place an output.
pub(crate) fn tags(coordinates: &Coordinates) -> Result<Vec<Tag>> {
    let doubles = |tag, values: &[f64]| Tag::new(tag, TagValue::Double(values.to_vec()));
    let mut tags = match coordinates.transform {
        [a, 0.0, c, 0.0, e, f] if e < 0.0 && a > 0.0 => {
            vec![
                doubles(PIXEL_SCALE, &[a, -e, 0.0]),
                doubles(TIE_POINTS, &[0.0, 0.0, 0.0, c, f, 0.0]),
            ]
        }
        [a, b, c, d, e, f] => {
            let matrix = [[a, b, 0.0, c], [d, e, 0.0, f], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
            vec![doubles(TRANSFORMATION, matrix.as_flattened())]
        }
    };
    if let Some(crs) = coordinates.reference_system() {
        tags.extend(GeoKeys::for_output(crs)?.into_tags());
    }
    Ok(tags)
}
