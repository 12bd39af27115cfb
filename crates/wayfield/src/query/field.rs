//! Fields: the distance of every cell from its nearest source, and what can be read from that.

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use super::options::Options;
use crate::base::{Buffer, Cell, Error, Result, Shape, brief_debug, get_or_try_init, thread_count};
use crate::graph::{Endpoints, Orientation, Seed, Snapped, Source, Stepper};
use crate::grid::Grid;
use crate::kernel::{Distance, Precision};
use crate::solve::FieldSearch;
use crate::trace::{Directions, SolvedField, all_directions, nearest_sources};

/// The distance of every cell from, or to, its nearest source, as `D` in the buffer `B`.
#[derive(Clone)]
pub struct Field<'a, D = f64, B = Buffer<D>> {
    pub(super) inputs: FieldInputs<'a>,
    pub(super) buffer: B,
    pub(super) derived: Derived,
    distance: PhantomData<D>,
}

/// What a field is solved from.
#[derive(Clone)]
pub(super) struct FieldInputs<'a> {
    pub grid: Grid<'a>,
    /// The same grid under `avoid` and `stop_at`, if the query has those.
    pub overlaid: Option<Grid<'a>>,
    pub orientation: Orientation,
    /// The sources as they were given, and as they lie on this grid.
    pub places: Arc<Vec<Source>>,
    pub sources: Endpoints,
    /// The greatest distance wanted, slack included.
    pub limit: f64,
    pub precision: Precision,
    pub options: Options,
}

/// What is worked out from the distances when it is first asked for.
#[derive(Clone, Default)]
pub(super) struct Derived {
    pub direction: OnceLock<Arc<Directions>>,
    pub nearest: OnceLock<Arc<Buffer<i32>>>,
    pub roots: OnceLock<Vec<Seed>>,
    /// The directions of the shortest of the cheapest routes.
    pub shortest: OnceLock<Directions>,
}

impl<'a, D: Distance, B: AsRef<[D]>> Field<'a, D, B> {
    pub(super) fn new(inputs: FieldInputs<'a>, buffer: B) -> Self {
        Self { inputs, buffer, derived: Derived::default(), distance: PhantomData }
    }

    pub(super) fn solved(&self) -> SolvedField<'_> {
        SolvedField { search: self.inputs.search(), distances: D::either(self.distances()) }
    }

    /// The grid that the field lies on.
    pub fn grid(&self) -> &Grid<'a> {
        &self.inputs.grid
    }

    /// The field's extent.
    pub fn shape(&self) -> Shape {
        self.grid().shape()
    }

    /// Every distance, row after row, with [`Distance::UNREACHED`] where there is none.
    pub fn distances(&self) -> &[D] {
        self.buffer.as_ref()
    }

    /// The distance of `cell`, if it is on the grid and reached.
    pub fn distance(&self, cell: impl Into<Cell>) -> Option<D> {
        let cell = self.grid().0.graph.check(cell.into()).ok()?;
        Some(self.distances()[self.shape().index(cell)]).filter(|&found| found != D::UNREACHED)
    }

    /// For each cell, the code in [`STEPS`](crate::STEPS) of the neighbour one step nearer to the
    /// source, or [`BY_LINK`](crate::BY_LINK), [`AT_SOURCE`](crate::AT_SOURCE) or
    /// [`UNREACHED`](crate::UNREACHED). It is worked out when first asked for.
    ///
    /// Among the steps that give a cell's distance exactly, the lowest code wins; across cells of
    /// cost 0, the fewest steps do. Following it never cycles.
    pub fn direction(&self) -> Result<&[u8]> {
        Ok(&self.directions()?.codes)
    }

    pub(super) fn directions(&self) -> Result<&Arc<Directions>> {
        get_or_try_init(&self.derived.direction, || all_directions(&self.solved()).map(Arc::new))
    }

    /// For each cell, the number of the source where [`direction`](Self::direction) ends, or -1.
    /// It is worked out when first asked for.
    pub fn nearest(&self) -> Result<&[i32]> {
        Ok(self.labels()?)
    }

    pub(super) fn labels(&self) -> Result<&Arc<Buffer<i32>>> {
        let label = || nearest_sources(&self.solved(), self.directions()?).map(Arc::new);
        get_or_try_init(&self.derived.nearest, label)
    }

    /// The sources that were moved off blocked cells.
    pub fn snapped(&self) -> &[Snapped] {
        &self.inputs.sources.snapped
    }

    /// The cells of the sources, open or blocked, and the greatest distance wanted.
    pub(crate) fn seeds_and_limit(&self) -> (impl Iterator<Item = &Seed>, f64) {
        (self.inputs.sources.open.iter().chain(&self.inputs.sources.blocked), self.inputs.limit)
    }

    /// Whether its query had places to avoid or to stop at.
    pub(crate) fn is_overlaid(&self) -> bool {
        self.inputs.overlaid.is_some()
    }

    /// The cells that its query was given to avoid, and to stop at.
    #[doc(hidden)]
    pub fn overlay_cells(&self) -> [&[Cell]; 2] {
        [&self.inputs.options.avoid, &self.inputs.options.stop_at]
    }

    /// Gives the buffer back, for the next query to solve into.
    pub fn into_buffer(self) -> B {
        self.buffer
    }
}

impl<'a> FieldInputs<'a> {
    /// The same query on `grid`, with its sources checked and snapped there.
    pub fn on(&self, grid: &Grid<'a>) -> Result<Self> {
        let (places, options) = (self.places.clone(), self.options.clone());
        let overlaid = options.overlaid(grid, &places, self.orientation)?;
        let stepper = overlaid.as_ref().unwrap_or(grid).stepper();
        let mut sources = Endpoints::new(&stepper, &places, 0, options.snap())?;
        sources.open.iter_mut().for_each(|seed| seed.start = self.precision.round(seed.start));
        let blocked = std::mem::take(&mut sources.blocked);
        match blocked.iter().find(|seed| places[seed.source].point().is_some()) {
            Some(&Seed { cell, source: index, .. }) => {
                Err(Error::BlockedSource { cell, index, blockage: stepper.blockage(cell) })
            }
            None => {
                drop(stepper);
                Ok(Self { grid: grid.clone(), overlaid, places, sources, options, ..*self })
            }
        }
    }

    /// The grid that the search runs on.
    #[inline]
    pub fn searched(&self) -> &Grid<'a> {
        self.overlaid.as_ref().unwrap_or(&self.grid)
    }

    /// The costs of the search's steps.
    #[inline]
    pub fn stepper(&self) -> Stepper<'_> {
        self.searched().stepper().in_precision(self.precision)
    }

    pub fn limited_search(&self) -> FieldSearch<'_> {
        FieldSearch { limit: self.limit, ..self.search() }
    }

    pub fn search(&self) -> FieldSearch<'_> {
        let (threads, monitor) =
            (thread_count(self.options.threads), self.options.monitor.as_deref());
        let (graph, seeds) = (&self.searched().0.graph, &self.sources.open);
        let search = FieldSearch::new(graph, self.orientation, seeds, threads, monitor);
        FieldSearch { precision: self.precision, ..search }
    }
}

brief_debug!([D, B] Field<'_, D, B>, |it| grid: it.inputs.grid);
