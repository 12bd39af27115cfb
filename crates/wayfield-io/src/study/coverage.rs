//! The table of coverage: how much land, and how many people, each source serves in each zone
//! within each band.

use std::fmt;

use crate::number::exact;

/// A table of coverage.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Coverage {
    /// One row for each source, zone and band that has any cells or people, in that order.
    pub rows: Vec<CoverageRow>,
    /// The counts of people who are on blocked cells, in no zone, or beyond the map.
    pub notes: Vec<String>,
}

/// The cells that share a source, a zone and a band.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CoverageRow {
    /// The name of the nearest source, or else its number. Cells that none reaches have none.
    pub source: Option<String>,
    /// The name of the zone, or else its number.
    pub zone: Option<String>,
    /// The band.
    pub up_to: Reach,
    /// The area, in the square of the map's [unit of length](crate::Map::length_unit).
    pub area: f64,
    /// The people, if a population was given.
    pub population: Option<f64>,
}

/// How far some cells are from their source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// In the band that ends here, in the unit of the outputs.
    UpTo(f64),
    /// Beyond the last band.
    Beyond,
    /// Blocked, or not reached.
    Unreached,
}

impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UpTo(end) => f.write_str(&exact(*end)),
            Self::Beyond => f.write_str("beyond"),
            Self::Unreached => f.write_str("unreached"),
        }
    }
}
