//! A warning for a text map whose walls, by the look of them, are open.

use super::legend::Legend;
use crate::Options;
use crate::message::{Message, message};
use crate::read::{Content, Raster};

pub(super) fn note(map: &Raster, legend: Option<&Legend>, options: &Options) -> Option<Message> {
    let Content::Text(text) = &map.content else { return None };
    let mut settled = map.wall_characters(options.walls.as_deref(), options);
    let has = |c: char| text.find(c).next().is_some();
    let has_walls = settled.iter().any(|&wall| has(wall));
    let listed = legend.and_then(|legend| legend.characters().ok()).unwrap_or_default();
    settled.extend(listed.iter().map(|entry| entry.0));
    let name = &map.name;
    if !settled.contains(&'#') && has('#') {
        return Some(message!("{name}: '#' is open, since ", [walls], " leaves it out"));
    }
    if has_walls || listed.iter().any(|entry| entry.1.is_nan()) {
        return None;
    }
    let open = text.character(text.position(|c| looks_like_wall(c) && !settled.contains(&c))?);
    Some(message!("{name}: '{open}' is open; if it is a wall, add ", [walls = format!("'{open}'")]))
}

/// The range holds the box-drawing and block characters.
fn looks_like_wall(c: char) -> bool {
    matches!(c, 'X' | 'x' | '|' | '+' | '─'..='▟' | '■' | '◼' | '⬛' | '🧱')
}
