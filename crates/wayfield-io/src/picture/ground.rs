//! The colours that all pictures share, and those of cells that cannot be entered.

use wayfield::Cell;

use super::canvas::Colour;
use super::view::View;
use crate::map::Map;

pub(super) const UNREACHED: Colour = [190.0, 178.0, 184.0];
pub(super) const GROUND: Colour = [238.0, 236.0, 228.0];
pub(super) const RED: Colour = [220.0, 38.0, 38.0];
pub(super) const AMBER: Colour = [245.0, 170.0, 20.0];
pub(super) const BLUE: Colour = [30.0, 100.0, 220.0];
pub(super) const PURPLE: Colour = [140.0, 50.0, 190.0];

/// The colours of overlays on a field, which is yellow, green and blue.
pub(super) const WARM_OVERLAYS: [Colour; 4] =
    [[200.0, 30.0, 120.0], [240.0, 120.0, 0.0], [0.0, 110.0, 255.0], [120.0, 70.0, 30.0]];
/// The colours of overlays among red or orange routes, on costs that are yellow and orange.
pub(super) const COOL_OVERLAYS: [Colour; 4] =
    [[0.0, 125.0, 125.0], [125.0, 60.0, 215.0], [0.0, 140.0, 255.0], [105.0, 105.0, 115.0]];

/// The reasons why a cell cannot be entered, each with its colour and its words in the key.
const CLOSED: [(Colour, &str); 4] = [
    ([38.0, 40.0, 46.0], "blocked"),
    ([150.0, 154.0, 164.0], "too near a wall"),
    ([222.0, 233.0, 242.0], "no data"),
    ([196.0, 206.0, 204.0], "unknown"),
];

/// Returns the index in [`CLOSED`] of a cell that cannot be entered.
fn why_closed(map: &Map, cell: Cell) -> Option<usize> {
    let reason = || match map.unknown() {
        Some(unknown) if unknown.value(cell) == 1.0 => 3,
        _ if map.is_outside(cell) => 2,
        _ => usize::from(!map.is_wall(cell)),
    };
    (!map.grid().is_open(cell)).then(reason)
}

/// Returns the colour of a blocked cell, or `None` if the cell is open.
pub(super) fn blocked_colour(map: &Map, cell: Cell) -> Option<Colour> {
    why_closed(map, cell).map(|reason| CLOSED[reason].0)
}

/// Returns the colour and the words of each kind of blocked cell that some pixel shows.
pub(super) fn blocked_key(
    map: &Map,
    view: &View,
) -> impl Iterator<Item = (Colour, &'static str)> + use<> {
    let mut occurs = [false; CLOSED.len()];
    (0..view.height)
        .flat_map(|y| (0..view.width).map(move |x| view.cell(x, y)))
        .filter_map(|cell| why_closed(map, cell))
        .for_each(|reason| occurs[reason] = true);
    CLOSED.into_iter().zip(occurs).filter_map(|(entry, occurs)| occurs.then_some(entry))
}
