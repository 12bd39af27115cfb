//! Asking for a field.

use std::fmt;
use std::sync::Arc;

use super::{Field, Origin, Source, source};
use crate::rules::Heading;
use crate::rules::formula::with_slack;
use crate::search::{Goals, Job};
use crate::tuning::thread_count;
use crate::{Buffer, Distance, Error, Grid, Monitor, Result};

/// A field that is yet to be solved.
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct FieldQuery<'a> {
    grid: Grid<'a>,
    heading: Heading,
    sources: Vec<Source>,
    limit: f64,
    snap: f64,
    threads: usize,
    monitor: Option<Arc<dyn Monitor>>,
}

impl<'a> Grid<'a> {
    /// The cost of travelling from the nearest of `sources` to each cell.
    pub fn field_from(
        &self,
        sources: impl IntoIterator<Item = impl Into<Source>>,
    ) -> FieldQuery<'a> {
        self.query(Heading::From, sources.into_iter().map(Into::into).collect())
    }

    /// The cost of travelling from each cell to the nearest of `sources`.
    pub fn field_to(&self, sources: impl IntoIterator<Item = impl Into<Source>>) -> FieldQuery<'a> {
        self.query(Heading::To, sources.into_iter().map(Into::into).collect())
    }

    fn query(&self, heading: Heading, sources: Vec<Source>) -> FieldQuery<'a> {
        let (grid, limit) = (self.clone(), f64::INFINITY);
        FieldQuery { grid, heading, sources, limit, snap: 0.0, threads: 0, monitor: None }
    }
}

impl<'a> FieldQuery<'a> {
    /// Leaves the cells beyond this distance unreached, and spends no time on them.
    pub fn limit(mut self, limit: f64) -> Self {
        self.limit = limit;
        self
    }

    /// Moves a source on a blocked cell to the nearest open cell within this length, as
    /// [`Grid::snap`] does. Without it, such a source is an error.
    pub fn snap(mut self, within: f64) -> Self {
        self.snap = within;
        self
    }

    /// The most threads to use; 0, the default, is one for each core. The result is the same.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Reports progress to `monitor`, which may cancel. The field keeps it, for
    /// [`Field::direction`] and [`Field::nearest`].
    pub fn monitor(mut self, monitor: Arc<dyn Monitor>) -> Self {
        self.monitor = Some(monitor);
        self
    }

    /// Solves the field in `f64`, in new memory.
    pub fn solve(self) -> Result<Field<'a>> {
        let buffer = Buffer::zeroed(self.grid.shape().cells())?;
        self.solve_into(buffer)
    }

    /// Solves the field into an owned or borrowed buffer of `f64` or `u32`, one for each cell.
    ///
    /// `u32` is refused if a step can be a fraction, or if a distance does not fit.
    pub fn solve_into<D, B>(self, mut buffer: B) -> Result<Field<'a, D, B>>
    where
        D: Distance,
        B: AsRef<[D]> + AsMut<[D]>,
    {
        let limit = self.limit;
        let origin = self.into_origin(buffer.as_ref().len())?;
        origin.job(with_slack(limit)).solve(D::either_mut(buffer.as_mut()))?;
        Ok(Field::new(origin, buffer))
    }

    fn into_origin(self, len: usize) -> Result<Origin<'a>> {
        let Self { grid, heading, sources, limit, snap, threads, monitor } = self;
        if len != grid.shape().cells() {
            return Err(Error::WrongLength { layer: "the output", shape: grid.shape(), len });
        }
        if limit.is_nan() {
            return Err(Error::bad_rule("limit", "must be a number, not NaN"));
        }
        let (seeds, snapped) = source::seeds(&grid.0, &sources, snap)?;
        Ok(Origin { grid, heading, seeds, snapped, threads: thread_count(threads), monitor })
    }
}

impl Origin<'_> {
    fn job(&self, limit: f64) -> Job<'_> {
        let Self { grid, heading, seeds, threads, monitor, .. } = self;
        let (heading, threads, monitor) = (*heading, *threads, monitor.as_deref());
        Job {
            map: &grid.0,
            heading,
            seeds,
            limit,
            goals: Goals::Everywhere,
            guide: None,
            is_clear: false,
            threads,
            monitor,
        }
    }
}

impl fmt::Debug for FieldQuery<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut query = f.debug_struct("FieldQuery");
        query
            .field("grid", &self.grid)
            .field("sources", &self.sources.len())
            .finish_non_exhaustive()
    }
}
