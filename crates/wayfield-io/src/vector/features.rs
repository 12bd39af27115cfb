//! Points, lines and polygons with their attributes, whatever format they came from.

use std::fmt;

use geo_types::{Coord, Geometry, LineString, Polygon};

use crate::error::{Result, quoted};

/// One layer of vector data: a table in which each row has a geometry.
#[derive(Clone, Debug, Default)]
pub(crate) struct Features {
    /// What messages call the layer, such as its file's name.
    pub name: String,
    /// The reference system of the geometries, as `EPSG:n`, WKT or PROJ text, if it is stated.
    /// Positions are always x (or longitude) first.
    pub crs: Option<String>,
    /// Whether positions with no stated system follow GeoJSON's convention: longitude and latitude
    /// on a map that has a system, and otherwise the map's own x and y.
    pub is_geojson: bool,
    /// Whether it is WKT with no stated system, which is a guess: see [`Self::taken_as_lonlat`].
    pub is_bare_wkt: bool,
    /// The names of the attributes.
    pub columns: Vec<String>,
    /// The rows, in the order of the file.
    pub rows: Vec<Feature>,
    /// The folders of a KML file that hold some of them.
    pub folders: Vec<String>,
    /// What was assumed in reading them.
    pub notes: Vec<String>,
}

/// One row of [`Features`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Feature {
    /// The shape, if the row has one.
    pub geometry: Option<Geometry>,
    /// The attributes that are not null, each with its column. A file from OpenStreetMap has
    /// thousands of columns, and a row fills only a few.
    values: Box<[(usize, Attribute)]>,
}

/// The value of one attribute of a feature.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Attribute {
    /// No value.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Real(f64),
    /// Text, which includes dates and nested JSON.
    Text(String),
}

impl Features {
    /// The indices of the columns with this name, in any letter case.
    pub fn columns_named(&self, name: &str) -> Vec<usize> {
        let all = 0..self.columns.len();
        all.filter(|&column| self.columns[column].eq_ignore_ascii_case(name)).collect()
    }
}

impl Feature {
    /// A row with these attributes, each with the index of its column.
    pub fn new(
        geometry: Option<Geometry>,
        values: impl IntoIterator<Item = (usize, Attribute)>,
    ) -> Self {
        let values = values.into_iter().filter(|(_, value)| *value != Attribute::Null);
        Self { geometry, values: values.collect() }
    }

    /// What messages call the feature in a row, which counts from 0.
    pub fn label(row: usize, name: Option<&str>) -> String {
        let name = name.map_or(String::new(), |name| format!(" ({})", quoted(name)));
        format!("feature {row}{name}")
    }

    /// The attributes that are not null, each with the index of its column.
    pub fn values(&self) -> &[(usize, Attribute)] {
        &self.values
    }

    /// The first attribute that is not null in these columns.
    pub fn first_of(&self, columns: &[usize]) -> Option<&Attribute> {
        columns.iter().map(|&column| self.value(column)).find(|value| **value != Attribute::Null)
    }

    /// The attribute in a column.
    pub fn value(&self, column: usize) -> &Attribute {
        self.values.iter().find(|own| own.0 == column).map_or(&Attribute::Null, |own| &own.1)
    }
}

impl Attribute {
    /// The value as a finite number, if it is one or is text that spells one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Null | Self::Bool(_) => None,
            Self::Integer(value) => Some(*value as f64),
            Self::Real(value) => Some(*value).filter(|value| value.is_finite()),
            Self::Text(text) => crate::number::finite(text),
        }
    }
}

/// Shows the value as a name or a label would. Null shows as nothing.
impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Real(value) => value.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// One point, line or polygon of a geometry.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Point(&'a Coord),
    Line(&'a LineString),
    Polygon(&'a Polygon),
}

impl<'a> Part<'a> {
    /// Its positions, without those of any holes.
    pub fn outline(self) -> &'a [Coord] {
        match self {
            Self::Point(point) => std::slice::from_ref(point),
            Self::Line(line) => &line.0,
            Self::Polygon(polygon) => &polygon.exterior().0,
        }
    }
}

/// A polygon's outer ring, and then its holes.
pub(crate) fn rings_of(polygon: &Polygon) -> impl Iterator<Item = &LineString> {
    [polygon.exterior()].into_iter().chain(polygon.interiors())
}

/// The first position of a geometry, unless it is empty.
pub(crate) fn first_position(geometry: &Geometry) -> Option<Coord> {
    let mut first = None;
    let visited = parts(geometry, &mut |part| {
        first = first.or(part.outline().first().copied());
        Ok(())
    });
    visited.ok().and(first)
}

/// Calls `visit` on each single point, line and polygon of a geometry.
pub(crate) fn parts(geometry: &Geometry, visit: &mut impl FnMut(Part) -> Result<()>) -> Result<()> {
    match geometry {
        Geometry::Point(point) => visit(Part::Point(&point.0)),
        Geometry::LineString(line) => visit(Part::Line(line)),
        Geometry::Polygon(polygon) => visit(Part::Polygon(polygon)),
        Geometry::MultiPoint(all) => all.iter().try_for_each(|point| visit(Part::Point(&point.0))),
        Geometry::MultiLineString(all) => all.iter().map(Part::Line).try_for_each(visit),
        Geometry::MultiPolygon(all) => all.iter().map(Part::Polygon).try_for_each(visit),
        Geometry::GeometryCollection(all) => all.iter().try_for_each(|inner| parts(inner, visit)),
        Geometry::Line(line) => visit(Part::Line(&line.into())),
        Geometry::Rect(rect) => visit(Part::Polygon(&rect.to_polygon())),
        Geometry::Triangle(triangle) => visit(Part::Polygon(&triangle.to_polygon())),
    }
}
