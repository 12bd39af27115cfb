//! Reads a map's layers, checks that they agree, and builds their grid.

use std::path::{Path, PathBuf};

use wayfield::{Charge, Grid, GridBuilder};
use wayfield_request::Walking;

use super::burn::Burner;
use super::layer_files::{LayerFiles, lacks_unit};
use super::movement::unknown_cells;
use super::{Map, defaults, slopes, walk_table};
use crate::coordinates::{Coordinates, Seam};
use crate::error::{Error, Result};
use crate::input_log::InputLog;
use crate::message::message;
use crate::number_or_file::NumberOrFile;
use crate::options::{Options, Unknown};
use crate::read::{InputFormat, Raster, check_band};

impl Map<'static> {
    /// Reads the layers that `options` names, and builds their grid.
    pub fn read(options: &Options) -> Result<Self> {
        check(options)?;
        let options = &with_own_log(options);
        let mut files = LayerFiles::read(options)?;
        if let Some(target) = &options.align {
            files.align(target, options)?;
        }
        let rasters = files.rasters();
        check_band(&rasters, options)?;
        let (coordinates, shape) = (agreed_coordinates(&rasters)?, rasters[0].shape);
        let formats: Vec<_> = rasters.iter().map(|raster| raster.format).collect();
        let placed = rasters.iter().find(|raster| raster.coordinates.is_some());
        let mut rules = defaults::rules(&formats, shape, coordinates, options)
            .map_err(|error| error.in_file(&placed.unwrap_or(&rasters[0]).name))?;
        if let Some(Walking::File(path)) = &options.walk {
            rules.walk_table = Some(walk_table::read(path, &options.files)?);
        }
        if files.legend.as_ref().is_some_and(|legend| legend.is_pace)
            && (rules.walk.is_some() || rules.walk_table.is_some())
        {
            let cause = "the legend has speeds, which give the time of a step, and so does ";
            let help = message! {
                "leave out ", [walk], ", and give the legend a 'mode' column, whose 'walking' classes \
                slow down on slopes; or give it a 'cost' column: how many times slower each class is"
            };
            return Err(Error::invalid(message!("{cause}", [walk])).help(help));
        }
        if files.has_modes() && options.charge.is_none() {
            rules.charge = Charge::Mean;
        }
        if let Some((coordinates, height)) = coordinates.zip(files.height.as_ref())
            && (slopes::matter_to(&rules) || files.has_modes())
            && !formats.contains(&InputFormat::Ros)
        {
            slopes::check(coordinates, shape, lacks_unit(height, options), options)
                .map_err(|error| error.in_file(&height.name))?;
        }
        let seam = Seam::detect(coordinates, shape, rules.wrap);

        let (mut layers, shape) = (files.layers(seam, options)?, seam.grid_shape());
        let legend = files.legend.as_ref();
        let mut burner = Burner { options, coordinates, shape, legend, notes: Vec::new() };
        burner.burn(&mut layers)?;

        let unknown = unknown_cells(&rasters, shape, options)?;
        let avoided = unknown.clone().filter(|_| options.unknown == Unknown::Avoid);
        let builder = avoided.into_iter().fold(Grid::builder(), GridBuilder::unknown);
        let builder =
            files.movement.add_to(builder, (&rules, files.text()), (coordinates, seam), options)?;
        let mut map = Self::new(files.grid(builder.rules(rules), layers)?, coordinates.cloned());
        map.unknown = unknown;
        map.gaps = files.gaps(options)?;
        map.options = options.clone();
        map.seam = seam;
        map.in_metres |= formats.contains(&InputFormat::Ros);
        options.stated_clearance.map(|it| map.length("clearance", it)).transpose()?;
        map.costs_are_paces = files.legend.as_ref().is_some_and(|legend| legend.is_pace);
        if map.costs_are_paces && options.speed.is_some() {
            return Err(Error::invalid(message!("the legend has speeds, so leave out ", [speed])));
        }
        files.record_in(&mut map);
        map.notes.append(&mut burner.notes);
        map.with_links_from(&options.links)?.with_output(options.output.clone())
    }
}

/// Returns the options with a new log of inputs, since other maps may be read with them too.
fn with_own_log(options: &Options) -> Options {
    let mut options = options.clone();
    options.files.log = InputLog::default();
    options
}

/// Refuses options that make no sense together, before any file is read.
pub(super) fn check(options: &Options) -> Result<()> {
    let given = options.steps.iter().map(|step| &step.1).chain(options.current.iter().flatten());
    let layers = [&options.map, &options.cost, &options.height].into_iter().flatten();
    let paths: Vec<&PathBuf> = layers.chain(given.filter_map(NumberOrFile::file)).collect();
    let has_classes = options.map.is_some() || options.cost.is_some();
    let fault = if paths.is_empty() {
        message!("there is no grid: give a map, ", [cost], " or ", [height])
    } else if paths.iter().filter(|path| path.as_path() == Path::new("-")).count() > 1 {
        message!("only one layer can come from standard input")
    } else if !has_classes && (options.walls.is_some() || options.legend.is_some()) {
        message!([walls], " and ", [legend], " need a map or ", [cost])
    } else if options.snap_links.is_some() && options.links.is_empty() {
        message!([snap_links], " needs ", [links])
    } else if options.z_scale.is_some() && options.height.is_none() {
        message!([z_scale], " needs ", [height])
    } else if options.z_scale.is_some_and(|factor| !factor.is_normal()) {
        message!([z_scale], " must be a finite number other than 0")
    } else {
        return Ok(());
    };
    Err(Error::invalid(fault))
}

/// Checks that the layers cover the same cells, and returns their coordinates.
pub(super) fn agreed_coordinates<'r>(rasters: &[&'r Raster]) -> Result<Option<&'r Coordinates>> {
    let mut placed: Vec<&Raster> = Vec::new();
    for raster in rasters {
        rasters[0].check_same_cells(raster)?;
        if raster.coordinates.is_some() {
            placed.iter().try_for_each(|other| other.check_same_cells(raster))?;
            placed.push(raster);
        }
    }
    // Prefer the first layer with a usable reference system, then the first with any.
    let all = placed.into_iter().rev().filter_map(|raster| raster.coordinates.as_ref());
    Ok(all.max_by_key(|coordinates| (coordinates.has_lonlat(), coordinates.crs().is_some())))
}
