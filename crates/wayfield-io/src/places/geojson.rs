//! Places in GeoJSON. Each feature is one place, however many cells it covers.

use serde_json::Value;
use wayfield::Cell;

use super::{Axes, Place, Places, shapes};
use crate::coordinates::Crs;
use crate::error::quoted;
use crate::text::Text;
use crate::{Error, ErrorKind, Map, Result, number};

type Point = (f64, f64);

/// How the file's positions are to be read.
struct Reader<'m> {
    map: &'m Map<'m>,
    /// With `RowCol`, a position is `[col, row]`, as routes are written on such maps.
    axes: Axes,
    /// The system that an old-style `crs` member names, if it is not the map's.
    foreign: Option<Crs>,
}

pub(super) fn places(map: &Map, text: &Text) -> Result<Places> {
    // JSON counts only LF as a line end, and its errors must agree with our lines.
    let source = text.as_str().replace("\r\n", "\n").replace('\r', "\n");
    let root: Value = serde_json::from_str(&source).map_err(|cause| {
        let why = cause.to_string();
        let why = why.rsplit_once(" at line").map_or(&why[..], |(why, _)| why);
        text.error_in_line(cause.line(), cause.column(), format!("this is not valid JSON: {why}"))
    })?;
    let reader = Reader::new(map, &root).map_err(|error| error.in_file(&text.name))?;
    let features = match &root["features"] {
        Value::Array(features) => &features[..],
        _ => std::slice::from_ref(&root),
    };
    let mut places = Places::default();
    if reader.axes == Axes::RowCol {
        places.notes.push(format!(
            "{}: the map has no coordinates, so positions are [col, row]",
            text.name
        ));
    }
    for (index, feature) in features.iter().enumerate() {
        let name = property(feature, "name")
            .or(feature.get("id"))
            .map(|name| name.as_str().map_or_else(|| name.to_string(), str::to_owned))
            .filter(|name| !name.trim().is_empty());
        let whose = format!(
            "{}, feature {index}{}",
            text.name,
            name.as_ref().map_or(String::new(), |name| format!(" ({})", quoted(name)))
        );
        let place = reader.place(feature).map_err(|error| error.in_file(&whose))?;
        places.found.push(Place { name, ..place });
    }
    Ok(places)
}

/// A property that is not null, with its key in any case.
fn property<'v>(feature: &'v Value, key: &str) -> Option<&'v Value> {
    let mut properties = feature["properties"].as_object()?.iter();
    properties
        .find(|(own, value)| own.eq_ignore_ascii_case(key) && !value.is_null())
        .map(|(_, value)| value)
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| number::finite(value.as_str()?))
}

fn list(value: &Value) -> Result<&[Value]> {
    let wrong = || {
        Error::invalid(format!(
            "the coordinates need a list where they have {}",
            quoted(&value.to_string())
        ))
    };
    value.as_array().map(Vec::as_slice).ok_or_else(wrong)
}

impl<'m> Reader<'m> {
    fn new(map: &'m Map<'m>, root: &Value) -> Result<Self> {
        let reader = |axes, foreign| Ok(Self { map, axes, foreign });
        let Some(coordinates) = map.coordinates() else { return reader(Axes::RowCol, None) };
        match root["crs"]["properties"]["name"].as_str().map(Crs::parse) {
            Some(crs)
                if Some(crs.definition.as_str()) == coordinates.crs() && !crs.is_geographic() =>
            {
                reader(Axes::Xy, None)
            }
            Some(crs) if !crs.is_usable() => {
                Err(Error::invalid(format!("the reference system {} is not known", crs.name())))
            }
            _ if coordinates.crs().is_none() => reader(Axes::Xy, None),
            crs => reader(Axes::LonLat, crs),
        }
    }

    fn place(&self, feature: &Value) -> Result<Place> {
        let geometry = feature.get("geometry").unwrap_or(feature);
        let mut cells = Vec::new();
        self.cover(geometry, &mut cells)?;
        cells.sort_by_key(|cell| (cell.row, cell.col));
        cells.dedup();
        let mut place = match cells[..] {
            [] => return Err(self.why_empty(&geometry["coordinates"])),
            [cell] if kind(geometry).ends_with("point") => Place::at(cell),
            _ => Place::area(cells),
        };
        if let Some(start) = property(feature, "start") {
            place.start = as_number(start)
                .ok_or_else(|| Error::invalid(format!("the start {start} is not a number")))?;
        }
        Ok(place)
    }

    /// A shape that covers no cell lies off the map, and its first position tells how far.
    fn why_empty(&self, mut first: &Value) -> Error {
        while first[0].is_array() {
            first = &first[0];
        }
        let off_map = self.point(first).err().filter(|error| error.kind() == ErrorKind::Outside);
        off_map.unwrap_or_else(|| Error::invalid("the geometry covers no cell"))
    }

    fn cover(&self, geometry: &Value, cells: &mut Vec<Cell>) -> Result<()> {
        let (kind, coordinates) = (kind(geometry), &geometry["coordinates"]);
        let (single, parts) = match kind.strip_prefix("multi") {
            Some(single) => (single, list(coordinates)?),
            None => (&kind[..], std::slice::from_ref(coordinates)),
        };
        parts.iter().try_for_each(|part| match single {
            "point" => self.point(part).map(|cell| cells.push(cell)),
            "linestring" => self.draw(std::slice::from_ref(part), false, cells),
            "polygon" => self.draw(list(part)?, true, cells),
            "geometrycollection" => {
                list(&geometry["geometries"])?.iter().try_for_each(|inner| self.cover(inner, cells))
            }
            "" | "feature" => Err(Error::invalid("there is no geometry with a 'type'")),
            _ => Err(Error::invalid(format!("{} is not a GeoJSON geometry", geometry["type"]))),
        })
    }

    fn draw(&self, lines: &[Value], is_polygon: bool, cells: &mut Vec<Cell>) -> Result<()> {
        let line = |line: &Value| {
            list(line)?.iter().map(|position| self.xy(position)).collect::<Result<Vec<_>>>()
        };
        let lines = lines.iter().map(line).collect::<Result<Vec<_>>>()?;
        let (shape, coordinates) = (self.map.grid().shape(), self.map.coordinates());
        for turn in coordinates.map_or(&[0.0][..], |coordinates| coordinates.turns()) {
            let position = |&(x, y): &Point| {
                coordinates.map_or((y + 0.5, x + 0.5), |c| c.position((x + turn, y)))
            };
            let lines: Vec<Vec<Point>> =
                lines.iter().map(|line| line.iter().map(position).collect()).collect();
            let before = cells.len();
            if is_polygon {
                shapes::fill(shape, &lines, cells);
            }
            // A polygon too small to hold a cell's centre takes the cells that its outline touches.
            if cells.len() == before {
                lines.iter().for_each(|line| shapes::trace(shape, line, cells));
            }
        }
        Ok(())
    }

    /// A position's two numbers, in longitude and latitude if the axes are.
    fn pair(&self, position: &Value) -> Result<Point> {
        let pair = as_number(&position[0]).zip(as_number(&position[1]));
        let pair = pair.ok_or_else(|| {
            Error::invalid(format!(
                "the position {} is not a pair of numbers",
                quoted(&position.to_string())
            ))
        })?;
        if self.axes == Axes::LonLat
            && self.foreign.is_none()
            && pair.0.abs().max(pair.1.abs()) > 360.0
        {
            let message = format!(
                "the position {} is not a longitude and a latitude",
                quoted(&position.to_string())
            );
            let help = r#"reproject the file to EPSG:4326, or name its system in a member "crs": {"type": "name", "properties": {"name": "EPSG:n"}}"#;
            return Err(Error::new(ErrorKind::Outside, message).help(help));
        }
        self.foreign.as_ref().map_or(Ok(pair), |crs| crs.unproject(pair))
    }

    fn xy(&self, position: &Value) -> Result<Point> {
        let pair = self.pair(position)?;
        if self.axes == Axes::LonLat {
            self.map.needed_coordinates()?.usable_crs()?.project(pair)
        } else {
            Ok(pair)
        }
    }

    fn point(&self, position: &Value) -> Result<Cell> {
        let (x, y) = self.pair(position)?;
        self.map.locate(
            self.axes,
            if self.axes == Axes::RowCol { (y.round(), x.round()) } else { (x, y) },
        )
    }
}

fn kind(geometry: &Value) -> String {
    geometry["type"].as_str().unwrap_or_default().trim().to_lowercase()
}
