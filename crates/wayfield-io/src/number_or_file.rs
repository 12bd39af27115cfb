//! A quantity that is either the same everywhere, or read from a raster.

use std::path::PathBuf;

use crate::unit::Amount;

/// One number for all cells, or a raster with a number for each.
#[derive(Clone, Debug, PartialEq)]
pub enum NumberOrFile {
    /// The same number everywhere.
    Number(f64),
    /// The path of a raster.
    File(PathBuf),
}

impl NumberOrFile {
    /// Reads the factor on a step: a number, `true`, `false`, or else a path.
    pub fn factor(text: &str) -> Self {
        match text.trim().to_ascii_lowercase().as_str() {
            "true" => Self::Number(1.0),
            "false" => Self::Number(f64::INFINITY),
            number => number.parse().map_or_else(|_| Self::File(text.into()), Self::Number),
        }
    }

    pub(crate) fn file(&self) -> Option<&PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// Reads a part of a current: a number, a speed such as `2kn`, or else a path.
    pub fn speed(text: &str) -> Self {
        Amount::speed(text).map_or_else(|_| Self::File(text.into()), Self::Number)
    }
}
