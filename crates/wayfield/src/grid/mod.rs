//! The handle that users hold: a graph, with the indexes and scratch space that its queries share.

mod change;
mod history;
mod stack;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use change::Change;
use history::History;
pub use stack::{Stack, floor_tops, stack};

use crate::base::{
    Blockage, Buffer, Cell, Error, Monitor, Point, Result, Shape, Tuning, brief_debug, collect,
};
use crate::graph::{
    Compass, Graph, Layer, Layers, Link, Moves, Overlay, PerCell, Rules, Snap, Stepper,
};
use crate::index::Indexes;
use crate::solve::SearcherPool;

/// A map with its rules of movement. Threads may share it, and cloning it is cheap. It changes only
/// by [`set`](Self::set), which leaves its clones as they are.
pub struct Grid<'a>(
    pub(crate) Arc<Shared<'a>>,
    /// The copies that it had before some edits, for later edits to use again.
    Vec<Arc<Shared<'a>>>,
);

impl Clone for Grid<'_> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), Vec::new())
    }
}

/// What the clones of a [`Grid`] share.
pub(crate) struct Shared<'a> {
    pub graph: Graph<'a>,
    pub indexes: Indexes,
    pub searchers: Arc<SearcherPool>,
    pub history: History,
}

impl<'a> Grid<'a> {
    /// Starts a grid, which needs at least one layer.
    pub fn builder() -> GridBuilder<'a> {
        GridBuilder::default()
    }

    /// A builder with this grid's layers and rules, for a grid that differs in some of them.
    pub fn to_builder(&self) -> GridBuilder<'a> {
        let graph = &self.0.graph;
        GridBuilder {
            layers: graph.layers.clone(),
            rules: self.rules().clone(),
            tuning: graph.tuning,
            failure: None,
        }
    }

    /// The grid's extent.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.0.graph.shape
    }

    /// The rules of movement.
    pub fn rules(&self) -> &Rules {
        self.0.graph.given_rules()
    }

    /// The layer of open cells, as it was given.
    pub fn passable(&self) -> Option<&Layer<'a>> {
        self.0.graph.layers.passable.as_ref()
    }

    /// The cost layer.
    pub fn cost(&self) -> Option<&Layer<'a>> {
        self.0.graph.layers.cost.as_ref()
    }

    /// The height layer.
    pub fn height(&self) -> Option<&Layer<'a>> {
        self.0.graph.layers.height.as_ref()
    }

    /// The layer of the cells that are crossed on foot.
    pub fn on_foot(&self) -> Option<&Layer<'a>> {
        self.0.graph.layers.on_foot.as_ref()
    }

    /// The layer of the cells that are crossed by bicycle.
    pub fn by_bicycle(&self) -> Option<&Layer<'a>> {
        self.0.graph.layers.by_bicycle.as_ref()
    }

    /// The layer of the cells that are unknown.
    pub fn unknown(&self) -> Option<&Layer<'a>> {
        self.0.graph.layers.unknown.as_ref()
    }

    /// The current's parts toward the east and toward the north.
    pub fn current(&self) -> Option<&[PerCell<'a>; 2]> {
        self.0.graph.layers.current.as_ref()
    }

    /// The factors on steps.
    pub fn steps(&self) -> &[(Compass, PerCell<'a>)] {
        &self.0.graph.layers.steps
    }

    /// The links, as they were given.
    pub fn links(&self) -> &[Link] {
        &self.0.graph.layers.links
    }

    /// For each cell, row after row, the straight-line distance from its centre to that of the
    /// nearest wall, or infinity if there is no wall. A wall is a cell that a layer blocks, unless
    /// it is unknown. The line follows the spacing and crosses seams, and the grid's edge is no wall.
    ///
    /// It is refused where the spacing varies by row.
    pub fn wall_distance(&self) -> Result<Buffer<f64>> {
        self.0.graph.wall_distance()
    }

    /// Whether `cell` lies on the grid, and neither a layer nor a rule blocks it.
    pub fn is_open(&self, cell: impl Into<Cell>) -> bool {
        let cell = cell.into();
        self.shape().contains(cell) && self.stepper().is_open(cell)
    }

    /// What blocks `cell`, if it lies on the grid and is not open.
    pub fn blockage(&self, cell: impl Into<Cell>) -> Option<Blockage> {
        let cell = cell.into();
        (self.shape().contains(cell) && !self.is_open(cell)).then(|| self.stepper().blockage(cell))
    }

    /// `cell` if it is open, or else the nearest open cell within the length `within`, if any.
    ///
    /// "Nearest" is in a straight line, by the spacing at `cell`, across seams too; a tie goes to
    /// the first cell in row-major order. A place stays on its own side of the walls, which are the
    /// cells that a layer blocks: it leaves a wall by the shortest way, and where clearance blocks
    /// it, it moves along a line that passes through no wall.
    pub fn snap(&self, cell: impl Into<Cell>, within: f64) -> Result<Option<Cell>> {
        self.snap_point(self.0.graph.check(cell.into())?.into(), within)
    }

    /// The cell that `point` lies in if that is open, or else what [`snap`](Self::snap) finds when
    /// it measures from the point itself.
    pub fn snap_point(&self, point: Point, within: f64) -> Result<Option<Cell>> {
        self.snap_point_with(point, within, &|_| ControlFlow::Continue(()))
    }

    /// The same as [`snap_point`](Self::snap_point), with a `monitor` that may cancel it.
    pub fn snap_point_with(
        &self,
        point: Point,
        within: f64,
        monitor: &dyn Monitor,
    ) -> Result<Option<Cell>> {
        let snap = Snap { within, monitor: Some(monitor) };
        self.stepper().snap(self.0.graph.cell_at(point)?, point, snap)
    }

    /// This any-angle grid with 8 or 16 `moves`, for one query.
    pub(crate) fn with_moves(&self, moves: Moves) -> Result<Self> {
        let (graph, indexes) = (self.0.graph.with_moves(moves)?, self.0.indexes.for_other_moves());
        let (searchers, history) = (self.0.searchers.clone(), History::default());
        Ok(Self(Arc::new(Shared { graph, indexes, searchers, history }), Vec::new()))
    }

    /// This grid under the overlay of one query.
    pub(crate) fn with_overlay(&self, overlay: Arc<Overlay>) -> Result<Self> {
        let (graph, indexes) =
            (self.0.graph.with_overlay(Some(overlay))?, self.0.indexes.for_overlay());
        let (searchers, history) = (self.0.searchers.clone(), History::at(self.0.history.version));
        Ok(Self(Arc::new(Shared { graph, indexes, searchers, history }), Vec::new()))
    }

    #[inline]
    pub(crate) fn stepper(&self) -> Stepper<'_> {
        Stepper::new(&self.0.graph)
    }
}

brief_debug!(Grid<'_>, |it| shape: it.shape(), rules: it.rules());

/// Gathers a [`Grid`]'s layers and rules.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GridBuilder<'a> {
    layers: Layers<'a>,
    rules: Rules,
    tuning: Tuning,
    /// Why the links could not be gathered. Building reports that.
    failure: Option<Error>,
}

impl<'a> GridBuilder<'a> {
    /// Which cells are open: true or 1, against false, 0 or nodata.
    pub fn passable(mut self, layer: Layer<'a>) -> Self {
        self.layers.passable = Some(layer);
        self
    }

    /// The cost per unit of length, which is 1 without this layer. 0 is free. Infinity, NaN and
    /// nodata block a cell, and a negative cost is refused.
    pub fn cost(mut self, layer: Layer<'a>) -> Self {
        self.layers.cost = Some(layer);
        self
    }

    /// Heights, for the rules that need them. NaN and nodata block a cell, and an infinite height
    /// is refused.
    pub fn height(mut self, layer: Layer<'a>) -> Self {
        self.layers.height = Some(layer);
        self
    }

    /// Which cells are crossed on foot. At the slope `s`, their cost is multiplied by
    /// `exp(3.5 (|s + 0.05| − 0.05))`, which is Tobler's formula relative to level ground. The
    /// other cells keep their cost on any slope. It needs heights.
    pub fn on_foot(mut self, layer: Layer<'a>) -> Self {
        self.layers.on_foot = Some(layer);
        self
    }

    /// Which cells are crossed by bicycle, unless they are crossed [on foot](Self::on_foot). Their
    /// cost is in seconds a metre on level ground. On a slope the rider keeps the power that this
    /// takes, up to twice the speed. It needs heights.
    pub fn by_bicycle(mut self, layer: Layer<'a>) -> Self {
        self.layers.by_bicycle = Some(layer);
        self
    }

    /// Which cells are unknown. They are blocked, but are no walls to clearance or inflation,
    /// whatever the other layers say of them.
    pub fn unknown(mut self, layer: Layer<'a>) -> Self {
        self.layers.unknown = Some(layer);
        self
    }

    /// The velocity of the water or air, for a craft with a [speed](field@Rules::speed). North is
    /// toward row 0. NaN and nodata block a cell.
    pub fn current(mut self, east: impl Into<PerCell<'a>>, north: impl Into<PerCell<'a>>) -> Self {
        self.layers.current = Some([east.into(), north.into()]);
        self
    }

    /// A factor on the cost of the step `name` out of each cell. False, infinity, NaN and nodata
    /// forbid the step, and true is 1.
    ///
    /// ```
    /// use wayfield::{Compass, Grid, Layer};
    ///
    /// let aisle = Grid::builder().passable(Layer::new(1, 3, [true; 3]));
    /// let aisle = aisle.step(Compass::E, 2.0).step(Compass::W, false).build()?;
    /// assert_eq!(aisle.field_from([(0, 1)]).solve()?.distances(), [f64::INFINITY, 0.0, 2.0]);
    /// # Ok::<(), wayfield::Error>(())
    /// ```
    pub fn step(mut self, name: Compass, factor: impl Into<PerCell<'a>>) -> Self {
        self.layers.set_step(name, factor.into());
        self
    }

    /// One-way jumps between any two cells, such as stairs, portals and ferries. They replace any
    /// that were given before.
    ///
    /// ```
    /// use wayfield::{Grid, Layer};
    ///
    /// let floors = Grid::builder().passable(Layer::new(1, 5, [true, true, false, true, true]));
    /// let floors = floors.links([((0, 1), (0, 3), 0.5)]).build()?;
    /// assert_eq!(floors.route((0, 0), (0, 4)).find()?.cost(), 2.5);
    /// # Ok::<(), wayfield::Error>(())
    /// ```
    pub fn links(mut self, links: impl IntoIterator<Item = impl Into<Link>>) -> Self {
        match collect(links.into_iter().map(Into::into)) {
            Ok(links) => self.layers.links = links.into(),
            Err(error) => self.failure = Some(error),
        }
        self
    }

    /// The rules of movement.
    pub fn rules(mut self, rules: Rules) -> Self {
        self.rules = rules;
        self
    }

    /// How the engine runs, for tests that must reach each of its paths.
    #[cfg(feature = "testing")]
    pub fn tuning(mut self, tuning: Tuning) -> Self {
        self.tuning = tuning;
        self
    }

    /// Checks the layers and the rules, in one pass over each layer.
    pub fn build(self) -> Result<Grid<'a>> {
        self.failure.map_or(Ok(()), Err)?;
        let graph = Graph::new(self.layers, self.rules, self.tuning)?;
        let (indexes, searchers, history) = Default::default();
        Ok(Grid(Arc::new(Shared { graph, indexes, searchers, history }), Vec::new()))
    }
}
