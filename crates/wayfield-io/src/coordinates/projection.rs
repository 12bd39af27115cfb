//! Converts between a system's x and y and longitude and latitude on its own datum.
//!
//! Longitudes here are always degrees from Greenwich. The step from a datum to WGS 84 is separate,
//! in `datums`, so that every projection gets the same shifts whichever library computes it.

use proj_core::{CrsDef, Datum, DatumToWgs84, GeographicCrsDef, ProjectedCrsDef, Transform};
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

use super::proj_text::{self, number, parameter};
use super::units::{Pair, Unit, WGS84, wrapped};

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
    pub fn from_proj_text(text: &str, declared: Unit) -> Option<Self> {
        let mut bare = proj_text::without(text, &["towgs84", "nadgrids", "geoidgrids"]);
        if parameter(text, "datum") == Some("NAD27") {
            // `proj4rs` would look for this datum's grid files.
            bare = proj_text::without(&bare, &["datum"]) + " +ellps=clrk66";
        }
        let own = Proj::from_proj_string(&bare).ok()?;
        if own.is_geocent() || !own.has_inverse() || !own.has_forward() {
            return None;
        }
        let axes @ (major, minor) = own.ellipse_parameters();
        let prime_meridian = own.from_greenwich().to_degrees();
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
        let is_plain = |(name, plain)| number(text, name).is_none_or(|value| value == plain);
        let is_web_mercator = matches!(parameter(text, "proj"), Some("merc"))
            && (axes, own.to_meter()) == ((WGS84.0, WGS84.0), 1.0)
            && [("lat_ts", 0.0), ("y_0", 0.0), ("k", 1.0)].into_iter().all(is_plain)
            || parameter(text, "proj") == Some("webmerc");
        let unit = if is_web_mercator { Unit::WebMercator } else { Unit::Length(own.to_meter()) };
        // With no datum on this side, `proj4rs` shifts nothing.
        let geographic = Proj::from_proj_string(&format!("+proj=longlat +a={major} +b={minor}"));
        let origin = number(text, "lonc").unwrap_or(own.longitude_of_origin().to_degrees());
        let central_meridian = prime_meridian + origin;
        let method = Method::Proj4(Box::new([own, geographic.ok()?]));
        Some(Self { unit, axes, central_meridian, prime_meridian, method })
    }

    /// The projection of a system that `proj-core` defines.
    pub fn from_definition(system: &CrsDef) -> Option<Self> {
        let ellipsoid = system.datum().ellipsoid();
        let axes = (ellipsoid.semi_major_axis(), ellipsoid.b());
        let Some(projected) = system.as_projected() else {
            let (unit, method) = (Unit::DEGREES, Method::Geographic(1.0));
            return system.as_geographic().map(|_| Self {
                unit,
                axes,
                central_meridian: 0.0,
                prime_meridian: 0.0,
                method,
            });
        };
        // Both ends get one nameless datum, so that `proj-core` shifts nothing.
        let datum = Datum::new(ellipsoid, DatumToWgs84::Identity).ok()?;
        let own =
            ProjectedCrsDef::new(0, datum.clone(), projected.method(), projected.linear_unit(), "");
        let geographic = CrsDef::Geographic(GeographicCrsDef::new(0, datum, ""));
        let own = CrsDef::Projected(own);
        let forward = Transform::from_crs_defs(&geographic, &own).ok()?;
        let inverse = forward.inverse().ok()?;
        Some(Self {
            unit: Unit::Length(projected.linear_unit_to_meter()),
            axes,
            central_meridian: central_meridian(projected.method()),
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

fn finite(point: Pair) -> Option<Pair> {
    (point.0.is_finite() && point.1.is_finite()).then_some(point)
}

fn central_meridian(method: proj_core::ProjectionMethod) -> f64 {
    use proj_core::ProjectionMethod::*;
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
