//! Sorts the rings of a Shapefile's polygon into outer rings and their holes.

use std::cell::OnceCell;

use geo_types::{Coord, LineString, MultiPolygon, Polygon};
use rstar::primitives::{GeomWithData, Line, Rectangle};
use rstar::{AABB, RTree};

use crate::error::{Error, Result};
use crate::memory;

/// Bounds the bytes that the trees take for each position.
const BYTES_PER_POSITION: usize = 400;

struct Ring {
    line: LineString,
    bounds: AABB<[f64; 2]>,
    /// Twice its area, which is negative if it runs clockwise.
    area: f64,
    sides: OnceCell<RTree<Line<[f64; 2]>>>,
}

/// A ring is a hole if the smallest ring around it is no hole, and runs the other way. Outer rings
/// should run clockwise, but many programs write them backwards.
pub(super) fn polygons(lines: Vec<LineString>) -> Result<MultiPolygon> {
    if lines.len() < 2 {
        return Ok(lines.into_iter().map(|line| Polygon::new(line, Vec::new())).collect());
    }
    memory::check(BYTES_PER_POSITION * lines.iter().map(|line| line.0.len()).sum::<usize>())?;
    let lines = lines.into_iter().filter(|line| !line.0.is_empty());
    let mut rings = lines.map(Ring::new).collect::<Result<Vec<_>>>()?;
    rings.sort_by(|one, other| other.area.abs().total_cmp(&one.area.abs()));
    let boxed = |(index, ring): (usize, &Ring)| GeomWithData::new(ring.bounds.into(), index);
    let boxes: RTree<GeomWithData<Rectangle<_>, _>> =
        RTree::bulk_load(rings.iter().enumerate().map(boxed).collect());

    let mut outer_rings: Vec<Option<usize>> = Vec::new();
    for (index, ring) in rings.iter().enumerate() {
        let probe = ring.probe();
        let near = boxes.locate_all_at_point(probe.into()).map(|found| found.data);
        let mut larger: Vec<usize> = near.filter(|&other| other < index).collect();
        larger.sort_unstable();
        let around = larger.into_iter().rfind(|&other| rings[other].contains(probe));
        outer_rings.push(around.filter(|&other| {
            outer_rings[other].is_none() && (rings[other].area < 0.0) != (ring.area < 0.0)
        }));
    }
    let mut polygons: Vec<Option<Polygon>> = Vec::new();
    for (Ring { line, .. }, outer) in rings.into_iter().zip(outer_rings) {
        let own = match outer.and_then(|outer| polygons[outer].as_mut()) {
            Some(polygon) => {
                polygon.interiors_push(line);
                None
            }
            None => Some(Polygon::new(line, Vec::new())),
        };
        polygons.push(own);
    }
    Ok(polygons.into_iter().flatten().collect())
}

impl Ring {
    fn new(mut line: LineString) -> Result<Self> {
        // The trees multiply lengths, and panic on NaN.
        if !line.coords().all(|at| at.x.abs() < 1e100 && at.y.abs() < 1e100) {
            return Err(Error::invalid("the polygon has a position that is not on any map"));
        }
        line.close();
        let (first, positions) = (line[0], Vec::from_iter(line.coords().map(|at| [at.x, at.y])));
        let from_first = |side: geo_types::Line| (side.start - first, side.end - first);
        let area = line.lines().map(from_first).map(|(a, b)| a.x * b.y - a.y * b.x).sum();
        Ok(Self { line, bounds: AABB::from_points(&positions), area, sides: OnceCell::new() })
    }

    /// A point of the ring that is on no other. Rings may touch at a corner, or halfway along a side.
    fn probe(&self) -> Coord {
        let side = self.line.lines().find(|side| side.start != side.end);
        side.map_or(self.line[0], |side| side.start + side.delta() * 0.382)
    }

    /// Whether a ray from a point crosses the ring an odd number of times.
    fn contains(&self, Coord { x, y }: Coord) -> bool {
        let side = |side: geo_types::Line| Line::new(side.start.into(), side.end.into());
        let sides =
            self.sides.get_or_init(|| RTree::bulk_load(self.line.lines().map(side).collect()));
        let crosses = |&&Line { from: [x0, y0], to: [x1, y1] }: &&Line<[f64; 2]>| {
            (y0 > y) != (y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
        };
        let ray = AABB::from_corners([x, y], [self.bounds.upper()[0], y]);
        sides.locate_in_envelope_intersecting(ray).filter(crosses).count() % 2 == 1
    }
}
