//! A volume, and building one.

use std::sync::Arc;

use crate::base::{Lock, Monitor, Result, Tuning, brief_debug};
use crate::graph::{Layer, Sample};
use crate::volume::graph::{Graph, Layers, Order, VolumeRules, Voxel};
use crate::volume::search::Searcher;

/// A map in three dimensions, with its rules of movement. It is `Sync`, and cheap to clone.
///
/// ```
/// use wayfield::{Layer, Volume, VolumeMoves, VolumeRules};
///
/// let rules = VolumeRules::new().moves(VolumeMoves::TwentySix);
/// let volume = Volume::builder([2, 2, 2]).passable(Layer::flat([true; 8])).rules(rules).build()?;
/// let field = volume.field_from([[0, 0, 0]]).solve()?;
/// assert_eq!(field.distance([1, 1, 1]), Some(3_f64.sqrt()));
/// # Ok::<(), wayfield::Error>(())
/// ```
#[derive(Clone)]
pub struct Volume<'a> {
    pub(super) graph: Arc<Graph<'a>>,
    /// Scratch space that routes have left for later ones.
    pub(super) idle_searchers: Arc<Lock<Vec<Searcher>>>,
}

impl<'a> Volume<'a> {
    /// Starts a volume with so many cells along each axis.
    pub fn builder(shape: [usize; 3]) -> VolumeBuilder<'a> {
        let (order, layers, rules, tuning, monitor) = Default::default();
        VolumeBuilder { shape, order, layers, rules, tuning, monitor }
    }

    /// How many cells lie along each axis.
    pub fn shape(&self) -> [usize; 3] {
        self.graph.lattice.shape()
    }

    /// How its layers and fields lie in memory.
    pub fn order(&self) -> Order {
        self.graph.lattice.order
    }

    /// Its rules.
    pub fn rules(&self) -> &VolumeRules {
        &self.graph.rules
    }

    /// The layer `passable`, as it was given.
    pub fn passable(&self) -> Option<&Layer<'a>> {
        self.graph.layers.passable.as_ref()
    }

    /// The layer `cost`, as it was given.
    pub fn cost(&self) -> Option<&Layer<'a>> {
        self.graph.layers.cost.as_ref()
    }

    /// The layer `image`, as it was given.
    pub fn image(&self) -> Option<&Layer<'a>> {
        self.graph.layers.image.as_ref()
    }

    /// Whether `cell` lies in the volume, and neither a layer nor the clearance blocks it.
    pub fn is_open(&self, cell: Voxel) -> bool {
        self.graph.lattice.locate(cell).is_ok_and(|position| self.graph.open.reader().has(position))
    }

    /// Whether each cell [is open](Self::is_open), in the volume's [`Order`].
    pub fn open_cells(&self) -> impl Iterator<Item = bool> {
        let open = self.graph.open.reader();
        self.graph.lattice.positions().map(move |position| open.has(position))
    }
}

brief_debug!(Volume<'_>, |it| shape: it.shape(), rules: it.rules());

/// The layers and rules of a [`Volume`]. It needs at least one layer, each with a value for every
/// cell; [`Layer::flat`] makes one.
#[derive(Clone)]
#[must_use]
pub struct VolumeBuilder<'a> {
    shape: [usize; 3],
    order: Order,
    layers: Layers<'a>,
    rules: VolumeRules,
    tuning: Tuning,
    monitor: Option<Arc<dyn Monitor>>,
}

impl<'a> VolumeBuilder<'a> {
    /// How the layers lie in memory, and so the fields. It is [`Order::C`] by default.
    pub fn order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Cells are open where this is true or 1, and blocked where it is false, 0 or nodata.
    pub fn passable(mut self, layer: Layer<'a>) -> Self {
        self.layers.passable = Some(layer);
        self
    }

    /// The cost for each unit of length. Infinity, NaN and nodata block a cell.
    pub fn cost(mut self, layer: Layer<'a>) -> Self {
        self.layers.cost = Some(layer);
        self
    }

    /// The values whose differences [`contrast`](field@VolumeRules::contrast) charges for. NaN and
    /// nodata block a cell.
    pub fn image(mut self, layer: Layer<'a>) -> Self {
        self.layers.image = Some(layer);
        self
    }

    /// The rules of movement.
    pub fn rules(self, rules: VolumeRules) -> Self {
        Self { rules, ..self }
    }

    /// Reports the progress of [`Self::build`] to `monitor`, which may cancel.
    pub fn monitor(self, monitor: Arc<dyn Monitor>) -> Self {
        Self { monitor: Some(monitor), ..self }
    }

    /// How the searches run, for this project's own tests.
    #[cfg(feature = "testing")]
    pub fn tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// Checks the layers and the rules, and notes the open cells in a bit each.
    pub fn build(self) -> Result<Volume<'a>> {
        let Self { shape, order, layers, rules, tuning, monitor } = self;
        let graph = Graph::new((shape, order), layers, rules, tuning, monitor.as_deref())?;
        Ok(Volume { graph: Arc::new(graph), idle_searchers: Arc::default() })
    }
}

brief_debug!(VolumeBuilder<'_>, |it| shape: it.shape, rules: it.rules);

impl<'a> Layer<'a> {
    /// A layer for a [`Volume`], which gives it its shape. It takes the values that
    /// [`Layer::new`] does.
    pub fn flat<T: Sample>(values: impl AsRef<[T]> + Send + Sync + 'a) -> Self {
        Self::new(1, values.as_ref().len(), values)
    }
}
