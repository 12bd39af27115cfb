//! Reads the geometry of a KML placemark. Heights are dropped.

use geo_types::{Coord, Geometry, GeometryCollection, LineString, Point, Polygon};

use super::xml_features::position;
use crate::error::{Result, quoted};
use crate::memory;
use crate::xml::{Element, Xml};

/// Reads an element, if it is a geometry and is not empty.
pub(super) fn geometry(xml: &mut Xml, element: &Element) -> Result<Option<Geometry>> {
    Ok(match element.name() {
        "Point" => match positions(xml, element)?[..] {
            [] => None,
            [only] => Some(Point(only).into()),
            _ => return Err(element.error("this point has several positions")),
        },
        "LineString" | "LinearRing" | "Track" => {
            let line = positions(xml, element)?;
            (!line.is_empty()).then(|| LineString(line).into())
        }
        "Polygon" => polygon(xml, element)?.map(Into::into),
        "MultiGeometry" | "MultiTrack" => {
            let mut parts = Vec::new();
            while let Some(child) = xml.child(element)? {
                memory::extend(&mut parts, geometry(xml, &child)?)?;
            }
            (!parts.is_empty()).then(|| collected(parts))
        }
        _ => None,
    })
}

/// Parts that are all of one kind make a geometry of that kind.
fn collected(parts: Vec<Geometry>) -> Geometry {
    fn all<T: TryFrom<Geometry>, All: FromIterator<T>>(parts: Vec<Geometry>) -> All {
        parts.into_iter().filter_map(|part| part.try_into().ok()).collect()
    }
    let kind = std::mem::discriminant;
    match parts.first().filter(|first| parts.iter().all(|part| kind(part) == kind(first))) {
        Some(Geometry::Point(_)) => Geometry::MultiPoint(all::<Point, _>(parts)),
        Some(Geometry::LineString(_)) => Geometry::MultiLineString(all::<LineString, _>(parts)),
        Some(Geometry::Polygon(_)) => Geometry::MultiPolygon(all::<Polygon, _>(parts)),
        _ => Geometry::GeometryCollection(GeometryCollection(parts)),
    }
}

fn polygon(xml: &mut Xml, polygon: &Element) -> Result<Option<Polygon>> {
    let (mut outer, mut inner) = (Vec::new(), Vec::new());
    while let Some(boundary) = xml.child(polygon)? {
        let rings = match boundary.name() {
            "outerBoundaryIs" => &mut outer,
            "innerBoundaryIs" => &mut inner,
            _ => continue,
        };
        while let Some(ring) = xml.child(&boundary)? {
            let ring = positions(xml, &ring)?;
            memory::extend(rings, (!ring.is_empty()).then_some(LineString(ring)))?;
        }
    }
    match (outer.pop(), outer.is_empty()) {
        (None, _) if inner.is_empty() => Ok(None),
        (Some(outer), true) => Ok(Some(Polygon::new(outer, inner))),
        _ => Err(polygon.error("a polygon needs one outer boundary")),
    }
}

/// Reads the `coordinates` of a shape, or each `gx:coord` of a track.
fn positions(xml: &mut Xml, shape: &Element) -> Result<Vec<Coord>> {
    let mut found = Vec::new();
    while let Some(child) = xml.child(shape)? {
        if child.name() == "coordinates" && !found.is_empty() {
            return Err(child.error("the shape has a second list of coordinates"));
        }
        let mut add = |tuple: &str, separator: char| {
            let parts = tuple.split(separator).filter(|part| separator == ',' || !part.is_empty());
            let ([lon, lat] | [lon, lat, _]) = Vec::from_iter(parts.take(4))[..] else {
                let why =
                    format!("{} is not a longitude, a latitude and any height", quoted(tuple));
                return Err(child.error(why));
            };
            memory::push(&mut found, position(&child, lon, lat)?)
        };
        match child.name() {
            "coordinates" => {
                // Blanks part the positions, but people also type them beside commas.
                let text = xml.text(&child)?;
                memory::check(8 * text.len())?;
                let tight = Vec::from_iter(text.split(',').map(str::trim)).join(",");
                tight.split_whitespace().try_for_each(|tuple| add(tuple, ','))?;
            }
            // An empty one stands for a time with no position.
            "coord" => match xml.text(&child)?.replace(char::is_whitespace, " ").as_str() {
                "" => {}
                tuple => add(tuple, ' ')?,
            },
            _ => {}
        }
    }
    Ok(found)
}
