//! Reads a map's layers, checks that they agree, and builds their grid.

use std::path::{Path, PathBuf};

use wayfield::{Grid, Rules};

use super::legend::Legend;
use super::{Map, defaults, layers, notes};
use crate::coordinates::{Coordinates, Seam};
use crate::error::{Error, Result};
use crate::message::{Message, message};
use crate::number::exact;
use crate::options::Options;
use crate::read::{Content, InputFormat, Raster, Role, check_band};

impl Map<'static> {
    /// Reads the layers that `options` names, and builds their grid.
    pub fn read(options: &Options) -> Result<Self> {
        check(options)?;
        let files = LayerFiles::read(options)?;
        let rasters = files.rasters();
        check_band(&rasters, options)?;
        let (coordinates, shape) = (agreed_coordinates(&rasters)?, rasters[0].shape);
        let formats: Vec<_> = rasters.iter().map(|raster| raster.format).collect();
        let placed = rasters.iter().find(|raster| raster.coordinates.is_some());
        let rules = defaults::rules(&formats, shape, coordinates, options)
            .map_err(|error| error.in_file(&placed.unwrap_or(&rasters[0]).name))?;
        let seam = Seam::detect(coordinates, shape, rules.wrap);

        let mut map = Self::new(files.grid(rules, seam, options)?, coordinates.cloned());
        map.options = options.clone();
        map.seam = seam;
        map.in_metres |= formats.contains(&InputFormat::Ros);
        map.costs_are_paces = files.legend.as_ref().is_some_and(|legend| legend.is_pace);
        if map.costs_are_paces && options.walk.is_some() {
            let cause = "the legend has speeds, which give the time of a step, and so does ";
            let help = "give the legend a 'cost' column: how many times slower each class is";
            return Err(Error::invalid(message!("{cause}", [walk])).help(help));
        }
        map.files.extend(files.legend.as_ref().and_then(|legend| legend.file.clone()));
        for raster in &rasters {
            map.files.extend(raster.files.iter().cloned());
            map.notes.extend(raster.notes.iter().cloned());
            if let Content::Text(text) = &raster.content {
                map.texts.push(text.clone());
            }
        }
        map.notes.extend(files.notes(&map).iter().map(|note| note.worded(options.wording)));
        Ok(map)
    }
}

/// The files of a map, by the layer that each becomes.
struct LayerFiles {
    passable: Option<Raster>,
    cost: Option<Raster>,
    height: Option<Raster>,
    legend: Option<Legend>,
}

impl LayerFiles {
    fn read(options: &Options) -> Result<Self> {
        let legend =
            options.legend.as_deref().map(|it| Legend::parse(it, &options.files)).transpose()?;
        let read = |path: &Option<PathBuf>, role| {
            path.as_deref().map(|path| Raster::read(path, role, options)).transpose()
        };
        let map_is_cost = legend.is_some() && options.cost.is_none();
        let role = if options.walls.is_some() || map_is_cost { Role::Walls } else { Role::Open };
        let (map, cost) = (read(&options.map, role)?, read(&options.cost, Role::Values)?);
        let (passable, cost) = if map_is_cost { (None, map) } else { (map, cost) };
        Ok(Self { passable, cost, height: read(&options.height, Role::Values)?, legend })
    }

    fn rasters(&self) -> Vec<&Raster> {
        [&self.passable, &self.cost, &self.height].into_iter().flatten().collect()
    }

    /// Builds the grid, without a last column that repeats the first.
    fn grid(&self, rules: Rules, seam: Seam, options: &Options) -> Result<Grid<'static>> {
        let (is_whole, shape) = (!seam.is_repeated(), seam.grid_shape());
        let fitted = |layer| if is_whole { Ok(layer) } else { layers::cropped(&layer, shape) };
        let mut builder = Grid::builder().rules(rules);
        if let Some(passable) = &self.passable {
            builder = builder.passable(fitted(layers::passable(passable, options)?)?);
        }
        if let Some(cost) = &self.cost {
            let walls = options.walls.as_deref().filter(|_| self.passable.is_none());
            let layer = layers::cost(cost, walls, self.legend.as_ref(), options)?;
            builder = builder.cost(fitted(layer)?);
        }
        if let Some(height) = &self.height {
            let factor = options.z_scale.or(height.encoding.height_factor().0).unwrap_or(1.0);
            builder = builder.height(fitted(layers::height(height, factor, options)?)?);
        }
        builder.build().map_err(|cause| explain(cause, self.cost.as_ref(), self.height.as_ref()))
    }

    fn notes(&self, map: &Map) -> Vec<Message> {
        let (options, height) = (&map.options, self.height.as_ref());
        let legend = self.legend.as_ref().filter(|_| self.passable.is_none());
        let drawn = self.passable.as_ref().or(self.cost.as_ref());
        let mut all = Vec::from_iter(drawn.and_then(|it| notes::open_walls(it, legend, options)));
        let plain_cost = self.cost.as_ref().filter(|_| self.legend.is_none());
        all.extend(plain_cost.and_then(|cost| notes::mask_as_cost(cost, &map.grid)));
        all.extend(notes::free_walking(&map.grid));
        all.extend(height.and_then(|height| notes::converted_heights(height, options)));
        if let Some(coordinates) = map.coordinates() {
            let factor = |height: &Raster| height.encoding.height_factor().0.or(options.z_scale);
            let no_unit = height.is_some_and(|height| factor(height).is_none());
            let shape = map.grid.shape();
            all.extend(notes::georeferencing(coordinates, shape, map.in_metres, no_unit, options));
        }
        all
    }
}

/// Refuses options that make no sense together, before any file is read.
fn check(options: &Options) -> Result<()> {
    let paths: Vec<&PathBuf> =
        [&options.map, &options.cost, &options.height].into_iter().flatten().collect();
    let has_classes = options.map.is_some() || options.cost.is_some();
    let fault = if paths.is_empty() {
        message!("there is no grid: give a map, ", [cost], " or ", [height])
    } else if paths.iter().filter(|path| path.as_path() == Path::new("-")).count() > 1 {
        message!("only one layer can come from standard input")
    } else if !has_classes && (options.walls.is_some() || options.legend.is_some()) {
        message!([walls], " and ", [legend], " need a map or ", [cost])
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
fn agreed_coordinates<'r>(rasters: &[&'r Raster]) -> Result<Option<&'r Coordinates>> {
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

/// Adds the file at fault, and an option that would help, to an error of the engine.
fn explain(cause: wayfield::Error, cost: Option<&Raster>, height: Option<&Raster>) -> Error {
    use wayfield::Error::*;
    let raster = match cause {
        NegativeCost { .. } => cost,
        InfiniteHeight { .. } | UnusedHeight => height,
        _ => None,
    };
    let error = raster.iter().fold(Error::from(cause.clone()), |error, it| error.in_file(&it.name));
    let help = match cause {
        NegativeCost { value, .. } => message!([nodata = exact(value)], " does that"),
        BadRule { rule: "diagonal", .. } => {
            message!([diagonal], " takes 1 to 2, with ", [moves = 8], " and one ", [spacing])
        }
        NeedsHeight { .. } => message!("give the heights with ", [height = "FILE"]),
        UnusedHeight => message!("for walking times, add ", [walk = "tobler"]),
        _ => return error,
    };
    error.help(help)
}
