//! Reads a raster of places, in which each value other than 0 is one area.

use std::collections::BTreeMap;

use wayfield::{Cell, Shape};

use super::place::{Place, Places};
use crate::error::{Error, Result};
use crate::map::Map;
use crate::memory::{self, Allowance};
use crate::number;
use crate::read::{Content, Raster, cells};

pub(super) fn places(map: &Map, mask: Raster) -> Result<Places> {
    mask.check_covers("the map", map.file_shape(), map.coordinates())?;
    let values: Box<dyn Iterator<Item = f64>> = match &mask.content {
        Content::Open(numbers) | Content::Numbers(numbers) => Box::new(numbers.values()),
        Content::Text(text) => {
            if let Some(cell) = text.position(|c| c != '.' && !c.is_ascii_digit()) {
                return Err(text.error_at(cell, "a mask in text has only digits and '.'"));
            }
            Box::new(text.values(|c| c.to_digit(10).map_or(0.0, f64::from)))
        }
    };
    let found = areas(map, &mask.name, mask.shape, values)?;
    Ok(Places { found, notes: mask.notes, ..Places::default() })
}

/// An area for each of the row-major `values` but 0 and NaN, in rising order.
pub(crate) fn areas(
    map: &Map,
    name: &str,
    shape: Shape,
    values: impl Iterator<Item = f64>,
) -> Result<Vec<Place>> {
    let mut areas: BTreeMap<i32, Vec<Cell>> = BTreeMap::new();
    let mut allowance = Allowance::default();
    for (Cell { row, col }, value) in
        cells(shape).zip(values).filter(|&(_, value)| value != 0.0 && !value.is_nan())
    {
        if value < 0.0 || f64::from(value as i32) != value {
            let error =
                Error::invalid(format!("the mask has {} at ({row}, {col})", number::exact(value)));
            return Err(error.in_file(name).help(
                "a mask marks places with whole numbers from 1, and all else with 0 or nodata",
            ));
        }
        let area = areas.entry(value as i32).or_default();
        allowance.spend(if area.is_empty() { 256 } else { 0 })?;
        memory::push(area, map.seam().fold(Cell::new(row, col)))?;
    }
    let mut found = memory::with_capacity(areas.len())?;
    for (value, cells) in areas {
        let mut place = Place::area(cells);
        (place.name, place.value) = (Some(value.to_string()), Some(value));
        found.push(place);
    }
    Ok(found)
}
