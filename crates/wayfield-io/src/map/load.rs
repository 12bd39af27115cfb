//! Reads a map's layers, checks that they agree, and builds their grid.

use std::path::{Path, PathBuf};

use wayfield::{Charge, Grid, GridBuilder};
use wayfield_gis::Method;

use super::burn::Burner;
use super::layers::GridLayers;
use super::legend::Legend;
use super::movement::{MovementFiles, unknown_cells};
use super::opening::MissingCosts;
use super::outside::Gaps;
use super::{Map, defaults, layers, notes, slopes, walk_table};
use crate::coordinates::{Coordinates, Footprint, Seam};
use crate::error::{Error, ErrorKind, Result};
use crate::input_log::InputLog;
use crate::message::{Message, message};
use crate::number::exact;
use crate::number_or_file::NumberOrFile;
use crate::options::Options;
use crate::read::{Content, InputFormat, Raster, Role, TextGrid, check_band};

impl Map<'static> {
    /// Reads the layers that `options` names, and builds their grid.
    pub fn read(options: &Options) -> Result<Self> {
        check(options)?;
        let options = &with_own_log(options);
        let mut files = LayerFiles::read(options)?;
        let target =
            options.align.as_deref().map(|target| files.align(target, options)).transpose()?;
        let mut read = target.flatten().map_or(Vec::new(), |raster| raster.files);
        let rasters = files.rasters();
        check_band(&rasters, options)?;
        let (coordinates, shape) = (agreed_coordinates(&rasters)?, rasters[0].shape);
        let formats: Vec<_> = rasters.iter().map(|raster| raster.format).collect();
        let placed = rasters.iter().find(|raster| raster.coordinates.is_some());
        let mut rules = defaults::rules(&formats, shape, coordinates, options)
            .map_err(|error| error.in_file(&placed.unwrap_or(&rasters[0]).name))?;
        if let Some(path) = &options.walk_file {
            rules.walk_table = Some(walk_table::read(path, &options.files)?);
            read.push(path.clone());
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

        let (mut layers, mut burn_notes, legend) =
            (files.layers(seam, options)?, Vec::new(), files.legend.as_ref());
        let (notes, shape) = (&mut burn_notes, seam.grid_shape());
        Burner { options, coordinates, shape, legend, notes, files: &mut read }
            .burn(&mut layers)?;

        let unknown = unknown_cells(&rasters, shape, options)?;
        let avoided = unknown.clone().filter(|_| options.unknown_avoid);
        let builder = avoided.into_iter().fold(Grid::builder(), GridBuilder::unknown);
        let builder =
            files.movement.add_to(builder, (&rules, files.text()), (coordinates, seam), options)?;
        let mut map = Self::new(files.grid(builder.rules(rules), layers)?, coordinates.cloned());
        map.unknown = unknown;
        (map.files, map.gaps) = (read, files.gaps(options)?);
        map.options = options.clone();
        (map.seam, map.missing_costs) = (seam, files.missing_costs(options));
        map.in_metres |= formats.contains(&InputFormat::Ros);
        map.costs_are_paces = files.legend.as_ref().is_some_and(|legend| legend.is_pace);
        if map.costs_are_paces && options.speed.is_some() {
            return Err(Error::invalid(message!("the legend has speeds, so leave out ", [speed])));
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
        map.notes.append(&mut burn_notes);
        map.with_links_from(&options.links)?.with_output(options.output.clone())
    }
}

/// The files of a map, by the layer that each becomes.
pub(super) struct LayerFiles {
    passable: Option<Raster>,
    cost: Option<Raster>,
    height: Option<Raster>,
    legend: Option<Legend>,
    pub movement: MovementFiles,
}

impl LayerFiles {
    fn read(options: &Options) -> Result<Self> {
        let mut legend =
            options.legend.as_deref().map(|it| Legend::parse(it, &options.files)).transpose()?;
        legend.iter_mut().for_each(|legend| legend.serves_roads = !options.roads.is_empty());
        let files =
            Self::read_with(legend, options, |path, role| Raster::read(path, role, options))?;
        Ok(Self { movement: MovementFiles::read(options)?, ..files })
    }

    /// Reads the map, the costs and the heights with `reader`.
    pub fn read_with(
        legend: Option<Legend>,
        options: &Options,
        mut reader: impl FnMut(&Path, Role) -> Result<Raster>,
    ) -> Result<Self> {
        let mut read =
            |path: &Option<PathBuf>, role| path.as_deref().map(|it| reader(it, role)).transpose();
        let map_is_cost = legend.is_some() && options.cost.is_none();
        let role = if options.walls.is_some() || map_is_cost { Role::Walls } else { Role::Open };
        let (map, cost) = (read(&options.map, role)?, read(&options.cost, Role::Values)?);
        let (passable, cost) = if map_is_cost { (None, map) } else { (map, cost) };
        let height = read(&options.height, Role::Values)?;
        Ok(Self { passable, cost, height, legend, movement: MovementFiles::default() })
    }

    pub fn rasters(&self) -> Vec<&Raster> {
        let layers = [&self.passable, &self.cost, &self.height].into_iter().flatten();
        layers.chain(self.movement.rasters()).collect()
    }

    /// The map, if it is drawn in text.
    pub fn text(&self) -> Option<&TextGrid> {
        match &self.passable.as_ref().or(self.cost.as_ref())?.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Resamples every layer onto the cells of the one that `target` names, or of that file.
    /// Returns the raster of that file.
    fn align(&mut self, target: &Path, options: &Options) -> Result<Option<Raster>> {
        let map = if options.cost.is_some() {
            self.passable.as_ref()
        } else {
            self.passable.as_ref().or(self.cost.as_ref())
        };
        let named = [
            ("height", self.height.as_ref(), &options.height),
            ("cost", self.cost.as_ref(), &options.cost),
            ("map", map, &options.map),
        ];
        let is_meant = |name: &str, path: &Option<PathBuf>| {
            target == Path::new(name) || path.as_deref() == Some(target)
        };
        let mut other = None;
        let raster = match named.into_iter().find(|(name, _, path)| is_meant(name, path)) {
            Some((_, Some(raster), _)) => raster,
            Some((name, None, _)) => {
                return Err(Error::invalid(message!("there is no {name} for ", [align = name])));
            }
            None => other.insert(Raster::read(target, Role::Values, options).map_err(|error| {
                match error.kind() {
                    ErrorKind::Os(_) => error
                        .help(message!([align], " takes height, cost, map, or a raster's file")),
                    _ => error,
                }
            })?),
        };
        let (coordinates, shape) = (raster.footprint()?.coordinates.clone(), raster.shape);
        let layers = [
            (&mut self.passable, Method::Nearest),
            (&mut self.cost, Method::Nearest),
            (&mut self.height, Method::Bilinear),
        ];
        for (raster, method) in
            layers.into_iter().filter_map(|(raster, method)| Some((raster.as_mut()?, method)))
        {
            raster.align(Footprint { coordinates: &coordinates, shape }, method, options)?;
        }
        for (raster, is_smooth) in self.movement.rasters_mut() {
            let method = if is_smooth { Method::Bilinear } else { Method::Nearest };
            raster.align(Footprint { coordinates: &coordinates, shape }, method, options)?;
        }
        Ok(other)
    }

    /// Whether the legend's modes of travel apply, which they do if there are slopes.
    fn has_modes(&self) -> bool {
        self.height.is_some() && self.legend.as_ref().is_some_and(|legend| legend.has_modes)
    }

    /// Makes the grid's layers, without a last column that repeats the first.
    pub fn layers(&self, seam: Seam, options: &Options) -> Result<GridLayers> {
        let (is_whole, shape) = (!seam.is_repeated(), seam.grid_shape());
        let fitted = |layer| {
            if is_whole { Ok(Some(layer)) } else { layers::cropped(&layer, shape).map(Some) }
        };
        let mut all = GridLayers::default();
        if let Some(passable) = &self.passable {
            all.passable = fitted(layers::passable(passable, options)?)?;
        }
        if let Some(cost) = &self.cost {
            let walls = options.walls.as_deref().filter(|_| self.passable.is_none());
            all.cost = fitted(layers::cost(cost, walls, self.legend.as_ref(), options)?)?;
            if let Some(legend) = self.legend.as_ref().filter(|_| self.has_modes()) {
                all.walking =
                    fitted(layers::cost(cost, walls, Some(&legend.walking_flags()), options)?)?;
            }
        }
        if let Some(height) = &self.height {
            let factor = options.z_scale.or(height.encoding.height_factor().0).unwrap_or(1.0);
            all.height = fitted(layers::height(height, factor, options)?)?;
        }
        Ok(all)
    }

    pub fn grid(
        &self,
        mut builder: GridBuilder<'static>,
        layers: GridLayers,
    ) -> Result<Grid<'static>> {
        builder = layers.passable.into_iter().fold(builder, GridBuilder::passable);
        builder = layers.cost.into_iter().fold(builder, GridBuilder::cost);
        builder = layers.height.into_iter().fold(builder, GridBuilder::height);
        builder = layers.walking.into_iter().fold(builder, GridBuilder::on_foot);
        builder.build().map_err(|cause| explain(cause, self.cost.as_ref(), self.height.as_ref()))
    }

    /// Records which blocked cells have no data, for pictures of a map with coordinates.
    fn gaps(&self, options: &Options) -> Result<Gaps> {
        let has_walls = self.legend.is_some() || options.walls.is_some();
        match self.cost.as_ref().or(self.passable.as_ref()) {
            Some(Raster { content: Content::Numbers(numbers), coordinates: Some(_), .. })
                if has_walls =>
            {
                Gaps::marked_in(numbers)
            }
            _ => Ok(if has_walls { Gaps::Unknown } else { Gaps::InCosts }),
        }
    }

    /// Whether walls were read into the costs, where they look like cells with no data.
    pub fn missing_costs(&self, options: &Options) -> MissingCosts {
        let has_walls = options.walls.is_some() && self.passable.is_none();
        match (self.cost.as_ref().map(|cost| &cost.content), &self.legend) {
            (Some(_), Some(legend)) if legend.is_pace => MissingCosts::WallsAmongSpeeds,
            (Some(_), Some(_)) | (Some(Content::Text(_)), _) => MissingCosts::Walls,
            (Some(_), _) if has_walls => MissingCosts::Walls,
            _ => MissingCosts::Given,
        }
    }

    pub fn notes(&self, map: &Map) -> Vec<Message> {
        let (options, height) = (&map.options, self.height.as_ref());
        let legend = self.legend.as_ref().filter(|_| self.passable.is_none());
        let drawn = self.passable.as_ref().or(self.cost.as_ref());
        let mut all = Vec::from_iter(drawn.and_then(|it| notes::open_walls(it, legend, options)));
        let plain_cost = self.cost.as_ref().filter(|_| self.legend.is_none());
        all.extend(plain_cost.and_then(|cost| notes::mask_as_cost(cost, &map.grid)));
        all.extend(notes::free_walking(&map.grid));
        all.extend(self.legend.as_ref().and_then(|legend| notes::modes(legend, height.is_some())));
        all.extend(height.and_then(|height| notes::converted_heights(height, options)));
        if let Some(coordinates) = map.coordinates() {
            let no_unit = height.is_some_and(|height| lacks_unit(height, options));
            let shape = map.grid.shape();
            all.extend(notes::georeferencing(coordinates, shape, map.in_metres, no_unit, options));
        }
        all
    }
}

/// Returns the options with a new log of inputs, since other maps may be read with them too.
fn with_own_log(options: &Options) -> Options {
    let mut options = options.clone();
    options.files.log = InputLog::default();
    options
}

/// Whether neither their file nor the options state the unit of some heights.
fn lacks_unit(height: &Raster, options: &Options) -> bool {
    height.encoding.height_factor().0.or(options.z_scale).is_none()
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
