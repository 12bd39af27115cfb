//! The flags of `wayfield plan`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use wayfield::PlanQuery;

use super::JobArgs;

#[derive(Args)]
pub struct PlanArgs {
    /// A CSV of start_row,start_col,goal_row,goal_col (or x and y, or lon and lat) with an optional
    /// name, or a Moving AI scenario
    #[arg(long, value_name = "FILE")]
    pub units: PathBuf,
    /// Take only the first N units of the file
    #[arg(long, value_name = "N", value_parser = super::count)]
    pub count: Option<NonZeroUsize>,
    /// Spend this long on a better plan; without it, the same input gives the same plan
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true)]
    pub improve: f64,
    /// Give up if this long brings neither a plan nor a proof that there is none
    #[arg(long, value_name = "SECONDS", default_value_t = PlanQuery::DEFAULT_TIMEOUT, allow_negative_numbers = true)]
    pub timeout: f64,
    /// Chooses how ties fall
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub job: JobArgs,
}
