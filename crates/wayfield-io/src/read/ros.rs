//! Reads a ROS occupancy map: a YAML file that names an image and says how to read and place it.

use std::path::Path;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::Marker;

use super::image::{Pixel, Pixels};
use super::numbers::{Numbers, open_cells};
use super::raster::{Content, InputFormat, Raster, Role};
use crate::error::quoted;
use crate::input::folder;
use crate::message::message;
use crate::text::Text;
use crate::{Coordinates, Error, Options, Result, Unknown, memory, number};

const FREE: i8 = 0;
const OCCUPIED: i8 = 100;
const UNKNOWN: i8 = -1;

/// The shade of the cells that a robot has not seen.
const UNMAPPED: f64 = 205.0 / 255.0;
/// In a saved map, unmapped cells outnumber those of any stray greys by at least this factor.
const UNMAPPED_PER_STRAY: usize = 10;

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

/// The settings that turn a pixel into an occupancy from 0 to 100.
struct Thresholds {
    mode: Mode,
    negate: bool,
    free: f64,
    occupied: f64,
    /// Whether the shade of unmapped space is unknown, although the thresholds make it free.
    keeps_unmapped: bool,
}

impl Thresholds {
    fn occupancy(&self, pixel: Pixel) -> i8 {
        let p = if self.negate { pixel.shade } else { 1.0 - pixel.shade };
        let grey = (pixel.shade * 255.0).round();
        let percent = || (p - self.free) / (self.occupied - self.free) * 100.0;
        match self.mode {
            _ if pixel.alpha < 1.0 => UNKNOWN,
            Mode::Raw if grey > 100.0 => UNKNOWN,
            Mode::Raw => grey as i8,
            _ if p >= self.occupied => OCCUPIED,
            _ if self.keeps_unmapped && self.is_unmapped(pixel) => UNKNOWN,
            _ if p <= self.free => FREE,
            Mode::Trinary => UNKNOWN,
            Mode::Scale => percent().round().clamp(1.0, 99.0) as i8,
        }
    }

    fn is_unmapped(&self, pixel: Pixel) -> bool {
        (pixel.shade - if self.negate { 1.0 - UNMAPPED } else { UNMAPPED }).abs() < 1e-3
    }

    /// Counts the free pixels in the shade of unmapped space, and those in greys that ROS never saves.
    fn greys(&self, pixels: &Pixels) -> (usize, usize) {
        let is_freed = |it: Pixel| self.is_unmapped(it) && self.occupancy(it) == FREE;
        let is_stray = |it: Pixel| (it.shade - 0.5).abs() < 0.495 && !self.is_unmapped(it);
        let count = |test: &dyn Fn(Pixel) -> bool| pixels.map(test).filter(|&it| it).count();
        (count(&is_freed), count(&is_stray))
    }
}

pub(super) fn read(
    text: &Text,
    path: Option<&Path>,
    role: Role,
    options: &Options,
) -> Result<Raster> {
    let yaml = Yaml::parse(text)?;
    let mut thresholds = yaml.thresholds()?;
    let positive = |word: &str| number::finite(word).filter(|&size| size > 0.0);
    let resolution = yaml.get("resolution", "a number above 0", positive)?;
    let (origin, place) = yaml.list("origin")?;
    let [x, y, yaw] = match origin.iter().map(|word| number::finite(word)).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(yaw)] => [x, y, yaw],
        _ => return Err(yaml.error_at(place, "origin must be three numbers: [x, y, yaw]".into())),
    };
    let folder = folder(path.unwrap_or(Path::new("")));
    let image = yaml.get("image", "a file name", |it| (!it.is_empty()).then(|| folder.join(it)))?;
    let pixels = Pixels::decode(options.files.open(&image)?, options);
    let pixels = pixels.map_err(|error| error.in_file(&image.display().to_string()))?;

    let opens_unknown = options.unknown == Unknown::Open;
    let (freed, strays) = if opens_unknown { (0, 0) } else { thresholds.greys(&pixels) };
    // Some versions of ROS save a free_thresh that frees their own unmapped space.
    thresholds.keeps_unmapped = freed > 0 && freed / UNMAPPED_PER_STRAY >= strays;

    let shape = pixels.shape;
    let occupancy = pixels.map(|pixel| thresholds.occupancy(pixel));
    let content = if role == Role::Open {
        let is_open = |cell| cell == FREE || (opens_unknown && cell != OCCUPIED);
        Content::Open(open_cells(shape, occupancy.map(is_open))?)
    } else {
        let known = occupancy.map(|it| if it == UNKNOWN && opens_unknown { FREE } else { it });
        Content::Numbers(Numbers::collect(shape, Some(UNKNOWN.into()), options, known)?)
    };
    let mut raster = Raster::new(InputFormat::Ros, content);
    raster.unknown = Some(open_cells(shape, pixels.map(|it| thresholds.occupancy(it) == UNKNOWN))?);
    if role == Role::Open && thresholds.mode != Mode::Trinary && !opens_unknown {
        let fact = "cells between free and occupied are blocked, like unknown ones";
        let note = message!("{fact}; ", [unknown = "open"], " frees them");
        raster.notes.push(note.worded(options.wording));
    }
    if thresholds.keeps_unmapped {
        let fact =
            "grey 205 is unmapped space, so it is unknown although free_thresh makes it free";
        let note = message!("{fact}; ", [unknown = "open"], " frees it");
        raster.notes.push(note.worded(options.wording));
    } else if freed > 0 {
        let fact = "grey 205 is one of many greys here, so it is free, and not unmapped space";
        raster.notes.push(format!("{fact}; a free_thresh of 0.196 makes it unknown"));
    }
    // The origin is the outer corner of the image's last row.
    let (sin, cos) = (resolution * yaw.sin(), resolution * yaw.cos());
    let rows = shape.rows as f64;
    raster.coordinates = Some(
        Coordinates::new([cos, sin, x - rows * sin, sin, -cos, y + rows * cos], None)?
            .with_edges_upward(true),
    );
    Ok(raster)
}

/// The file's top-level keys, each with its place and the scalars under it. It is built from the
/// parser's events, which have places for errors to point at, and in which no alias is expanded.
struct Yaml<'a> {
    text: &'a Text,
    entries: Vec<(String, Marker, Vec<String>)>,
}

impl<'a> Yaml<'a> {
    fn parse(text: &'a Text) -> Result<Self> {
        let mut yaml = Self { text, entries: Vec::new() };
        memory::check(64 * text.as_str().len())?;
        let source = text.as_str().replace('\u{a0}', " ");
        let mut parser = Parser::new_from_str(&source);
        let (mut depth, mut at_key) = (0, true);
        loop {
            let next = parser.next_token();
            let (event, place) = next.map_err(|e| {
                yaml.error_at(*e.marker(), format!("this is not valid YAML: {}", e.info()))
            })?;
            match event {
                Event::StreamEnd => return Ok(yaml),
                Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
                Event::MappingEnd | Event::SequenceEnd => (depth, at_key) = (depth - 1, true),
                Event::Scalar(key, ..) if depth == 1 && at_key => {
                    if yaml.list(&key).is_ok() {
                        let why = format!("{} is given twice", quoted(&key));
                        return Err(yaml.error_at(place, why));
                    }
                    yaml.entries.push((key, place, Vec::new()));
                    at_key = false;
                }
                Event::Scalar(value, ..) => {
                    if let Some((.., values)) = yaml.entries.last_mut() {
                        values.push(value);
                    }
                    at_key = true;
                }
                Event::Alias(_) => at_key = true,
                _ => {}
            }
        }
    }

    fn thresholds(&self) -> Result<Thresholds> {
        let fraction = |word: &str| number::finite(word).filter(|p| (0.0..=1.0).contains(p));
        let threshold = |key| self.get(key, "a number from 0 to 1", fraction);
        let (free, occupied) = (threshold("free_thresh")?, threshold("occupied_thresh")?);
        if free > occupied {
            let place = self.list("free_thresh")?.1;
            return Err(self.error_at(place, "free_thresh is above occupied_thresh".into()));
        }
        let boolean = |word: &str| match word {
            "0" | "1" => Some(word == "1"),
            _ => word.to_ascii_lowercase().parse().ok(),
        };
        let negate = self.get("negate", "0 or 1", boolean)?;
        let read_mode = |_| self.get("mode", "trinary, scale or raw", |word| word.parse().ok());
        let mode = self.list("mode").map_or(Ok(Mode::Trinary), read_mode)?;
        Ok(Thresholds { mode, negate, free, occupied, keeps_unmapped: false })
    }

    fn list(&self, key: &str) -> Result<(&[String], Marker)> {
        let entry = self.entries.iter().find(|entry| entry.0.eq_ignore_ascii_case(key));
        let help = "it needs image, resolution, origin, negate, occupied_thresh and free_thresh";
        let missing = || self.text.error(format!("the ROS map has no '{key}'")).help(help);
        entry.map(|(_, place, values)| (&values[..], *place)).ok_or_else(missing)
    }

    /// Returns the value of `key` if `parse` accepts it. An error says that it must be `what`.
    fn get<T>(&self, key: &str, what: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        let (values, place) = self.list(key)?;
        let value = if let [value] = values { parse(value.trim()) } else { None };
        let why = format!("{key} must be {what}, not {}", quoted(&values.join(", ")));
        value.ok_or_else(|| self.error_at(place, why))
    }

    fn error_at(&self, place: Marker, message: String) -> Error {
        self.text.error_in_line(place.line(), place.col() + 1, message)
    }
}
