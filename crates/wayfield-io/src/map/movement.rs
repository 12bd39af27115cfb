//! Reads the layers of `steps` and `current`, and gives them to the grid with any arrows.

use wayfield::{Compass, GridBuilder, Layer, PerCell, Rules, Shape};
use wayfield_request::layers::looks_like_mask;

use super::{arrows, layers};
use crate::coordinates::{Coordinates, Seam};
use crate::error::{Error, Result};
use crate::message::message;
use crate::number::rounded;
use crate::number_or_file::NumberOrFile;
use crate::options::{Options, Unknown};
use crate::read::{Content, Numbers, Raster, Role, TextGrid, open_cells};

/// A [`NumberOrFile`] whose file has been read.
enum Given {
    Number(f64),
    Raster(Box<Raster>),
}

impl Given {
    fn read(given: &NumberOrFile, options: &Options) -> Result<Self> {
        let mut raster = match given {
            NumberOrFile::Number(number) => return Ok(Self::Number(*number)),
            NumberOrFile::File(path) => Raster::read(path, Role::Values, options)?,
        };
        // Digits become numbers here, so that they name no places.
        if let Content::Text(_) = raster.content {
            let digits = layers::cost(&raster, None, None, options)?;
            let values = digits.values().map(|it| it as f32);
            let numbers = Numbers::collect(raster.shape, None, &Options::default(), values)?;
            raster.content = Content::Numbers(numbers);
        }
        Ok(Self::Raster(Box::new(raster)))
    }

    /// Reads the factor on a step. A file that looks like a mask is one, whatever its type, since
    /// most formats have no booleans. An array has the type that its owner gave it.
    fn read_factor(given: &NumberOrFile, options: &Options) -> Result<Self> {
        let mut factor = Self::read(given, options)?;
        if let Self::Raster(raster) = &mut factor
            && let Content::Numbers(numbers) = &raster.content
            && given.file().is_some_and(|path| !options.files.supplied.contains_key(path))
            && looks_like_mask(numbers.values())
        {
            let is_allowed = numbers.values().map(|value| value > 0.0);
            raster.content = Content::Open(open_cells(raster.shape, is_allowed)?);
        }
        Ok(factor)
    }

    /// Reads a part of the current, in metres a second if its file states a unit.
    fn read_speed(given: &NumberOrFile, options: &Options) -> Result<Self> {
        let mut raster = match Self::read(given, options)? {
            Self::Raster(raster) => raster,
            number => return Ok(number),
        };
        let factor = raster.encoding.speed_factor().map_err(|it| it.in_file(&raster.name))?;
        raster.content = match raster.content {
            Content::Numbers(numbers) if factor != 1.0 => {
                let (name, shown) = (&raster.name, rounded(factor));
                raster.notes.push(format!("{name} was multiplied by {shown}, to give m/s"));
                raster.encoding.scale *= factor;
                raster.encoding.offset *= factor;
                Content::Numbers(numbers.scaled(&raster.encoding))
            }
            content => content,
        };
        Ok(Self::Raster(raster))
    }

    fn per_cell(&self, seam: Seam, options: &Options) -> Result<PerCell<'static>> {
        let raster = match self {
            Self::Number(number) => return Ok(PerCell::Uniform(*number)),
            Self::Raster(raster) => raster,
        };
        let layer = layers::cost(raster, None, None, options)?;
        let layer = if is_boolean(raster) { layer.nodata(0.0) } else { layer };
        Ok(if seam.is_repeated() { layers::cropped(&layer, seam.grid_shape())? } else { layer }
            .into())
    }
}

/// The factors on steps and the current, as the options give them.
#[derive(Default)]
pub(super) struct MovementFiles {
    steps: Vec<(Compass, Given)>,
    /// Empty, or its parts toward the east and the north.
    current: Vec<Given>,
}

impl MovementFiles {
    pub fn read(options: &Options) -> Result<Self> {
        let mut steps = Vec::<(Compass, Given)>::new();
        for (name, factor) in &options.steps {
            if steps.iter().any(|step| step.0 == *name) {
                return Err(Error::invalid(format!("the step {name} is given twice")));
            }
            steps.push((*name, Given::read_factor(factor, options)?));
        }
        let current = options.current.iter().flatten().map(|part| Given::read_speed(part, options));
        Ok(Self { steps, current: current.collect::<Result<_>>()? })
    }

    pub fn rasters(&self) -> impl Iterator<Item = &Raster> {
        let all = self.steps.iter().map(|step| &step.1).chain(&self.current);
        all.filter_map(
            |given| if let Given::Raster(raster) = given { Some(&**raster) } else { None },
        )
    }

    /// Each raster, and whether it may be interpolated.
    pub fn rasters_mut(&mut self) -> impl Iterator<Item = (&mut Raster, bool)> {
        let steps = self.steps.iter_mut().map(|step| (&mut step.1, false));
        steps.chain(self.current.iter_mut().map(|part| (part, true))).filter_map(
            |part| match part {
                (Given::Raster(raster), is_smooth) => Some((&mut **raster, is_smooth)),
                (Given::Number(_), _) => None,
            },
        )
    }

    /// Gives `builder` these layers, and the one-way steps of the arrows in `text`.
    pub fn add_to(
        &self,
        mut builder: GridBuilder<'static>,
        (rules, text): (&Rules, Option<&TextGrid>),
        (coordinates, seam): (Option<&Coordinates>, Seam),
        options: &Options,
    ) -> Result<GridBuilder<'static>> {
        let steps = self.steps.iter().map(|(name, it)| Ok((*name, it.per_cell(seam, options)?)));
        let mut steps = steps.collect::<Result<Vec<_>>>()?;
        if options.arrows {
            let no_text =
                || Error::invalid(message!([arrows], " needs a map that is drawn in text"));
            arrows::forbid_steps(text.ok_or_else(no_text)?, rules, &mut steps)?;
        }
        builder = steps.into_iter().fold(builder, |it, (name, factor)| it.step(name, factor));
        if let [east, north] = &self.current[..] {
            let [flips_east, flips_north] = current_flips(coordinates)?;
            let part = |given: &Given, flips: bool| {
                given.per_cell(seam, options).map(|it| if flips { it.negated() } else { it })
            };
            builder = builder.current(part(east, flips_east)?, part(north, flips_north)?);
        }
        Ok(builder)
    }
}

/// Whether the map's east is toward column 0, and whether its north is away from row 0.
pub fn current_flips(coordinates: Option<&Coordinates>) -> Result<[bool; 2]> {
    let Some([a, b, _, d, e, _]) = coordinates.map(Coordinates::transform) else {
        return Ok([false; 2]);
    };
    if b.abs() > 1e-9 * e.abs() || d.abs() > 1e-9 * a.abs() {
        let cause =
            message!([current], " needs rows that run east and west, but this map is turned");
        return Err(Error::invalid(cause).help("resample it so that north is up"));
    }
    Ok([a < 0.0, e > 0.0])
}

/// Whether a layer holds true and false. As a factor, false forbids the step.
fn is_boolean(raster: &Raster) -> bool {
    match &raster.content {
        Content::Numbers(numbers) => numbers.is_boolean,
        content => matches!(content, Content::Open(_)),
    }
}

/// The unknown cells of the ROS map among `rasters`, if there is one.
pub(super) fn unknown_cells(
    rasters: &[&Raster],
    shape: Shape,
    options: &Options,
) -> Result<Option<Layer<'static>>> {
    let mask = rasters.iter().find_map(|raster| raster.unknown.as_ref()).map(|it| it.layer(1.0));
    let mask = mask.filter(|mask| mask.shape() == shape);
    if options.unknown == Unknown::Avoid && mask.is_none() {
        let cause = message!([unknown = "avoid"], " needs a ROS map, on its own cells");
        return Err(Error::invalid(cause));
    }
    Ok(mask)
}
