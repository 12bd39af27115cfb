//! A raster into one of the grid's three layers, by the user's walls and legend.

use wayfield::{Cell, Layer, Shape};

use super::legend::Legend;
use crate::error::quoted;
use crate::read::{Content, Numbers, Raster, cells, open_layer};
use crate::{Error, Options, Result, TextGrid, number};

pub(super) fn passable(raster: &Raster, walls: Option<&str>) -> Result<Layer<'static>> {
    let ambiguous = || {
        let error = Error::invalid(format!(
            "{} holds numbers, which could be costs, heights or walls",
            raster.name
        ));
        error.help("give it as --cost or as --height, name its blocked values with --walls, or its classes with --legend")
    };
    match (&raster.content, walls) {
        (Content::Open(open), _) => Ok(open.clone()),
        (Content::Numbers(_), None) => Err(ambiguous()),
        (Content::Text(text), None) if text.position(|c| !c.is_ascii_digit()).is_none() => {
            Err(ambiguous())
        }
        (Content::Text(text), _) => {
            let walls = wall_characters(raster, walls);
            text.layer(|c| (!walls.contains(&c)).into())
        }
        (Content::Numbers(numbers), _) => {
            let walls = wall_values(numbers, walls)?;
            open_layer(
                raster.shape,
                numbers.values().map(|value| !value.is_nan() && !walls.contains(&value)),
            )
        }
    }
}

pub(super) fn cost(
    raster: &Raster,
    walls: Option<&str>,
    legend: Option<&Legend>,
) -> Result<Layer<'static>> {
    match (&raster.content, legend) {
        (Content::Open(open), _) => Ok(open.clone()),
        (Content::Text(text), _) => text_cost(text, &wall_characters(raster, walls), legend),
        (Content::Numbers(numbers), None) if walls.is_none() => Ok(numbers.layer(1.0)),
        (Content::Numbers(numbers), _) => {
            let walls = wall_values(numbers, walls)?;
            let values = || {
                numbers.values().map(|value| if walls.contains(&value) { f64::NAN } else { value })
            };
            let Some(legend) = legend else { return compact(raster.shape, values) };
            let mut classes = legend.classes()?;
            classes.iter_mut().for_each(|(class, _)| *class = numbers.as_stored(*class) + 0.0);
            classes.sort_by(|a, b| a.0.total_cmp(&b.0));
            let cost = |value: f64| {
                classes
                    .binary_search_by(|(class, _)| class.total_cmp(&(value + 0.0)))
                    .ok()
                    .map(|i| classes[i].1)
            };
            let unlisted = cells(raster.shape)
                .zip(values())
                .find(|&(_, value)| !value.is_nan() && cost(value).is_none());
            if let Some((Cell { row, col }, value)) = unlisted {
                let value = number::exact(value);
                let error = Error::invalid(format!(
                    "the legend leaves out {value}, the value at ({row}, {col})"
                ));
                return Err(error
                    .in_file(&raster.name)
                    .help(format!("give it a cost, or block it with {value}=wall")));
            }
            compact(raster.shape, || values().map(|value| cost(value).unwrap_or(f64::NAN)))
        }
    }
}

fn text_cost(text: &TextGrid, walls: &[char], legend: Option<&Legend>) -> Result<Layer<'static>> {
    let listed = legend.map(Legend::characters).transpose()?;
    let cost = |c: char| {
        let entry = listed.iter().flatten().find(|(key, _)| *key == c);
        match (entry, &listed) {
            (Some(&(_, cost)), _) => Some(cost),
            _ if walls.contains(&c) => Some(f64::NAN),
            (_, Some(_)) => (!c.is_ascii_digit()).then_some(1.0),
            (_, None) => c.to_digit(10).map(f64::from),
        }
    };
    if let Some(cell) = text.position(|c| cost(c).is_none()) {
        let c = text.character(cell);
        return Err(match legend {
            Some(_) => text
                .error_at(cell, format!("the legend leaves out '{c}'"))
                .help(format!("give it a cost, or block it with {c}=wall")),
            None => text
                .error_at(cell, format!("'{c}' is not a digit, so it has no cost"))
                .help("give characters their costs with --legend"),
        });
    }
    compact(text.shape(), || text.values(|c| cost(c).unwrap_or(f64::NAN)))
}

/// The heights times `factor`.
pub(super) fn height(raster: &Raster, factor: f64) -> Result<Layer<'static>> {
    const WALL: u8 = u8::MAX;
    let text = match &raster.content {
        Content::Open(open) => return Ok(open.clone()),
        Content::Numbers(numbers) => return Ok(numbers.layer(factor)),
        Content::Text(text) => text,
    };
    let in_digits =
        text.position(|c| c != '#').is_some_and(|cell| text.character(cell).is_ascii_digit());
    let height = |c: char| match (c, in_digits) {
        ('#', _) => Some(WALL),
        ('0'..='9', true) => Some(c as u8 - b'0'),
        ('a'..='z', false) => Some(c as u8 - b'a'),
        ('S', false) => Some(0),
        ('E', false) => Some(25),
        _ => None,
    };
    if let Some(cell) = text.position(|c| height(c).is_none()) {
        let error = text.error_at(cell, format!("'{}' is not a height", text.character(cell)));
        return Err(
            error.help("heights in text are all digits, or all 'a' to 'z' with 'S' and 'E'")
        );
    }
    let layer = text.layer(|c| height(c).unwrap_or(WALL))?.nodata(WALL.into());
    Ok(if factor == 1.0 { layer } else { layer.scaled(factor, 0.0) })
}

/// The first columns of a layer.
pub(super) fn cropped(layer: &Layer, shape: Shape) -> Result<Layer<'static>> {
    compact(shape, || cells(shape).map(|cell| layer.value(cell)))
}

/// A layer in the smallest type that holds every value exactly. NaN is a blocked cell.
fn compact<I: Iterator<Item = f64>>(
    shape: Shape,
    values: impl Fn() -> I,
) -> Result<Layer<'static>> {
    let options = &Options::default();
    let numbers = if values().all(|v| v.is_nan() || (f64::from(v as u8) == v && v < 255.0)) {
        Numbers::collect(
            shape,
            Some(255.0),
            options,
            values().map(|v| if v.is_nan() { 255 } else { v as u8 }),
        )
    } else if values().all(|v| v.is_nan() || f64::from(v as f32) == v) {
        Numbers::collect(shape, None, options, values().map(|v| v as f32))
    } else {
        Numbers::collect(shape, None, options, values())
    };
    Ok(numbers?.layer(1.0))
}

fn wall_characters(raster: &Raster, walls: Option<&str>) -> Vec<char> {
    walls.map_or_else(|| raster.default_walls().to_vec(), |walls| walls.chars().collect())
}

fn wall_values(numbers: &Numbers, walls: Option<&str>) -> Result<Vec<f64>> {
    let value = |word: &str| {
        let wrong = || {
            Error::invalid(format!(
                "the wall {} is not a number, but the layer holds numbers",
                quoted(word)
            ))
        };
        number::parse(word.trim()).map(|value| numbers.as_stored(value)).ok_or_else(wrong)
    };
    walls.into_iter().flat_map(|walls| walls.split(',')).map(value).collect()
}
