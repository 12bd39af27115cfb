//! Collects features whose attributes come as names with values.

use std::collections::HashMap;

use geo_types::Geometry;

use super::features::{Attribute, Feature, Features};
use crate::error::Result;
use crate::memory;

#[derive(Default)]
pub(crate) struct FeaturesBuilder {
    features: Features,
    column_of: HashMap<String, usize>,
}

impl FeaturesBuilder {
    /// Adds a feature. A name that it has twice gains an underscore the second time.
    pub fn push(
        &mut self,
        geometry: Option<Geometry>,
        attributes: impl IntoIterator<Item = (impl Into<String>, Attribute)>,
    ) -> Result<()> {
        let mut values: Vec<(usize, Attribute)> = Vec::new();
        for (name, value) in attributes {
            let mut name = name.into();
            while self
                .column_of
                .get(&name)
                .is_some_and(|column| values.iter().any(|taken| taken.0 == *column))
            {
                name.push('_');
            }
            let column = *self.column_of.entry(name).or_insert_with_key(|name| {
                self.features.columns.push(name.clone());
                self.features.columns.len() - 1
            });
            values.push((column, value));
        }
        values.sort_by_key(|value| value.0);
        memory::push(&mut self.features.rows, Feature::new(geometry, values))
    }

    pub fn finish(self) -> Features {
        self.features
    }
}
