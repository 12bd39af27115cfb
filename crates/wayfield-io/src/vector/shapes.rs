//! Features in the rows and columns of a grid, as burning and drawing take them.

use geo_types::{Geometry, LineString};
use wayfield::Shape;
use wayfield_gis::{Point, Work};

use super::features::{Features, parts};
use super::projector::Projector;
use crate::coordinates::Coordinates;
use crate::error::{Error, Result};
use crate::memory;
use crate::message::message;

/// The parts of some geometries, in fractions of a cell.
#[derive(Default)]
pub(crate) struct Shapes {
    pub points: Vec<Point>,
    pub lines: Vec<Vec<Point>>,
    /// Each polygon's rings.
    pub polygons: Vec<Vec<Vec<Point>>>,
}

impl Shapes {
    fn of(geometry: &Geometry, projector: &Projector) -> Result<Self> {
        let points = |line: &LineString| memory::collect(line.coords().map(|at| (at.y, at.x)));
        let (mut shapes, mut pieces) = (Self::default(), Vec::new());
        parts(geometry, &mut |part| {
            projector
                .in_cells(part)?
                .into_iter()
                .try_for_each(|piece| memory::push(&mut pieces, piece))
        })?;
        for part in &pieces {
            match part {
                Geometry::Point(point) => memory::push(&mut shapes.points, (point.y(), point.x()))?,
                Geometry::LineString(line) => memory::push(&mut shapes.lines, points(line)?)?,
                Geometry::Polygon(polygon) => {
                    let rings = [polygon.exterior()].into_iter().chain(polygon.interiors());
                    memory::push(&mut shapes.polygons, memory::try_collect(rings.map(points))?)?;
                }
                _ => {}
            }
        }
        Ok(shapes)
    }

    pub fn append(&mut self, other: Self) -> Result<()> {
        other.points.into_iter().try_for_each(|point| memory::push(&mut self.points, point))?;
        other.lines.into_iter().try_for_each(|line| memory::push(&mut self.lines, line))?;
        other.polygons.into_iter().try_for_each(|rings| memory::push(&mut self.polygons, rings))
    }

    /// The lines, and the rings of the polygons.
    pub fn strokes(&self) -> impl Iterator<Item = &[Point]> + Clone {
        self.lines.iter().chain(self.polygons.iter().flatten()).map(Vec::as_slice)
    }

    /// Whether the box around any part meets a grid.
    pub fn meets(&self, shape: Shape) -> bool {
        let spans = |part: &[Point], axis: fn(&Point) -> f64, count: usize| {
            part.iter().any(|point| axis(point) >= 0.0)
                && part.iter().any(|point| axis(point) <= count as f64)
        };
        let mut parts = self.strokes().chain(self.points.chunks(1));
        parts.any(|part| {
            spans(part, |point| point.0, shape.rows) && spans(part, |point| point.1, shape.cols)
        })
    }
}

/// Calls `visit` with the number and the shapes of each feature that has a geometry. It answers
/// whether the feature is on the map. Returns notes that count those that were left out.
pub(crate) fn each_in_cells(
    features: &Features,
    coordinates: Option<&Coordinates>,
    shape: Shape,
    work: Option<Work>,
    mut visit: impl FnMut(usize, Shapes) -> Result<bool>,
) -> Result<Vec<String>> {
    let (name, count) = (&features.name, features.rows.len());
    let projector =
        Projector::new(coordinates, shape, features).map_err(|error| error.in_file(name))?;
    let (mut empty, mut beyond) = (0, 0);
    for (index, feature) in features.rows.iter().enumerate() {
        work.unwrap_or_default().report_item(index, count, 4096)?;
        let Some(geometry) = &feature.geometry else {
            empty += 1;
            continue;
        };
        let visited = Shapes::of(geometry, &projector).and_then(|shapes| visit(index, shapes));
        beyond += usize::from(
            !visited.map_err(|error| error.in_file(&format!("{name}, feature {index}")))?,
        );
    }
    if features.is_bare_wkt && beyond > 0 && empty + beyond == count {
        let help = message!("name their reference system with ", [vector_crs = "EPSG:n"]);
        return Err(Error::invalid("every geometry lies beyond the map").in_file(name).help(help));
    }
    let left_out = [(empty, "with no geometry"), (beyond, "beyond the map")];
    let note = |(some, why)| format!("{name}: left out {some} of {count} features, {why}");
    let notes = left_out.into_iter().filter(|(some, _)| *some > 0).map(note);
    Ok(features.taken_as_lonlat(coordinates, shape).into_iter().chain(notes).collect())
}
