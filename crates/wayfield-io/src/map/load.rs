//! Reads a map's layers, checks that they agree, and takes the default rules from them.

use std::path::{Path, PathBuf};

use wayfield::{Charge, Grid, Moves, Rules, Shape, Wrap};

use super::legend::Legend;
use super::{Map, Options, layers, open_walls};
use crate::coordinates::Unit;
use crate::message::message;
use crate::read::{Content, Format, Raster, Role, cells, check_band};
use crate::{Coordinates, Error, Result, rounded};

/// A projection's scale error that is worth a note. UTM stays under 0.1%.
const DISTORTION: f64 = 0.02;

impl Map<'static> {
    /// Reads the layers that `options` names, and builds their grid.
    pub fn read(options: &Options) -> Result<Self> {
        check(options)?;
        let legend = options.legend.as_deref().map(Legend::parse).transpose()?;
        let map_is_cost = legend.is_some() && options.cost.is_none();
        let read = |path: &Option<PathBuf>, role| {
            path.as_deref().map(|path| Raster::read(path, role, options)).transpose()
        };
        let map = read(
            &options.map,
            if options.walls.is_some() || map_is_cost { Role::Walls } else { Role::Open },
        )?;
        let (cost, height) =
            (read(&options.cost, Role::Values)?, read(&options.height, Role::Values)?);
        let rasters: Vec<&Raster> = [&map, &cost, &height].into_iter().flatten().collect();
        check_band(&rasters, options)?;
        let coordinates = agreed_coordinates(&rasters)?;
        let file_shape = rasters[0].shape;
        let rules = options.overriding(default_rules(&rasters, coordinates, options)?);
        let repeats_first_column =
            rules.wrap.x() && coordinates.is_some_and(|c| c.spans_globe(file_shape.cols - 1));
        let shape =
            Shape { cols: file_shape.cols - usize::from(repeats_first_column), ..file_shape };
        let fitted =
            |layer| if repeats_first_column { layers::cropped(&layer, shape) } else { Ok(layer) };

        let drawn = map.as_ref().or(cost.as_ref());
        let legend_of_drawn = legend.as_ref().filter(|_| map.is_none() || map_is_cost);
        let wall_note = drawn.and_then(|drawn| open_walls::note(drawn, legend_of_drawn, options));
        let (map, cost) =
            if map_is_cost { (None, map.as_ref()) } else { (map.as_ref(), cost.as_ref()) };
        let mut builder = Grid::builder().rules(rules);
        if let Some(map) = map {
            builder = builder.passable(fitted(layers::passable(map, options)?)?);
        }
        if let Some(cost) = cost {
            let walls = options.walls.as_deref().filter(|_| map.is_none());
            builder = builder.cost(fitted(layers::cost(cost, walls, legend.as_ref(), options)?)?);
        }
        if let Some(height) = &height {
            let factor = options.z_scale.or(height.height_unit).unwrap_or(1.0);
            builder = builder.height(fitted(layers::height(height, factor, options)?)?);
        }
        let grid = builder.build().map_err(|cause| explain(cause, cost, height.as_ref()))?;

        let mut map = Self::new(grid, coordinates.cloned());
        map.options = options.clone();
        map.repeats_first_column = repeats_first_column;
        map.in_metres |= rasters.iter().any(|raster| raster.format == Format::Ros);
        map.costs_are_paces = legend.as_ref().is_some_and(|legend| legend.is_pace);
        if map.costs_are_paces && options.walk.is_some() {
            let error = Error::invalid(message!(
                "the legend's speeds and ",
                [walk],
                " would both give the time of a step"
            ));
            return Err(error.help(message!(
                "with ",
                [walk],
                ", give the legend a 'cost' column: how many times slower each class is"
            )));
        }
        map.files.extend(legend.and_then(|legend| legend.file));
        for raster in &rasters {
            map.files.extend(raster.files.iter().cloned());
            map.notes.extend(raster.notes.iter().cloned());
            if let Content::Text(text) = &raster.content {
                map.texts.push(text.clone());
            }
        }
        map.notes.extend(wall_note.map(|note| note.worded(options.wording)));
        map.add_notes(height.as_ref());
        Ok(map)
    }

    fn add_notes(&mut self, height: Option<&Raster>) {
        let (options, shape) = (&self.options, self.grid.shape());
        if let Some(cost) = self.grid.cost().filter(|_| options.walk.is_some())
            && cells(shape).any(|cell| cost.value(cell) == 0.0)
        {
            self.notes.push(
                message!(
                    "some costs are 0, and those cells take no time: with ",
                    [walk],
                    " a cost multiplies the time, so plain ground is 1"
                )
                .worded(options.wording),
            );
        }
        let height_unit = height.and_then(|height| height.height_unit);
        if let Some(metres) =
            height_unit.filter(|&metres| metres != 1.0 && options.z_scale.is_none())
        {
            self.notes
                .push(format!("heights are in feet, and were multiplied by {}", rounded(metres)));
        }
        let crs = self.coordinates.as_ref().and_then(Coordinates::reference_system);
        if let Some(crs) = crs.filter(|crs| crs.lacks_datum_shift()) {
            self.notes.push(format!("the datum of {} has no known shift to WGS 84: longitudes and latitudes may be hundreds of metres off, but xy: places are exact", crs.name()));
        }
        let Some(coordinates) = self.coordinates.as_ref().filter(|_| options.spacing.is_none())
        else {
            return;
        };
        match coordinates.reference_system() {
            Some(crs) if !crs.is_usable() => self.notes.push(format!("the reference system {} is not known: xy: places work, lonlat: ones do not", crs.name())),
            None if !self.in_metres => self.notes.push("the map has no reference system: lengths are in its own units, and places are xy: or cell:".into()),
            _ => {}
        }
        if let Unit::Length(metres) = coordinates.unit()
            && metres != 1.0
            && height.is_some()
            && height_unit.or(options.z_scale).is_none()
        {
            let metres = rounded(metres);
            self.notes.push(message!("the map's unit is {metres} m, but heights are taken as metres; if they have its unit, add ", [z_scale = metres]).worded(options.wording));
        }
        self.notes.extend(coordinates.distortion_note(shape));
    }
}

/// For Python, whose rasters need not come from files.
#[doc(hidden)]
impl Coordinates {
    pub fn distortion_note(&self, shape: Shape) -> Option<String> {
        let error = self.distortion(shape).filter(|&error| error > DISTORTION)?;
        Some(format!(
            "the projection changes lengths by {:.0}% at the map's centre; one that suits the area would not",
            100.0 * error
        ))
    }

    pub fn metres_per_unit(&self) -> Option<f64> {
        if let Unit::Length(metres) = self.unit() { Some(metres) } else { None }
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

/// The layers' coordinates, once it is clear that they cover the same cells.
fn agreed_coordinates<'r>(rasters: &[&'r Raster]) -> Result<Option<&'r Coordinates>> {
    let mut placed: Vec<&Raster> = Vec::new();
    for raster in rasters {
        rasters[0].check_same_cells(raster)?;
        if raster.coordinates.is_some() {
            placed.iter().try_for_each(|other| other.check_same_cells(raster))?;
            placed.push(raster);
        }
    }
    // The first that says the most.
    let all = placed.into_iter().rev().filter_map(|raster| raster.coordinates.as_ref());
    Ok(all.max_by_key(|coordinates| (coordinates.has_lonlat(), coordinates.crs().is_some())))
}

fn default_rules(
    rasters: &[&Raster],
    coordinates: Option<&Coordinates>,
    options: &Options,
) -> Result<Rules> {
    let has = |formats: &[Format]| rasters.iter().any(|raster| formats.contains(&raster.format));
    let mut rules = match () {
        () if has(&[Format::Ros, Format::GeoTiff, Format::Asc]) => {
            Rules::new().moves(Moves::Eight).charge(Charge::Mean)
        }
        () if has(&[Format::MovingAi]) => Rules::new().moves(Moves::Eight),
        () => Rules::new(),
    };
    let Some(coordinates) = coordinates else { return Ok(rules) };
    let Shape { rows, cols } = rasters[0].shape;
    if coordinates.spans_globe(cols) || coordinates.spans_globe(cols - 1) {
        rules = rules.wrap(Wrap::X);
    }
    if options.spacing.is_none() {
        let name = rasters
            .iter()
            .find(|raster| raster.coordinates.is_some())
            .map_or("", |raster| &raster.name);
        rules = rules.spacing(coordinates.spacing(rows).map_err(|error| error.in_file(name))?);
    }
    Ok(rules)
}

/// Adds the file, and the flag that would settle it, to the engine's refusal.
fn explain(cause: wayfield::Error, cost: Option<&Raster>, height: Option<&Raster>) -> Error {
    use wayfield::Error::*;
    let (raster, help) = match &cause {
        NegativeCost { value, .. } => {
            (cost, Some(message!([nodata = crate::number::exact(*value)], " does that")))
        }
        BadRule { rule: "diagonal", .. } => (
            None,
            Some(message!([diagonal], " takes 1 to 2, with ", [moves = 8], " and one ", [spacing])),
        ),
        InfiniteHeight { .. } => (height, None),
        NeedsHeight { .. } => (None, Some(message!("give the heights with ", [height = "FILE"]))),
        UnusedHeight => (height, Some(message!("for walking times, add ", [walk = "tobler"]))),
        _ => (None, None),
    };
    let error = help.into_iter().fold(Error::from(cause), Error::help);
    raster.into_iter().fold(error, |error, raster| error.in_file(&raster.name))
}
