//! Finds the part of the globe that a map covers.

use geo_types::Coord;
use wayfield::Shape;

use super::clip::{self, Bounds};
use crate::coordinates::{Coordinates, Crs, Pair, wrapped};

/// The degrees that a window stays clear of a projection's cut, and of a pole.
const CLEARANCE: Pair = (1e-9, 1e-7);

/// The longitudes and latitudes that a map covers, with a margin, and within its projection's cut.
pub(super) fn window(coordinates: &Coordinates, crs: &Crs, Shape { rows, cols }: Shape) -> Bounds {
    const SAMPLES: u32 = 64;
    let (rows, cols, middle) = (rows as f64, cols as f64, crs.central_meridian());
    let sample = |(row, col): Pair| {
        let (lon, lat) = crs.inverse(coordinates.point(row, col))?;
        // Beyond the rim of the world, a projection may give a point that is somewhere else.
        let back = coordinates.position(crs.forward((lon, lat))?);
        let is_true = (back.0 - row).hypot(back.1 - col) < 1.0;
        is_true.then(|| Coord { x: wrapped(lon - middle), y: lat })
    };
    let outline = (0..=SAMPLES).map(|step| f64::from(step) / f64::from(SAMPLES)).flat_map(|part| {
        [(0.0, part * cols), (rows, part * cols), (part * rows, 0.0), (part * rows, cols)]
    });
    let world = [-180.0, -90.0, 180.0, 90.0];
    let mut found = outline.map(sample).collect::<Option<Vec<_>>>().map_or(world, clip::bounds);
    for y in [-90.0, 90.0] {
        let is_near =
            |(row, col): Pair| (row / rows - 0.5).abs().max((col / cols - 0.5).abs()) < 0.55;
        if crs.forward((middle, y)).is_some_and(|pole| is_near(coordinates.position(pole))) {
            found = [-180.0, found[1].min(y), 180.0, found[3].max(y)];
        }
    }
    let [west, south, east, north] = found;
    let (across, up) = (0.05 * (east - west), 0.05 * (north - south));
    let (cut, pole) = (180.0 - CLEARANCE.0, 90.0 - CLEARANCE.1);
    [
        middle + (west - across).max(-cut),
        (south - up).max(-pole),
        middle + (east + across).min(cut),
        (north + up).min(pole),
    ]
}
