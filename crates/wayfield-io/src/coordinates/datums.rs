//! Shifts longitudes and latitudes between a datum and WGS 84.
//!
//! An old datum has no one shift. EPSG lists several, each for a region, and they can differ by
//! hundreds of metres. Like PROJ, we take the most accurate one whose region holds the point.
//! Shifts that need a grid file are left out. Beyond the regions PROJ mostly shifts nothing, which
//! is as far off, so a place there is refused.

use std::sync::LazyLock;

use proj_core::{AreaOfUse, CoordinateOperation, CoordinateOperationId, Transform};
use proj4rs::Proj;

use super::epsg;
use super::proj_text::parameter;
use super::units::{Pair, WGS84, is_global, wrapped};

pub(super) const WGS84_DATUM: u32 = 6326;
/// Datums that PROJ shifts in ways that the registry lacks, as a sweep of all codes shows.
const UNSUPPORTED: [u32; 6] = [1055, 6120, 6600, 6741, 6815, 6819];
/// Parts of the names of datums that have no shift: those that only stand for an ellipsoid, and
/// Esri's county datums, which are NAD83 on a larger one.
const UNSHIFTED: [&str; 5] = ["unknown", "unnamed", "notspecified", "userdefined", "nad1983"];

/// The ways from one datum to WGS 84. There are none if it is WGS 84, or if none is known.
#[derive(Default)]
pub(super) struct Shifts {
    /// In the order of preference.
    regional: Vec<Regional>,
    /// The shift that a definition gives itself, as the datum and WGS 84 for `proj4rs`.
    declared: Option<Box<[Proj; 2]>>,
    /// Whether the datum has a shift elsewhere that we lack, or one that was withdrawn.
    is_missing: bool,
    /// Where the shifts may be used, unless that is everywhere.
    bounds: Option<Vec<AreaOfUse>>,
}

struct Regional {
    area: AreaOfUse,
    /// In metres.
    accuracy: f64,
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
    ///
    /// `name` is what WKT calls the datum.
    pub fn new(datum: Option<u32>, name: &str, proj_text: &str, (major, minor): Pair) -> Self {
        if datum == Some(WGS84_DATUM) {
            return Self::default();
        }
        let twin = datum.and_then(epsg::greenwich_twin);
        let bounds = datum.and_then(bounds).or_else(|| bounds(twin?));
        let is_unsupported = datum.is_some_and(|code| UNSUPPORTED.contains(&code));
        let is_foreign = match datum {
            Some(code) => proj_core::lookup_datum_epsg(code).is_none(),
            None => !name.is_empty() && !UNSHIFTED.iter().any(|part| name.contains(part)),
        };
        let datum = twin.or(datum);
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
        let is_local = major != minor && !is_global((major, minor));
        let is_missing = is_unsupported
            || match declared {
                Some(_) => listed.is_some() && is_local && is_foreign,
                None => regional.is_empty() && is_local && (is_foreign || bounds.is_some()),
            };
        Self { is_missing, declared, regional, bounds }
    }

    /// Whether a place has no shift that is meant for it, by enough to matter.
    pub fn is_in_doubt(&self, point: Pair) -> bool {
        let is_far = |shifted| metres(point, shifted) > 25.0;
        let is_beyond = |area: &AreaOfUse| degrees_from(area, point) > 0.0;
        self.is_missing
            || self.bounds.as_ref().is_some_and(|areas| areas.iter().all(is_beyond))
                && self.apply(Direction::ToWgs84, point).is_none_or(is_far)
            || self.is_coast_in_doubt(point)
    }

    /// Whether an offshore shift is more accurate than the onshore one, and far from it. PROJ then
    /// takes either, by the size of their regions.
    fn is_coast_in_doubt(&self, point: Pair) -> bool {
        let mut here = self.regional.iter().filter(|it| degrees_from(&it.area, point) == 0.0);
        let Some(taken) = here.next() else { return false };
        let shifted = |it: &Regional| it.ways.as_ref().and_then(|ways| ways[0].convert(point).ok());
        let mut better = here.filter(|it| it.accuracy < taken.accuracy);
        better.any(|it| shifted(it).zip(shifted(taken)).is_some_and(|(a, b)| metres(a, b) > 45.0))
    }

    /// Whether some shift is meant for this place.
    pub fn cover(&self, point: Pair) -> bool {
        self.declared.is_some() && !self.is_missing
            || self.regional.iter().any(|shift| degrees_from(&shift.area, point) == 0.0)
    }

    /// Shifts a point, keeping the turn of its longitude. Beyond every region, the nearest counts.
    pub fn apply(&self, direction: Direction, point @ (lon, lat): Pair) -> Option<Pair> {
        let way = usize::from(direction == Direction::FromWgs84);
        let distance = |shift: &&Regional| degrees_from(&shift.area, point);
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

/// The distance between two points that are close.
fn metres((lon, lat): Pair, (x, y): Pair) -> f64 {
    ((x - lon) * lat.to_radians().cos()).hypot(y - lat).to_radians() * WGS84.0
}

/// Roughly how far a point is from a region.
fn degrees_from(area: &AreaOfUse, (lon, lat): Pair) -> f64 {
    let (&AreaOfUse { west, south, north, .. }, half) = (area, width(area) / 2.0);
    let across = (wrapped(lon - west - half).abs() - half).max(0.0);
    across.hypot((south - lat).max(lat - north).max(0.0))
}

/// The regions of a datum's shifts, if it has any.
fn bounds(datum: u32) -> Option<Vec<AreaOfUse>> {
    let operations = to_wgs84(datum);
    let areas: Vec<_> = operations.iter().flat_map(|it| it.areas_of_use.iter().cloned()).collect();
    (!areas.is_empty()).then_some(areas)
}

fn width(area: &AreaOfUse) -> f64 {
    area.east - area.west + if area.east < area.west { 360.0 } else { 0.0 }
}

/// The registry's shifts from a datum, in PROJ's order: onshore, then accurate, then small.
fn registered(datum: u32) -> Vec<Regional> {
    let mut shifts = Vec::new();
    for operation in to_wgs84(datum) {
        let Some(ways) = compile(operation, datum) else { continue };
        let accuracy = operation.accuracy.map_or(f64::INFINITY, |accuracy| accuracy.meters);
        for area in operation.areas_of_use.iter().cloned() {
            let size =
                width(&area) * (area.north.to_radians().sin() - area.south.to_radians().sin());
            let rank = (area.name.contains("- offshore"), accuracy, size);
            shifts.push((rank, Regional { area, accuracy, ways: ways.clone() }));
        }
    }
    shifts.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
    shifts.into_iter().map(|(_, shift)| shift).collect()
}

/// The operations from a datum to WGS 84, or else to one that is as good.
fn to_wgs84(datum: u32) -> Vec<&'static CoordinateOperation> {
    let direct = operations(datum, |other| other == WGS84_DATUM);
    if direct.is_empty() { operations(datum, is_like_wgs84) } else { direct }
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
