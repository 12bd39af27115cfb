//! Decodes the geometries of a GeoPackage.
//!
//! `geozero` parses the bytes. Its own builder trusts the counts in them and drops curves in
//! silence, so this one collects the parts itself.

use geo_types::{Coord, Geometry, GeometryCollection, LineString, MultiPoint, Point, Polygon};
use geozero::GeomProcessor;
use geozero::error::{GeozeroError, Result as Step};

use crate::{Error, Result, memory};

/// How deeply collections may be nested. The parser recurses, and must not exhaust the stack.
const DEEPEST: usize = 32;

/// Decodes a geometry, without any heights or measures. An empty one gives `None`.
pub(super) fn decode(mut blob: &[u8]) -> Result<Option<Geometry>> {
    // No geometry takes more than this many times the memory of its bytes.
    if blob.len() > 1 << 20 {
        memory::check(16 * blob.len())?;
    }
    let mut builder = Builder::default();
    geozero::wkb::process_gpkg_geom(&mut blob, &mut builder).map_err(|cause| match cause {
        GeozeroError::Geometry(why) => {
            Error::invalid(why).help("convert the layer to points, straight lines or polygons")
        }
        _ => Error::invalid("the geometry is damaged"),
    })?;
    let mut parts = builder.parts;
    Ok(if parts.len() > 1 {
        Some(Geometry::GeometryCollection(GeometryCollection(parts)))
    } else {
        parts.pop()
    })
}

#[derive(Default)]
struct Builder {
    parts: Vec<Geometry>,
    /// The rings of the polygon that is being read, if one is.
    rings: Option<Vec<LineString>>,
    positions: Vec<Coord>,
    /// Whether the lines that come are the pieces of one line.
    in_compound: bool,
    depth: usize,
}

impl Builder {
    fn end_line(&mut self) -> Step<()> {
        let line = LineString(std::mem::take(&mut self.positions));
        match &mut self.rings {
            _ if line.0.is_empty() => {}
            Some(rings) => rings.push(line),
            None => self.parts.push(line.into()),
        }
        Ok(())
    }
}

impl GeomProcessor for Builder {
    fn xy(&mut self, x: f64, y: f64, _: usize) -> Step<()> {
        self.positions.push(Coord { x, y });
        Ok(())
    }

    fn empty_point(&mut self, _: usize) -> Step<()> {
        Ok(())
    }

    fn point_end(&mut self, _: usize) -> Step<()> {
        self.parts
            .extend(self.positions.drain(..).map(|position| Geometry::Point(Point(position))));
        Ok(())
    }

    fn multipoint_end(&mut self, _: usize) -> Step<()> {
        let points: MultiPoint =
            self.positions.drain(..).filter(|position| !position.x.is_nan()).collect();
        self.parts.extend((!points.0.is_empty()).then(|| points.into()));
        Ok(())
    }

    fn linestring_end(&mut self, _: bool, _: usize) -> Step<()> {
        if self.in_compound { Ok(()) } else { self.end_line() }
    }

    fn compoundcurve_begin(&mut self, _: usize, _: usize) -> Step<()> {
        self.in_compound = true;
        Ok(())
    }

    fn compoundcurve_end(&mut self, _: usize) -> Step<()> {
        self.in_compound = false;
        self.end_line()
    }

    fn circularstring_begin(&mut self, _: usize, _: usize) -> Step<()> {
        Err(GeozeroError::Geometry("the geometry has circular arcs".into()))
    }

    fn polygon_begin(&mut self, _: bool, _: usize, _: usize) -> Step<()> {
        self.rings = Some(Vec::new());
        Ok(())
    }

    fn polygon_end(&mut self, _: bool, _: usize) -> Step<()> {
        let mut rings = self.rings.take().into_iter().flatten();
        self.parts.extend(rings.next().map(|outer| Polygon::new(outer, rings.collect()).into()));
        Ok(())
    }

    fn curvepolygon_begin(&mut self, _: usize, _: usize) -> Step<()> {
        self.polygon_begin(true, 0, 0)
    }

    fn curvepolygon_end(&mut self, _: usize) -> Step<()> {
        self.polygon_end(true, 0)
    }

    fn triangle_begin(&mut self, _: bool, _: usize, _: usize) -> Step<()> {
        self.polygon_begin(true, 0, 0)
    }

    fn triangle_end(&mut self, _: bool, _: usize) -> Step<()> {
        self.polygon_end(true, 0)
    }

    fn geometrycollection_begin(&mut self, _: usize, _: usize) -> Step<()> {
        self.depth += 1;
        match self.depth > DEEPEST {
            true => {
                Err(GeozeroError::Geometry(format!("collections are nested over {DEEPEST} deep")))
            }
            false => Ok(()),
        }
    }

    fn geometrycollection_end(&mut self, _: usize) -> Step<()> {
        self.depth -= 1;
        Ok(())
    }
}
