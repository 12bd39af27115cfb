//! Readers for the layers that few grids have.

use super::formula::cell_cost;
use super::layer::{Layer, PerCell, PerCellReader, Reader};
use super::layers::Layers;
use super::pace::EastNorth;
use super::rules::Compass;

/// The layers of `on_foot`, `by_bicycle`, `current` and `steps`. They are kept out of the
/// [`Stepper`](super::Stepper) itself, which every query makes, so that it stays small.
#[derive(Clone)]
pub(super) struct OptionalLayers<'g> {
    pub on_foot: Option<Reader<'g>>,
    pub by_bicycle: Option<Reader<'g>>,
    pub current: Option<[PerCellReader<'g>; 2]>,
    /// By the step's name.
    pub factors: [Option<PerCellReader<'g>>; 16],
}

impl<'g> OptionalLayers<'g> {
    /// The readers, if the grid has any of these layers.
    #[inline]
    pub fn of(layers: &'g Layers) -> Option<Box<Self>> {
        let has_any = layers.on_foot.is_some()
            || layers.by_bicycle.is_some()
            || layers.current.is_some()
            || !layers.steps.is_empty();
        has_any.then(|| Self::new(layers))
    }

    #[cold]
    fn new(layers: &'g Layers) -> Box<Self> {
        let mut factors = [None; 16];
        for (name, factor) in &layers.steps {
            factors[*name as usize] = Some(factor.reader());
        }
        Box::new(Self {
            on_foot: layers.on_foot.as_ref().map(Layer::reader),
            by_bicycle: layers.by_bicycle.as_ref().map(Layer::reader),
            current: layers.current.as_ref().map(|parts| parts.each_ref().map(PerCell::reader)),
            factors,
        })
    }

    /// Every layer among them.
    pub fn layers(&self) -> impl Iterator<Item = &Reader<'g>> {
        let others = self.current.iter().flatten().chain(self.factors.iter().flatten());
        self.on_foot.iter().chain(&self.by_bicycle).chain(others.filter_map(PerCellReader::layer))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn is_on_foot(&self, index: usize) -> bool {
        self.on_foot.as_ref().is_some_and(|layer| layer.is_true(index))
    }

    pub fn is_by_bicycle(&self, index: usize) -> bool {
        self.by_bicycle.as_ref().is_some_and(|layer| layer.is_true(index))
            && !self.is_on_foot(index)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn current(&self, index: usize) -> EastNorth {
        self.current
            .as_ref()
            .map_or([0.0; 2], |[east, north]| [east.value(index), north.value(index)])
    }

    /// The factor on the step `name` out of the cell at `index`, which is infinite if it forbids
    /// the step.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn factor(&self, name: Compass, index: usize) -> f64 {
        self.factors[name as usize].as_ref().map_or(1.0, |factor| cell_cost(factor.value(index)))
    }
}
