//! Features in the rows and columns of a grid, as burning and drawing take them.

use wayfield::Shape;
use wayfield_gis::{Point, Work};

use super::features::{Features, Part, parts, rings_of};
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
    /// Adds what the map holds of one point, line or polygon.
    pub fn add(&mut self, part: Part, projector: &Projector) -> Result<()> {
        projector.check(part)?;
        match part {
            Part::Point(&point) => {
                let found = projector.locate(point).ok().map(|found| found.point());
                memory::extend(&mut self.points, found.map(|it| (it.row + 0.5, it.col + 0.5)))
            }
            Part::Line(line) => {
                let pieces = projector.in_cells(&[line], false)?;
                memory::extend(&mut self.lines, pieces.into_iter().flatten())
            }
            Part::Polygon(polygon) => {
                let rings = memory::collect(rings_of(polygon))?;
                memory::extend(&mut self.polygons, projector.in_cells(&rings, true)?)
            }
        }
    }

    pub fn append(&mut self, other: Self) -> Result<()> {
        memory::extend(&mut self.points, other.points)?;
        memory::extend(&mut self.lines, other.lines)?;
        memory::extend(&mut self.polygons, other.polygons)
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
        let mut shapes = Shapes::default();
        let added = parts(geometry, &mut |part| shapes.add(part, &projector));
        let located = |error: Error| error.in_file(&format!("{name}, feature {index}"));
        beyond += usize::from(!added.and_then(|()| visit(index, shapes)).map_err(located)?);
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
