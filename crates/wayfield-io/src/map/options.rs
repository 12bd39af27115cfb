//! The files of a map, and all that overrides what they say.

use std::path::PathBuf;

use wayfield::{Charge, Corners, Moves, Rules, Spacing, Walk, Wrap};

use crate::message::Wording;

/// What [`Map::read`](crate::Map::read) reads. Each field is the command's flag of that name, and
/// one that is `None` takes its default from the files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The file that says what is open. Like the other paths, it may be `-`, for standard input.
    pub map: Option<PathBuf>,
    /// The file of costs.
    pub cost: Option<PathBuf>,
    /// The file of heights.
    pub height: Option<PathBuf>,
    /// The blocked values of `map`, or else of `cost`: characters (`#T`) or numbers (`1,2`).
    pub walls: Option<String>,
    /// The costs of the classes of `cost`, or else of `map`: `~=5,^=wall`, or a CSV file's path.
    pub legend: Option<String>,
    /// A value that marks missing cells, besides any that a file declares.
    pub nodata: Option<f64>,
    /// The band of a GeoTIFF, from 1.
    pub band: Option<usize>,
    /// What heights are multiplied by.
    pub z_scale: Option<f64>,
    /// Whether the unknown cells of a ROS map are open.
    pub unknown_open: bool,
    /// The most cells that a header may claim; 2^32 by default.
    pub max_cells: Option<u64>,
    /// The most threads that decode and encode; all cores by default.
    pub threads: Option<usize>,
    /// How notes write the options that they mention; as the command's flags by default.
    pub wording: Wording,
    /// See [`Rules::moves`].
    pub moves: Option<Moves>,
    /// See [`Rules::corners`].
    pub corners: Option<Corners>,
    /// See [`Rules::spacing`].
    pub spacing: Option<Spacing>,
    /// See [`Rules::diagonal`].
    pub diagonal: Option<f64>,
    /// See [`Rules::wrap`].
    pub wrap: Option<Wrap>,
    /// See [`Rules::charge`].
    pub charge: Option<Charge>,
    /// See [`Rules::max_climb`].
    pub max_climb: Option<f64>,
    /// See [`Rules::max_drop`].
    pub max_drop: Option<f64>,
    /// See [`Rules::max_slope`].
    pub max_slope: Option<f64>,
    /// See [`Rules::walk`].
    pub walk: Option<Walk>,
    /// See [`Rules::clearance`].
    pub clearance: Option<f64>,
}

impl Options {
    /// The files' rules, with each one that is given here in its place.
    pub(super) fn overriding(&self, mut rules: Rules) -> Rules {
        macro_rules! set {
            ($($rule:ident),*) => {$(
                if let Some(value) = Clone::clone(&self.$rule) {
                    rules = rules.$rule(value);
                }
            )*};
        }
        set!(
            moves, corners, spacing, diagonal, wrap, charge, max_climb, max_drop, max_slope, walk,
            clearance
        );
        rules
    }
}
