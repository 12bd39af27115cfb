//! The command line. The doc comments here are its help.

mod grid;
mod network;
mod output;
mod plan;
mod rules;
mod turns;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, Parser, Subcommand};
use wayfield::{Compass, Ties};
use wayfield_io::{Amount, Format, Margin};

pub use grid::{GridArgs, ReadArgs};
pub use network::NetworkArgs;
use output::OutputArgs;
pub use plan::PlanArgs;
pub use rules::rule_flags;
pub use turns::TurnAmounts;
use turns::heading;

const EXAMPLES: &str = "\
Examples:
  wayfield field dungeon.txt --from S
  wayfield route office.yaml --clearance 0.3 --from xy:1,2 --to xy:8,5 -o route.png
  wayfield field --height dem.tif --walk tobler --to villages.csv -o time.tif

The exit status is 0 for success, 1 for no route, and 2 for bad usage, input or output.";

const PLACES: &str = "\
A PLACE is one of:
  cell:ROW,COL     from 0 at the top left; bare ROW,COL on a map without coordinates
  xy:X,Y           in the map's coordinates
  lonlat:LON,LAT   in degrees, on a map with a reference system
  S                every cell of a text layer that has this character
  FILE             points in CSV, .xlsx or .ods (row,col or x,y or lon,lat), a vector file, or a
                   mask raster; FILE:NAME picks a sheet or a layer
  I,J,K            a cell of a volume, whose other places are masks";

/// Exact shortest-path distance fields and routes on grids.
#[derive(Parser)]
#[command(name = "wayfield", bin_name = "wayfield", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print no rules, notes or progress, only results and errors
    #[arg(short, long, global = true, display_order = 900)]
    pub quiet: bool,
    /// Print progress as lines such as 'progress: searching 40%', for another program to read
    #[arg(long, global = true, display_order = 901)]
    pub progress: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// The distance of every cell from, or to, the nearest source
    #[command(after_help = PLACES)]
    Field(FieldArgs),
    /// The shortest route between places
    #[command(after_help = PLACES)]
    Route(RouteArgs),
    /// For every cell, the cost of the best route that passes through it
    #[command(after_help = PLACES)]
    Corridor(CorridorArgs),
    /// The cost from each of some places to each of others
    #[command(after_help = PLACES, mut_args = unlisted(&["title", "overlay"]))]
    Matrix(MatrixArgs),
    /// Links between points or areas, and one map of their corridors
    #[command(after_help = PLACES, mut_args = unlisted(&["avoid", "stop_at"]))]
    Network(NetworkArgs),
    /// Paths that bring many units to their goals, without collisions
    #[command(mut_args = unlisted(&["avoid", "stop_at", "unit", "dtype"]))]
    Plan(PlanArgs),
    /// What a file holds: its format, shape, values and coordinates
    Info(InfoArgs),
    /// Run a Moving AI scenario file, and check its lengths
    Scen(ScenArgs),
    /// Solve the wrap-around maze puzzle: the steps from S to every cell
    Maze {
        /// An optional line WIDTH HEIGHT, then rows of '#', '.' and 'S'
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Solve the hill-climbing puzzle: the fewest steps to E from S, and from any 'a'
    Climb {
        /// Rows of heights 'a' to 'z', with one S and one E
        #[arg(default_value = "input.txt")]
        file: PathBuf,
        /// Also draw the two routes
        #[arg(long)]
        show: bool,
    },
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct FieldArgs {
    /// A source that travel starts from; repeatable
    #[arg(
        long,
        value_name = "PLACE",
        allow_hyphen_values = true,
        required_unless_present = "to",
        conflicts_with = "to"
    )]
    pub from: Vec<String>,
    /// A source that travel ends at; repeatable
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    pub to: Vec<String>,
    /// Leave cells beyond this distance unreached, such as 90 or 2h
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub limit: Option<Amount>,
    /// The upper ends of bands, such as 30,60,2h: classes for pictures, polygons and --table
    #[arg(long, value_name = "D,...", value_delimiter = ',')]
    pub bands: Vec<Amount>,
    /// Also write the number of each cell's nearest source, or its catchment as polygons; repeatable
    #[arg(long, value_name = "FILE")]
    pub nearest: Vec<PathBuf>,
    /// Also write the direction from each cell towards its source; repeatable
    #[arg(long, value_name = "FILE")]
    pub direction: Vec<PathBuf>,
    /// Also write the area and the population by source, zone and band, as CSV
    #[arg(long, value_name = "FILE")]
    pub table: Option<PathBuf>,
    /// For --table: a raster of the people in each cell, on any grid
    #[arg(long, value_name = "FILE", requires = "table")]
    pub population: Option<PathBuf>,
    /// For --table: polygons, or a raster of whole numbers from 1
    #[arg(long, value_name = "FILE", requires = "table")]
    pub zones: Option<String>,
    #[command(flatten)]
    pub job: JobArgs,
}

#[derive(Args)]
pub struct RouteArgs {
    /// Where to start; repeatable
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true, required = true)]
    pub from: Vec<String>,
    /// Where to end; repeatable
    #[arg(
        long,
        value_name = "PLACE",
        allow_hyphen_values = true,
        required_unless_present = "all_pairs"
    )]
    pub to: Vec<String>,
    /// A place to pass on the way, in the order given; repeatable
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    pub via: Vec<String>,
    /// Join each start to its best goal, and not only the best pair
    #[arg(long)]
    pub each: bool,
    /// If the goal cannot be reached, go as near to it as possible
    #[arg(long)]
    pub closest: bool,
    /// Add this for each change of direction, such as 10s; a bare number is in --unit. A list such
    /// as 45=1,90=3 gives a cost for each angle, and forbids the others
    #[arg(long, value_name = "COST", allow_negative_numbers = true)]
    pub turn_cost: Option<TurnAmounts>,
    /// The heading before the first step, such as E or NW, for --turn-cost
    #[arg(long, value_name = "HEADING", value_parser = heading)]
    pub facing: Option<Compass>,
    /// The heading after the last step
    #[arg(long, value_name = "HEADING", value_parser = heading)]
    pub arrive_facing: Option<Compass>,
    /// Which of several equally cheap routes to give: straight, or fewest-turns
    #[arg(long, value_name = "WHICH", value_parser = ties)]
    pub ties: Option<Ties>,
    /// Let the start and the goal be blocked; such a cell costs 1
    #[arg(long, conflicts_with = "skip_blocked")]
    pub blocked_ends: bool,
    /// Give no route that costs more than this, such as 90 or 2h
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub limit: Option<Amount>,
    /// Join each start to each goal, or with no --to, to each other start
    #[arg(long, conflicts_with_all = ["each", "via", "closest", "turn_cost", "facing", "arrive_facing", "ties", "blocked_ends", "limit"])]
    pub all_pairs: bool,
    /// Write each route as a few points to travel straight between
    #[arg(long)]
    pub waypoints: bool,
    /// Also write how many routes pass each cell; repeatable
    #[arg(long, value_name = "FILE")]
    pub density: Vec<PathBuf>,
    #[command(flatten)]
    pub job: JobArgs,
}

#[derive(Args)]
pub struct CorridorArgs {
    /// Where to start; repeatable
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true, required = true)]
    pub from: Vec<String>,
    /// Where to end; repeatable
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true, required = true)]
    pub to: Vec<String>,
    /// Keep only the cells whose best route is within this of the best of all, such as 5% or 10min
    #[arg(long, value_name = "MARGIN")]
    pub within: Option<Margin>,
    #[command(flatten)]
    pub job: JobArgs,
}

#[derive(Args)]
pub struct MatrixArgs {
    /// The places of the rows; repeatable
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true, required = true)]
    pub from: Vec<String>,
    /// The places of the columns; repeatable [default: those of the rows]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    pub to: Vec<String>,
    /// Add this for each change of direction, as `route` does
    #[arg(long, value_name = "COST", allow_negative_numbers = true)]
    pub turn_cost: Option<TurnAmounts>,
    /// Give no cost above this, such as 90 or 2h, and search no further
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub limit: Option<Amount>,
    #[command(flatten)]
    pub job: JobArgs,
}

/// What every search takes.
#[derive(Args)]
pub struct JobArgs {
    /// A place that is blocked for this search, unless the search starts there; repeatable
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    pub avoid: Vec<String>,
    /// A place that travel may begin or end at, but not pass; repeatable
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    pub stop_at: Vec<String>,
    /// Move a blocked place to the nearest open cell within this length, such as 500 or 2km
    #[arg(long, value_name = "LENGTH", value_parser = length, allow_negative_numbers = true)]
    pub snap: Option<Amount>,
    /// Leave out the places that are blocked, even after --snap, and name them; never a --via
    #[arg(long)]
    pub skip_blocked: bool,
    /// Write a file; repeatable. Fields: .tif .asc .npy .csv .json .txt .png, and polygons in .gpkg
    /// or .geojson. Routes: .gpkg .geojson .json .csv .txt .png .tif. Matrices: .csv .json .npy .txt.
    /// Fields of volumes: .npy .nii .nii.gz .png. Plans: .csv .json .txt .png.
    /// Networks: .gpkg .geojson .json .csv .txt .png.
    /// A GeoPackage keeps its other layers, and FILE.gpkg:LAYER names ours
    #[arg(short, long, value_name = "FILE")]
    pub output: Vec<PathBuf>,
    /// The format of standard output
    #[arg(long, value_parser = format(&["txt", "csv", "json", "geojson"]), ignore_case = true)]
    pub format: Option<Format>,
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = count)]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub grid: GridArgs,
    #[command(flatten)]
    pub presentation: OutputArgs,
}

#[derive(Args)]
pub struct InfoArgs {
    /// A grid, a volume, a vector file or a workbook; FILE:NAME picks a layer
    pub file: PathBuf,
    /// The format of standard output
    #[arg(long, value_parser = format(&["txt", "json"]), ignore_case = true)]
    pub format: Option<Format>,
    #[command(flatten)]
    pub read: ReadArgs,
}

#[derive(Args)]
pub struct ScenArgs {
    /// The .scen or .3dscen file
    pub file: PathBuf,
    /// Its map [default: the one that it names, beside it]
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// The format of standard output
    #[arg(long, value_parser = format(&["txt", "json"]), ignore_case = true)]
    pub format: Option<Format>,
    /// The threads that share the rows
    #[arg(long, value_name = "N", default_value = "1", value_parser = count)]
    pub threads: NonZeroUsize,
}

/// Leaves the shared flags that a command has no use for out of its help. They still parse, so that
/// a message can name them.
fn unlisted(ids: &'static [&'static str]) -> impl FnMut(Arg) -> Arg {
    |flag| if ids.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }
}

/// Parses one of the formats in `names`, which help and completions then list.
fn format(names: &'static [&'static str]) -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Format>())
}

fn count(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "it must be a whole number from 1")
}

fn ties(text: &str) -> wayfield::Result<Ties> {
    text.replace('-', "_").parse()
}

fn length(text: &str) -> Result<Amount, &'static str> {
    let amount = Amount::parse_length("", text).ok().filter(|it| it.length("", true).is_ok());
    amount.ok_or("a length is a number, 0 or more, which may have a unit: cm, m, km, mi or nmi")
}
