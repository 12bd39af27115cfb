//! The flags that say how results are written.

use clap::Args;
use wayfield_io::OutputOptions;

#[derive(Args)]
#[command(next_help_heading = "Writing results")]
pub struct OutputArgs {
    /// The unit of the results, and of bare numbers in --limit, --bands, --within and --turn-cost.
    /// With two, as in h,km, the second is for the lengths of routes
    #[arg(long, value_name = "s|min|h|m|km|mi|nmi", value_parser = units)]
    unit: Option<OutputOptions>,
    /// The type of the distances in .tif and .npy rasters
    #[arg(long, value_parser = ["float64", "float32"], default_value = "float64")]
    dtype: String,
    /// The title of pictures
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// A vector file to draw on pictures; repeatable
    #[arg(long, value_name = "FILE")]
    overlay: Vec<String>,
}

impl OutputArgs {
    pub fn options(&self) -> OutputOptions {
        let mut options = self.unit.clone().unwrap_or_default();
        options.float32 = self.dtype == "float32";
        (options.title, options.overlays) = (self.title.clone(), self.overlay.clone());
        options
    }
}

/// The options that have these units, and nothing else.
fn units(text: &str) -> wayfield_io::Result<OutputOptions> {
    let mut options = OutputOptions::default();
    options.set_unit(text).map(|()| options)
}
