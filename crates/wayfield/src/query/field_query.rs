//! Asking for a field.

use super::field::{Field, FieldInputs};
use super::options::{Options, setters};
use crate::base::{Buffer, Error, Result, brief_debug};
use crate::graph::{Endpoints, Orientation, Source, with_slack};
use crate::grid::Grid;
use crate::kernel::{Distance, Precision};

/// A field that is yet to be solved.
///
/// A source on a blocked cell is an error, unless `snap` moves it. The field keeps its `monitor`,
/// for [`Field::direction`] and [`Field::nearest`].
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct FieldQuery<'a> {
    pub(super) grid: Grid<'a>,
    orientation: Orientation,
    sources: Vec<Source>,
    limit: f64,
    options: Options,
}

impl<'a> Grid<'a> {
    /// The cost of travelling from the nearest of `sources` to each cell.
    pub fn field_from(
        &self,
        sources: impl IntoIterator<Item = impl Into<Source>>,
    ) -> FieldQuery<'a> {
        self.query(Orientation::Forward, sources)
    }

    /// The cost of travelling from each cell to the nearest of `sources`.
    pub fn field_to(&self, sources: impl IntoIterator<Item = impl Into<Source>>) -> FieldQuery<'a> {
        self.query(Orientation::Backward, sources)
    }

    fn query(
        &self,
        orientation: Orientation,
        sources: impl IntoIterator<Item = impl Into<Source>>,
    ) -> FieldQuery<'a> {
        let (grid, limit) = (self.clone(), f64::INFINITY);
        let mut options = Options::default();
        FieldQuery { grid, orientation, sources: options.gather(sources), limit, options }
    }
}

impl<'a> FieldQuery<'a> {
    /// Leaves the cells beyond this distance unreached, and spends no time on them.
    pub fn limit(mut self, limit: f64) -> Self {
        self.limit = limit;
        self
    }

    setters!();

    /// Solves the field in `f64`, in new memory.
    pub fn solve(self) -> Result<Field<'a>> {
        let buffer = Buffer::zeroed(self.grid.shape().cells())?;
        self.solve_into(buffer)
    }

    /// Solves the field into an owned or borrowed buffer of `f64`, `f32` or `u32`, one for each cell.
    ///
    /// With `f32`, steps are worked out and added up in that type. `u32` is refused if a step can be a fraction, or if a distance does not fit.
    pub fn solve_into<D, B>(self, mut buffer: B) -> Result<Field<'a, D, B>>
    where
        D: Distance,
        B: AsRef<[D]> + AsMut<[D]>,
    {
        let inputs = self.into_inputs(buffer.as_ref().len(), D::PRECISION)?;
        inputs.limited_search().solve(D::either_mut(buffer.as_mut()))?;
        Ok(Field::new(inputs, buffer))
    }

    /// Checks the query, for an output of `len` values.
    pub(super) fn into_inputs(self, len: usize, precision: Precision) -> Result<FieldInputs<'a>> {
        let Self { grid, orientation, sources: places, limit, options } = self;
        options.check()?;
        if len != grid.shape().cells() {
            return Err(Error::WrongLength { layer: "the output", shape: grid.shape(), len });
        }
        if limit.is_nan() {
            return Err(Error::bad_rule("limit", "must be a number, not NaN"));
        }
        let (places, sources, limit) =
            (places.into(), Endpoints::default(), precision.round(with_slack(limit)));
        let query = FieldInputs {
            grid,
            overlaid: None,
            orientation,
            places,
            sources,
            limit,
            precision,
            options,
        };
        query.on(&query.grid)
    }
}

brief_debug!(FieldQuery<'_>, |it| grid: it.grid, sources: it.sources.len());
