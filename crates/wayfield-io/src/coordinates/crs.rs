//! A coordinate reference system, from an EPSG code, WKT, PROJ text or an Arc/INFO `.prj` file.

use std::fmt;
use std::sync::OnceLock;

use super::arc_info::ArcInfo;
use super::datums::{Direction, Shifts, WGS84_DATUM};
use super::keys::GeoKeys;
use super::proj_text::Refusal;
use super::projection::Projection;
use super::units::{self, Pair, Unit, WGS84, wrapped};
use super::wkt::{self, Node};
use super::wkt_system::{self, System};
use super::{epsg, methods, proj_text, projjson};
use crate::error::{Error, Result, quoted};

/// A reference system. One that cannot be converted still keeps its definition and its unit.
pub(crate) struct Crs {
    /// `EPSG:n`, WKT or PROJ text.
    pub definition: String,
    /// The code of the horizontal system.
    pub epsg: Option<u32>,
    /// The unit of heights in metres, if the system has a vertical part.
    pub height_unit: Option<f64>,
    pub(super) proj_text: Option<String>,
    /// What the file says of the unit, for a system that cannot be converted.
    pub(super) declared_unit: Unit,
    /// The keys that it was read from, which an output repeats exactly.
    pub(super) keys: Option<GeoKeys>,
    /// The WKT that it was read from, without any vertical part.
    source_wkt: Option<String>,
    projection: std::result::Result<Projection, Refusal>,
    /// The datum's EPSG code, unless the definition brings its own shift.
    pub(super) datum: Option<u32>,
    /// What WKT calls the datum, or nothing.
    datum_name: String,
    /// These are found only when a longitude and latitude is first needed.
    shifts: OnceLock<Shifts>,
}

impl Crs {
    /// Reads a definition in any form. One that is not understood is kept as it is.
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        if let Some((code, vertical)) = epsg::codes(text) {
            let mut crs = Self::from_epsg(code);
            if let Some(vertical) = vertical {
                crs.definition = format!("EPSG:{code}+{vertical}");
                crs.height_unit = epsg::height_unit(vertical);
            }
            crs
        } else if text.starts_with('+') {
            Self::from_proj_text(text, proj_text::unit(text), None)
        } else if let Some(file) = ArcInfo::recognise(text) {
            Self { height_unit: file.height_unit(), ..Self::from_arc_info(&file, text) }
        } else {
            let converted = text.starts_with('{').then(|| projjson::to_wkt(text)).flatten();
            let wkt = converted.as_deref().unwrap_or(text).trim_end_matches('\0');
            let Some(root) = Node::parse(wkt) else { return Self::unknown(text, Unit::Unknown) };
            let crs = Self::from_wkt(System::of(&root), text);
            Self { height_unit: wkt_system::height_unit(&root).or(crs.height_unit), ..crs }
        }
    }

    /// The system with an EPSG code.
    pub fn from_epsg(code: u32) -> Self {
        let definition = format!("EPSG:{code}");
        if let Some((horizontal, metres)) = epsg::compound(code).filter(|parts| parts.0 != code) {
            return Self { definition, height_unit: Some(metres), ..Self::from_epsg(horizontal) };
        }
        let mut crs = Self::unknown(&definition, Unit::Unknown);
        if let Some(listed) = epsg::listed(code) {
            let root = Node::parse(listed.wkt);
            let system = root.as_ref().map(System::of);
            let text = system.map_or(listed.proj4.into(), |it| it.with_axes(listed.proj4.into()));
            // The list's PROJ text has an outdated meridian of Madrid, 50 m from EPSG's.
            let text = text.replace("+pm=madrid", "+pm=-3.687375");
            let is_wgs84 = code == epsg::WEB_MERCATOR || text.contains("+datum=WGS84");
            let datum =
                if is_wgs84 { Some(WGS84_DATUM) } else { system.and_then(epsg::stated_datum) };
            crs = Self::from_proj_text(&text, system.map_or(Unit::Unknown, System::unit), datum);
        }
        if (crs.datum.is_none() || !crs.is_usable())
            && let Some(system) = proj_core::lookup_epsg(code)
        {
            crs.datum = proj_core::lookup_datum_code_for_crs(code);
            if !crs.is_usable() && epsg::counts_from_greenwich(&system) {
                crs.projection = Projection::from_definition(&system);
                if let Some(projected) = system.as_projected() {
                    crs.declared_unit = Unit::Length(projected.linear_unit_to_meter());
                }
            }
        }
        Self { definition, epsg: Some(code), ..crs }
    }

    /// The system in PROJ text, with the unit and the datum that its source gives apart from that.
    pub(super) fn from_proj_text(text: &str, unit: Unit, datum: Option<u32>) -> Self {
        Self {
            proj_text: Some(text.into()),
            projection: Projection::from_proj_text(text, unit),
            datum: datum.or_else(|| proj_text::datum(text)),
            ..Self::unknown(text, unit)
        }
    }

    /// Makes WKT the definition where PROJ text would lose the unit of angle or the datum's name.
    pub(super) fn defined_in_full(mut self) -> Self {
        let loses_datum = self.datum != proj_text::datum(&self.definition);
        if loses_datum || self.is_geographic() && self.unit() != Unit::DEGREES {
            self.definition = self.wkt().unwrap_or(self.definition);
        }
        self
    }

    /// A system that cannot be converted.
    pub(super) fn unknown(definition: &str, declared_unit: Unit) -> Self {
        Self {
            definition: definition.into(),
            epsg: None,
            height_unit: None,
            proj_text: None,
            declared_unit,
            keys: None,
            source_wkt: None,
            projection: Err("its definition is not known".into()),
            datum: None,
            datum_name: String::new(),
            shifts: OnceLock::new(),
        }
    }

    fn from_arc_info(file: &ArcInfo, text: &str) -> Self {
        let Some(proj_text) = file.to_proj() else { return Self::unknown(text, file.unit()) };
        let crs = Self::from_proj_text(&proj_text, file.unit(), file.datum());
        let code = file.datum().and_then(|datum| epsg::equivalent(&proj_text, file.unit(), datum));
        code.map_or_else(|| crs.defined_in_full(), Self::from_epsg)
    }

    /// The horizontal part of the definition `original`.
    fn from_wkt(system: System, original: &str) -> Self {
        let (unit, has_own_shift) = (system.unit(), epsg::overrides_shift(system));
        let spelt_out = |text: &str| {
            let crs = Self::from_proj_text(text, unit, None);
            let datum = system.datum().filter(|_| !has_own_shift).or(crs.datum);
            Self { definition: original.into(), datum, datum_name: system.datum_name(), ..crs }
        };
        let read = system.to_proj().and_then(|text| {
            let code = epsg::identify(system, &text)?;
            Ok(code
                .map(Self::from_epsg)
                .filter(Self::is_usable)
                .unwrap_or_else(|| spelt_out(&text)))
        });
        let crs = read
            .unwrap_or_else(|why| Self { projection: Err(why), ..Self::unknown(original, unit) });
        // An edited system must not pass its old code on to an output, for a reader to trust.
        let source = system.whole.clone();
        let is_edited = crs.epsg.is_none() && crs.is_usable();
        let source = if is_edited { source.without("AUTHORITY ID") } else { source };
        Self { declared_unit: unit, source_wkt: Some(source.to_string()), ..crs }
    }

    /// Something short to call it in a message.
    pub fn name(&self) -> String {
        match wkt::name(&self.definition) {
            None if !self.definition.contains(['\n', '\r']) => self.definition.clone(),
            name => quoted(name.unwrap_or(&self.definition)),
        }
    }

    /// Whether it can be converted to and from longitude and latitude.
    pub fn is_usable(&self) -> bool {
        self.projection.is_ok()
    }

    /// Why it cannot be converted, if it cannot.
    pub fn refusal(&self) -> Option<&str> {
        self.projection.as_ref().err().map(String::as_str)
    }

    /// Whether its x and y are a longitude and a latitude.
    pub fn is_geographic(&self) -> bool {
        matches!(self.unit(), Unit::Angle(_))
    }

    pub fn unit(&self) -> Unit {
        self.projection.as_ref().map_or(self.declared_unit, |projection| projection.unit)
    }

    /// The semi-axes of its ellipsoid, in metres.
    pub fn axes(&self) -> (f64, f64) {
        self.projection.as_ref().map_or(WGS84, |projection| projection.axes)
    }

    /// Its projection of a sphere, if it cannot be converted itself. That tells lengths well enough
    /// in a system such as EPSG:4087, whose places are in doubt.
    pub fn on_sphere(&self) -> Option<Self> {
        let text = self.proj_text.as_deref().filter(|_| !self.is_usable())?;
        let text = format!("{} +R={}", proj_text::without(text, &proj_text::ELLIPSOID), WGS84.0);
        Some(Self::from_proj_text(&text, self.unit(), None))
    }

    /// The longitude in the middle of the projected world, which is cut 180° from there.
    pub fn central_meridian(&self) -> f64 {
        self.projection.as_ref().map_or(0.0, |projection| projection.central_meridian)
    }

    /// Whether its datum is far from WGS 84, with no shift that is meant for this point.
    pub fn lacks_datum_shift(&self, xy: Pair) -> bool {
        let (major, minor) = self.axes();
        let terms = self.proj_text.as_deref().and_then(|it| proj_text::parameter(it, "towgs84"));
        let is_far = |term: &str| term.parse::<f64>().is_ok_and(|metres| metres.abs() > 10.0);
        let is_local = major != minor && !units::is_global((major, minor))
            || terms.is_some_and(|terms| terms.split(',').any(is_far));
        is_local && self.inverse(xy).is_some_and(|point| !self.shifts().cover(point))
    }

    /// WKT for a `.prj` file. Every system that can be converted has some.
    pub fn wkt(&self) -> Option<String> {
        let spelt_out = || {
            methods::to_wkt(self.proj_text.as_deref()?, self.projection.as_ref().ok()?, self.datum)
        };
        self.source_wkt.clone().or_else(|| epsg::to_wkt(self.epsg?)).or_else(spelt_out)
    }

    /// Converts degrees on WGS 84 into this system.
    pub fn project(&self, (lon, lat): Pair) -> Result<Pair> {
        let shifted = (lat.abs() <= 90.0 && lon.abs() <= 360.0)
            .then(|| self.shifts().apply(Direction::FromWgs84, (lon, lat)));
        shifted.flatten().map_or(Ok(()), |point| self.check_shift(point))?;
        shifted.flatten().and_then(|point| self.forward(point)).ok_or_else(|| {
            Error::invalid(format!(
                "longitude {lon}, latitude {lat} has no place in {}",
                self.name()
            ))
        })
    }

    /// Converts a point of this system into degrees on WGS 84, with longitudes from -180 to 180.
    pub fn unproject(&self, (x, y): Pair) -> Result<Pair> {
        let own = self.inverse((x, y));
        own.map_or(Ok(()), |point| self.check_shift(point))?;
        let lonlat = own.and_then(|it| self.shifts().apply(Direction::ToWgs84, it));
        lonlat.map(|(lon, lat)| (wrapped(lon), lat)).ok_or_else(|| {
            Error::invalid(format!("x {x}, y {y} in {} has no longitude and latitude", self.name()))
        })
    }

    /// Refuses a point on its datum for which no shift to another datum is meant.
    pub fn check_shift(&self, point @ (lon, lat): Pair) -> Result<()> {
        if !self.shifts().is_in_doubt(point) {
            return Ok(());
        }
        let error = Error::invalid(format!(
            "cannot use longitude and latitude: the datum of {} has no sure shift to WGS 84 at \
             longitude {lon:.3}, latitude {lat:.3}",
            self.name()
        ));
        Err(error.help("keep to the map's own x and y, as a .gpkg file does, or warp the map"))
    }

    /// Converts degrees from Greenwich on the system's own datum into x and y.
    pub fn forward(&self, lonlat: Pair) -> Option<Pair> {
        self.projection.as_ref().ok()?.forward(lonlat)
    }

    /// Converts x and y into degrees from Greenwich on the system's own datum.
    pub fn inverse(&self, xy: Pair) -> Option<Pair> {
        self.projection.as_ref().ok()?.inverse(xy)
    }

    /// Converts degrees on this system's datum into degrees on the datum of another.
    pub fn shift_to(&self, other: &Self, lonlat: Pair) -> Option<Pair> {
        if self.has_datum_of(other) {
            return Some(lonlat);
        }
        other.shifts().apply(Direction::FromWgs84, self.shifts().apply(Direction::ToWgs84, lonlat)?)
    }

    /// Whether both systems are known to be on one datum.
    pub fn has_datum_of(&self, other: &Self) -> bool {
        let shift =
            |it: &Self| Some(proj_text::parameter(it.proj_text.as_deref()?, "towgs84")?.to_owned());
        let by_name = || {
            !self.datum_name.is_empty()
                && (&self.datum_name, self.axes(), shift(self))
                    == (&other.datum_name, other.axes(), shift(other))
        };
        self.datum == other.datum && (self.datum.is_some() || by_name())
    }

    fn shifts(&self) -> &Shifts {
        let text = self.proj_text.as_deref().unwrap_or_default();
        self.shifts.get_or_init(|| Shifts::new(self.datum, &self.datum_name, text, self.axes()))
    }
}

impl fmt::Debug for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.definition)
    }
}
