//! The flags that give a grid: its layers, how to read them, and the rules of movement.

use std::path::PathBuf;

use clap::Args;
use wayfield_io::{Options, Result};

use super::rules::RuleArgs;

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

#[derive(Args, Clone)]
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
    pub fn options(&self) -> Result<Options> {
        let mut options = self.read.options();
        let LayerArgs { cost, height, walls, legend, z_scale } = self.layers.clone();
        (options.map, options.cost, options.height) = (self.map.clone(), cost, height);
        (options.walls, options.legend, options.z_scale) = (walls, legend, z_scale);
        self.rules.0.iter().try_for_each(|(name, value)| options.set(name, value.clone()))?;
        Ok(options)
    }
}
