//! Volumes and their queries. Arrays cross as one row of all cells, in the volume's order.

use std::path::PathBuf;

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayfield::support::collect;
use wayfield::{Cell, Order, Shape, VolumeRules, VolumeSource, Voxel};
use wayfield_io::{VolumeMap, VolumeOptions, VolumeProduct};
use wayfield_request::{RuleValue, set_volume_rule};

use crate::layer::LayerArray;
use crate::memory::{LentMut, view};
use crate::rules::rule_value;
use crate::{allocate, errors, interrupt};

/// Cells as one row of indexes, and whether they come from a mask, whose blocked cells are left out.
#[derive(FromPyObject)]
pub(crate) struct Places<'py>(PyReadonlyArray1<'py, usize>, bool);

impl Places<'_> {
    fn cells(&self) -> PyResult<&[Voxel]> {
        Ok(self.0.as_slice()?.as_chunks().0)
    }

    /// A place for each cell.
    fn each(&self) -> PyResult<Vec<VolumeSource>> {
        let place = |&cell: &Voxel| if self.1 { VolumeSource::area([cell]) } else { cell.into() };
        allocate::collect(self.cells()?.iter().map(place))
    }

    fn all(&self) -> PyResult<VolumeSource> {
        Ok(VolumeSource::area(self.cells()?.iter().copied()))
    }
}

/// The rules in `given`. A sequence of numbers becomes a word with commas.
fn named_rules(given: &Bound<'_, PyDict>) -> PyResult<Vec<(String, RuleValue)>> {
    let listed = |numbers: Vec<f64>| Vec::from_iter(numbers.iter().map(f64::to_string)).join(",");
    let value = |value: Bound<'_, PyAny>| {
        value.extract().map_or_else(|_| rule_value(&value), |it| RuleValue::Word(listed(it)))
    };
    given.iter().map(|(name, given)| Ok((name.extract()?, value(given)))).collect()
}

/// Whether a file holds a volume and not a grid.
#[pyfunction]
pub(crate) fn is_volume(path: PathBuf) -> bool {
    wayfield_io::is_volume(&path)
}

/// Reads the files of `map`, `cost` and `image`.
#[pyfunction]
pub(crate) fn read_volume(
    paths: [Option<PathBuf>; 3],
    walls: Option<String>,
    nodata: Option<f64>,
    max_cells: Option<u64>,
    rules: &Bound<'_, PyDict>,
) -> PyResult<Volume> {
    let mut options = VolumeOptions::default();
    [options.map, options.cost, options.image] = paths;
    (options.walls, options.nodata, options.max_cells) = (walls, nodata, max_cells);
    (options.rules, options.progress) = (named_rules(rules)?, interrupt::progress());
    let map = interrupt::run_apart(rules.py(), move || VolumeMap::read(&options))?;
    map.map(Volume).map_err(errors::files)
}

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Volume(VolumeMap);

#[pymethods]
impl Volume {
    /// `layers` are `passable`, `cost` and `image`, and `header` is what [`Self::header`] gave.
    #[new]
    fn new(
        shape: [usize; 3],
        is_fortran: bool,
        layers: [Option<LayerArray<'_>>; 3],
        rules: &Bound<'_, PyDict>,
        header: Option<&[u8]>,
    ) -> PyResult<Self> {
        let (py, given, mut rules) = (rules.py(), named_rules(rules)?, VolumeRules::new());
        for (name, value) in given {
            set_volume_rule(&mut rules, &name, value).map_err(errors::files)?;
        }
        let order = if is_fortran { Order::Fortran } else { Order::C };
        let mut builder = wayfield::Volume::builder(shape).order(order).rules(rules);
        let setters = [
            wayfield::VolumeBuilder::passable,
            wayfield::VolumeBuilder::cost,
            wayfield::VolumeBuilder::image,
        ];
        for (layer, set) in layers.iter().zip(setters) {
            if let Some(layer) = layer {
                builder = set(builder, layer.layer()?);
            }
        }
        let volume = interrupt::run(py, || builder.monitor(interrupt::monitor()).build())?;
        let map = VolumeMap::new(volume, interrupt::progress());
        header.into_iter().try_fold(map, VolumeMap::with_header).map(Self).map_err(errors::files)
    }

    #[getter]
    fn shape(&self) -> (usize, usize, usize) {
        self.0.volume().shape().into()
    }

    #[getter]
    fn is_fortran(&self) -> bool {
        self.0.volume().order() == Order::Fortran
    }

    #[getter]
    fn header(&self) -> Option<Vec<u8>> {
        self.0.header()
    }

    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (rules, dict) = (self.0.volume().rules(), PyDict::new(py));
        let axes = Vec::from_iter((0..3).filter(|&axis| rules.wrap[axis]));
        dict.set_item("moves", rules.moves as u8)?;
        dict.set_item("corners", rules.corners.to_string())?;
        dict.set_item("spacing", <(f64, f64, f64)>::from(rules.spacing))?;
        dict.set_item("diagonal", rules.diagonal)?;
        dict.set_item("wrap", pyo3::types::PyTuple::new(py, axes)?)?;
        dict.set_item("charge", rules.charge.to_string())?;
        dict.set_item("contrast", rules.contrast)?;
        dict.set_item("clearance", rules.clearance)?;
        Ok(dict)
    }

    /// The values of `passable`, `cost` or `image` by its number, with NaN for nodata.
    fn values<'py>(
        &self,
        py: Python<'py>,
        number: usize,
    ) -> PyResult<Option<Bound<'py, PyArray1<f64>>>> {
        let volume = self.0.volume();
        let Some(layer) =
            [volume.passable(), volume.cost(), volume.image()].into_iter().nth(number).flatten()
        else {
            return Ok(None);
        };
        let values = (0..layer.shape().cols).map(|col| layer.value(Cell::new(0, col)));
        Ok(Some(PyArray1::from_vec(py, allocate::collect(values)?)))
    }

    fn open_cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let volume = self.0.volume().clone();
        let mut open = allocate::with_capacity(volume.shape().iter().product())?;
        let open = interrupt::run_over(py, open.capacity(), move || {
            volume.open_cells().for_each(|is_open| open.push(is_open));
            Ok(open)
        })?;
        Ok(PyArray1::from_vec(py, open))
    }

    /// Solves a field into `out`. `starts` has one number for each source.
    fn field(
        &self,
        to: bool,
        sources: Places<'_>,
        starts: PyReadonlyArray1<'_, f64>,
        options: (f64, usize),
        out: &Bound<'_, PyAny>,
    ) -> PyResult<VolumeField> {
        let (volume, (limit, threads)) = (self.0.volume(), options);
        let sources = sources
            .each()?
            .into_iter()
            .zip(starts.as_slice()?)
            .map(|(source, &start)| source.start(start));
        let query = if to { volume.field_to(sources) } else { volume.field_from(sources) };
        let query = query.limit(limit).threads(threads).monitor(interrupt::monitor());
        let field = match out.cast::<PyArray2<f32>>() {
            Ok(singles) => {
                let buffer = LentMut::new(singles)?;
                Solved::Single(interrupt::run(out.py(), || query.solve_into(buffer))?)
            }
            Err(_) => {
                let buffer = LentMut::new(out.cast::<PyArray2<f64>>()?)?;
                Solved::Double(interrupt::run(out.py(), || query.solve_into(buffer))?)
            }
        };
        Ok(VolumeField(self.0.clone(), field))
    }

    fn route(
        &self,
        py: Python<'_>,
        starts: Places<'_>,
        goals: Places<'_>,
        options: (f64, usize),
    ) -> PyResult<Option<VolumeRoute>> {
        let query =
            self.0.volume().route(starts.all()?, goals.all()?).limit(options.0).threads(options.1);
        Ok(interrupt::run(py, || query.monitor(interrupt::monitor()).solve())?.map(VolumeRoute))
    }

    fn routes(
        &self,
        py: Python<'_>,
        starts: Places<'_>,
        goals: Places<'_>,
        options: (f64, usize),
    ) -> PyResult<Vec<Option<VolumeRoute>>> {
        let pairs = starts.each()?.into_iter().zip(goals.each()?);
        let query = self.0.volume().routes(pairs).limit(options.0).threads(options.1);
        let routes = interrupt::run(py, || query.monitor(interrupt::monitor()).solve())?;
        allocate::check(routes.len(), 256)?;
        allocate::collect(routes.into_iter().map(|route| route.map(VolumeRoute)))
    }

    fn matrix<'py>(
        &self,
        py: Python<'py>,
        sources: Places<'_>,
        targets: Places<'_>,
        options: (f64, usize),
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let query = self
            .0
            .volume()
            .matrix(sources.each()?, targets.each()?)
            .limit(options.0)
            .threads(options.1);
        Ok(PyArray1::from_vec(
            py,
            interrupt::run(py, || query.monitor(interrupt::monitor()).solve())?,
        ))
    }

    fn save_route(&self, py: Python<'_>, path: PathBuf, route: &VolumeRoute) -> PyResult<()> {
        interrupt::run_on_files(py, || self.0.save(&[(&path, VolumeProduct::Route(&route.0))]))
    }
}

enum Solved {
    Single(wayfield::VolumeField<'static, f32, LentMut<f32>>),
    Double(wayfield::VolumeField<'static, f64, LentMut<f64>>),
}

/// Evaluates `$body` with `$field` bound to the field inside a [`Solved`].
macro_rules! with_field {
    ($solved:expr, $field:ident => $body:expr) => {
        match $solved {
            Solved::Single($field) => $body,
            Solved::Double($field) => $body,
        }
    };
}

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct VolumeField(VolumeMap, Solved);

#[pymethods]
impl VolumeField {
    fn nearest<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray2<i32>>> {
        let row = Shape::new(1, this.get().0.volume().shape().iter().product());
        view(this, row, |this| with_field!(&this.1, field => field.nearest()))
    }

    fn farthest(&self, py: Python<'_>) -> Option<((usize, usize, usize), f64)> {
        py.detach(|| match &self.1 {
            Solved::Single(field) => field.farthest().map(|(cell, it)| (cell.into(), it.into())),
            Solved::Double(field) => field.farthest().map(|(cell, it)| (cell.into(), it)),
        })
    }

    fn route(&self, py: Python<'_>, cell: Voxel) -> PyResult<Option<VolumeRoute>> {
        Ok(interrupt::run(py, || with_field!(&self.1, field => field.route(cell)))?
            .map(VolumeRoute))
    }

    /// Saves the distances, or else the nearest sources.
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        of_nearest: bool,
        through: Voxel,
    ) -> PyResult<()> {
        interrupt::run_on_files(py, || {
            let product = match &self.1 {
                solved if of_nearest => {
                    VolumeProduct::Nearest(with_field!(solved, field => field.nearest()?))
                }
                Solved::Single(field) => VolumeProduct::SingleField(field.distances(), through),
                Solved::Double(field) => VolumeProduct::Field(field.distances(), through),
            };
            self.0.save(&[(&path, product)])
        })
    }
}

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct VolumeRoute(wayfield::VolumeRoute);

#[pymethods]
impl VolumeRoute {
    /// The route with one row of indexes as its cells, as a pickle has it.
    #[new]
    fn new(cells: Places<'_>, costs: PyReadonlyArray1<'_, f64>, length: f64) -> PyResult<Self> {
        let (cells, costs) = (
            allocate::collect(cells.cells()?.iter().copied())?,
            allocate::collect(costs.as_slice()?.iter().copied())?,
        );
        let route = wayfield::VolumeRoute::from_parts(cells, costs, length);
        route
            .map(Self)
            .ok_or_else(|| PyValueError::new_err("a route needs a cost for each of its cells"))
    }

    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let indexes = collect(self.0.cells().as_flattened().iter().map(|&index| index as i64));
        PyArray1::from_vec(py, indexes.map_err(errors::engine)?).reshape([self.0.cells().len(), 3])
    }

    #[getter]
    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(PyArray1::from_vec(py, allocate::collect(self.0.costs().iter().copied())?))
    }

    #[getter]
    fn length(&self) -> f64 {
        self.0.length()
    }
}
