//! What blocks a cell.

use std::fmt;

/// Why a cell is not open. It displays as the end of "the cell is …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blockage {
    /// A layer has it as a wall, or as unknown.
    Layer,
    /// It is nearer to a wall than the clearance.
    Clearance,
    /// The footprint would cover a blocked cell, or leave the grid.
    Footprint,
    /// The query was told to avoid it.
    Avoided,
}

impl fmt::Display for Blockage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Layer => "blocked",
            Self::Clearance => "blocked by the clearance of a wall",
            Self::Footprint => "blocked because the footprint does not fit there",
            Self::Avoided => "one of the places to avoid",
        })
    }
}
