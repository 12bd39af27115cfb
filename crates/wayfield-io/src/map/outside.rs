//! Tells the land outside a study, where a layer has no data, from walls and barriers inside it.

use std::sync::Arc;

use wayfield::{Cell, Shape};

use super::Map;
use crate::error::Result;
use crate::memory;
use crate::read::Numbers;

/// Which blocked cells of a map's costs or open cells have no data.
#[derive(Clone, Default)]
pub(super) enum Gaps {
    /// None are known to have.
    #[default]
    Unknown,
    /// All that have no cost.
    InCosts,
    /// Those whose bit is set, in the order of the files. A legend and walls block cells in the
    /// same way that nodata does, so the layer no longer tells.
    Marked(Arc<Vec<u64>>),
}

impl Gaps {
    pub fn marked_in(numbers: &Numbers) -> Result<Self> {
        let mut bits = memory::filled(0_u64, numbers.shape().cells().div_ceil(64))?;
        numbers.values().enumerate().for_each(|(index, value)| {
            bits[index / 64] |= u64::from(value.is_nan()) << (index % 64)
        });
        Ok(Self::Marked(Arc::new(bits)))
    }
}

impl Map<'_> {
    /// Whether a blocked cell of a map with coordinates is blocked for want of data.
    pub(crate) fn is_outside(&self, cell: Cell) -> bool {
        let index = Shape::index(self.file_shape(), cell);
        let has_gap = match &self.gaps {
            Gaps::Unknown => false,
            Gaps::InCosts => self.grid.cost().is_some_and(|cost| cost.value(cell).is_nan()),
            Gaps::Marked(bits) => bits[index / 64] >> (index % 64) & 1 == 1,
        };
        self.coordinates.is_some()
            && (has_gap || self.grid.height().is_some_and(|height| height.value(cell).is_nan()))
    }
}
