//! The flags of `wayfield network`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use wayfield::Join;
use wayfield_io::{Amount, Margin};

use super::{JobArgs, count};

#[derive(Args)]
pub struct NetworkArgs {
    /// The points or areas to link; repeatable
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true, required = true)]
    pub places: Vec<String>,
    /// Which pairs to link: those whose catchments touch, the cheapest set that joins all the places,
    /// or every pair
    #[arg(long, value_name = "neighbours|tree|all", default_value_t)]
    pub join: Join,
    /// Leave out links that cost more than this, such as 90 or 2h
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub limit: Option<Amount>,
    /// Keep only each place's N cheapest links
    #[arg(long, value_name = "N", value_parser = count)]
    pub keep: Option<NonZeroUsize>,
    /// Also write one map of all the corridors: each cell's least detour from a link; repeatable
    #[arg(long, value_name = "FILE")]
    pub mosaic: Vec<PathBuf>,
    /// Keep only the mosaic's cells whose detour is at most this, such as 500 or 10min
    #[arg(long, value_name = "D", requires = "mosaic", allow_negative_numbers = true)]
    pub within: Option<Margin>,
    #[command(flatten)]
    pub job: JobArgs,
}
