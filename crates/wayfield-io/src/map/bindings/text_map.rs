//! Reads a map from strings. It leaves out the decoders, vector files and resampling of
//! [`Map::read`], which would double the size of a WebAssembly module.

use std::path::Path;

use wayfield::Grid;

use crate::coordinates::Seam;
use crate::error::Result;
use crate::map::layer_files::LayerFiles;
use crate::map::legend::Legend;
use crate::map::load::{agreed_coordinates, check};
use crate::map::opening::MissingCosts;
use crate::map::{Map, defaults};
use crate::options::Options;
use crate::read::{Raster, TextGrid};

/// A grid that was read from text.
pub struct TextMap {
    /// The grid, under the rules of its formats and of the options.
    pub grid: Grid<'static>,
    /// What its cells with no cost stand for.
    pub missing_costs: MissingCosts,
    /// The layers that were drawn in characters.
    pub texts: Vec<TextGrid>,
    /// What was assumed, and what the user should check.
    pub notes: Vec<String>,
}

impl TextMap {
    /// Reads the map, costs and heights that `options` names. `content` gives the text of a name.
    pub fn read(
        options: &Options,
        mut content: impl FnMut(&Path) -> Result<String>,
    ) -> Result<Self> {
        check(options)?;
        let legend = options.legend.as_deref().map(Legend::inline).transpose()?;
        let files = LayerFiles::read_with(legend, options, |name, role| {
            Raster::from_string(&name.to_string_lossy(), content(name)?, role, options)
        })?;
        let rasters = files.rasters();
        let (coordinates, shape) = (agreed_coordinates(&rasters)?, rasters[0].shape);
        let formats: Vec<_> = rasters.iter().map(|raster| raster.format).collect();
        let rules = defaults::rules(&formats, shape, coordinates, options)?;
        let seam = Seam::new(shape, false);
        let builder = files.movement.add_to(
            Grid::builder(),
            (&rules, files.text()),
            (None, seam),
            options,
        )?;
        let grid = files.grid(builder.rules(rules), files.layers(seam, options)?)?;

        let mut map = Map::new(grid, None);
        map.options = options.clone();
        files.record_in(&mut map);
        let missing_costs = map.missing_costs;
        Ok(Self { grid: map.grid, missing_costs, texts: map.texts, notes: map.notes })
    }
}
