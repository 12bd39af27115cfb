//! Converts cells to and from map coordinates, many at a time.

use pyo3::prelude::*;
use wayfield::support::try_collect;
use wayfield::{Shape, Wrap};
use wayfield_io::bindings;

use crate::cells::Pair;
use crate::memory::Lent;
use crate::points::{self, Points};
use crate::{allocate, errors};

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Coordinates(pub wayfield_io::Coordinates);

#[pymethods]
impl Coordinates {
    #[new]
    fn new(transform: [f64; 6], crs: Option<&str>) -> PyResult<Self> {
        wayfield_io::Coordinates::new(transform, crs).map(Self).map_err(errors::files)
    }

    #[getter]
    fn transform(&self) -> [f64; 6] {
        self.0.transform()
    }

    #[getter]
    fn crs(&self) -> Option<&str> {
        self.0.crs()
    }

    #[getter]
    fn wkt(&self) -> Option<String> {
        bindings::wkt(&self.0)
    }

    #[getter]
    fn in_metres(&self) -> bool {
        self.0.in_metres()
    }

    #[getter]
    fn has_lonlat(&self) -> bool {
        self.0.has_lonlat()
    }

    /// The size of the map's unit, which is taken as 1 if it is not known, and is none for degrees.
    #[getter]
    fn metres_per_unit(&self) -> Option<f64> {
        bindings::metres_per_unit(&self.0)
    }

    /// Whether a raster of this shape lies on the same ground with the `other` coordinates.
    fn agrees_with(&self, other: &Self, shape: Pair) -> bool {
        bindings::are_aligned(Shape::new(shape.0, shape.1), &self.0, &other.0)
    }

    /// The row and column of each point, with fractions. They round to the cell that holds it.
    fn locate<'py>(
        &self,
        shape: Pair,
        points: &Points<'py>,
        lonlat: bool,
    ) -> PyResult<Points<'py>> {
        let (py, shape, numbers) = (points.py(), Shape::new(shape.0, shape.1), Lent::new(points)?);
        let point = |&[x, y]: &[f64; 2]| match lonlat {
            true => self.0.point_at_lonlat(shape, x, y),
            false => self.0.point_at_xy(shape, x, y),
        };
        let pairs = numbers.as_ref().as_chunks().0;
        let found = pairs.iter().map(|pair| point(pair).map(|it| [it.row, it.col]));
        allocate::pairs(py, py.detach(|| try_collect(found)).map_err(errors::files)?)
    }

    /// The position of each point of the grid, which is given as a row and a column.
    fn positions<'py>(
        &self,
        shape: Pair,
        given: &Points<'py>,
        lonlat: bool,
    ) -> PyResult<Points<'py>> {
        let (py, points) =
            (given.py(), points::many(given, Shape::new(shape.0, shape.1), Wrap::None)?);
        let found = points.iter().map(|&point| match lonlat {
            true => self.0.lonlat_at(point).map(<[f64; 2]>::from),
            false => Ok(self.0.xy_at(point).into()),
        });
        allocate::pairs(py, py.detach(|| try_collect(found)).map_err(errors::files)?)
    }
}
