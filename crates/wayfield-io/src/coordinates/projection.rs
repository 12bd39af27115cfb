//! Converts between a system's x and y and longitude and latitude on its own datum.
//!
//! Longitudes here are always degrees from Greenwich. The step from a datum to WGS 84 is separate,
//! in `datums`, so that every projection gets the same shifts whichever library computes it.

use proj_core::{
    CrsDef, Datum, DatumToWgs84, Ellipsoid, GeographicCrsDef, LinearUnit, ProjectedCrsDef,
    ProjectionMethod, Transform,
};
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

use super::proj_text::{self, Refusal, number, parameter};
use super::units::{Pair, Unit, WGS84, wrapped};
use crate::error::quoted;

const NOT_KNOWN: &str = "its projection is not known";
/// The two readings are up to 25 km apart, and a file does not say which its writer used.
const AMBIGUOUS: &str = "PROJ reads an equidistant cylindrical projection of an ellipsoid in one \
    way up to version 9.7, and in another since";
/// The azimuth of Krovak's cone and its pseudo standard parallel, which PROJ does not let vary.
const KROVAK: [(&str, f64); 2] = [("alpha", 30.288_139_75), ("lat_ts", 78.5)];

pub(super) struct Projection {
    pub unit: Unit,
    /// The semi-axes of the ellipsoid, in metres.
    pub axes: (f64, f64),
    /// The longitude in the middle of the projected world, which is cut 180° from there.
    pub central_meridian: f64,
    /// The longitude from which the system's definition counts its own.
    pub prime_meridian: f64,
    method: Method,
}

enum Method {
    /// No projection: x and y are angles of so many degrees, from the central meridian.
    Geographic(f64),
    /// The projected system and its geographic one, for `proj4rs`.
    Proj4(Box<[Proj; 2]>),
    /// The forward and the inverse conversion of `proj-core`.
    Core(Box<[Transform; 2]>),
}

impl Projection {
    /// The projection in PROJ text. That has no unit of angle, so `declared` may give one.
    pub fn from_proj_text(text: &str, declared: Unit) -> Result<Self, Refusal> {
        let name = parameter(text, "proj").unwrap_or_default();
        let is_varied = |&&(key, fixed): &&(&str, f64)| {
            name.ends_with("krovak")
                && number(text, key).is_some_and(|it| (it - fixed).abs() > 1e-6)
        };
        if let Some(key) =
            proj_text::unknown_name(text).or(KROVAK.iter().find(is_varied).map(|it| it.0))
        {
            return Err(format!("its parameter {} is not understood", quoted(key)));
        }
        let mut bare = proj_text::without(text, &["towgs84", "nadgrids", "geoidgrids"]);
        if parameter(text, "datum") == Some("NAD27") {
            // `proj4rs` would look for this datum's grid files.
            bare = proj_text::without(&bare, &["datum"]) + " +ellps=clrk66";
        }
        // Some projections put a sphere in the ellipsoid's place, but the datum keeps its own.
        let kept: Vec<_> =
            proj_text::ELLIPSOID.into_iter().chain(["pm", "units", "to_meter"]).collect();
        let is_dropped = |key: &&str| !kept.contains(key) || *key == "f" && name == "ortho";
        let dropped: Vec<_> = proj_text::names(&bare).filter(is_dropped).collect();
        let plain = format!("+proj=longlat {}", proj_text::without(&bare, &dropped));
        let plain =
            Proj::from_proj_string(&plain).map_err(|_| "its ellipsoid or unit is not known")?;
        let (axes, prime_meridian) =
            (plain.ellipse_parameters(), plain.from_greenwich().to_degrees());
        if name == "eqc" && axes.0 != axes.1 {
            return Err(AMBIGUOUS.into());
        }
        match core_method(text, prime_meridian) {
            Some(method) => Self::from_method(method, axes, plain.to_meter()),
            None => Self::from_proj4rs(&bare, declared, axes, prime_meridian),
        }
        .ok_or(NOT_KNOWN.into())
    }

    fn from_proj4rs(text: &str, declared: Unit, axes: Pair, prime_meridian: f64) -> Option<Self> {
        let own = Proj::from_proj_string(text).ok()?;
        if own.is_geocent() || !own.has_inverse() || !own.has_forward() {
            return None;
        }
        let (major, minor) = axes;
        if own.is_latlong() {
            let degrees = if let Unit::Angle(degrees) = declared { degrees } else { 1.0 };
            let (unit, method) = (Unit::Angle(degrees), Method::Geographic(degrees));
            return Some(Self {
                unit,
                axes,
                central_meridian: prime_meridian,
                prime_meridian,
                method,
            });
        }
        let is_spherical = parameter(text, "proj") == Some("webmerc") || major == minor;
        let is_web_mercator = is_spherical
            && (major, own.to_meter()) == (WGS84.0, 1.0)
            && proj_text::is_plain_mercator(&proj_text::without(text, &["lon_0", "x_0", "pm"]));
        let unit = if is_web_mercator { Unit::WebMercator } else { Unit::Length(own.to_meter()) };
        // With no datum on this side, `proj4rs` shifts nothing.
        let geographic = Proj::from_proj_string(&format!("+proj=longlat +a={major} +b={minor}"));
        let origin = number(text, "lonc").unwrap_or(own.longitude_of_origin().to_degrees());
        let central_meridian = prime_meridian + origin;
        let method = Method::Proj4(Box::new([own, geographic.ok()?]));
        Some(Self { unit, axes, central_meridian, prime_meridian, method })
    }

    /// The projection of a system that `proj-core` defines.
    pub fn from_definition(system: &CrsDef) -> Result<Self, Refusal> {
        let ellipsoid = system.datum().ellipsoid();
        let axes = (ellipsoid.semi_major_axis(), ellipsoid.b());
        let found = match system.as_projected().map(|it| (it.method(), it.linear_unit_to_meter())) {
            Some((ProjectionMethod::EquidistantCylindrical { .. }, _)) if axes.0 != axes.1 => {
                return Err(AMBIGUOUS.into());
            }
            Some((method, metres)) => Self::from_method(method, axes, metres),
            None => system.as_geographic().map(|_| Self {
                unit: Unit::DEGREES,
                axes,
                central_meridian: 0.0,
                prime_meridian: 0.0,
                method: Method::Geographic(1.0),
            }),
        };
        found.ok_or(NOT_KNOWN.into())
    }

    fn from_method(method: ProjectionMethod, axes: Pair, metres: f64) -> Option<Self> {
        let ellipsoid = match 1.0 - axes.1 / axes.0 {
            0.0 => Ellipsoid::sphere(axes.0),
            flattening => Ellipsoid::from_a_f(axes.0, flattening),
        };
        // Both ends get one nameless datum, so that `proj-core` shifts nothing.
        let datum = Datum::new(ellipsoid.ok()?, DatumToWgs84::Identity).ok()?;
        let unit = LinearUnit::from_meters_per_unit(metres).ok()?;
        let own = CrsDef::Projected(ProjectedCrsDef::new(0, datum.clone(), method, unit, ""));
        let geographic = CrsDef::Geographic(GeographicCrsDef::new(0, datum, ""));
        let forward = Transform::from_crs_defs(&geographic, &own).ok()?;
        let inverse = forward.inverse().ok()?;
        Some(Self {
            unit: Unit::Length(metres),
            axes,
            central_meridian: central_meridian(method),
            prime_meridian: 0.0,
            method: Method::Core(Box::new([forward, inverse])),
        })
    }

    /// The x and y of a longitude and latitude. A geographic system keeps the longitude's turn.
    pub fn forward(&self, (lon, lat): Pair) -> Option<Pair> {
        finite(match &self.method {
            Method::Geographic(unit) => ((lon - self.central_meridian) / unit, lat / unit),
            Method::Proj4(systems) => {
                let (lon, lat) = (wrapped(lon).to_radians(), lat.to_radians());
                transform_xy(&systems[1], &systems[0], lon, lat).ok()?
            }
            Method::Core(ways) => ways[0].convert((wrapped(lon), lat)).ok()?,
        })
    }

    /// The longitude and latitude of an x and y. The longitude may be beyond 180°.
    pub fn inverse(&self, (x, y): Pair) -> Option<Pair> {
        finite(match &self.method {
            Method::Geographic(unit) => (x * unit + self.central_meridian, y * unit),
            Method::Proj4(systems) => {
                let (lon, lat) = transform_xy(&systems[0], &systems[1], x, y).ok()?;
                (lon.to_degrees(), lat.to_degrees())
            }
            Method::Core(ways) => ways[1].convert((x, y)).ok()?,
        })
    }
}

/// The method in PROJ text, if it is one that only `proj-core` has.
fn core_method(text: &str, prime_meridian: f64) -> Option<ProjectionMethod> {
    use ProjectionMethod::*;
    let get = |name| parameter(text, name).map_or(Some(0.0), |it| it.parse::<f64>().ok());
    let (lon0, lat0) = (get("lon_0")? + prime_meridian, get("lat_0")?);
    let (false_easting, false_northing) = (get("x_0")?, get("y_0")?);
    let k0 = number(text, "k").or(number(text, "k_0")).unwrap_or(1.0);
    Some(match parameter(text, "proj").filter(|_| parameter(text, "axis").is_none())? {
        "col_urban" => ColombiaUrban { lon0, lat0, h0: get("h_0")?, false_easting, false_northing },
        "labrd" => {
            let azimuth = get("azi")?;
            LabordeObliqueMercator { lon0, lat0, azimuth, k0, false_easting, false_northing }
        }
        "mod_krovak" => KrovakModifiedNorthOrientated {
            lon0,
            lat0,
            co_latitude_cone_axis: KROVAK[0].1,
            lat_pseudo_standard_parallel: KROVAK[1].1,
            k0,
            false_easting,
            false_northing,
        },
        _ => return None,
    })
}

fn finite(point: Pair) -> Option<Pair> {
    (point.0.is_finite() && point.1.is_finite()).then_some(point)
}

fn central_meridian(method: ProjectionMethod) -> f64 {
    use ProjectionMethod::*;
    match method {
        WebMercator => 0.0,
        HotineObliqueMercator { lonc, .. } => lonc,
        TransverseMercator { lon0, .. }
        | PolarStereographic { lon0, .. }
        | PolarStereographicVariantC { lon0, .. }
        | LambertConformalConic { lon0, .. }
        | LambertConformalConicMichigan { lon0, .. }
        | LambertConformalConic1SPVariantB { lon0, .. }
        | AlbersEqualArea { lon0, .. }
        | LambertAzimuthalEqualArea { lon0, .. }
        | LambertAzimuthalEqualAreaSpherical { lon0, .. }
        | ObliqueStereographic { lon0, .. }
        | CassiniSoldner { lon0, .. }
        | Mercator { lon0, .. }
        | EquidistantCylindrical { lon0, .. }
        | ColombiaUrban { lon0, .. }
        | KrovakNorthOrientated { lon0, .. }
        | KrovakModifiedNorthOrientated { lon0, .. }
        | EqualEarth { lon0, .. }
        | AmericanPolyconic { lon0, .. }
        | AzimuthalEquidistant { lon0, .. }
        | GuamProjection { lon0, .. }
        | LabordeObliqueMercator { lon0, .. } => lon0,
    }
}
