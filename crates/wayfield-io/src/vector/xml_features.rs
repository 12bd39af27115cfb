//! Collects the features of KML and GPX, whose positions are longitudes and latitudes on WGS 84.

use std::collections::HashSet;

use geo_types::{Coord, Geometry};

use super::builder::FeaturesBuilder;
use super::features::{Attribute, Features, first_position};
use crate::error::{Result, quoted};
use crate::memory::Allowance;
use crate::number;
use crate::xml::Element;

/// The attributes of one feature, each after its name.
pub(super) type Values = Vec<(String, Attribute)>;

#[derive(Default)]
pub(super) struct XmlFeatures {
    builder: FeaturesBuilder,
    allowance: Allowance,
    pub count: usize,
}

impl XmlFeatures {
    /// Adds a feature. Of its values with one name, the first that is not empty counts.
    pub fn push(&mut self, geometry: Option<Geometry>, mut values: Values) -> Result<()> {
        self.allowance.spend(512 + 256 * values.len())?;
        let (mut seen, empty) = (HashSet::new(), Attribute::Text(String::new()));
        values.retain(|(name, value)| *value != empty && seen.insert(name.clone()));
        self.count += 1;
        self.builder.push(geometry.filter(|it| first_position(it).is_some()), values)
    }

    pub fn finish(self) -> Features {
        Features { crs: Some("EPSG:4326".into()), ..self.builder.finish() }
    }
}

/// Reads a position that `element` gives.
pub(super) fn position(element: &Element, lon: &str, lat: &str) -> Result<Coord> {
    let degrees = |name: &str, text: &str, most: f64| {
        number::finite(text).filter(|value| value.abs() <= most).ok_or_else(|| {
            element.error(format!(
                "the {name} {} is not a number from -{most} to {most}",
                quoted(text)
            ))
        })
    };
    Ok(Coord { x: degrees("longitude", lon, 360.0)?, y: degrees("latitude", lat, 90.0)? })
}
