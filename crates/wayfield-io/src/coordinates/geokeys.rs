//! Reads a raster's transform and reference system from its TIFF tags, and writes them as tags.

use geotiff_core::geokeys::GeoKeyValue::{Ascii, Short};
use geotiff_core::geokeys::*;
pub(crate) use geotiff_core::tags::TAG_GDAL_NODATA as GDAL_NODATA;
use geotiff_core::tags::{TAG_MODEL_PIXEL_SCALE, TAG_MODEL_TIEPOINT, TAG_MODEL_TRANSFORMATION};
use tiff_reader::{Ifd, Tag, TagValue};

use super::crs::Crs;
use super::georeference::Coordinates;
pub(crate) use super::keys::GeoKeys;
use super::keys::{MODEL_GEOGRAPHIC, MODEL_PROJECTED, USER_DEFINED};
use super::units::Unit;
use super::{methods, proj_text};
use crate::error::{Error, Result};

pub(crate) const GDAL_METADATA: u16 = 42112;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
/// How ArcGIS and GDAL put WKT in a citation, for a system that keys cannot express.
const WKT_PREFIX: &str = "ESRI PE String = ";

impl GeoKeys {
    /// The reference system that the keys name by code, cite as WKT, or spell out.
    pub fn into_crs(self) -> Option<Crs> {
        let cited = |id| self.0.get_ascii(id)?.strip_prefix(WKT_PREFIX);
        let wkt = cited(PROJ_CITATION).or_else(|| cited(GT_CITATION));
        let code = self.code(if self.is_projected() { PROJECTED_CS_TYPE } else { GEOGRAPHIC_TYPE });
        let mut crs = match (code, wkt) {
            (Some(code), _) if wkt.is_none() || self.is_projected() => Crs::from_epsg(code.into()),
            (_, Some(wkt)) => Crs::parse(wkt),
            _ => match methods::from_keys(&self) {
                Some(text) => {
                    Crs::from_proj_text(&text, self.unit(), methods::datum(&self)).defined_in_full()
                }
                None if self.unit() == Unit::Unknown => return None,
                None => Crs::unknown(&self.unconvertible(), self.unit()),
            },
        };
        // Old files pair the code of a system in metres with another unit, which then rules.
        if let (Unit::Length(_), unit @ Unit::Length(metres)) = (crs.unit(), self.unit())
            && !unit.matches(crs.unit())
        {
            crs = match crs.proj_text.as_deref().filter(|text| text.contains("+proj=")) {
                Some(text) => {
                    let text = proj_text::without(text, &["units", "to_meter"]);
                    Crs::from_proj_text(&format!("{text} +to_meter={metres}"), unit, crs.datum)
                        .defined_in_full()
                }
                None => Crs::unknown(&self.unconvertible(), unit),
            };
        }
        crs.height_unit = self.height_unit().or(crs.height_unit);
        if crs.declared_unit == Unit::Unknown {
            crs.declared_unit = self.unit();
        }
        crs.keys = Some(self);
        Some(crs)
    }

    /// WKT that keeps the name and unit of a system that we cannot convert.
    fn unconvertible(&self) -> String {
        let name = self.0.get_ascii(GT_CITATION).or(self.0.get_ascii(PROJ_CITATION));
        let name = name.unwrap_or("user-defined").replace('"', "'");
        match self.unit() {
            Unit::Length(metres) => format!("LOCAL_CS[\"{name}\",UNIT[\"unit\",{metres}]]"),
            _ => format!("GEOGCS[\"{name}\"]"),
        }
    }

    /// The keys of an output in this system. Its values are not heights, and its cells are areas.
    fn for_output(crs: &Crs) -> Option<Self> {
        let mut keys = crs.keys.clone().unwrap_or_default();
        if crs.keys.is_none() {
            let (model, id, value) = match crs.epsg.and_then(|code| code.try_into().ok()) {
                Some(code) if crs.is_geographic() => {
                    (MODEL_GEOGRAPHIC, GEOGRAPHIC_TYPE, Short(code))
                }
                Some(code) => (MODEL_PROJECTED, PROJECTED_CS_TYPE, Short(code)),
                None => (USER_DEFINED, PROJ_CITATION, Ascii(format!("{WKT_PREFIX}{}", crs.wkt()?))),
            };
            keys.0.set(GT_MODEL_TYPE, Short(model));
            keys.0.set(id, value);
        }
        // The keys from this one on describe heights.
        keys.0.keys.retain(|key| key.id < VERTICAL_CS_TYPE);
        keys.0.set(GT_RASTER_TYPE, Short(PIXEL_IS_AREA));
        Some(keys)
    }
}

/// The transform from the outer corner of the first cell, if the file has one.
pub(crate) fn transform(ifd: &Ifd, keys: &GeoKeys) -> Result<Option<[f64; 6]>> {
    let [matrix, scale, ties] =
        [TAG_MODEL_TRANSFORMATION, TAG_MODEL_PIXEL_SCALE, TAG_MODEL_TIEPOINT]
            .map(|tag| ifd.tag(tag).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default());
    let [a, b, c, d, e, f] = match (&matrix[..], &scale[..], &ties[..]) {
        // As in GDAL, a scale of 0 counts as none, and a negative height is north-up all the same.
        (_, &[width, height, ..], &[col, row, _, x, y, ..]) if width != 0.0 && height != 0.0 => {
            [width, 0.0, x - col * width, 0.0, -height.abs(), y + row * height.abs()]
        }
        (&[a, b, _, c, d, e, _, f, ..], ..) => [a, b, c, d, e, f],
        (_, _, []) => return Ok(None),
        _ => {
            let message = "the raster is placed by control points, not by a transform";
            return Err(Error::invalid(message).help("warp it to a regular grid"));
        }
    };
    let inset = if keys.code(GT_RASTER_TYPE) == Some(PIXEL_IS_POINT) { 0.5 } else { 0.0 };
    Ok(Some([a, b, c - inset * (a + b), d, e, f - inset * (d + e)]))
}

/// The tags that give an output these coordinates.
pub(crate) fn tags(coordinates: &Coordinates) -> Result<Vec<Tag>> {
    let doubles = |tag, values: &[f64]| Tag::new(tag, TagValue::Double(values.to_vec()));
    let mut tags = match coordinates.transform() {
        [a, 0.0, c, 0.0, e, f] if e < 0.0 && a > 0.0 => vec![
            doubles(TAG_MODEL_PIXEL_SCALE, &[a, -e, 0.0]),
            doubles(TAG_MODEL_TIEPOINT, &[0.0, 0.0, 0.0, c, f, 0.0]),
        ],
        [a, b, c, d, e, f] => {
            let matrix = [[a, b, 0.0, c], [d, e, 0.0, f], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
            vec![doubles(TAG_MODEL_TRANSFORMATION, matrix.as_flattened())]
        }
    };
    if let Some(crs) = coordinates.reference_system() {
        let refusal = || Error::invalid(format!("cannot write {} into a GeoTIFF", crs.name()));
        tags.extend(GeoKeys::for_output(crs).and_then(GeoKeys::into_tags).ok_or_else(refusal)?);
    }
    Ok(tags)
}
