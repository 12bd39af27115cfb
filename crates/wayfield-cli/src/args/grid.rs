//! The flags that give a grid: its layers, how to read them, and the rules of movement.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use wayfield::Compass;
use wayfield_io::{Amount, NumberOrFile, Options, RuleValue, Unknown, VolumeOptions, is_volume};

use super::length;
use super::rules::RuleArgs;

#[derive(Args)]
pub struct GridArgs {
    /// What is open: a text map, a Moving AI .map, a ROS .yaml, an image or a boolean .npy
    map: Option<PathBuf>,
    #[command(flatten)]
    layers: LayerArgs,
    #[command(flatten)]
    vectors: VectorArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    directions: DirectionArgs,
    #[command(flatten)]
    volume: VolumeArgs,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Layers")]
struct LayerArgs {
    /// Costs per unit of length: GeoTIFF, .hgt, .asc, .npy, CSV, a grey image, or text of digits
    #[arg(long, value_name = "FILE")]
    cost: Option<PathBuf>,
    /// Heights, in the same formats or as text of 'a' to 'z'
    #[arg(long, value_name = "FILE")]
    height: Option<PathBuf>,
    /// The blocked values of MAP, or else of --cost, such as '#T', 1,2 or '>=0'
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    walls: Option<String>,
    /// The cost of each class of --cost, or else of MAP: '~=5,^=wall', or a table with the
    /// columns class and either cost or speed (km/h, or as in 'speed (mph)'). With --height, a column mode makes the
    /// speeds of 'walking' and 'bicycling' classes depend on the slope
    #[arg(long, value_name = "KEY=COST,...|FILE", allow_hyphen_values = true)]
    legend: Option<String>,
    /// Multiply the heights by this, such as 0.3048 for feet
    #[arg(long, value_name = "F", allow_negative_numbers = true)]
    z_scale: Option<f64>,
    /// Resample and reproject the other layers onto the cells of this one
    #[arg(long, value_name = "height|cost|map|FILE")]
    align: Option<PathBuf>,
}

#[derive(Args, Clone)]
#[command(
    next_help_heading = "Vector files (GeoPackage as FILE[:LAYER], Shapefile or its .zip, GeoJSON, KML, KMZ or GPX)"
)]
struct VectorArgs {
    /// Lines and polygons that block the way, except where a road crosses them; repeatable
    #[arg(long, value_name = "FILE")]
    barrier: Vec<String>,
    /// Lines and polygons that block the way, and that no road opens; repeatable
    #[arg(long, value_name = "FILE")]
    closed: Vec<String>,
    /// Lines to burn in, each with its class in the legend, or else its cost; repeatable
    #[arg(long, value_name = "FILE:COLUMN|FILE=CLASS")]
    road: Vec<String>,
    /// One-way jumps: lines, or a table with from_row,from_col,to_row,to_col; each with a cost,
    /// and with both=true to lead both ways; repeatable
    #[arg(long, value_name = "FILE")]
    links: Vec<String>,
    /// Move a blocked end of a link to the nearest open cell within this length, such as 500 or 2km
    #[arg(long, value_name = "LENGTH", value_parser = length, allow_negative_numbers = true)]
    snap_links: Option<Amount>,
    /// The column that names places and zones; repeatable [default: name]
    #[arg(long, value_name = "COLUMN")]
    name_field: Vec<String>,
    /// The column of the distances that places start at, or none; repeatable [default: start, in CSV]
    #[arg(long, value_name = "COLUMN|none")]
    start_field: Vec<String>,
    /// The reference system of each vector file that states none, such as EPSG:4326
    #[arg(long, value_name = "CRS")]
    vector_crs: Option<String>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Costs by direction")]
struct DirectionArgs {
    /// A factor on the cost of the step E, SE, S and so on out of each cell: a number, false to
    /// forbid it, or a raster; repeatable
    #[arg(long, value_name = "NAME=FACTOR|FILE", value_parser = step)]
    step: Vec<(Compass, NumberOrFile)>,
    /// No step enters or leaves a <, >, ^ or v of a text map against its arrow
    #[arg(long)]
    arrows: bool,
    /// The water or air that a craft with --speed moves in: two speeds, or rasters in m/s
    #[arg(long, value_name = "EAST,NORTH", allow_hyphen_values = true, value_parser = current)]
    current: Option<[NumberOrFile; 2]>,
}

#[derive(Args)]
#[command(next_help_heading = "Volumes (a .npy of three dimensions, a .3dmap or NIfTI)")]
struct VolumeArgs {
    /// A scan, whose differences --contrast charges for
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// What a step also costs for each unit by which --image differs at its ends
    #[arg(long, value_name = "WEIGHT", allow_negative_numbers = true, requires = "image")]
    contrast: Option<f64>,
}

fn step(text: &str) -> Result<(Compass, NumberOrFile), String> {
    let parts = text.split_once('=').filter(|(_, factor)| !factor.is_empty());
    let (name, factor) = parts.ok_or("give a step and its factor, as in E=2 or E=FILE")?;
    let name = name.parse().map_err(|error: wayfield::Error| error.to_string())?;
    Ok((name, NumberOrFile::factor(factor)))
}

fn current(text: &str) -> Result<[NumberOrFile; 2], &'static str> {
    match text.split(',').collect::<Vec<_>>()[..] {
        [east, north] if !east.is_empty() && !north.is_empty() => {
            Ok([east, north].map(NumberOrFile::speed))
        }
        _ => Err("give two speeds or files, with a comma between"),
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading files")]
pub struct ReadArgs {
    /// A value that marks missing cells, besides any that the file declares
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    nodata: Option<f64>,
    /// Whether the first row of each CSV grid is a header, such as pandas' 0,1,2
    #[arg(long, value_parser = ["yes", "no"])]
    header: Option<String>,
    /// The band of a GeoTIFF, from 1
    #[arg(long, value_name = "N")]
    band: Option<usize>,
    /// What the unknown cells of a ROS map are; 'avoid' blocks them, but keeps no clearance from them
    #[arg(long, value_parser = unknown(), default_value = "blocked")]
    unknown: Unknown,
    /// Refuse a header that claims more cells than this [default: 2^32]
    #[arg(long, value_name = "N")]
    max_cells: Option<u64>,
}

fn unknown() -> impl TypedValueParser<Value = Unknown> {
    PossibleValuesParser::new(["blocked", "open", "avoid"]).try_map(|name| name.parse::<Unknown>())
}

impl ReadArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.nodata, options.band, options.max_cells) =
            (self.nodata, self.band, self.max_cells);
        options.unknown = self.unknown;
        options.header = self.header.as_ref().map(|answer| answer == "yes");
        options
    }
}

impl GridArgs {
    /// Whether a file holds a volume, or a flag is one that only volumes take.
    pub fn is_volume(&self) -> bool {
        let is_of_volume = |(name, value): &(String, RuleValue)| {
            name == "moves" && value.to_string().parse::<wayfield::VolumeMoves>().is_ok()
        };
        self.volume.image.is_some()
            || self.rules.0.iter().any(is_of_volume)
            || [&self.map, &self.layers.cost].into_iter().flatten().any(|path| is_volume(path))
    }

    pub fn volume_options(&self) -> VolumeOptions {
        let mut options = VolumeOptions::default();
        (options.map, options.cost) = (self.map.clone(), self.layers.cost.clone());
        (options.image, options.walls) = (self.volume.image.clone(), self.layers.walls.clone());
        (options.nodata, options.max_cells) = (self.read.nodata, self.read.max_cells);
        let contrast = self.volume.contrast.map(|it| ("contrast".into(), RuleValue::Number(it)));
        options.rules = self.rules.0.iter().cloned().chain(contrast).collect();
        options
    }

    pub fn options(&self) -> wayfield_io::Result<Options> {
        let mut options = self.read.options();
        let LayerArgs { cost, height, walls, legend, z_scale, align } = self.layers.clone();
        (options.map, options.cost, options.height) = (self.map.clone(), cost, height);
        (options.walls, options.legend, options.z_scale) = (walls, legend, z_scale);
        let VectorArgs {
            barrier,
            closed,
            road,
            links,
            snap_links,
            name_field,
            start_field,
            vector_crs,
        } = self.vectors.clone();
        (options.align, options.barriers, options.roads) = (align, barrier, road);
        (options.links, options.name_fields, options.vector_crs) = (links, name_field, vector_crs);
        (options.start_fields, options.closed, options.snap_links) =
            (start_field, closed, snap_links);
        let DirectionArgs { step, arrows, current } = self.directions.clone();
        (options.steps, options.arrows, options.current) = (step, arrows, current);
        self.rules
            .0
            .iter()
            .try_for_each(|(name, value)| options.set_or_name_file(name, value.clone()))?;
        Ok(options)
    }
}
