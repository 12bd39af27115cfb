//! Collects features whose attributes come as names with values.

use std::collections::HashMap;

use geo_types::Geometry;

use super::features::{Attribute, Feature, Features};
use crate::error::Result;
use crate::memory;

#[derive(Default)]
pub(crate) struct FeaturesBuilder {
    features: Features,
    /// Each column's index, and the last row that has a value in it.
    columns: HashMap<String, (usize, usize)>,
}

impl FeaturesBuilder {
    /// Adds a feature. A name that it has twice gains an underscore the second time.
    pub fn push(
        &mut self,
        geometry: Option<Geometry>,
        attributes: impl IntoIterator<Item = (impl Into<String>, Attribute)>,
    ) -> Result<()> {
        let (row, mut values) = (self.features.rows.len(), Vec::new());
        for (name, value) in attributes {
            let mut name = name.into();
            while self.columns.get(&name).is_some_and(|column| column.1 == row) {
                name.push('_');
            }
            let column = self.columns.entry(name).or_insert_with_key(|name| {
                self.features.columns.push(name.clone());
                (self.features.columns.len() - 1, row)
            });
            column.1 = row;
            values.push((column.0, value));
        }
        memory::push(&mut self.features.rows, Feature::new(geometry, values))
    }

    pub fn finish(self) -> Features {
        self.features
    }
}
