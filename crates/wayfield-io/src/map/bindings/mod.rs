//! What wayfield's own language bindings need beyond the public interface.
//!
//! It is built only with the `bindings` feature, and may change in any release.

mod metadata;
mod parts;
mod rasters;
mod tables;
mod text_map;
mod units;

pub use metadata::*;
pub use parts::*;
pub use rasters::*;
pub use tables::*;
pub use text_map::*;
pub use units::*;

pub use super::movement::current_flips;
pub use super::opening::MissingCosts;
pub use crate::converter::{Conversion, Converted, Converter};
pub use crate::input::Supplied;
pub use crate::places::lonlat_columns::lonlat_columns;
use crate::places::points::{self, COLUMNS};

/// The names that a column of places' names goes by.
pub const NAME_COLUMNS: [&str; 3] = points::NAME_COLUMNS;

/// The names of the columns that give places, each pair with what it means, such as `x and y`.
pub fn place_columns() -> [(String, &'static [&'static str], &'static [&'static str]); 5] {
    COLUMNS.map(|(axes, first, second)| {
        let usual = COLUMNS.iter().find(|usual| usual.0 == axes).unwrap_or(&COLUMNS[0]);
        (format!("{} and {}", usual.1[0], usual.2[0]), first, second)
    })
}

/// The layer of `file` that is `wanted` among these `names`, or else the only one.
pub fn choose_layer<'n>(
    file: &str,
    names: &'n [String],
    wanted: Option<&str>,
) -> crate::Result<&'n str> {
    Ok(&names[crate::layer_choice::choose(file, "layer", names, wanted)?])
}
