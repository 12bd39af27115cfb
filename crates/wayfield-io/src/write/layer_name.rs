//! The names that a GeoPackage's layer may have.

use super::format::Kind;
use crate::error::{Error, Result, quoted};

/// The name of a GeoPackage's layer. SQLite ignores the case of its ASCII letters.
#[derive(Clone)]
pub(super) struct LayerName {
    pub text: String,
    /// Whether the user gave no name.
    pub is_default: bool,
}

impl LayerName {
    /// The name that the user gave, or else the default for this kind of result.
    pub fn new(given: Option<&str>, kind: Kind) -> Result<Self> {
        const RESERVED: [&str; 3] = ["gpkg", "rtree_", "sqlite_"];
        let text = given.unwrap_or(match kind {
            Kind::Route => "routes",
            Kind::Network => "links",
            Kind::Nearest => "catchments",
            Kind::Corridor => "corridor",
            _ => "bands",
        });
        let why = match RESERVED.iter().find(|it| text.to_ascii_lowercase().starts_with(*it)) {
            Some(start) => format!("a GeoPackage reserves the names that start with {start}"),
            None if text.trim().is_empty() => "it is blank".into(),
            None if text.contains(char::is_control) => "it has a control character".into(),
            None => return Ok(Self { text: text.into(), is_default: given.is_none() }),
        };
        Err(Error::invalid(format!("{} cannot name a layer: {why}", quoted(text))))
    }
}
