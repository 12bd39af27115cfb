//! Relates the cells of two rasters that may differ in extent, resolution and reference system.

use wayfield::Shape;
use wayfield_gis::{Point, Warp};

use super::georeference::Coordinates;
use super::transformer::Transformer;
use crate::error::Result;

/// Where the cells of a raster lie.
#[derive(Clone, Copy)]
pub(crate) struct Footprint<'a> {
    pub coordinates: &'a Coordinates,
    pub shape: Shape,
}

impl Footprint<'_> {
    /// Calls `run` with the warp from these cells onto those of `target`. If either has no
    /// reference system, both are taken to have the same.
    pub fn onto<T>(self, target: Self, run: impl FnOnce(&Warp) -> Result<T>) -> Result<T> {
        self.check_shift(target).or_else(|_| target.check_shift(self))?;
        let (to_source, to_target) = (target.converter(self)?, self.converter(target)?);
        run(&Warp {
            source: self.shape,
            target: target.shape,
            to_source: &to_source,
            to_target: &to_target,
            target_period: target.period(),
            source_period: self.period(),
        })
    }

    /// How many of its columns would go once round the globe, if they are meridians.
    fn period(self) -> Option<f64> {
        let [a, b, _, d, ..] = self.coordinates.transform();
        self.coordinates.period().filter(|_| b == 0.0 && d == 0.0).map(|period| period / a.abs())
    }

    /// Fails if the shift to the other's datum is in doubt at the middle of these cells.
    fn check_shift(self, other: Self) -> Result<()> {
        let systems = self.coordinates.reference_system().zip(other.coordinates.reference_system());
        let Some((from, to)) = systems else { return Ok(()) };
        Transformer::new(from, to)?.check(self.coordinates.middle(self.shape))
    }

    /// Makes the function from a point of these cells to the same point of the other's.
    fn converter(self, other: Self) -> Result<impl Fn(Point) -> Option<Point> + Sync> {
        let systems = self.coordinates.reference_system().zip(other.coordinates.reference_system());
        let transformer = systems.map(|(from, to)| Transformer::new(from, to)).transpose()?;
        let [left, _, right, _] = other.coordinates.bounds(other.shape);
        let period = other.coordinates.period();
        Ok(move |(row, col): Point| {
            let xy = self.coordinates.point(row, col);
            let (x, y) = transformer.map_or(Some(xy), |transformer| transformer.apply(xy))?;
            // Of the longitudes that name one meridian, take the one nearest to the other raster.
            let turns =
                period.map_or(0.0, |period| period * ((left.midpoint(right) - x) / period).round());
            Some(other.coordinates.position((x + turns, y)))
        })
    }
}
