//! Turns bands, catchments and corridors into features, each with the polygons of its cells.

use std::collections::HashMap;

use geo_types::{Coord, LineString, MultiPolygon, Polygon};
use wayfield_gis::{Outline, Ring, outline};

use crate::coordinates::Coordinates;
use crate::error::Result;
use crate::map::Map;
use crate::memory;
use crate::places::Place;
use crate::product::{OutputRaster, Subject};
use crate::vector::{Attribute, Features, FeaturesBuilder};

/// How far a side of a polygon in longitude and latitude may stray from its cells' edges, in cells.
const TOLERANCE: f64 = 0.01;

/// What the positions of an output are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Positions {
    /// The map's own x and y, or `[col, row]` if it has no coordinates.
    Own,
    /// Longitude and latitude where the map can give them, and otherwise its own.
    LonLat,
}

/// Makes one feature for each band, or each source, that has any cells.
pub(crate) fn polygons(
    raster: &OutputRaster,
    places: &[Place],
    positions: Positions,
) -> Result<Features> {
    let (map, bands) = (raster.map, &raster.map.presentation.bands);
    let class = |index: usize| {
        let value = Some(raster.at(index)).filter(|&value| value != raster.unreached())?;
        match raster.subject {
            Subject::Sources => Some(value as u32),
            Subject::Corridor { .. } if bands.is_empty() => Some(0),
            _ => Some(map.presentation.band(value))
                .filter(|&band| band < bands.len())
                .map(|band| band as u32),
        }
    };
    let options = &map.options;
    let outlines = options
        .progress
        .step("outlining", options.threads, |work| outline(map.grid().shape(), class, work))?;

    // A source from a mask goes by its value there, and any other by its number.
    let labelled = places
        .iter()
        .enumerate()
        .rev()
        .map(|(index, place)| (place.value.map_or(index as u32, |it| it as u32), place));
    let place_of: HashMap<u32, &Place> = labelled.collect();
    let (corners, mut features) = (Corners::new(map, positions), FeaturesBuilder::default());
    for Outline { class, polygons } in outlines {
        let polygons =
            memory::try_collect(polygons.into_iter().map(|rings| corners.polygon(&rings)))?;
        let geometry = Some(MultiPolygon(polygons).into());
        let range = |from, to| vec![("from", Attribute::Real(from)), ("to", Attribute::Real(to))];
        let attributes = match raster.subject {
            Subject::Sources => source_attributes(class, place_of.get(&class).copied()),
            Subject::Corridor { least, limit } if bands.is_empty() => range(least, limit),
            _ => range(
                class.checked_sub(1).map_or(0.0, |before| bands[before as usize]),
                bands[class as usize],
            ),
        };
        features.push(geometry, attributes)?;
    }
    Ok(features.finish())
}

fn source_attributes(number: u32, place: Option<&Place>) -> Vec<(&str, Attribute)> {
    let name = place.and_then(|place| place.name.clone()).map_or(Attribute::Null, Attribute::Text);
    let own = place
        .iter()
        .flat_map(|place| &place.attributes)
        .map(|(column, value)| (&**column, value.clone()));
    [("source", Attribute::Integer(number.into())), ("name", name)].into_iter().chain(own).collect()
}

/// Places the corners of cells.
struct Corners<'m> {
    coordinates: Option<&'m Coordinates>,
    /// The longitude of the map's centre, if positions are longitudes and latitudes.
    centre: Option<f64>,
}

impl<'m> Corners<'m> {
    fn new(map: &'m Map, positions: Positions) -> Self {
        let (coordinates, shape) = (map.coordinates(), map.grid().shape());
        let in_degrees = coordinates.filter(|it| positions == Positions::LonLat && it.has_lonlat());
        let centre = in_degrees.map(|it| {
            it.lonlat((shape.rows / 2, shape.cols / 2).into()).map_or(0.0, |(lon, _)| lon)
        });
        Self { coordinates, centre }
    }

    fn polygon(&self, rings: &[Ring]) -> Result<Polygon> {
        let holes = memory::try_collect(rings[1..].iter().map(|ring| self.ring(ring)))?;
        Ok(Polygon::new(self.ring(&rings[0])?, holes))
    }

    /// Closes a ring, and turns it so that outer rings run anticlockwise on the ground.
    fn ring(&self, ring: &Ring) -> Result<LineString> {
        let mut line = vec![self.position(ring[0])?];
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            self.side(from, to, self.position(to)?, &mut line)?;
        }
        if self
            .coordinates
            .map(Coordinates::transform)
            .is_none_or(|[a, b, _, d, e, _]| a * e > b * d)
        {
            line.reverse();
        }
        Ok(LineString(line))
    }

    /// Adds a side's end. A side that curves in longitude and latitude is halved until it is
    /// straight enough.
    fn side(
        &self,
        from: (u32, u32),
        to: (u32, u32),
        end: Coord,
        line: &mut Vec<Coord>,
    ) -> Result<()> {
        let cells = |from: (u32, u32), to: (u32, u32)| {
            f64::from(from.0.abs_diff(to.0) + from.1.abs_diff(to.1))
        };
        if self.centre.is_some() && cells(from, to) > 1.0 {
            let (middle, start) =
                ((from.0.midpoint(to.0), from.1.midpoint(to.1)), line[line.len() - 1]);
            let (halfway, per_cell) = (self.position(middle)?, (end - start) / cells(from, to));
            let error = start + per_cell * cells(from, middle) - halfway;
            if error.x.hypot(error.y) > TOLERANCE * per_cell.x.hypot(per_cell.y) {
                self.side(from, middle, halfway, line)?;
                return self.side(middle, to, end, line);
            }
        }
        memory::push(line, end)
    }

    fn position(&self, (row, col): (u32, u32)) -> Result<Coord> {
        let (row, col) = (f64::from(row), f64::from(col));
        let Some(coordinates) = self.coordinates else { return Ok((col - 0.5, row - 0.5).into()) };
        let (x, y) = coordinates.point(row, col);
        let Some(centre) = self.centre else { return Ok((x, y).into()) };
        let crs = coordinates.usable_crs()?;
        // The outer edge of a row whose centre is a pole lies beyond that pole.
        let pole = coordinates.period().filter(|_| crs.is_geographic()).map(|turn| turn / 4.0);
        let (lon, lat) = crs.unproject((x, pole.map_or(y, |pole| y.clamp(-pole, pole))))?;
        // Longitudes run on past 180 where the map does, so that no ring is torn.
        let near = coordinates.period().map_or(centre, |turn| x / turn * 360.0);
        Ok((lon + 360.0 * ((near - lon) / 360.0).round(), lat).into())
    }
}
