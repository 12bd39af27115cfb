//! The door: every layer and rule is checked here, once.

use std::sync::Arc;

use super::{Grid, Map, Traits, clearance};
use crate::rules::Lengths;
use crate::rules::formula::Gates;
use crate::tuning::Tuning;
use crate::{Error, Layer, Result, Rules, Shape};

/// Gathers a [`Grid`]'s layers and rules.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GridBuilder<'a> {
    passable: Option<Layer<'a>>,
    cost: Option<Layer<'a>>,
    height: Option<Layer<'a>>,
    rules: Rules,
    tuning: Tuning,
}

impl<'a> GridBuilder<'a> {
    /// Which cells are open: true or 1, against false, 0 or nodata.
    pub fn passable(mut self, layer: Layer<'a>) -> Self {
        self.passable = Some(layer);
        self
    }

    /// The cost per unit of length, which is 1 without this layer. 0 is free. Infinity, NaN and
    /// nodata block a cell, and a negative cost is refused.
    pub fn cost(mut self, layer: Layer<'a>) -> Self {
        self.cost = Some(layer);
        self
    }

    /// Heights, for the rules that need them. NaN and nodata block a cell, and an infinite height
    /// is refused.
    pub fn height(mut self, layer: Layer<'a>) -> Self {
        self.height = Some(layer);
        self
    }

    /// The rules of movement.
    pub fn rules(mut self, rules: Rules) -> Self {
        self.rules = rules;
        self
    }

    #[cfg(feature = "testing")]
    #[doc(hidden)]
    pub fn tuning(mut self, tuning: Tuning) -> Self {
        self.tuning = tuning;
        self
    }

    /// Checks the layers and the rules, in one pass over each layer.
    pub fn build(self) -> Result<Grid<'a>> {
        let shape = self.shape()?;
        let Self { passable, cost, height, rules, tuning } = self;
        rules.check(shape, height.is_some())?;
        let (lengths, gates) = (Lengths::new(&rules)?, Gates::new(&rules));
        let layers = [passable.as_ref(), cost.as_ref(), height.as_ref()];
        let traits = Traits::survey(layers, &rules, &lengths, tuning.level)?;
        let (cleared, routing) = (None, Default::default());
        let mut map = Map {
            shape,
            passable,
            cost,
            height,
            cleared,
            rules,
            lengths,
            gates,
            traits,
            tuning,
            routing,
        };
        if map.rules.clearance > 0.0 && map.traits.has_blocked {
            map.cleared = Some(clearance::cleared(&map)?);
        }
        Ok(Grid(Arc::new(map)))
    }

    fn shape(&self) -> Result<Shape> {
        let named = [("passable", &self.passable), ("cost", &self.cost), ("height", &self.height)];
        let layers = named.into_iter().filter_map(|(name, layer)| Some((name, layer.as_ref()?)));
        let (first, first_layer) = layers.clone().next().ok_or(Error::NoLayer)?;
        let shape = first_layer.shape();
        for (name, layer) in layers {
            if layer.shape() != shape {
                let (first_shape, second_shape) = (shape, layer.shape());
                return Err(Error::ShapeMismatch {
                    first,
                    first_shape,
                    second: name,
                    second_shape,
                });
            }
            if layer.len() != shape.cells() {
                return Err(Error::WrongLength { layer: name, shape, len: layer.len() });
            }
        }
        let fits = |side: usize| u32::try_from(side).is_ok_and(|side| side > 0);
        if fits(shape.rows) && fits(shape.cols) {
            Ok(shape)
        } else {
            Err(Error::BadShape { shape })
        }
    }
}
