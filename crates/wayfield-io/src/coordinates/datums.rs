//! Shifts longitudes and latitudes between a datum and WGS 84.
//!
//! An old datum has no one shift. EPSG lists several, each for a region, and they can differ by
//! hundreds of metres. Like PROJ, we take the most accurate one whose region holds the point.
//! Shifts that need a grid file are left out.

use std::sync::LazyLock;

use proj_core::{AreaOfUse, CoordinateOperation, CoordinateOperationId, Transform};
use proj4rs::Proj;

use super::epsg;
use super::proj_text::parameter;
use super::units::{Pair, WGS84, wrapped};

pub(super) const WGS84_DATUM: u32 = 6326;

/// The ways from one datum to WGS 84. There are none if it is WGS 84, or if none is known.
#[derive(Default)]
pub(super) struct Shifts {
    /// In the order of preference.
    regional: Vec<Regional>,
    /// The shift that a definition gives itself, as the datum and WGS 84 for `proj4rs`.
    declared: Option<Box<[Proj; 2]>>,
    /// Whether that shift is from the old list, so that EPSG has dropped it since.
    is_withdrawn: bool,
}

struct Regional {
    area: AreaOfUse,
    /// The shift to WGS 84 and the one from it, unless it moves nothing.
    ways: Option<Box<[Transform; 2]>>,
}

/// Which way a point is shifted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    ToWgs84,
    FromWgs84,
}

impl Shifts {
    /// The shifts of a datum by its EPSG code, or else the one in its PROJ text.
    pub fn new(datum: Option<u32>, proj_text: &str, (major, minor): (f64, f64)) -> Self {
        if datum == Some(WGS84_DATUM) {
            return Self::default();
        }
        let datum = datum.map(|datum| epsg::greenwich_twin(datum).unwrap_or(datum));
        let regional = datum.map(registered).unwrap_or_default();
        let listed = datum.and_then(epsg::geographic_on).map(|listed| listed.proj4);
        let declared = listed.into_iter().chain([proj_text]).find_map(|text| {
            let named = |name| Some(format!("+{name}={}", parameter(text, name)?));
            let shift = named("towgs84").or_else(|| named("datum"))?;
            let own =
                Proj::from_proj_string(&format!("+proj=longlat +a={major} +b={minor} {shift}"));
            Some(Box::new([own.ok()?, Proj::from_proj_string("+proj=longlat +datum=WGS84").ok()?]))
        });
        let declared = declared.filter(|_| regional.is_empty());
        Self { is_withdrawn: listed.is_some(), declared, regional }
    }

    /// Whether some shift is meant for this place.
    pub fn cover(&self, point: Pair) -> bool {
        self.declared.is_some() && !self.is_withdrawn
            || self.regional.iter().any(|shift| shift.degrees_from(point) == 0.0)
    }

    /// Shifts a point, keeping the turn of its longitude. Beyond every region, the nearest counts.
    pub fn apply(&self, direction: Direction, point @ (lon, lat): Pair) -> Option<Pair> {
        let way = usize::from(direction == Direction::FromWgs84);
        let distance = |shift: &&Regional| shift.degrees_from(point);
        let inside = self.regional.iter().find(|shift| distance(shift) == 0.0);
        let nearest = || self.regional.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let (x, y) = if let Some(ways) = inside.or_else(nearest).and_then(|it| it.ways.as_ref()) {
            ways[way].convert((wrapped(lon), lat)).ok()?
        } else if let Some(systems) = &self.declared {
            let (from, to, x) = (&systems[way], &systems[1 - way], wrapped(lon).to_radians());
            let (x, y) = proj4rs::adaptors::transform_xy(from, to, x, lat.to_radians()).ok()?;
            (x.to_degrees(), y.to_degrees())
        } else {
            return Some(point);
        };
        // A pole has every longitude, and is left where it is.
        Some(if lat.abs() == 90.0 { point } else { (lon + wrapped(x - lon), y) })
    }
}

impl Regional {
    /// Roughly how far a point is from the region.
    fn degrees_from(&self, (lon, lat): Pair) -> f64 {
        let AreaOfUse { west, south, north, .. } = self.area;
        let half = width(&self.area) / 2.0;
        let across = (wrapped(lon - west - half).abs() - half).max(0.0);
        across.hypot((south - lat).max(lat - north).max(0.0))
    }
}

fn width(area: &AreaOfUse) -> f64 {
    area.east - area.west + if area.east < area.west { 360.0 } else { 0.0 }
}

/// The registry's shifts from a datum, in PROJ's order: onshore, then accurate, then small.
fn registered(datum: u32) -> Vec<Regional> {
    let mut operations = operations(datum, |other| other == WGS84_DATUM);
    if operations.is_empty() {
        operations = self::operations(datum, is_like_wgs84);
    }
    let mut shifts = Vec::new();
    for operation in operations {
        let Some(ways) = compile(operation, datum) else { continue };
        let accuracy = operation.accuracy.map_or(f64::INFINITY, |accuracy| accuracy.meters);
        for area in operation.areas_of_use.iter().cloned() {
            let size =
                width(&area) * (area.north.to_radians().sin() - area.south.to_radians().sin());
            let rank = (area.name.contains("- offshore"), accuracy, size);
            shifts.push((rank, Regional { area, ways: ways.clone() }));
        }
    }
    shifts.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
    shifts.into_iter().map(|(_, shift)| shift).collect()
}

/// The current operations, in either direction, between a datum and any that `is_wanted`.
fn operations(datum: u32, is_wanted: impl Fn(u32) -> bool) -> Vec<&'static CoordinateOperation> {
    // The registry has no index by one datum, so this goes once through EPSG's range of codes.
    static ALL: LazyLock<Vec<CoordinateOperation>> = LazyLock::new(|| {
        let all = (1024..16_000).map(CoordinateOperationId).filter_map(proj_core::lookup_operation);
        all.filter(|it| !it.deprecated && !it.superseded && !it.uses_grids()).collect()
    });
    let joins = |operation: &&CoordinateOperation| {
        let ends = operation.source_datum_epsg.zip(operation.target_datum_epsg);
        ends.is_some_and(|(a, b)| a == datum && is_wanted(b) || b == datum && is_wanted(a))
    };
    ALL.iter().filter(joins).collect()
}

/// Whether a datum is within a metre or two of WGS 84, as ETRS89 and SIRGAS are.
fn is_like_wgs84(datum: u32) -> bool {
    let direct = operations(datum, |other| other == WGS84_DATUM);
    direct.into_iter().any(moves_nothing)
}

fn moves_nothing(operation: &CoordinateOperation) -> bool {
    use proj_core::{HelmertParams, OperationMethod};
    let is_global = |datum: Option<u32>| {
        let ellipsoid = datum.and_then(proj_core::lookup_datum_epsg).map(|datum| datum.ellipsoid());
        ellipsoid.is_some_and(|it| is_global((it.semi_major_axis(), it.b())))
    };
    let is_null = match operation.method {
        OperationMethod::Helmert { params } => params == HelmertParams::identity(),
        OperationMethod::Identity => true,
        _ => false,
    };
    is_null && is_global(operation.source_datum_epsg) && is_global(operation.target_datum_epsg)
}

/// Whether these are the semi-axes of WGS 84 or GRS 80.
pub(super) fn is_global((major, minor): (f64, f64)) -> bool {
    (major - WGS84.0).abs() + (minor - WGS84.1).abs() < 0.01
}

/// An operation's conversions away from `datum` and back to it, or None if it cannot be run.
fn compile(operation: &CoordinateOperation, datum: u32) -> Option<Option<Box<[Transform; 2]>>> {
    if moves_nothing(operation) {
        return Some(None);
    }
    let end = |code: Option<u32>| proj_core::lookup_epsg(code?).filter(|it| it.is_geographic());
    let (source, target) = (end(operation.source_crs_epsg)?, end(operation.target_crs_epsg)?);
    let options = proj_core::SelectionOptions::new().with_operation(operation.id?);
    let forward =
        Transform::from_crs_defs_with_selection_options(&source, &target, options).ok()?;
    let mut ways = [forward.clone(), forward.inverse().ok()?];
    if operation.source_datum_epsg != Some(datum) {
        ways.reverse();
    }
    Some(Some(Box::new(ways)))
}
