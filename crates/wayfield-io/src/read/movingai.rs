//! Reads a Moving AI `.map`: a short header, the word `map`, and then the rows.

use super::raster::{Content, InputFormat, MOVING_AI_WALLS, Raster, claimed_shape};
use super::text_grid::{self, TextGrid};
use crate::error::quoted;
use crate::message::message;
use crate::text::Text;
use crate::{Options, Result};

const OPEN: [char; 3] = ['.', 'G', 'S'];

/// Tells whether a word is one of the header's keys.
pub(super) fn is_key(word: &str) -> bool {
    ["type", "height", "width"].iter().any(|key| key.eq_ignore_ascii_case(word))
}

pub(super) fn read(text: &Text, options: &Options) -> Result<Raster> {
    let rows = text_grid::drawn_rows(text)?;
    let end = rows.iter().position(|row| row.cells.eq_ignore_ascii_case("map"));
    let end =
        end.ok_or_else(|| text.error("the Moving AI header does not end with the line 'map'"))?;
    let keys = || rows[..end].iter().filter_map(|row| row.cells.split_whitespace().next());
    let is_stray = |&(index, key): &(usize, &str)| {
        !is_key(key) || keys().take(index).any(|above| above.eq_ignore_ascii_case(key))
    };
    if let Some((_, key)) = keys().enumerate().find(is_stray) {
        return Err(text.error_at(key, "a Moving AI header has only a type, a height and a width"));
    }
    let pairs = rows[..end].iter().filter_map(|row| row.cells.split_once(char::is_whitespace));
    let size = |key: &str| -> Result<(usize, &str)> {
        let found = pairs.clone().find(|(name, _)| name.eq_ignore_ascii_case(key));
        let missing = || text.error(format!("the Moving AI header has no '{key}'"));
        let value = found.ok_or_else(missing)?.1.trim();
        let why = format!("the {key} {} is not a whole number", quoted(value));
        Ok((value.parse().map_err(|_| text.error_at(value, why))?, value))
    };
    let (height, width) = (size("height")?, size("width")?);
    claimed_shape(height.0, width.0, options)?;

    let grid = TextGrid::new(text, &rows[end + 1..], None)?;
    let sizes = [(height, grid.shape().rows, "rows"), (width, grid.shape().cols, "columns")];
    if let Some(((claimed, place), found, what)) = sizes.iter().find(|size| size.0.0 != size.1) {
        let why = format!("the header says {claimed} {what}, but the map has {found}");
        return Err(text.error_at(place, why));
    }
    if options.walls.is_none()
        && options.legend.is_none()
        && let Some(cell) = grid.position(|c| !MOVING_AI_WALLS.contains(&c) && !OPEN.contains(&c))
    {
        let why = format!("'{}' is not a Moving AI terrain", grid.character(cell));
        let help = message!("'.GS' are open and '@OTW' blocked; ", [walls], " names others");
        return Err(grid.error_at(cell, why).help(help));
    }
    Ok(Raster::new(InputFormat::MovingAi, Content::Text(grid)))
}
