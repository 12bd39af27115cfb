//! The grid, with its coordinates if it has any.

use std::path::PathBuf;

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{IntoPyDict, PyDict, PyFloat, PyString};
use wayfield::{Cell, Layer, Link, PerCell, Point, Rules, Shape, chunks};
use wayfield_io::{Format, Map, bindings};
use wayfield_request::layers;

use crate::allocate;
use crate::cells::{self, Cells, Pair};
use crate::coordinates::Coordinates;
use crate::layer::{LayerArray, per_cell};
use crate::memory::Lent;
use crate::points::{self, Points};
use crate::rules::{self, number};
use crate::study;
use crate::{errors, interrupt};

type Floats<'py> = Bound<'py, PyArray1<f64>>;

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Grid(pub Map<'static>);

impl Grid {
    pub fn engine(&self) -> &wayfield::Grid<'static> {
        self.0.grid()
    }

    /// The grid of arrays that no file gave.
    #[inline]
    pub fn of_arrays(grid: wayfield::Grid<'static>, coordinates: Option<&Coordinates>) -> Self {
        Self::of_map(Map::new(grid, coordinates.map(|it| it.0.clone())))
    }

    #[inline(always)]
    fn of_map(map: Map<'static>) -> Self {
        let map =
            bindings::with_converter(map.with_wording(errors::KEYWORDS), crate::gdal::convert);
        Self(bindings::with_progress(map, interrupt::progress()))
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

    fn mask<'py>(
        &self,
        py: Python<'py>,
        layer: Option<&Layer>,
    ) -> PyResult<Option<Bound<'py, PyArray2<bool>>>> {
        layer.map(|layer| self.each_cell(py, |cell| layer.value(cell) == 1.0)).transpose()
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
    /// `named` has the layers by name. `metadata` is what [`Self::metadata`] gave. `unknown` marks
    /// cells as unknown, and changes no rule.
    #[new]
    #[pyo3(signature = (named, rules, metadata = None, unknown = None))]
    fn new(
        named: &Bound<'_, PyDict>,
        rules: &Bound<'_, PyDict>,
        metadata: Option<&str>,
        unknown: Option<LayerArray<'_>>,
    ) -> PyResult<Self> {
        let mut builder = wayfield::Grid::builder();
        if !rules.is_empty() {
            builder = builder.rules(rules::options(rules)?.applied_to(Rules::new()));
        }
        let named = named.iter().map(|(name, it)| Ok((name.extract()?, per_cell(&it)?)));
        let named: Vec<(PyBackedStr, PerCell)> = named.collect::<PyResult<_>>()?;
        let cells = named.iter().find_map(|it| it.1.layer()).map_or(0, |it| it.shape().cells());
        let builder = layers::add(builder, named).map_err(errors::files)?;
        let grid = interrupt::run_over(rules.py(), cells, || builder.build())?;
        let map = match metadata {
            Some(metadata) => bindings::with_metadata(grid, metadata).map_err(errors::files)?,
            None => Map::new(grid, None),
        };
        let map = bindings::with_unknown(map, unknown.map(|it| it.layer()).transpose()?);
        Ok(Self::of_map(map))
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

    /// The same grid with other links, and the notes on them. `ends` has the two cells of each, one
    /// after the other. `snap` has a length to move blocked ends within, and where exactly each end lies.
    #[pyo3(signature = (ends, costs, lengths, snap = None))]
    fn with_links(
        &self,
        ends: &Cells<'_>,
        costs: &Floats<'_>,
        lengths: &Floats<'_>,
        snap: Option<(f64, Bound<'_, PyArray2<f64>>)>,
    ) -> PyResult<(Self, Vec<String>)> {
        let copied = |all: &Floats| allocate::collect(all.readonly().as_array().iter().copied());
        let (py, ends, costs, lengths) =
            (ends.py(), Lent::new(ends)?, copied(costs)?, copied(lengths)?);
        let cell = |row: i64, col: i64| Cell::new(row as usize, col as usize);
        let links = ends.as_ref().as_chunks().0.iter().zip(costs);
        let links = links.map(|(&[a, b, c, d], cost)| Link::new(cell(a, b), cell(c, d), cost));
        let links = links.zip(lengths).map(|(link, length)| link.with_length(length));
        let (map, links) = (self.0.clone(), allocate::collect(links)?);
        let linked = if let Some((within, points)) = snap {
            let both = |&[a, b, c, d]: &[f64; 4]| [Point::new(a, b), Point::new(c, d)];
            let points =
                allocate::collect(Lent::new(&points)?.as_ref().as_chunks().0.iter().map(both))?;
            let links = links.into_iter().zip(points);
            interrupt::run_apart(py, move || bindings::with_snapped_links(map, links, within))?
        } else {
            let cells = self.engine().shape().cells();
            interrupt::run_over(py, cells, move || Ok(map.with_links(links)))?
        };
        let linked = linked.map_err(errors::files)?;
        let notes = linked.notes()[self.0.notes().len()..].to_vec();
        Ok((Self(linked), notes))
    }

    /// The ends, the costs and the lengths of its links, as [`Self::with_links`] takes them.
    fn links<'py>(&self, py: Python<'py>) -> PyResult<(Cells<'py>, Floats<'py>, Floats<'py>)> {
        let links = self.engine().links();
        let ends = allocate::collect(
            (0..2 * links.len()).map(|at| [links[at / 2].from, links[at / 2].to][at % 2]),
        )?;
        let costs = allocate::collect(links.iter().map(|link| link.cost))?;
        let lengths = allocate::collect(links.iter().map(|link| link.length))?;
        let [costs, lengths] = [costs, lengths].map(|all| PyArray1::from_vec(py, all));
        Ok((cells::to_array(py, &ends)?, costs, lengths))
    }

    /// See [`Map::length_between`].
    fn length_between(&self, start: (f64, f64), end: (f64, f64)) -> f64 {
        self.0.length_between(start.into(), end.into())
    }

    /// The length called `name` in the grid's own unit, from a number or from text such as `2km`.
    pub fn length(&self, name: &str, given: &Bound<'_, PyAny>) -> PyResult<f64> {
        rules::length(name, given, self.0.length_unit() == "metres")
    }

    /// The same grid of arrays, which lies at these `coordinates`.
    fn with_coordinates(&self, coordinates: &Coordinates) -> Self {
        Self::of_arrays(self.engine().clone(), Some(coordinates))
    }

    /// The name of the unit of the outputs, and how many of the grid's own units it is.
    fn output_unit(&self) -> (String, f64) {
        (self.0.output_unit(), self.0.output_unit_size())
    }

    /// The distance called `name` in the grid's own unit, from text such as `2h` or from a number
    /// in the unit of the outputs.
    pub fn distance(&self, name: &str, given: &Bound<'_, PyAny>) -> PyResult<f64> {
        let amount = match given.cast::<PyString>() {
            Ok(text) => text.to_str()?.parse().map_err(errors::files)?,
            Err(_) => number(name, given)?.into(),
        };
        self.0.distance(amount).map_err(errors::files)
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
    fn layers(&self) -> Vec<String> {
        layers::of(self.engine()).into_iter().map(|(name, _)| name).collect()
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

    /// One of its layers: a mask in booleans, and any other as a float or an array of floats.
    fn layer<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        let is_mask = layers::PLAIN.iter().any(|it| it.is_mask && it.name == name);
        Ok(match layers::named(self.engine(), name) {
            Some(PerCell::Uniform(value)) => Some(PyFloat::new(py, value).into_any()),
            Some(PerCell::Layer(it)) if is_mask => self.mask(py, Some(&it))?.map(Bound::into_any),
            Some(PerCell::Layer(it)) => self.values(py, Some(&it))?.map(Bound::into_any),
            None => None,
        })
    }

    fn unknown<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<bool>>>> {
        self.mask(py, self.0.unknown())
    }

    /// How far a step leads, and how far a wall can matter in a raster of `shape`.
    fn reach(&self, shape: Pair) -> (usize, Pair) {
        let walls = chunks::wall_reach(self.engine(), Shape::new(shape.0, shape.1));
        (chunks::step_reach(self.engine()), walls)
    }

    fn wall_rules(&self) -> Vec<&'static str> {
        chunks::wall_rules(self.engine())
    }

    fn derived_costs<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<f64>>>> {
        self.values(py, chunks::derived_costs(self.engine()))
    }

    fn wall_distance<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let grid = self.engine().clone();
        let distances =
            interrupt::run_over(py, grid.shape().cells(), move || grid.wall_distance())?;
        crate::memory::owning_view(py, distances, self.engine().shape())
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
        blocked_ends: bool,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let (py, grid) = (starts.py(), self.engine());
        let checked = |given| points::many(given, grid.shape(), grid.rules().wrap);
        let (starts, ends) = (checked(starts)?, checked(ends)?);
        let is_free =
            |index: usize| grid.line_of_sight_with(starts[index], ends[index], blocked_ends);
        Ok(PyArray1::from_vec(py, points::answer_each(py, starts.len().min(ends.len()), is_free)?))
    }

    fn neighbours<'py>(&self, py: Python<'py>, cell: (i64, i64)) -> PyResult<Bound<'py, PyDict>> {
        let found = self.engine().neighbours(cells::one(cell, self.engine().shape())?);
        let found = found.map_err(errors::engine)?.into_iter();
        found.map(|(cell, cost)| (cells::pair(cell), cost)).into_py_dict(py)
    }

    /// See [`cells::plain`].
    fn plain_cells<'py>(&self, given: &Bound<'py, PyAny>) -> PyResult<Option<Cells<'py>>> {
        cells::plain(given, self.engine().shape())
            .map(|it| cells::to_array(given.py(), &it))
            .transpose()
    }

    /// Whether any of the cells is open.
    fn is_any_open(&self, cells: &Cells<'_>) -> PyResult<bool> {
        let is_open = |&[row, col]: &[i64; 2]| self.engine().is_open((row as usize, col as usize));
        Ok(Lent::new(cells)?.as_ref().as_chunks().0.iter().any(is_open))
    }

    fn snap(
        &self,
        cell: (i64, i64),
        offset: [f64; 2],
        within: &Bound<'_, PyAny>,
    ) -> PyResult<Option<Pair>> {
        let (cell, length) =
            (cells::one(cell, self.engine().shape())?, self.length("within", within)?);
        let point = Point::new(cell.row as f64 + offset[0], cell.col as f64 + offset[1]);
        let snap = || self.engine().snap_point_with(point, length, &*interrupt::monitor());
        Ok(interrupt::run(within.py(), snap)?.map(cells::pair))
    }
}

/// The first row of each floor in a stack of floors with these `shapes`.
#[pyfunction]
pub(crate) fn floor_tops(shapes: Vec<Pair>, hex: Option<&str>) -> PyResult<Vec<usize>> {
    let shapes = allocate::collect(shapes.into_iter().map(|(rows, cols)| Shape::new(rows, cols)))?;
    let hex = hex.map(str::parse).transpose().map_err(errors::engine)?;
    wayfield::support::floor_tops(&shapes, hex).map_err(errors::engine)
}
