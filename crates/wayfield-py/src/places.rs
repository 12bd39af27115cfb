//! The places of a query: where fields start, routes end, and pictures have marks.

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use wayfield::{Cell, Point, Shape, Source};
use wayfield_io::{Place, bindings};

use crate::cells::{self, Cells};
use crate::grid::Grid;
use crate::layer::LayerArray;
use crate::{allocate, attributes, interrupt};

/// A place that a file or a character gave: how many cells it has, whether it is an area, its
/// name, and its value in a mask raster.
type Feature = (usize, bool, Option<String>, Option<i32>);

/// About the bytes that a [`Feature`] takes, in Python or here.
const FEATURE_BYTES: usize = 256;

/// `wayfield._places.Places`: the cells, whether a mask gave them, a start for each place, the
/// features that the cells belong to, how far each place is from the centre of its cell, and the
/// attributes of each. Without features, each cell is a place.
#[derive(FromPyObject)]
pub(crate) struct Places<'py>(
    Cells<'py>,
    bool,
    Option<PyReadonlyArray1<'py, f64>>,
    Option<Bound<'py, PyAny>>,
    Option<PyReadonlyArray2<'py, f64>>,
    Option<Bound<'py, PyAny>>,
);

impl Places<'_> {
    /// The places as the engine takes them. The cells of a mask are areas, so that blocked ones
    /// are left out.
    pub fn sources(&self, shape: Shape) -> PyResult<Vec<Source>> {
        let Self(cells, is_mask, starts, features, ..) = self;
        let starts = starts.as_ref().map(|starts| starts.as_slice()).transpose()?;
        let total = features.as_ref().map_or(Ok(cells.shape()[0]), |features| features.len())?;
        if starts.is_some_and(|starts| starts.len() != total) {
            return Err(PyValueError::new_err("each source needs one start"));
        }
        // A mask may give millions, so each source gets its start in the same pass.
        let mut sources = allocate::with_capacity(total)?;
        let add = |sources: &mut Vec<Source>, source: Source| {
            sources.push(match starts {
                Some(starts) => source.start(starts[sources.len()]),
                None => source,
            })
        };
        match features {
            Some(features) => self.for_each_feature(features, shape, |cells, feature| {
                let source = match cells[..] {
                    [cell] if !feature.1 => self.point(sources.len(), cell).into(),
                    _ => cells.into(),
                };
                add(&mut sources, source);
            })?,
            None => cells::for_each(cells, shape, |cell| {
                let point = || self.point(sources.len(), cell).into();
                let source = if *is_mask { Source::area([cell]) } else { point() };
                add(&mut sources, source);
            })?,
        }
        Ok(sources)
    }

    /// The places with their names and attributes, as outputs take them. A mask is one area.
    pub fn marks(&self, shape: Shape) -> PyResult<Vec<Place>> {
        let Self(cells, is_mask, _, features, _, attributes) = self;
        let count = features
            .as_ref()
            .map_or(Ok(if *is_mask { 1 } else { cells.shape()[0] }), |it| it.len())?;
        let mut marks = allocate::with_capacity(count)?;
        let mut add = |cells: Vec<Cell>, (_, is_area, name, value): Feature| {
            let mut place = Place::at(Cell::default());
            (place.cells, place.is_area, place.name, place.value) = (cells, is_area, name, value);
            marks.push(place);
        };
        match features {
            Some(features) => self.for_each_feature(features, shape, add)?,
            None if *is_mask && !cells.is_empty() => {
                add(cells::many(cells, shape)?, (0, true, None, None))
            }
            None => {
                allocate::check(count, 2 * size_of::<Cell>())?;
                cells::for_each(cells, shape, |cell| marks.push(Place::at(cell)))?;
            }
        }
        let attributes = attributes.as_ref().map(|all| all.try_iter()).transpose()?;
        for (place, own) in marks.iter_mut().zip(attributes.into_iter().flatten()) {
            place.attributes = attributes::from_python(&own?.extract()?);
        }
        Ok(marks)
    }

    /// Where exactly the place with this index lies in its cell.
    fn point(&self, index: usize, cell: Cell) -> Point {
        let offset = |axis| self.4.as_ref().and_then(|it| it.get([index, axis]).copied());
        let [down, across] = [0, 1].map(|axis| offset(axis).unwrap_or(0.0));
        Point::new(cell.row as f64 + down, cell.col as f64 + across)
    }

    /// Passes on each feature with its cells.
    fn for_each_feature(
        &self,
        features: &Bound<'_, PyAny>,
        shape: Shape,
        mut take: impl FnMut(Vec<Cell>, Feature),
    ) -> PyResult<()> {
        let pairs = self.0.try_readonly()?;
        let mut pairs = pairs.as_slice()?.as_chunks().0.iter();
        allocate::check(1, features.len()? * FEATURE_BYTES + pairs.len() * size_of::<Cell>())?;
        for feature in features.try_iter()? {
            let feature: Feature = feature?.extract()?;
            let mut cells = allocate::with_capacity(feature.0.min(pairs.len()))?;
            for &pair in pairs.by_ref().take(feature.0) {
                cells.push(cells::one(pair.into(), shape)?);
            }
            take(cells, feature);
        }
        Ok(())
    }
}

/// Cells, starts, features, offsets, attributes if any place has some, and notes.
type Found<'py> = (
    Cells<'py>,
    Bound<'py, PyArray1<f64>>,
    Bound<'py, PyList>,
    Bound<'py, PyArray2<f64>>,
    Option<Bound<'py, PyList>>,
    Vec<String>,
);

/// What one `PLACE` of the command stands for.
#[pyfunction]
pub(crate) fn find_places<'py>(py: Python<'py>, grid: &Grid, text: &str) -> PyResult<Found<'py>> {
    to_python(py, interrupt::run_on_files(py, || grid.0.places(text))?)
}

/// See [`bindings::labelled_areas`].
#[pyfunction]
pub(crate) fn labelled_areas<'py>(
    py: Python<'py>,
    grid: &Grid,
    name: &str,
    labels: LayerArray<'_>,
) -> PyResult<Found<'py>> {
    let labels = labels.layer()?;
    to_python(py, interrupt::run_on_files(py, || bindings::labelled_areas(&grid.0, name, &labels))?)
}

fn to_python(py: Python<'_>, places: wayfield_io::Places) -> PyResult<Found<'_>> {
    let (found, count) = (|| places.found.iter(), places.found.len());
    let total: usize = found().map(|place| place.cells.len()).sum();
    let mut cells = allocate::with_capacity(total)?;
    cells.extend(found().flat_map(|place| &place.cells).map(|it| [it.row as i64, it.col as i64]));
    let offset = |it: Point| [it.row - it.row.round(), it.col - it.col.round()];
    let offsets = allocate::collect(found().map(|place| place.point().map_or([0.0; 2], offset)))?;
    let starts = allocate::collect(found().map(|place| place.start))?;
    let names: usize = found().flat_map(|place| &place.name).map(String::len).sum();
    allocate::check(1, count * FEATURE_BYTES + 4 * names)?;
    let features = found().map(|at| (at.cells.len(), at.is_area, at.name.as_deref(), at.value));
    let values: usize = found().map(|place| place.attributes.len()).sum();
    allocate::check(values, FEATURE_BYTES)?;
    let attributes = found().map(|place| attributes::to_python(&place.attributes));
    Ok((
        allocate::pairs(py, cells)?,
        PyArray1::from_vec(py, starts),
        PyList::new(py, features)?,
        allocate::pairs(py, offsets)?,
        (values > 0).then(|| PyList::new(py, attributes)).transpose()?,
        places.notes.clone(),
    ))
}
