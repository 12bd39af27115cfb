//! The grid, with its coordinates if it has any.

use std::path::PathBuf;

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat};
use wayfield::{Cell, Layer, Link, PerCell, Point, Rules};
use wayfield_io::{Format, Map, bindings};

use crate::allocate;
use crate::cells::{self, Cells, Pair};
use crate::coordinates::Coordinates;
use crate::layer::LayerArray;
use crate::memory::Lent;
use crate::movement::{self, Quantity};
use crate::points::{self, Points};
use crate::rules::{self, number};
use crate::study;
use crate::{errors, interrupt};

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Grid(pub Map<'static>);

/// Owns the memory of an array of distances to walls.
#[pyclass(frozen, module = "wayfield._native")]
struct Distances(wayfield::Buffer<f64>);

impl Grid {
    pub fn engine(&self) -> &wayfield::Grid<'static> {
        self.0.grid()
    }

    fn each_cell<'py, T: Element>(
        &self,
        py: Python<'py>,
        value: impl Fn(Cell) -> T + Sync,
    ) -> PyResult<Bound<'py, PyArray2<T>>> {
        let shape = self.engine().shape();
        let mut values = allocate::with_capacity(shape.cells())?;
        interrupt::run(py, || {
            (0..shape.rows).try_for_each(|row| {
                values.extend((0..shape.cols).map(|col| value(Cell::new(row, col))));
                interrupt::check()
            })
        })?;
        PyArray1::from_vec(py, values).reshape([shape.rows, shape.cols])
    }

    fn values<'py>(
        &self,
        py: Python<'py>,
        layer: Option<&Layer>,
    ) -> PyResult<Option<Bound<'py, PyArray2<f64>>>> {
        layer.map(|layer| self.each_cell(py, |cell| layer.value(cell))).transpose()
    }
}

#[pymethods]
impl Grid {
    /// `metadata` is what [`Self::metadata`] gave. `more` has the [other layers](movement) by name.
    /// `unknown` marks cells as unknown, and changes no rule.
    #[new]
    #[pyo3(signature = (passable, cost, height, rules, metadata = None, more = None, unknown = None))]
    fn new(
        passable: Option<LayerArray<'_>>,
        cost: Option<LayerArray<'_>>,
        height: Option<LayerArray<'_>>,
        rules: &Bound<'_, PyDict>,
        metadata: Option<&str>,
        more: Option<Vec<(String, Quantity<'_>)>>,
        unknown: Option<LayerArray<'_>>,
    ) -> PyResult<Self> {
        let mut builder =
            wayfield::Grid::builder().rules(rules::options(rules)?.applied_to(Rules::new()));
        let cells =
            [&passable, &cost, &height].into_iter().flatten().next().map_or(0, LayerArray::cells);
        if let Some(given) = passable {
            builder = builder.passable(given.layer()?);
        }
        if let Some(given) = cost {
            builder = builder.cost(given.layer()?);
        }
        if let Some(given) = height {
            builder = builder.height(given.layer()?);
        }
        builder = movement::add(builder, more.unwrap_or_default())?;
        let grid = interrupt::run_over(rules.py(), cells, || builder.build())?;
        let map = match metadata {
            Some(metadata) => bindings::with_metadata(grid, metadata).map_err(errors::files)?,
            None => Map::new(grid, None),
        };
        let map = bindings::with_unknown(map, unknown.map(|it| it.layer()).transpose()?);
        Ok(Self(bindings::with_progress(map.with_wording(errors::KEYWORDS), interrupt::progress())))
    }

    /// The same grid with these output options changed, which finds `inputs` by their names.
    /// Returns it with the notes on any new overlays.
    fn with_options(
        &self,
        output: &Bound<'_, PyDict>,
        inputs: study::Inputs<'_>,
    ) -> PyResult<(Self, Vec<String>)> {
        let (map, mut options) =
            (bindings::with_files(self.0.clone(), study::files(inputs)?), self.0.output().clone());
        study::set_output(&mut options, output)?;
        let reads_overlays = output.contains("overlay")?;
        let map = interrupt::run_on_files(output.py(), || {
            // A new overlay may have the name that an earlier one had.
            let mut without = options.clone();
            without.overlays.retain(|_| !reads_overlays);
            map.with_output(without)?.with_output(options)
        })?;
        let notes = map.notes()[self.0.notes().len()..].to_vec();
        Ok((Self(map), notes))
    }

    /// The same grid, whose results may not be saved over anything that `origin` has read.
    fn with_inputs_of(&self, origin: &Self) -> Self {
        Self(bindings::with_inputs_of(self.0.clone(), &origin.0))
    }

    /// The same grid with other links. `ends` has the two cells of each, one after the other.
    fn with_links(&self, ends: &Cells<'_>, costs: &Bound<'_, PyArray1<f64>>) -> PyResult<Self> {
        let (py, ends, costs) = (
            ends.py(),
            Lent::new(ends)?,
            allocate::collect(costs.readonly().as_array().iter().copied())?,
        );
        let cell = |row: i64, col: i64| Cell::new(row as usize, col as usize);
        let links = ends.as_ref().as_chunks().0.iter().zip(costs);
        let links = links.map(|(&[a, b, c, d], cost)| Link::new(cell(a, b), cell(c, d), cost));
        let (map, links) = (self.0.clone(), allocate::collect(links)?);
        let cells = self.engine().shape().cells();
        let linked = interrupt::run_over(py, cells, move || Ok(map.with_links(links)))?;
        linked.map(Self).map_err(errors::files)
    }

    /// The ends and the costs of its links, as [`Self::with_links`] takes them.
    fn links<'py>(&self, py: Python<'py>) -> PyResult<(Cells<'py>, Bound<'py, PyArray1<f64>>)> {
        let links = self.engine().links();
        let ends = allocate::collect(
            (0..2 * links.len()).map(|at| [links[at / 2].from, links[at / 2].to][at % 2]),
        )?;
        let costs = allocate::collect(links.iter().map(|link| link.cost))?;
        Ok((cells::to_array(py, &ends)?, PyArray1::from_vec(py, costs)))
    }

    /// The same grid of arrays, which lies at these `coordinates`.
    fn with_coordinates(&self, coordinates: &Coordinates) -> Self {
        let map = Map::new(self.engine().clone(), Some(coordinates.0.clone()));
        Self(bindings::with_progress(map.with_wording(errors::KEYWORDS), interrupt::progress()))
    }

    /// The name of the unit of the outputs, and how many of the grid's own units it is.
    fn output_unit(&self) -> (String, f64) {
        (self.0.output_unit(), self.0.output_unit_size())
    }

    /// A distance such as `2h`, or a number in the unit of the outputs, in the grid's own unit.
    fn distance(&self, amount: &str) -> PyResult<f64> {
        amount.parse().and_then(|amount| self.0.distance(amount)).map_err(errors::files)
    }

    #[getter]
    fn shape(&self) -> Pair {
        (self.engine().shape().rows, self.engine().shape().cols)
    }

    /// Whether the files have one more column, the same ground as the first.
    #[getter]
    fn repeats_first_column(&self) -> bool {
        self.0.seam().is_repeated()
    }

    #[getter]
    fn unit(&self) -> String {
        self.0.unit()
    }

    /// The names of the layers that it has.
    #[getter]
    fn layers(&self) -> Vec<&'static str> {
        let grid = self.engine();
        let named =
            [("passable", grid.passable()), ("cost", grid.cost()), ("height", grid.height())];
        named.into_iter().filter_map(|(name, layer)| layer.map(|_| name)).collect()
    }

    #[getter]
    fn coordinates(&self) -> Option<Coordinates> {
        self.0.coordinates().cloned().map(Coordinates)
    }

    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        rules::to_dict(py, self.engine().rules(), self.engine().shape().rows)
    }

    /// What the files said besides the layers and the rules, as JSON.
    fn metadata(&self) -> PyResult<String> {
        bindings::metadata(&self.0).map_err(errors::files)
    }

    fn passable<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<bool>>>> {
        let is_true = |layer: &Layer| self.each_cell(py, |cell| layer.value(cell) == 1.0);
        self.engine().passable().map(is_true).transpose()
    }

    fn cost<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<f64>>>> {
        self.values(py, self.engine().cost())
    }

    fn height<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<f64>>>> {
        self.values(py, self.engine().height())
    }

    /// The names of its other layers.
    #[getter]
    fn more(&self) -> Vec<String> {
        movement::of(self.engine()).into_iter().map(|(name, _)| name).collect()
    }

    /// One of those, as a float or as an array of floats.
    fn quantity<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(match movement::of(self.engine()).into_iter().find(|it| it.0 == name) {
            Some((_, PerCell::Uniform(value))) => Some(PyFloat::new(py, value).into_any()),
            Some((_, PerCell::Layer(layer))) => self.values(py, Some(&layer))?.map(Bound::into_any),
            None => None,
        })
    }

    fn unknown<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<bool>>>> {
        let is_true = |layer: &Layer| self.each_cell(py, |cell| layer.value(cell) == 1.0);
        self.0.unknown().map(is_true).transpose()
    }

    fn inflated_costs<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<f64>>>> {
        self.values(py, wayfield::chunks::derived_costs(self.engine()))
    }

    fn wall_distance<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let grid = self.engine().clone();
        let distances =
            interrupt::run_over(py, grid.shape().cells(), move || grid.wall_distance())?;
        let owner = Bound::new(py, Distances(distances))?;
        crate::memory::view(&owner, self.engine().shape(), |owner| Ok(&*owner.0))
    }

    fn open_cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        self.each_cell(py, |cell| self.engine().is_open(cell))
    }

    fn is_open(&self, cell: (i64, i64)) -> PyResult<bool> {
        Ok(self.engine().is_open(cells::one(cell, self.engine().shape())?))
    }

    /// What the user should know before a result is saved at `path`.
    fn output_notes(&self, path: PathBuf) -> Vec<String> {
        Format::of_path(&path).map_or(Vec::new(), |format| self.0.output_notes(&path, format))
    }

    /// Whether the line from each of `starts` to the end of the same index is free.
    fn line_of_sight<'py>(
        &self,
        starts: &Points<'py>,
        ends: &Points<'py>,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let (py, grid) = (starts.py(), self.engine());
        let checked = |given| points::many(given, grid.shape(), grid.rules().wrap);
        let (starts, ends) = (checked(starts)?, checked(ends)?);
        let is_free = |index: usize| grid.line_of_sight(starts[index], ends[index]);
        Ok(PyArray1::from_vec(py, points::answer_each(py, starts.len().min(ends.len()), is_free)?))
    }

    /// Whether any of the cells is open.
    fn is_any_open(&self, cells: &Cells<'_>) -> PyResult<bool> {
        let is_open = |&[row, col]: &[i64; 2]| self.engine().is_open((row as usize, col as usize));
        Ok(Lent::new(cells)?.as_ref().as_chunks().0.iter().any(is_open))
    }

    /// The same grid with `corners="squeeze"` and the hint that suggests it, if that may help.
    fn squeezing(&self, py: Python<'_>) -> PyResult<Option<(Self, String)>> {
        let (map, cells) = (self.0.clone(), self.engine().shape().cells());
        let found = interrupt::run_over(py, cells, move || Ok(map.squeezing()))?;
        Ok(found.map(|(grid, hint)| (Self(Map::new(grid, None)), hint)))
    }

    fn snap(
        &self,
        cell: (i64, i64),
        offset: [f64; 2],
        within: &Bound<'_, PyAny>,
    ) -> PyResult<Option<Pair>> {
        let (cell, length) = (cells::one(cell, self.engine().shape())?, number("within", within)?);
        let point = Point::new(cell.row as f64 + offset[0], cell.col as f64 + offset[1]);
        let snap = || self.engine().snap_point_with(point, length, &*interrupt::monitor());
        Ok(interrupt::run(within.py(), snap)?.map(cells::pair))
    }
}
