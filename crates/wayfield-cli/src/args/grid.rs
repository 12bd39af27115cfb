//! The flags that give a grid: its layers, how to read them, and the rules of movement.

use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use wayfield::{Charge, Corners, Moves, Spacing, Walk, Wrap};
use wayfield_io::Options;

#[derive(Args)]
pub struct GridArgs {
    /// What is open: a text map, a Moving AI .map, a ROS .yaml, an image or a boolean .npy
    map: Option<PathBuf>,
    #[command(flatten)]
    layers: LayerArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Layers")]
struct LayerArgs {
    /// Costs per unit of length: GeoTIFF, .asc, .npy, CSV, a grey image, or text of digits
    #[arg(long, value_name = "FILE")]
    cost: Option<PathBuf>,
    /// Heights, in the same formats or as text of 'a' to 'z'
    #[arg(long, value_name = "FILE")]
    height: Option<PathBuf>,
    /// The blocked values of MAP, or else of --cost, such as '#T' or 1,2
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    walls: Option<String>,
    /// The cost of each class of --cost, or else of MAP: '~=5,^=wall', or a CSV file with the
    /// columns value and either cost or speed_kmh
    #[arg(long, value_name = "KEY=COST,...|FILE", allow_hyphen_values = true)]
    legend: Option<String>,
    /// Multiply the heights by this, such as 0.3048 for feet
    #[arg(long, value_name = "F", allow_negative_numbers = true)]
    z_scale: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Rules of movement")]
struct RuleArgs {
    /// The steps out of a cell [default: 8 on Moving AI, ROS, GeoTIFF and .asc maps, or else 4]
    #[arg(long, value_parser = choice::<Moves>(&["4", "8", "16"]))]
    moves: Option<Moves>,
    /// Whether a diagonal step needs both, one or neither cell beside it open [default: avoid]
    #[arg(long, value_parser = choice::<Corners>(&["avoid", "cut", "squeeze"]), ignore_case = true)]
    corners: Option<Corners>,
    /// The cell size, or the row step and the column step [default: the file's, or else 1]
    #[arg(long, value_name = "SIZE|ROW,COL", value_parser = spacing, allow_hyphen_values = true)]
    spacing: Option<Spacing>,
    /// A diagonal's length in straight steps, from 1 to 2 [default: √2]
    #[arg(long, value_name = "F", allow_negative_numbers = true)]
    diagonal: Option<f64>,
    /// Join the left and right edges (x), the top and bottom (y), or both
    #[arg(long, value_parser = choice::<Wrap>(&["none", "x", "y", "xy"]), ignore_case = true)]
    wrap: Option<Wrap>,
    /// Pay for the cell entered, or the mean of both [default: mean on ROS, GeoTIFF and .asc maps]
    #[arg(long, value_parser = choice::<Charge>(&["enter", "mean"]), ignore_case = true)]
    charge: Option<Charge>,
    /// The most that one step may rise
    #[arg(long, value_name = "HEIGHT", allow_negative_numbers = true)]
    max_climb: Option<f64>,
    /// The most that one step may fall
    #[arg(long, value_name = "HEIGHT", allow_negative_numbers = true)]
    max_drop: Option<f64>,
    /// The steepest step, up or down
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    max_slope: Option<f64>,
    /// Count seconds on foot over the heights, in place of length
    #[arg(long, value_parser = choice::<Walk>(&["tobler", "langmuir"]), ignore_case = true)]
    walk: Option<Walk>,
    /// Also block the cells nearer than this to a blocked cell
    #[arg(long, value_name = "LENGTH", allow_negative_numbers = true)]
    clearance: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Reading files")]
pub struct ReadArgs {
    /// A value that marks missing cells, besides any that the file declares
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    nodata: Option<f64>,
    /// The band of a GeoTIFF, from 1
    #[arg(long, value_name = "N")]
    band: Option<usize>,
    /// What the unknown cells of a ROS map are
    #[arg(long, value_parser = ["blocked", "open"], default_value = "blocked")]
    unknown: String,
    /// Refuse a header that claims more cells than this [default: 2^32]
    #[arg(long, value_name = "N")]
    max_cells: Option<u64>,
}

impl ReadArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.nodata, options.band, options.max_cells) =
            (self.nodata, self.band, self.max_cells);
        options.unknown_open = self.unknown == "open";
        options
    }
}

impl GridArgs {
    pub fn options(&self) -> Options {
        let mut options = self.read.options();
        macro_rules! copy {
            ($from:expr => $($flag:ident),*) => { $(options.$flag.clone_from(&$from.$flag);)* };
        }
        copy!(self => map);
        copy!(self.layers => cost, height, walls, legend, z_scale);
        copy!(self.rules => moves, corners, spacing, diagonal, wrap, charge);
        copy!(self.rules => max_climb, max_drop, max_slope, walk, clearance);
        options
    }
}

/// One of `names`, which help and completions then list.
pub fn choice<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

pub fn length(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&length| length >= 0.0).ok_or("a length is a number, 0 or more")
}

fn spacing(text: &str) -> Result<Spacing, &'static str> {
    let size = |text: &str| {
        text.trim().parse().map_err(|_| "give one number, or two with a comma between")
    };
    match text.split_once(',') {
        Some((row_step, col_step)) => Ok(Spacing::new(size(row_step)?, size(col_step)?)),
        None => size(text).map(Spacing::square),
    }
}
