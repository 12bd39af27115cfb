//! The options for reading a map.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use wayfield::{Compass, Walk};
use wayfield_request::{GivenRules, RuleValue, Walking, Wording};

use crate::converter::Converter;
use crate::error::{Error, Result, quoted};
use crate::number_or_file::NumberOrFile;
use crate::output_options::OutputOptions;
use crate::progress::Progress;
use crate::unit::Amount;

/// The most cells that a header may claim, unless [`Options::max_cells`] says otherwise.
pub(crate) const MAX_CELLS: u64 = 1 << 32;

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
    /// The costs of the classes of `cost`, or else of `map`: `~=5,^=wall`, or a table's path.
    pub legend: Option<String>,
    /// A value that marks missing cells, besides any that a file declares.
    pub nodata: Option<f64>,
    /// Whether CSV grids start with a header. One of words is found without this.
    pub header: Option<bool>,
    /// The band of a GeoTIFF, from 1.
    pub band: Option<usize>,
    /// What heights are multiplied by.
    pub z_scale: Option<f64>,
    /// What the unknown cells of a ROS map are.
    pub unknown: Unknown,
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
    /// More such files, whose cells no road opens.
    pub closed: Vec<String>,
    /// Vector files of roads, each as `FILE[:LAYER]:COLUMN` or `FILE[:LAYER]=CLASS`.
    pub roads: Vec<String>,
    /// Files of links: CSV, or the lines of a vector file, as `FILE` or `FILE:LAYER`.
    pub links: Vec<String>,
    /// How far a blocked end of one of those links may move to an open cell.
    pub snap_links: Option<Amount>,
    /// The columns that name places and zones. Each file uses the first of them that it has.
    pub name_fields: Vec<String>,
    /// The same for the starts of places. With `none` among them, a file needs none.
    pub start_fields: Vec<String>,
    /// Whether a file that has none of them is refused. Otherwise it gets a note.
    pub(crate) needs_start_field: bool,
    /// The reference system of each GeoPackage, Shapefile and CSV of WKT that states none.
    pub vector_crs: Option<String>,
    /// The rules of movement. Each is also a field of the options, as in `options.moves`.
    pub rules: GivenRules,
    /// The clearance, if it was given as text. Only the map tells whether that may have a unit.
    pub(crate) stated_clearance: Option<Amount>,
    /// How results are written.
    pub output: OutputOptions,
    /// Hears how the slow steps before and after a search are going, and may stop them.
    pub progress: Progress,
    /// How notes write the options that they mention; as the command's flags by default.
    pub wording: Wording,
    /// How a language binding reads the formats that only GDAL knows.
    pub(crate) converter: Option<Converter>,
}

impl Options {
    /// Overrides the rule called `name`. A speed may be text with a unit, such as `12kn`.
    pub fn set(&mut self, name: &str, value: RuleValue) -> Result<()> {
        let value = match value {
            RuleValue::Word(text) if name == "speed" => RuleValue::Number(Amount::speed(&text)?),
            value => value,
        };
        Ok(self.rules.set(name, value)?)
    }

    /// Does the same as [`Self::set`], but takes a value of `walk` that is no formula's name, and
    /// looks like a path, as the [file of a table](Walking::File). A clearance may have a unit, as in `30cm`.
    pub fn set_or_name_file(&mut self, name: &str, value: RuleValue) -> Result<()> {
        match value {
            RuleValue::Word(word)
                if name == "walk"
                    && word.parse::<Walk>().is_err()
                    && (word.contains(['.', '/', '\\']) || self.files.exists(word.as_ref())) =>
            {
                self.walk = Some(Walking::File(word.into()));
                Ok(())
            }
            RuleValue::Word(text) if name == "clearance" => {
                let amount = *self.stated_clearance.insert(Amount::parse_length(name, &text)?);
                self.set(name, RuleValue::Number(amount.length(name, true)?))
            }
            value => self.set(name, value),
        }
    }
}

impl Deref for Options {
    type Target = GivenRules;

    fn deref(&self) -> &GivenRules {
        &self.rules
    }
}

impl DerefMut for Options {
    fn deref_mut(&mut self) -> &mut GivenRules {
        &mut self.rules
    }
}

/// What the unknown cells of a ROS map are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = no_such_unknown)]
pub enum Unknown {
    /// They are walls.
    #[default]
    Blocked,
    /// They are open.
    Open,
    /// They are blocked, but no rule keeps its distance from them.
    Avoid,
}

fn no_such_unknown(text: &str) -> Error {
    Error::invalid(format!("unknown must be one of blocked, open, avoid, not {}", quoted(text)))
}
