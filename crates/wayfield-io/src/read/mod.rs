//! Files into rasters, one format to a module. Content tells the format first, then the extension.

mod asc;
mod csv_grid;
mod geotiff;
mod image;
mod info;
mod lists;
mod movingai;
mod npy;
mod numbers;
mod ros;
mod scenario;
pub(crate) mod table;
mod text_grid;

use std::path::{Path, PathBuf};

use wayfield::Shape;

pub use info::Info;
pub(crate) use numbers::{Numbers, cells};
pub use scenario::{Query, Scenario};
pub use text_grid::TextGrid;

use crate::input::Input;
use crate::message::message;
use crate::text::{Text, visible};
use crate::{Coordinates, Error, Options, Result};

/// The most cells that a header may claim, unless [`Options::max_cells`] says otherwise.
const MAX_CELLS: u64 = 1 << 32;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Format {
    Text,
    MovingAi,
    Csv,
    Npy,
    Image,
    Ros,
    Asc,
    GeoTiff,
}

/// What the caller wants of a file that could give either.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// What is open, by the format's own convention.
    Open,
    /// What is open, by values that the user names.
    Walls,
    /// Costs, heights or classes.
    Values,
}

pub(crate) enum Content {
    /// 1 where a cell is open, and 0 where it is blocked.
    Open(Numbers),
    Text(TextGrid),
    Numbers(Numbers),
}

/// One band of one file.
pub(crate) struct Raster {
    pub name: String,
    pub format: Format,
    pub shape: Shape,
    pub content: Content,
    pub coordinates: Option<Coordinates>,
    /// The length of one unit of its values in metres, if the file says.
    pub height_unit: Option<f64>,
    /// Every file that was read for it.
    pub files: Vec<PathBuf>,
    pub notes: Vec<String>,
}

impl Raster {
    fn new(format: Format, shape: Shape, content: Content) -> Self {
        let (name, files, notes) = Default::default();
        Self { name, format, shape, content, coordinates: None, height_unit: None, files, notes }
    }

    pub fn read(path: &Path, role: Role, options: &Options) -> Result<Self> {
        Self::from_input(Input::open(path)?, role, options)
    }

    pub fn from_input(input: Input, role: Role, options: &Options) -> Result<Self> {
        let (name, path, extension) = (input.name.clone(), input.path.clone(), input.extension());
        let raster = match binary_format(input.head()) {
            Some(Format::Npy) => npy::read(input, role, options),
            Some(Format::GeoTiff) => geotiff::read(input, role, options),
            Some(_) => image::read(input, role, options),
            None if has_binary_extension(&extension) => Err(Error::invalid(format!(
                "this is not a .{extension} file: its first bytes are wrong"
            ))),
            None => return Self::from_text(&input.into_text()?, path.as_deref(), role, options),
        };
        Self::named(raster, name, path.as_deref())
    }

    pub fn from_text(
        text: &Text,
        path: Option<&Path>,
        role: Role,
        options: &Options,
    ) -> Result<Self> {
        let extension = path.map(crate::input::extension).unwrap_or_default();
        // A ROS map holds a file's name, which must stay as it is.
        let cleaned = text.only_visible().filter(|_| !ros::recognises(text));
        let text = cleaned.as_ref().unwrap_or(text);
        let is_map = role != Role::Values;
        let drawn = |grid: TextGrid| Self::new(Format::Text, grid.shape(), Content::Text(grid));
        let raster = match text_grid::separator(text, is_map) {
            Some(separator) => TextGrid::parse_separated(text, separator).map(|grid| {
                let note = format!("took {separator:?} as the gap between cells, not as a cell");
                Self { notes: vec![note], ..drawn(grid) }
            }),
            None if !is_json(text) && lists::recognises(text) => lists::read(text, options),
            None => text_format(text, &extension).and_then(|format| match format {
                Format::MovingAi => movingai::read(text, options),
                Format::Asc => asc::read(text, path, options),
                Format::Ros => ros::read(text, path, role, options),
                Format::Csv => csv_grid::read(text, options),
                _ => TextGrid::parse(text, is_map).map(drawn),
            }),
        };
        Self::named(raster, text.name.clone(), path)
    }

    fn named(raster: Result<Self>, name: String, path: Option<&Path>) -> Result<Self> {
        let mut raster = raster.map_err(|error| error.in_file(&name))?;
        raster.files.extend(path.map(Path::to_owned));
        for note in &mut raster.notes {
            *note = format!("{name}: {note}");
        }
        Ok(Self { name, ..raster })
    }

    /// Refuses a raster of another shape, or one that lies elsewhere.
    pub fn check_same_cells(&self, other: &Self) -> Result<()> {
        other.check_covers(&self.name, self.shape, self.coordinates.as_ref())
    }

    /// Like [`Self::check_same_cells`], against cells that messages call `name`.
    pub fn check_covers(
        &self,
        name: &str,
        shape: Shape,
        coordinates: Option<&Coordinates>,
    ) -> Result<()> {
        let size = |Shape { rows, cols }| format!("has {rows} rows and {cols} columns");
        let (theirs, own) = match (coordinates, &self.coordinates) {
            _ if shape != self.shape => (size(shape), size(self.shape)),
            (Some(theirs), Some(own)) if !theirs.agrees_with(own, shape) => {
                (theirs.describe(shape), own.describe(shape))
            }
            _ => return Ok(()),
        };
        let error = Error::invalid(format!("{name} {theirs}, but {} {own}", self.name));
        Err(error.help("they must cover the same cells; wayfield never resamples"))
    }

    /// The characters that block a cell: `walls` or else the format's own, and a `nodata` digit.
    pub fn wall_characters(&self, walls: Option<&str>, options: &Options) -> Vec<char> {
        let own: &[char] = if self.format == Format::MovingAi { &movingai::WALLS } else { &['#'] };
        let mut walls = walls.map_or_else(|| own.to_vec(), |walls| visible(walls).collect());
        let nodata = options.nodata.and_then(crate::number::whole).filter(|&digit| digit < 10);
        walls.extend(nodata.map(|digit| char::from(b'0' + digit as u8)));
        walls
    }
}

/// Refuses a choice of band where no raster has bands.
pub(crate) fn check_band(rasters: &[&Raster], options: &Options) -> Result<()> {
    match options.band {
        Some(band)
            if band != 1 && rasters.iter().all(|raster| raster.format != Format::GeoTiff) =>
        {
            Err(Error::invalid(format!("there is no band {band}: only a GeoTIFF has several")))
        }
        _ => Ok(()),
    }
}

pub(crate) fn binary_format(head: &[u8]) -> Option<Format> {
    match head {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some(Format::Npy),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(Format::GeoTiff),
        _ => image::recognises(head).then_some(Format::Image),
    }
}

fn has_binary_extension(extension: &str) -> bool {
    ["npy", "tif", "tiff", "png", "pgm", "pbm", "ppm", "bmp", "jpg", "jpeg"].contains(&extension)
}

fn text_format(text: &Text, extension: &str) -> Result<Format> {
    let first = text.lines().next().unwrap_or_default().trim();
    let word = first.split_whitespace().next().unwrap_or_default().to_lowercase();
    let has_more = first.contains(char::is_whitespace);
    if is_json(text) {
        return Err(text
            .error("this is JSON, which holds places, not a grid")
            .help("give GeoJSON as the places to travel from or to"));
    }
    if word == "version" && has_more {
        return Err(text
            .error("this is a Moving AI scenario, not a grid")
            .help("run it with `wayfield scen`"));
    }
    Ok(match extension {
        _ if movingai::KEYS.contains(&word.as_str()) && has_more => Format::MovingAi,
        _ if asc::is_key(&word) && has_more => Format::Asc,
        _ if ros::recognises(text) => Format::Ros,
        _ if csv_grid::recognises(text) => Format::Csv,
        "csv" | "tsv" => Format::Csv,
        "asc" => Format::Asc,
        "yaml" | "yml" => Format::Ros,
        _ => Format::Text,
    })
}

pub(crate) fn is_json(text: &Text) -> bool {
    let rest = text.as_str().trim_start().strip_prefix('{');
    rest.is_some_and(|rest| rest.trim_start().starts_with('"') && rest.contains(':'))
}

/// The shape that a header claims, if it is within the limit. No memory is taken before this.
fn claimed_shape(rows: usize, cols: usize, options: &Options) -> Result<Shape> {
    let limit = options.max_cells.unwrap_or(MAX_CELLS).min(isize::MAX as u64 / 8);
    match rows as u128 * cols as u128 {
        0 => Err(Error::invalid(format!("the grid has no cells: it is {rows} × {cols}"))),
        cells if cells > u128::from(limit) => {
            let message =
                format!("the header claims {rows} × {cols} cells, over the limit of {limit}");
            Err(Error::invalid(message)
                .help(message!("if that is right, raise the limit with ", [max_cells])))
        }
        _ => Ok(Shape { rows, cols }),
    }
}

/// What is open, from one answer for each cell in row-major order.
pub(crate) fn open_cells(shape: Shape, open: impl Iterator<Item = bool>) -> Result<Numbers> {
    Numbers::collect(shape, None, &Options::default(), open.map(u8::from))
}
