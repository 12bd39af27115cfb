//! Moving AI `.map`: a short header, the word `map`, then the rows.

use super::text_grid::{self, TextGrid};
use super::{Content, Format, Raster, claimed_shape};
use crate::error::quoted;
use crate::message::message;
use crate::text::Text;
use crate::{Options, Result};

pub(super) const KEYS: [&str; 3] = ["type", "height", "width"];

/// Out of bounds (two ways), trees, and water, which cannot be entered from land.
pub(super) const WALLS: [char; 4] = ['@', 'O', 'T', 'W'];
const OPEN: [char; 3] = ['.', 'G', 'S'];

pub(super) fn read(text: &Text, options: &Options) -> Result<Raster> {
    let mut rows = text_grid::rows(text);
    rows.retain(|row| !row.cells.is_empty());
    let end = rows.iter().position(|row| row.cells.eq_ignore_ascii_case("map"));
    let end =
        end.ok_or_else(|| text.error("the Moving AI header does not end with the line 'map'"))?;
    let size = |key: &str| {
        let mut pairs =
            rows[..end].iter().filter_map(|row| row.cells.split_once(char::is_whitespace));
        let found = pairs.find(|(name, _)| name.eq_ignore_ascii_case(key));
        let value = found
            .ok_or_else(|| text.error(format!("the Moving AI header has no '{key}'")))?
            .1
            .trim();
        let not_a_size =
            |_| text.error_at(value, format!("the {key} {} is not a whole number", quoted(value)));
        Ok::<_, crate::Error>((value.parse().map_err(not_a_size)?, value))
    };
    let (height, width) = (size("height")?, size("width")?);
    claimed_shape(height.0, width.0, options)?;

    let grid = TextGrid::from_rows(text, &rows[end + 1..])?;
    let shape = grid.shape();
    for ((claimed, place), found, what) in
        [(height, shape.rows, "rows"), (width, shape.cols, "columns")]
    {
        if claimed != found {
            return Err(text.error_at(
                place,
                format!("the header says {claimed} {what}, but the map has {found}"),
            ));
        }
    }
    if options.walls.is_none()
        && options.legend.is_none()
        && let Some(cell) = grid.position(|c| !WALLS.contains(&c) && !OPEN.contains(&c))
    {
        let message = format!("'{}' is not a Moving AI terrain", grid.character(cell));
        return Err(grid.error_at(cell, message).help(message!(
            "'.GS' are open and '@OTW' blocked; ",
            [walls],
            " names others"
        )));
    }
    Ok(Raster::new(Format::MovingAi, shape, Content::Text(grid)))
}
