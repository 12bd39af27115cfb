//! The places of a query: where fields start, routes end, and pictures have marks.

use numpy::prelude::*;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wayfield::{Cell, Shape, Source};
use wayfield_io::Place;

use crate::allocate;
use crate::cells::{self, Cells};
use crate::errors;
use crate::grid::Grid;

/// A place that a file or a character gave: how many cells it has, whether it is an area, its
/// name, and its value in a mask raster.
type Feature = (usize, bool, Option<String>, Option<i32>);

/// `wayfield._places.Places`: the cells, whether a mask gave them, a start for each place, and the
/// features that the cells belong to. Without features, each cell is a place.
#[derive(FromPyObject)]
pub(crate) struct Places<'py>(
    Cells<'py>,
    bool,
    Option<PyReadonlyArray1<'py, f64>>,
    Option<Vec<Feature>>,
);

impl Places<'_> {
    /// The places as the engine takes them. The cells of a mask are areas, so that blocked ones
    /// are left out.
    pub fn sources(&self, shape: Shape) -> PyResult<Vec<Source>> {
        let Self(cells, is_mask, starts, features) = self;
        let starts = starts.as_ref().map(|starts| starts.as_slice()).transpose()?;
        let total = features.as_ref().map_or(cells.shape()[0], Vec::len);
        if starts.is_some_and(|starts| starts.len() != total) {
            return Err(PyValueError::new_err("each source needs one start"));
        }
        // A mask may give millions, so each source gets its start in the same pass.
        let mut sources = allocate::with_capacity(total)?;
        let mut add = |source: Source| {
            sources.push(match starts {
                Some(starts) => source.start(starts[sources.len()]),
                None => source,
            })
        };
        match features {
            Some(features) => split_by_feature(cells::many(cells, shape)?, features)
                .for_each(|it| add(it.source())),
            None if *is_mask => cells::for_each(cells, shape, |cell| add(Source::area([cell])))?,
            None => cells::for_each(cells, shape, |cell| add(cell.into()))?,
        }
        Ok(sources)
    }

    /// The places as a picture marks them. A mask is one area.
    pub fn marks(&self, shape: Shape) -> PyResult<Vec<Place>> {
        let Self(cells, is_mask, _, features) = self;
        let cells = cells::many(cells, shape)?;
        let whole = [(cells.len(), true, None, None)];
        Ok(match features {
            Some(features) => split_by_feature(cells, features).collect(),
            None if *is_mask && !cells.is_empty() => split_by_feature(cells, &whole).collect(),
            None => cells.into_iter().map(Place::at).collect(),
        })
    }
}

fn split_by_feature(cells: Vec<Cell>, features: &[Feature]) -> impl Iterator<Item = Place> {
    let mut cells = cells.into_iter();
    features.iter().map(move |(len, is_area, name, value)| {
        let mut place = Place::at(Cell::default());
        place.cells = cells.by_ref().take(*len).collect();
        (place.is_area, place.name, place.value) = (*is_area, name.clone(), *value);
        place
    })
}

/// Cells, starts, features and notes.
type Found<'py> = (Cells<'py>, Bound<'py, PyArray1<f64>>, Vec<Feature>, Vec<String>);

/// What one `PLACE` of the command stands for.
#[pyfunction]
pub(crate) fn find_places<'py>(py: Python<'py>, grid: &Grid, text: &str) -> PyResult<Found<'py>> {
    let places = py.detach(|| grid.0.places(text)).map_err(errors::files)?;
    let found = || places.found.iter();
    let cells: Vec<Cell> = found().flat_map(|place| &place.cells).copied().collect();
    Ok((
        cells::to_array(py, &cells)?,
        PyArray1::from_iter(py, found().map(|place| place.start)),
        found().map(|at| (at.cells.len(), at.is_area, at.name.clone(), at.value)).collect(),
        places.notes.clone(),
    ))
}
