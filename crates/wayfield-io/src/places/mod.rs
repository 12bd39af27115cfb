//! The ways to name cells of a map: by index, by coordinates, by character, or in a file.

mod geojson;
mod mask;
pub(crate) mod points;
mod shapes;

use std::path::{Path, PathBuf};

use wayfield::{Cell, Shape, Source};

use crate::error::quoted;
use crate::number::{self, exact};
use crate::read::{Raster, Role, binary_format, is_json};
use crate::text::visible;
use crate::{Coordinates, Error, ErrorKind, Map, Result};

/// A point or an area of a map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// What its file calls it.
    pub name: Option<String>,
    /// One cell for a point, and one or more for an area.
    pub cells: Vec<Cell>,
    /// Whether it is an area, whose blocked cells are simply left out.
    pub is_area: bool,
    /// The distance that it starts with, as a source.
    pub start: f64,
    /// Its value in a mask raster.
    pub value: Option<i32>,
}

/// What one `PLACE` argument stands for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Places {
    /// At least one place, in the order given.
    pub found: Vec<Place>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// What was assumed in reading them.
    pub notes: Vec<String>,
}

impl Place {
    /// A point with no name.
    pub fn at(cell: Cell) -> Self {
        Self { name: None, cells: vec![cell], is_area: false, start: 0.0, value: None }
    }

    fn area(cells: Vec<Cell>) -> Self {
        Self { name: None, cells, is_area: true, start: 0.0, value: None }
    }

    /// The place as the source of a field.
    pub fn source(&self) -> Source {
        let source = match self.cells[..] {
            [cell] if !self.is_area => Source::from(cell),
            _ => Source::area(self.cells.clone()),
        };
        source.start(self.start)
    }

    /// Its name, or else its first cell.
    pub fn label(&self) -> String {
        let cell = || self.cells.first().map(|Cell { row, col }| format!("cell:{row},{col}"));
        self.name.clone().or_else(cell).unwrap_or_default()
    }
}

/// What a pair of numbers means.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Axes {
    RowCol,
    Xy,
    LonLat,
}

impl Map<'_> {
    /// Finds `cell:ROW,COL`, `xy:X,Y`, `lonlat:LON,LAT`, a character of a text layer, or the places
    /// in a CSV, GeoJSON or mask file. Bare `ROW,COL` works on a map without coordinates.
    pub fn places(&self, place: &str) -> Result<Places> {
        let found = |found| Places { found, ..Places::default() };
        let prefixes = [("cell", Axes::RowCol), ("xy", Axes::Xy), ("lonlat", Axes::LonLat)];
        let prefixed = place.split_once(':').and_then(|(prefix, numbers)| {
            Some((
                prefixes.iter().find(|(known, _)| known.eq_ignore_ascii_case(prefix.trim()))?.1,
                numbers,
            ))
        });
        if let Some((axes, numbers)) = prefixed {
            let pair = pair(numbers).ok_or_else(|| {
                Error::invalid(format!("{} needs two numbers with a comma between", quoted(place)))
            })?;
            return Ok(found(vec![Place::at(self.locate(axes, pair)?)]));
        }
        if let Some(pair) = pair(place) {
            if self.coordinates().is_some() {
                let error = Error::invalid(format!(
                    "{} is ambiguous on a map with coordinates",
                    quoted(place)
                ));
                return Err(error.help("write cell:ROW,COL, xy:X,Y or lonlat:LON,LAT"));
            }
            return Ok(found(vec![Place::at(self.locate(Axes::RowCol, pair)?)]));
        }
        match visible(place).collect::<String>().parse::<char>() {
            Ok(character) if !self.texts.is_empty() && character != '-' => {
                self.marked(character).map(found)
            }
            _ if place == "-" || self.options.files.exists(Path::new(place)) => {
                self.read_places(Path::new(place))
            }
            _ => {
                let error = Error::new(
                    ErrorKind::Os(std::io::ErrorKind::NotFound),
                    format!("{} is neither a place nor a file", quoted(place)),
                );
                Err(error.help("a place is cell:ROW,COL, xy:X,Y, lonlat:LON,LAT, one character of a text map, or a file"))
            }
        }
    }

    /// Each cell that has the character, in the first text layer that has any.
    fn marked(&self, character: char) -> Result<Vec<Place>> {
        let mut layers =
            self.texts.iter().map(|text| text.find(character).map(Place::at).collect::<Vec<_>>());
        let mut found = layers
            .find(|found| !found.is_empty())
            .ok_or_else(|| self.texts[0].error(format!("the map has no '{character}'")))?;
        if let [only] = &mut found[..] {
            only.name = Some(character.into());
        }
        Ok(found)
    }

    fn read_places(&self, path: &Path) -> Result<Places> {
        let input = self.options.files.open(path)?;
        let name = input.name.clone();
        let mut places = if binary_format(&input.head).is_some() {
            mask::places(self, Raster::from_input(input, Role::Values, &self.options)?)?
        } else {
            let text = input.into_text()?;
            if is_json(&text) || crate::input::extension(path).ends_with("json") {
                geojson::places(self, &text)?
            } else if let Some(places) = points::places(self, &text)? {
                places
            } else {
                let raster = Raster::from_text(&text, Some(path), Role::Values, &self.options);
                match raster {
                    Ok(raster)
                        if raster.shape == self.file_shape() || raster.coordinates.is_some() =>
                    {
                        mask::places(self, raster)?
                    }
                    Err(error) if crate::input::extension(path) == "asc" => return Err(error),
                    _ => return Err(points::no_header(&text)),
                }
            }
        };
        if places.found.is_empty() {
            return Err(Error::invalid(format!("{name} has no places in it")));
        }
        places.files.push(path.into());
        Ok(places)
    }

    fn locate(&self, axes: Axes, (first, second): (f64, f64)) -> Result<Cell> {
        let shape = self.grid().shape();
        match axes {
            Axes::RowCol => self.cell_at_index(first, second),
            Axes::Xy => self.needed_coordinates()?.cell_at_xy(shape, first, second),
            Axes::LonLat => self.needed_coordinates()?.cell_at_lonlat(shape, first, second),
        }
    }

    fn needed_coordinates(&self) -> Result<&Coordinates> {
        let error = || {
            Error::invalid("the map has no coordinates")
                .help("give places as cell:ROW,COL, or in columns row and col")
        };
        self.coordinates().ok_or_else(error)
    }

    fn cell_at_index(&self, row: f64, col: f64) -> Result<Cell> {
        let Shape { rows, cols } = self.file_shape();
        let shown = format!("({}, {})", exact(row), exact(col));
        if row.fract() != 0.0 || col.fract() != 0.0 {
            return Err(Error::invalid(format!(
                "{shown} is not a cell: rows and columns are whole numbers"
            )));
        }
        let inside = |row: f64, col: f64| {
            (0.0..rows as f64).contains(&row) && (0.0..cols as f64).contains(&col)
        };
        if inside(row, col) {
            return Ok(Cell::new(row as usize, col as usize % self.grid().shape().cols));
        }
        let message = format!(
            "{shown} is outside the grid, which has rows 0 to {} and columns 0 to {}",
            rows - 1,
            cols - 1
        );
        let error = Error::new(ErrorKind::Outside, message);
        Err(if inside(col, row) {
            error.help("are the axes swapped? The row comes first")
        } else {
            error
        })
    }
}

fn pair(text: &str) -> Option<(f64, f64)> {
    let (first, second) = text.trim().trim_matches(['(', ')', '[', ']']).split_once(',')?;
    number::finite(first).zip(number::finite(second))
}
