//! The files of a map, and the layers of a grid that they become.

use std::path::{Path, PathBuf};

use wayfield::{Grid, GridBuilder};
use wayfield_gis::Method;

use super::classes::Classifier;
use super::layers::{self, GridLayers};
use super::legend::{Legend, Mode};
use super::movement::MovementFiles;
use super::opening::MissingCosts;
use super::outside::Gaps;
use super::{Map, notes};
use crate::coordinates::{Footprint, Seam};
use crate::error::{Error, ErrorKind, Result};
use crate::message::{Message, message};
use crate::number::exact;
use crate::options::Options;
use crate::read::{Content, Raster, Role, TextGrid};

/// The files of a map, by the layer that each becomes.
pub(super) struct LayerFiles {
    passable: Option<Raster>,
    cost: Option<Raster>,
    pub height: Option<Raster>,
    pub legend: Option<Legend>,
    pub movement: MovementFiles,
}

impl LayerFiles {
    pub fn read(options: &Options) -> Result<Self> {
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
    pub fn align(&mut self, target: &Path, options: &Options) -> Result<()> {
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
        let (target, walls) =
            (Footprint { coordinates: &coordinates, shape }, options.walls.as_deref());
        if let Some(raster) = &mut self.passable {
            let classes = Classifier::new(raster, walls, None)?;
            raster.align(target, (Method::Nearest, classes.as_ref()), options)?;
        }
        if let Some(raster) = &mut self.cost {
            let walls = walls.filter(|_| self.passable.is_none());
            let classes = self.legend.as_ref().map(|it| Classifier::new(raster, walls, Some(it)));
            raster.align(
                target,
                (Method::Nearest, classes.transpose()?.flatten().as_ref()),
                options,
            )?;
        }
        let heights = self.height.iter_mut().map(|raster| (raster, true));
        for (raster, is_smooth) in heights.chain(self.movement.rasters_mut()) {
            let method = if is_smooth { Method::Bilinear } else { Method::Nearest };
            raster.align(target, (method, None), options)?;
        }
        Ok(())
    }

    /// Whether the legend's modes of travel apply, which they do if there are slopes.
    pub fn has_modes(&self) -> bool {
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
                for (mode, layer) in all.modes() {
                    if mode == Mode::Walking || legend.has(mode) {
                        *layer =
                            fitted(layers::cost(cost, walls, Some(&legend.flags(mode)), options)?)?;
                    }
                }
            }
        }
        if let Some(height) = &self.height {
            let stated = || height.encoding.height_factor().map_err(|it| it.in_file(&height.name));
            let factor =
                options.z_scale.map_or_else(stated, |given| Ok(Some(given)))?.unwrap_or(1.0);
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
        builder = layers.bicycling.into_iter().fold(builder, GridBuilder::by_bicycle);
        builder.build().map_err(|cause| explain(cause, self.cost.as_ref(), self.height.as_ref()))
    }

    /// Records which blocked cells have no data, for pictures of a map with coordinates.
    pub fn gaps(&self, options: &Options) -> Result<Gaps> {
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
    fn missing_costs(&self, options: &Options) -> MissingCosts {
        let has_walls = options.walls.is_some() && self.passable.is_none();
        match (self.cost.as_ref().map(|cost| &cost.content), &self.legend) {
            (Some(_), Some(legend)) if legend.is_pace => MissingCosts::WallsAmongSpeeds,
            (Some(_), Some(_)) | (Some(Content::Text(_)), _) => MissingCosts::Walls,
            (Some(_), _) if has_walls => MissingCosts::Walls,
            _ => MissingCosts::Given,
        }
    }

    /// Gives a map what these layers tell besides its grid: their texts and notes.
    pub fn record_in(&self, map: &mut Map) {
        map.missing_costs = self.missing_costs(&map.options);
        for raster in self.rasters() {
            map.notes.extend_from_slice(&raster.notes);
            if let Content::Text(text) = &raster.content {
                map.texts.push(text.clone());
            }
        }
        map.notes.extend(self.notes(map).iter().map(|note| note.worded(map.options.wording)));
    }

    fn notes(&self, map: &Map) -> Vec<Message> {
        let (options, height) = (&map.options, self.height.as_ref());
        let legend = self.legend.as_ref().filter(|_| self.passable.is_none());
        let drawn = self.passable.as_ref().or(self.cost.as_ref());
        let mut all = Vec::from_iter(drawn.and_then(|it| notes::open_walls(it, legend, options)));
        let plain_cost = self.cost.as_ref().filter(|_| self.legend.is_none());
        all.extend(plain_cost.and_then(|cost| notes::mask_as_cost(cost, &map.grid)));
        all.extend(notes::free_walking(&map.grid));
        all.extend(self.legend.as_ref().and_then(|legend| notes::modes(legend, height.is_some())));
        let converted = height.filter(|_| options.z_scale.is_none());
        all.extend(converted.and_then(|height| height.encoding.height_note()));
        if let Some(coordinates) = map.coordinates() {
            let no_unit = height.is_some_and(|height| lacks_unit(height, options));
            let shape = map.grid.shape();
            all.extend(notes::georeferencing(coordinates, shape, map.in_metres, no_unit, options));
        }
        all
    }
}

/// Whether neither their file nor the options state the unit of some heights.
pub(super) fn lacks_unit(height: &Raster, options: &Options) -> bool {
    options.z_scale.is_none() && matches!(height.encoding.height_factor(), Ok(None))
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
