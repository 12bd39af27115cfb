//! The options for reading a map, and the one list of the rules of movement outside the engine.
//!
//! Front ends set and show rules by name, so a new rule is one more row at the end of this file.

use std::path::PathBuf;

use wayfield::{
    Charge, Compass, Corners, Hex, Knight, Moves, Rules, Shape, Spacing, Walk, WalkTable, Wrap,
};

use crate::error::{Error, Result};
use crate::message::{Wording, message};
use crate::number_or_file::NumberOrFile;
use crate::output_options::OutputOptions;
use crate::progress::Progress;
use crate::rule_value::{RuleType, RuleValue};
use crate::unit::Amount;

/// Defines [`Options`], with a field that overrides each listed rule.
macro_rules! options_with_rules {
    ($($rule:ident: $type:ty $(, off = $off:expr)?;)*) => {
        /// What [`Map::read`](crate::Map::read) reads. Each field is the command's flag of
        /// that name, and one that is `None` takes its default from the files.
        #[derive(Clone, Debug, Default)]
        #[non_exhaustive]
        pub struct Options {
            /// The file that says what is open. Like the other paths, it may be `-`, for standard input.
            pub map: Option<PathBuf>,
            /// The file of costs.
            pub cost: Option<PathBuf>,
            /// The file of heights.
            pub height: Option<PathBuf>,
            /// Where files are read from: the file system, or bytes in memory.
            pub files: crate::input::Files,
            /// The blocked values of `map`, or else of `cost`: characters (`#T`) or numbers (`1,2`).
            pub walls: Option<String>,
            /// The costs of the classes of `cost`, or else of `map`: `~=5,^=wall`, or a CSV file's path.
            pub legend: Option<String>,
            /// A value that marks missing cells, besides any that a file declares.
            pub nodata: Option<f64>,
            /// Whether CSV grids start with a header. One of words is found without this.
            pub header: Option<bool>,
            /// The band of a GeoTIFF, from 1.
            pub band: Option<usize>,
            /// What heights are multiplied by.
            pub z_scale: Option<f64>,
            /// Whether the unknown cells of a ROS map are open.
            pub unknown_open: bool,
            /// Whether they are blocked, but are no walls to clearance or inflation.
            pub unknown_avoid: bool,
            /// The factors on the costs of steps. A file of only 0 and 1 is a mask, whose 0 forbids.
            pub steps: Vec<(Compass, NumberOrFile)>,
            /// Whether no step may enter or leave a `<`, `>`, `^` or `v` of a text map against it.
            pub arrows: bool,
            /// The current's parts toward the map's east and north, in lengths per second.
            pub current: Option<[NumberOrFile; 2]>,
            /// The most cells that a header may claim; 2^32 by default.
            pub max_cells: Option<u64>,
            /// The most threads that decode and encode; all cores by default.
            pub threads: Option<usize>,
            /// Whose cells the other layers are resampled onto: `height`, `cost`, `map`, or a raster's path.
            pub align: Option<PathBuf>,
            /// Vector files of lines and polygons that block the way, each as `FILE` or `FILE:LAYER`.
            pub barriers: Vec<String>,
            /// Vector files of roads, each as `FILE[:LAYER]:COLUMN` or `FILE[:LAYER]=CLASS`.
            pub roads: Vec<String>,
            /// Files of links: CSV, or the lines of a vector file, as `FILE` or `FILE:LAYER`.
            pub links: Vec<String>,
            /// The columns that name places and zones. Each file uses the first of them that it has.
            pub name_fields: Vec<String>,
            /// The same for the starts of places. With `none` among them, a file needs none.
            pub start_fields: Vec<String>,
            /// Whether a file that has none of them is refused. Otherwise it gets a note.
            pub(crate) needs_start_field: bool,
            /// The reference system of each GeoPackage, Shapefile and CSV of WKT that states none.
            pub vector_crs: Option<String>,
            /// The walking speed at each slope, in place of [`walk`](Self::walk).
            pub walk_table: Option<WalkTable>,
            /// A CSV file of such a table, with the columns `slope` and `speed_kmh`.
            pub walk_file: Option<PathBuf>,
            /// How results are written.
            pub output: OutputOptions,
            /// Hears how the slow steps before and after a search are going, and may stop them.
            pub progress: Progress,
            /// How notes write the options that they mention; as the command's flags by default.
            pub wording: Wording,
            $(
                #[doc = concat!("See [`Rules::", stringify!($rule), "`].")]
                pub $rule: Option<$type>,
            )*
        }

        impl Options {
            /// The names of the rules of movement.
            pub const RULES: &[&str] = &[$(stringify!($rule)),*];

            /// Overrides the rule called `name`. Its range is checked when the grid is built.
            pub fn set(&mut self, name: &str, value: RuleValue) -> Result<()> {
                let value = match value {
                    RuleValue::Word(text) if name == "speed" => RuleValue::Number(Amount::speed(&text)?),
                    value => value,
                };
                match name {
                    "walk" if matches!(value, RuleValue::ByRow(_)) => {
                        self.walk_table = Some(WalkTable::from_value(name, value)?);
                    }
                    $(
                        $(stringify!($rule) if value == RuleValue::Off => self.$rule = $off,)?
                        stringify!($rule) => self.$rule = Some(<$type>::from_value(name, value)?),
                    )*
                    _ => return Err(Error::invalid(format!("there is no rule named {name}"))),
                }
                self.check_charge()
            }

            /// `rules`, with each rule that is overridden here replaced.
            pub fn applied_to(&self, mut rules: Rules) -> Rules {
                $(if let Some(value) = Clone::clone(&self.$rule) {
                    rules.$rule = value.into();
                })*
                rules.walk_table = self.walk_table.clone().or(rules.walk_table);
                rules
            }

            /// The name and the value of each of `rules`, on a grid with so many rows.
            pub fn values_of(rules: &Rules, rows: usize) -> Vec<(&'static str, RuleValue)> {
                let table = |name| rules.walk_table.as_ref().filter(|_| name == "walk");
                vec![$((stringify!($rule), Option::<&$type>::from(&rules.$rule)
                    .map(|value| value.to_value(rows))
                    .or_else(|| Some(table(stringify!($rule))?.to_value(rows)))
                    .unwrap_or(RuleValue::Off))),*]
            }
        }
    };
}

impl Options {
    /// Refuses a charge that was asked for, but that the moves would override.
    pub(crate) fn check_charge(&self) -> Result<()> {
        if self.moves == Some(Moves::Any) && self.charge == Some(Charge::Enter) {
            return Err(Error::invalid(message!(
                [charge = "enter"],
                " does not go with ",
                [moves = "any"],
                ", since a line pays for every cell that it crosses; leave the charge out"
            )));
        }
        Ok(())
    }
}

// `off` is the override that `RuleValue::Off` stands for, where the type has no name for that.
options_with_rules! {
    moves: Moves;
    corners: Corners;
    diagonal: f64, off = None;
    wrap: Wrap;
    spacing: Spacing;
    charge: Charge;
    max_climb: f64, off = None;
    max_drop: f64, off = None;
    max_slope: f64, off = None;
    walk: Walk, off = None;
    clearance: f64, off = None;
    knight: Knight;
    speed: f64, off = None;
    hex: Hex, off = None;
    inflate: (f64, f64), off = None;
    footprint: Shape, off = None;
}

impl Options {
    /// Does the same as [`Self::set`], but takes a value of `walk` that is no formula's name, and
    /// looks like a path, as the [file of a table](Self::walk_file).
    pub fn set_or_name_file(&mut self, name: &str, value: RuleValue) -> Result<()> {
        match value {
            RuleValue::Word(word)
                if name == "walk"
                    && word.parse::<Walk>().is_err()
                    && (word.contains(['.', '/']) || self.files.exists(word.as_ref())) =>
            {
                self.walk_file = Some(word.into());
                Ok(())
            }
            value => self.set(name, value),
        }
    }
}
