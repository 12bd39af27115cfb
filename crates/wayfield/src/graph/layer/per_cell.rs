//! A quantity that is either the same everywhere, or a layer.

use super::{Layer, Reader};

/// One number for all cells, or a layer with a number for each.
///
/// A number, a `bool` and a [`Layer`] all convert to it. True is 1, and false is a missing value.
#[derive(Clone, Debug)]
pub enum PerCell<'a> {
    /// The same number everywhere.
    Uniform(f64),
    /// A number for each cell.
    Layer(Layer<'a>),
}

impl<'a> PerCell<'a> {
    /// The layer, if this is one.
    pub fn layer(&self) -> Option<&Layer<'a>> {
        match self {
            Self::Uniform(_) => None,
            Self::Layer(layer) => Some(layer),
        }
    }

    /// The same quantity with the opposite sign.
    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Self::Uniform(value) => Self::Uniform(-value),
            Self::Layer(layer) => {
                let scale = layer.scale;
                Self::Layer(layer.scaled(-scale.factor, -scale.offset))
            }
        }
    }

    pub(crate) fn reader(&self) -> PerCellReader<'_> {
        match self {
            Self::Uniform(value) => PerCellReader::Uniform(*value),
            Self::Layer(layer) => PerCellReader::Layer(layer.reader()),
        }
    }
}

impl From<f64> for PerCell<'_> {
    fn from(value: f64) -> Self {
        Self::Uniform(value)
    }
}

impl From<bool> for PerCell<'_> {
    fn from(value: bool) -> Self {
        Self::Uniform(if value { 1.0 } else { f64::NAN })
    }
}

impl<'a> From<Layer<'a>> for PerCell<'a> {
    fn from(layer: Layer<'a>) -> Self {
        Self::Layer(if layer.is_boolean { layer.nodata(0.0) } else { layer })
    }
}

/// A [`PerCell`] that is ready for reading many cells.
#[derive(Clone, Copy)]
pub(crate) enum PerCellReader<'a> {
    Uniform(f64),
    Layer(Reader<'a>),
}

impl<'a> PerCellReader<'a> {
    #[inline(always)]
    pub fn value(&self, index: usize) -> f64 {
        match self {
            Self::Uniform(value) => *value,
            Self::Layer(layer) => layer.value(index),
        }
    }

    pub fn layer(&self) -> Option<&Reader<'a>> {
        match self {
            Self::Uniform(_) => None,
            Self::Layer(layer) => Some(layer),
        }
    }
}
