//! Turns bands, catchments and corridors into features, each with the polygons of its cells.

use std::collections::HashMap;

use geo_types::MultiPolygon;
use wayfield_gis::{Outline, outline};

use super::rings::Placer;
use crate::error::Result;
use crate::memory;
use crate::places::Place;
use crate::product::{OutputRaster, Subject};
use crate::vector::{Attribute, Features, FeaturesBuilder};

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

    let labelled =
        places.iter().enumerate().rev().map(|(index, place)| (place.number(index) as u32, place));
    let place_of: HashMap<u32, &Place> = labelled.collect();
    let (placer, mut features) =
        (Placer::new(map, positions == Positions::LonLat), FeaturesBuilder::default());
    for Outline { class, polygons } in outlines {
        let mut pieces = Vec::new();
        for rings in polygons {
            memory::extend(&mut pieces, placer.polygons(&rings)?)?;
        }
        let geometry = Some(MultiPolygon(pieces).into());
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
