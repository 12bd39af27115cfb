//! A GeoTIFF's directory of GeoKeys, as values. `geotiff-core` reads and writes its layout.

use geotiff_core::geokeys::*;
use geotiff_core::tags::{TAG_GEO_ASCII_PARAMS, TAG_GEO_DOUBLE_PARAMS, TAG_GEO_KEY_DIRECTORY};
use tiff_reader::{Ifd, Tag, TagValue};

use super::epsg;
use super::units::{self, Unit};

const ANGULAR_UNIT_SIZE: u16 = 2055;
const LINEAR_UNIT_SIZE: u16 = 3077;
pub(super) const MODEL_PROJECTED: u16 = 1;
pub(super) const MODEL_GEOGRAPHIC: u16 = 2;
pub(super) const USER_DEFINED: u16 = 32767;

/// The keys of one file. There are none if it has no reference system.
#[derive(Clone, Default)]
pub(crate) struct GeoKeys(pub(super) GeoKeyDirectory);

impl GeoKeys {
    pub fn from_tags(ifd: &Ifd) -> Self {
        let value = |tag| ifd.tag(tag).map(|tag| &tag.value);
        let entries = value(TAG_GEO_KEY_DIRECTORY).and_then(TagValue::as_u16_slice);
        let numbers = value(TAG_GEO_DOUBLE_PARAMS).and_then(TagValue::as_f64_vec);
        let text = value(TAG_GEO_ASCII_PARAMS).and_then(TagValue::as_str).unwrap_or_default();
        // Each key copies its values, so a damaged count of keys could take gigabytes.
        let entries = entries.map_or(&[][..], |entries| &entries[..entries.len().min(4 * 257)]);
        Self(
            GeoKeyDirectory::parse(entries, &numbers.unwrap_or_default(), text).unwrap_or_default(),
        )
    }

    /// The three tags that hold the keys, or None if they are too long for a TIFF.
    pub(super) fn into_tags(mut self) -> Option<Vec<Tag>> {
        // GDAL separates the names in a citation with `|`, which the library refuses to write.
        // So each is a NUL while the directory is laid out.
        for key in &mut self.0.keys {
            if let GeoKeyValue::Ascii(text) = &mut key.value {
                *text = text.replace(|c: char| !c.is_ascii() || c == '\0', "_").replace('|', "\0");
            }
        }
        self.0.minor_revision = GEO_KEY_MINOR_REVISION_1_0;
        let (entries, numbers, text) = self.0.serialize().ok()?;
        let text = text.replace('\0', "|");
        let tags = [
            (true, TAG_GEO_KEY_DIRECTORY, TagValue::Short(entries)),
            (!numbers.is_empty(), TAG_GEO_DOUBLE_PARAMS, TagValue::Double(numbers)),
            (!text.is_empty(), TAG_GEO_ASCII_PARAMS, TagValue::Ascii(text)),
        ];
        Some(tags.into_iter().filter(|tag| tag.0).map(|tag| Tag::new(tag.1, tag.2)).collect())
    }

    /// A key's code, unless it says "undefined" or "user-defined".
    pub(super) fn code(&self, id: u16) -> Option<u16> {
        self.0.get_short(id).filter(|code| (1..USER_DEFINED).contains(code))
    }

    pub(super) fn number(&self, id: u16) -> Option<f64> {
        self.0.get_double(id)?.first().copied()
    }

    pub(super) fn is_projected(&self) -> bool {
        let has_system = self.0.get(PROJECTED_CRS_TYPE).is_some();
        self.code(GT_MODEL_TYPE).map_or(has_system, |model| model == MODEL_PROJECTED)
    }

    /// The unit of x and y that the keys declare.
    pub(super) fn unit(&self) -> Unit {
        if self.code(GT_MODEL_TYPE) == Some(MODEL_GEOGRAPHIC) {
            return Unit::Angle(self.degrees());
        }
        let listed = self.code(PROJ_LINEAR_UNITS).and_then(epsg::metres);
        listed.or_else(|| self.number(LINEAR_UNIT_SIZE)).map_or(Unit::Unknown, Unit::Length)
    }

    /// The keys' unit of angle, in degrees. It is also that of a projection's parameters.
    pub(super) fn degrees(&self) -> f64 {
        let sized =
            || self.number(ANGULAR_UNIT_SIZE).filter(|&size| size > 0.0).map(units::degrees);
        self.code(GEOG_ANGULAR_UNITS).map(epsg::degrees).or_else(sized).unwrap_or(1.0)
    }

    /// A name in the citation of the geographic system, where GDAL writes `Datum = NAME|`.
    pub(super) fn cited(&self, label: &str) -> Option<&str> {
        let mut items = self.0.get_ascii(GEOG_CITATION)?.split('|');
        items.find_map(|item| item.strip_prefix(label)?.strip_prefix(" = "))
    }

    /// The unit of heights in metres, if the keys give it or a vertical system.
    pub fn height_unit(&self) -> Option<f64> {
        let by_system = || epsg::height_unit(self.code(VERTICAL_CS_TYPE)?.into());
        self.code(VERTICAL_UNITS).and_then(epsg::metres).or_else(by_system)
    }
}
