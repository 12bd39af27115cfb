//! The notes on a map: what was assumed in reading it, and what the user should check.

use wayfield::{Grid, Shape};

use super::legend::Legend;
use crate::coordinates::{Coordinates, Unit};
use crate::message::{Message, listed, message};
use crate::number::rounded;
use crate::options::Options;
use crate::read::{Content, InputFormat, Raster};

/// Notes a text map that has open characters which look like walls.
pub(super) fn open_walls(
    map: &Raster,
    legend: Option<&Legend>,
    options: &Options,
) -> Option<Message> {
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
    // The range holds the box-drawing and block characters.
    let looks_like_wall =
        |c| matches!(c, 'X' | 'x' | '|' | '+' | '─'..='▟' | '■' | '◼' | '⬛' | '🧱');
    let open = text.character(text.position(|c| looks_like_wall(c) && !settled.contains(&c))?);
    let value = format!("'{open}'");
    Some(message!("{name}: {value} is open; if it is a wall, add ", [walls = value]))
}

/// Notes costs of 0 under a walking rule, where they are seldom meant.
pub(super) fn free_walking(grid: &Grid) -> Option<Message> {
    let cost =
        grid.cost().filter(|_| grid.rules().walk.is_some() || grid.rules().walk_table.is_some())?;
    let fact = message!("some costs are 0, and those cells take no time: with ", [walk]);
    let note = fact.text(" a cost multiplies the time, so plain ground is 1");
    cost.values().any(|it| it == 0.0).then_some(note)
}

/// Notes a cost layer that looks like a map of what is open, in which a cost of 0 is no wall.
pub(super) fn mask_as_cost(raster: &Raster, grid: &Grid) -> Option<Message> {
    let (layer, name) = (grid.cost()?, &raster.name);
    let costs = || layer.values();
    let is_only = |other| costs().all(|cost| cost == 0.0 || cost == other || cost.is_nan());
    let is_ros = raster.format == InputFormat::Ros;
    let is_mask = is_ros || is_only(1.0) || is_only(255.0);
    let free = if is_ros { "all its free space costs 0" } else { "its cells of 0 cost nothing" };
    (is_mask && costs().any(|cost| cost == 0.0)).then(|| {
        message! {
            "{name} looks like a map of what is open: as ", [cost], ", {free}; ",
            "if that is wrong, give it as the map, or name its ", [walls]
        }
    })
}

/// Notes modes of travel that might be expected to depend on the slope, but do not.
pub(super) fn modes(legend: &Legend, has_heights: bool) -> Option<Message> {
    if legend.has_modes && !has_heights {
        return Some(message!(
            "the legend has modes, but without ",
            [height],
            " all ground is level"
        ));
    }
    let is_unexpected = |mode: &&String| !["motorized", "motorised"].contains(&mode.as_str());
    let others: Vec<&String> = legend.other_modes.iter().filter(is_unexpected).collect();
    let names = listed(others.iter().copied());
    (!others.is_empty()).then(|| {
        message!(
            "only 'walking' and 'bicycling' depend on the slope; classes whose mode is {names} keep their speed"
        )
    })
}

/// Notes why places or lengths on a map may not be the ground's. `in_metres` is whether the map's
/// lengths are known to be, and `heights_lack_unit` whether it has heights of no stated unit.
pub(super) fn georeferencing(
    coordinates: &Coordinates,
    shape: Shape,
    in_metres: bool,
    heights_lack_unit: bool,
    options: &Options,
) -> Vec<Message> {
    let (crs, mut notes) = (coordinates.reference_system(), Vec::new());
    if let Some(crs) = crs.filter(|_| coordinates.lacks_datum_shift(shape)) {
        notes.push(format!("the datum of {} has no known shift to WGS 84 for some or all of this map: longitudes and latitudes may be hundreds of metres off, but xy: places are exact", crs.name()).into());
    }
    if options.spacing.is_some() {
        return notes;
    }
    match crs {
        Some(crs) if !crs.is_usable() => notes.push(format!("the reference system {} is not known: xy: places work, lonlat: ones do not", crs.name()).into()),
        None if !in_metres => notes.push("the map has no reference system: lengths are in its own units, and places cannot be longitudes and latitudes".into()),
        _ => {}
    }
    if let Unit::Length(metres) = coordinates.unit()
        && metres != 1.0
        && heights_lack_unit
    {
        let metres = rounded(metres);
        let fact = message!("the map's unit is {metres} m, but heights are taken as metres; ");
        notes.push(fact.text("if they have its unit, add ").hint("z_scale", Some(metres)));
    }
    notes
}
