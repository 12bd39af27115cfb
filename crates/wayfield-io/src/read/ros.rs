//! ROS occupancy maps: a YAML file that names an image and says how to read and place it.

use std::path::Path;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::Marker;

use super::image::{Pixel, Pixels};
use super::{Content, Format, Numbers, Raster, Role, open_cells};
use crate::error::quoted;
use crate::input::Input;
use crate::message::message;
use crate::text::Text;
use crate::{Coordinates, Error, Options, Result, number};

const FREE: i8 = 0;
const OCCUPIED: i8 = 100;
const UNKNOWN: i8 = -1;

pub(super) fn recognises(text: &Text) -> bool {
    text.lines().take(64).any(|line| line.trim_start().starts_with("image:"))
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

/// How a pixel becomes an occupancy.
struct Reading {
    mode: Mode,
    negate: bool,
    free: f64,
    occupied: f64,
}

impl Reading {
    fn occupancy(&self, pixel: Pixel) -> i8 {
        let p = if self.negate { pixel.shade } else { 1.0 - pixel.shade };
        match self.mode {
            _ if pixel.alpha < 1.0 => UNKNOWN,
            Mode::Raw => Some((pixel.shade * 255.0).round())
                .filter(|&grey| grey <= 100.0)
                .map_or(UNKNOWN, |grey| grey as i8),
            _ if p >= self.occupied => OCCUPIED,
            _ if p <= self.free => FREE,
            Mode::Trinary => UNKNOWN,
            Mode::Scale => ((p - self.free) / (self.occupied - self.free) * 100.0)
                .round()
                .clamp(1.0, 99.0) as i8,
        }
    }
}

pub(super) fn read(
    text: &Text,
    path: Option<&Path>,
    role: Role,
    options: &Options,
) -> Result<Raster> {
    let yaml = Yaml::parse(text)?;
    let reading = yaml.reading()?;
    let resolution = yaml.get("resolution", "a number above 0", |word| {
        number::finite(word).filter(|&size| size > 0.0)
    })?;
    let (origin, place) = yaml.list("origin")?;
    let [x, y, yaw] = match origin.iter().map(|word| number::finite(word)).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(yaw)] => [x, y, yaw],
        _ => return Err(yaml.error_at(place, "origin must be three numbers: [x, y, yaw]".into())),
    };
    let image =
        yaml.get("image", "a file name", |name| (!name.is_empty()).then(|| name.to_owned()))?;
    let folder = path
        .and_then(Path::parent)
        .filter(|folder| *folder != Path::new(""))
        .unwrap_or(Path::new("."));
    let image = folder.join(image);
    let pixels = Pixels::decode(Input::open(&image)?, options)
        .map_err(|e| e.in_file(&image.display().to_string()))?;

    let shape = pixels.shape;
    let occupancy = pixels.map(|pixel| reading.occupancy(pixel));
    let content = if role == Role::Open {
        let is_open =
            |occupancy| occupancy == FREE || (options.unknown_open && occupancy != OCCUPIED);
        Content::Open(open_cells(shape, occupancy.map(is_open))?)
    } else {
        let known = occupancy.map(|occupancy| {
            if occupancy == UNKNOWN && options.unknown_open { FREE } else { occupancy }
        });
        Content::Numbers(Numbers::collect(shape, Some(UNKNOWN.into()), options, known)?)
    };
    let mut raster = Raster::new(Format::Ros, shape, content);
    if role == Role::Open && reading.mode != Mode::Trinary && !options.unknown_open {
        let note = message!(
            "cells between free and occupied are blocked, like unknown ones; ",
            [unknown = "open"],
            " frees them"
        );
        raster.notes.push(note.worded(options.wording));
    }
    // The origin is the outer corner of the image's last row.
    let (sin, cos) = (resolution * yaw.sin(), resolution * yaw.cos());
    let rows = shape.rows as f64;
    raster.coordinates =
        Some(Coordinates::new([cos, sin, x - rows * sin, sin, -cos, y + rows * cos], None)?);
    raster.files.push(image);
    Ok(raster)
}

/// The file's top-level keys, each with its place and the scalars under it. Working from the
/// parser's events keeps their places, and expands no aliases.
struct Yaml<'a> {
    text: &'a Text,
    entries: Vec<(String, Marker, Vec<String>)>,
}

impl<'a> Yaml<'a> {
    fn parse(text: &'a Text) -> Result<Self> {
        let mut yaml = Self { text, entries: Vec::new() };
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
                        return Err(
                            yaml.error_at(place, format!("{} is given twice", quoted(&key)))
                        );
                    }
                    yaml.entries.push((key, place, Vec::new()));
                    at_key = false;
                }
                Event::Scalar(value, ..) => {
                    yaml.entries
                        .last_mut()
                        .into_iter()
                        .for_each(|entry| entry.2.push(value.clone()));
                    at_key = true;
                }
                Event::Alias(_) => at_key = true,
                _ => {}
            }
        }
    }

    fn reading(&self) -> Result<Reading> {
        let threshold = |key| {
            self.get(key, "a number from 0 to 1", |word| {
                number::finite(word).filter(|p| (0.0..=1.0).contains(p))
            })
        };
        let (free, occupied) = (threshold("free_thresh")?, threshold("occupied_thresh")?);
        if free > occupied {
            return Err(self.error_at(
                self.list("free_thresh")?.1,
                "free_thresh is above occupied_thresh".into(),
            ));
        }
        let negate = self.get("negate", "0 or 1", |word| match word.to_lowercase().as_str() {
            "0" | "false" => Some(false),
            "1" | "true" => Some(true),
            _ => None,
        })?;
        let mode = |word: &str| match word.to_lowercase().as_str() {
            "trinary" => Some(Mode::Trinary),
            "scale" => Some(Mode::Scale),
            "raw" => Some(Mode::Raw),
            _ => None,
        };
        let mode = self
            .list("mode")
            .map_or(Ok(Mode::Trinary), |_| self.get("mode", "trinary, scale or raw", mode))?;
        Ok(Reading { mode, negate, free, occupied })
    }

    fn list(&self, key: &str) -> Result<(&[String], Marker)> {
        let entry = self.entries.iter().find(|entry| entry.0.eq_ignore_ascii_case(key));
        entry.map(|(_, place, values)| (&values[..], *place)).ok_or_else(|| {
            let error = self.text.error(format!("the ROS map has no '{key}'"));
            error
                .help("it needs image, resolution, origin, negate, occupied_thresh and free_thresh")
        })
    }

    /// The value of `key`, which must be `what`, as `parse` tells.
    fn get<T>(&self, key: &str, what: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        let (values, place) = self.list(key)?;
        let value = if let [value] = values { parse(value.trim()) } else { None };
        value.ok_or_else(|| {
            self.error_at(
                place,
                format!("{key} must be {what}, not {}", quoted(&values.join(", "))),
            )
        })
    }

    fn error_at(&self, place: Marker, message: String) -> Error {
        self.text.error_in_line(place.line(), place.col() + 1, message)
    }
}
