//! Reads GPX, in the five layers that GDAL gives.

use geo_types::{Coord, LineString, MultiLineString, Point};

use super::features::{Attribute, Features};
use super::xml_features::{Values, XmlFeatures, position};
use crate::error::{Error, Result};
use crate::layer_choice::choose;
use crate::text::Text;
use crate::xml::{Element, Node, Xml};
use crate::{memory, number};

/// The last two repeat the points of others, so they are read only by name.
const LAYERS: [&str; 5] = ["waypoints", "routes", "tracks", "route_points", "track_points"];
/// The elements that hold numbers.
const NUMBERS: [&str; 8] =
    ["ele", "course", "speed", "hdop", "vdop", "pdop", "magvar", "geoidheight"];

/// Reads the layer of this name, or the only one that has features.
pub(super) fn read(text: &Text, layer: Option<&str>) -> Result<Features> {
    let named = layer.map(|_| choose(&text.name, "layer", &LAYERS, layer)).transpose()?;
    let mut layers: [XmlFeatures; 5] = Default::default();
    let [waypoints, routes, tracks, route_points, track_points] = &mut layers;
    let wants = |name| named.is_some_and(|index| LAYERS[index] == name);
    let mut route_points = wants("route_points").then_some(route_points);
    let mut track_points = wants("track_points").then_some(track_points);
    Xml::read(text, |xml, root| {
        if root.name() != "gpx" {
            return Err(root.error("this is not GPX"));
        }
        while let Some(item) = xml.child(root)? {
            match item.name() {
                "wpt" => drop(point(xml, &item, Some(waypoints))?),
                "rte" => {
                    let (line, values) = line(xml, &item, route_points.as_deref_mut())?;
                    routes.push(Some(line.into()), values)?;
                }
                "trk" => {
                    let (mut lines, mut values) = (Vec::new(), Values::new());
                    while let Some(child) = xml.child(&item)? {
                        match child.name() {
                            "trkseg" => {
                                lines.push(line(xml, &child, track_points.as_deref_mut())?.0)
                            }
                            _ => add_values(xml, &child, &mut values)?,
                        }
                    }
                    lines.retain(|line| !line.0.is_empty());
                    tracks.push(Some(MultiLineString(lines).into()), values)?;
                }
                _ => {}
            }
        }
        Ok(())
    })?;
    let filled = Vec::from_iter((0..LAYERS.len()).filter(|&at| layers[at].count > 0));
    let names = Vec::from_iter(filled.iter().map(|&at| LAYERS[at]));
    let index = match named {
        Some(index) => index,
        None if filled.is_empty() => {
            return Err(Error::invalid("it has no waypoints, routes or tracks"));
        }
        None => filled[choose(&text.name, "layer", &names, None)?],
    };
    Ok(std::mem::take(&mut layers[index]).finish())
}

/// Reads a route, or a segment of a track. Its points are added to `points`, if that is given.
fn line(
    xml: &mut Xml,
    parent: &Element,
    mut points: Option<&mut XmlFeatures>,
) -> Result<(LineString, Values)> {
    let (mut line, mut values) = (Vec::new(), Values::new());
    while let Some(child) = xml.child(parent)? {
        match child.name() {
            "rtept" | "trkpt" => {
                memory::push(&mut line, point(xml, &child, points.as_deref_mut())?)?
            }
            _ => add_values(xml, &child, &mut values)?,
        }
    }
    Ok((LineString(line), values))
}

/// Reads a point, and adds it with its values to `points`, if that is given.
fn point(xml: &mut Xml, point: &Element, points: Option<&mut XmlFeatures>) -> Result<Coord> {
    let stated = |name| {
        point.attribute(name)?.ok_or_else(|| point.error(format!("the point has no {name}")))
    };
    let at = position(point, &stated("lon")?, &stated("lat")?)?;
    if let Some(points) = points {
        let mut values = Values::new();
        while let Some(child) = xml.child(point)? {
            add_values(xml, &child, &mut values)?;
        }
        points.push(Some(Point(at).into()), values)?;
    }
    Ok(at)
}

/// Adds the text of an element under its name, or else those of the elements in it, as in `extensions`.
fn add_values(xml: &mut Xml, element: &Element, values: &mut Values) -> Result<()> {
    let mut text = String::new();
    while let Some(node) = xml.node(element)? {
        match node {
            Node::Text(part) => text.push_str(&part),
            Node::Element(inner) if element.name() != "link" => add_values(xml, &inner, values)?,
            Node::Element(_) => {}
        }
    }
    let real = number::finite(&text).filter(|_| NUMBERS.contains(&element.name()));
    let value = real.map_or_else(|| Attribute::Text(text.trim().into()), Attribute::Real);
    memory::push(values, (element.name().into(), value))
}
