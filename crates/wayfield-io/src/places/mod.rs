//! The ways to name cells of a map: by index, by coordinates, by character, or in a file.

mod ends;
mod features;
pub(crate) mod links;
mod locate;
pub(crate) mod lonlat_columns;
pub(crate) mod mask;
mod place;
pub(crate) mod points;
mod shapes;
pub(crate) mod starts;
mod units;
mod wkt_column;

use std::path::Path;

use locate::Axes;
pub use place::{Place, Places};
pub use units::Units;

use crate::error::{Error, ErrorKind, Result, quoted};
use crate::map::Map;
use crate::other_formats::Holds;
use crate::read::{Raster, Role, is_json, raster_format};
use crate::text::visible;
use crate::vector::{self, geojson};
use crate::{memory, number};

/// The help for a file of places that cannot be read at all.
const FORMATS: &str = "places are in CSV, .xlsx, .ods, GeoPackage, Shapefile, GeoJSON, KML, GPX, or a mask raster such as a GeoTIFF, PNG or .npy";

impl Map<'_> {
    /// Finds `cell:ROW,COL`, `xy:X,Y`, `lonlat:LON,LAT`, a character of a text layer, or the places
    /// in a CSV, vector or mask file, which may be `FILE:LAYER`. Bare `ROW,COL` works on a map without coordinates.
    pub fn places(&self, place: &str) -> Result<Places> {
        if let Some(found) = self.places_in_text(place)? {
            return Ok(Places { found, ..Places::default() });
        }
        let (files, source) = (&self.options.files, Path::new(place));
        if place == "-" || files.exists(files.split(source).0) {
            return self.read_places(source);
        }
        let error = Error::new(
            ErrorKind::Os(std::io::ErrorKind::NotFound),
            format!("{} is neither a place nor a file", quoted(place)),
        );
        Err(error.help("a place is cell:ROW,COL, xy:X,Y, lonlat:LON,LAT, one character of a text map, or a file"))
    }

    /// The places that the text itself gives, or `None` if it can only name a file.
    fn places_in_text(&self, place: &str) -> Result<Option<Vec<Place>>> {
        if let Some((axes, numbers)) = prefixed(place) {
            let pair = pair(numbers).ok_or_else(|| {
                Error::invalid(format!("{} needs two numbers with a comma between", quoted(place)))
            })?;
            return Ok(Some(vec![Place::located(self.locate(axes, pair)?)]));
        }
        if let Some(pair) = pair(place) {
            if self.coordinates().is_some() {
                let error = Error::invalid(format!(
                    "{} is ambiguous on a map with coordinates",
                    quoted(place)
                ));
                return Err(error.help("write cell:ROW,COL, xy:X,Y or lonlat:LON,LAT"));
            }
            return Ok(Some(vec![Place::located(self.locate(Axes::RowCol, pair)?)]));
        }
        match visible(place).collect::<String>().parse::<char>() {
            Ok(character) if !self.texts.is_empty() && character != '-' => {
                self.marked(character).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Each cell that has the character, in the first text layer that has any.
    fn marked(&self, character: char) -> Result<Vec<Place>> {
        let has_it = self.texts.iter().find(|text| text.find(character).next().is_some());
        let text =
            has_it.ok_or_else(|| self.texts[0].error(format!("the map has no '{character}'")))?;
        let mut allowance = memory::Allowance::default();
        let mut found = memory::with_capacity(text.find(character).count())?;
        for cell in text.find(character) {
            allowance.spend(32)?;
            found.push(Place::at(cell));
        }
        if let [only] = &mut found[..] {
            only.name = Some(character.into());
        }
        Ok(found)
    }

    fn read_places(&self, source: &Path) -> Result<Places> {
        let (input, layer) = self.options.open(source, Holds::Either)?;
        let (name, path, extension) = (input.name.clone(), input.path.clone(), input.extension());
        let options = self.options.beside(&input);
        let places = if input.is_zip() || input.is_old_workbook() {
            let text = input.into_table(layer, &points::is_header)?;
            points::places(self, &text)?.ok_or_else(|| points::no_header(&text))?
        } else if layer.is_some() || vector::is_only_vector(&input) {
            self.places_of(&vector::from_input(input, layer, self.coordinates(), &self.options)?)?
        } else if raster_format(&input).is_some() {
            mask::places(self, Raster::from_input(input, Role::Values, &self.options)?)?
        } else {
            let is_blank = input.head.trim_ascii().is_empty();
            let text = input.into_text().map_err(|error| match error.kind() {
                ErrorKind::Invalid if !is_blank => error.help(FORMATS),
                _ => error,
            })?;
            if is_json(&text) || extension.ends_with("json") {
                let layer = geojson::read(&text)?;
                drop(text);
                self.places_of(&layer)?
            } else if let Some(places) = points::places(self, &text)? {
                places
            } else {
                let raster = Raster::from_text(&text, path.as_deref(), Role::Values, &options);
                match raster {
                    Ok(raster)
                        if raster.shape == self.file_shape() || raster.coordinates.is_some() =>
                    {
                        mask::places(self, raster)?
                    }
                    Err(error) if extension == "asc" => return Err(error),
                    _ => return Err(points::no_header(&text)),
                }
            }
        };
        if places.found.is_empty() {
            return Err(Error::invalid(format!("{name} has no places in it")));
        }
        Ok(places)
    }
}

/// The axes that a place such as `xy:1,2` names, and the rest of it.
fn prefixed(place: &str) -> Option<(Axes, &str)> {
    let prefixes = [("cell", Axes::RowCol), ("xy", Axes::Xy), ("lonlat", Axes::LonLat)];
    let (prefix, numbers) = place.split_once(':')?;
    Some((prefixes.iter().find(|(known, _)| known.eq_ignore_ascii_case(prefix.trim()))?.1, numbers))
}

fn pair(text: &str) -> Option<(f64, f64)> {
    let (first, second) = text.trim().trim_matches(['(', ')', '[', ']']).split_once(',')?;
    number::finite(first).zip(number::finite(second))
}
