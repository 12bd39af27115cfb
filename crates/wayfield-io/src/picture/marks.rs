//! Chooses how places and the ends of routes are marked, and what is written beside them.

use std::borrow::Cow;
use std::collections::HashSet;

use wayfield::Cell;

use super::canvas::Colour;
use super::ground::{AMBER, BLUE, PURPLE, RED};
use super::key::Symbol;
use crate::{Place, Result, Trip, memory};

/// More numbers than this would hide the map, so none are drawn.
const MOST_NUMBERED: usize = 100;

pub(super) struct Mark<'a> {
    pub cell: Cell,
    pub text: Option<Cow<'a, str>>,
    /// The colour of its dot. The text of an area has none.
    pub dot: Option<Colour>,
}

/// Marks each point with a dot, and each area with only its name. If `numbered`, one of several
/// that has no name gets its number, which is that of its catchment.
pub(super) fn of_places(places: &[Place], colour: Colour, numbered: bool) -> Result<Vec<Mark<'_>>> {
    let numbered = numbered && (2..=MOST_NUMBERED).contains(&places.len());
    memory::collect(places.iter().enumerate().filter_map(|(index, place)| {
        let number = || numbered.then(|| place.number(index).to_string().into());
        let text = place.name.as_deref().map(Cow::from).or_else(number);
        Some(Mark { cell: middle(&place.cells)?, text, dot: (!place.is_area).then_some(colour) })
    }))
}

/// Returns the cell that is nearest to the mean of them all.
fn middle(cells: &[Cell]) -> Option<Cell> {
    let mean = |of: fn(&Cell) -> usize| cells.iter().map(of).sum::<usize>() / cells.len().max(1);
    let (row, col) = (mean(|cell| cell.row), mean(|cell| cell.col));
    cells.iter().copied().min_by_key(|cell| cell.row.abs_diff(row) + cell.col.abs_diff(col))
}

/// A start or a goal: its number among those, and its label. Routes may meet an area at several
/// cells, so a cell tells places apart only if they have no label.
type End<'a> = (usize, std::result::Result<&'a str, Cell>);

/// Marks the starts and the goals of routes, and the end of each that falls short of its goal.
pub(super) fn of_routes<'a>(trips: &[Trip<'a>]) -> Result<Vec<Mark<'a>>> {
    memory::check(512 * trips.len())?;
    let end = |number: Option<usize>, label: Option<&'a str>, cell: Option<Cell>| {
        Some(((number?, label.ok_or(cell?)), cell?))
    };
    let starts = trips.iter().filter_map(|trip| {
        end(trip.numbers().map(|it| it[0]), trip.from, trip.cells().first().copied())
    });
    let goals = trips
        .iter()
        .filter_map(|trip| end(trip.numbers().map(|it| it[1]), trip.to, trip.goal_cell()));
    let sides: [Vec<(End, Cell)>; 2] = [starts.collect(), goals.collect()];
    let places = sides.each_ref().map(|side| side.iter().map(|it| it.0).collect::<HashSet<_>>());
    let cells = sides.each_ref().map(|side| side.iter().map(|it| it.1).collect::<HashSet<_>>());

    let (mut marks, mut with_text) = (Vec::new(), HashSet::new());
    for (side, colour) in [BLUE, RED].into_iter().enumerate() {
        let numbered = have_own_numbers(&places[side]);
        for &(place @ (number, label), cell) in &sides[side] {
            let is_both = places[1 - side].contains(&place) || cells[1 - side].contains(&cell);
            let name = label.ok().filter(|label| !label.starts_with("cell:"));
            let text = name.map(Cow::from).or_else(|| numbered.then(|| number.to_string().into()));
            let text = text.filter(|_| with_text.insert(place));
            marks.push(Mark { cell, text, dot: Some(if is_both { PURPLE } else { colour }) });
        }
    }
    let short_ends = trips.iter().filter(|it| it.falls_short()).filter_map(|it| it.cells().last());
    marks.extend(short_ends.map(|&cell| Mark { cell, text: None, dot: Some(AMBER) }));
    Ok(marks)
}

/// Returns the starts and the goals of routes as points, each named as [`of_routes`] labels it.
pub(crate) fn ends_of_routes(trips: &[Trip]) -> Result<Vec<Place>> {
    let ends = of_routes(trips)?.into_iter().filter(|mark| mark.dot != Some(AMBER));
    memory::collect(ends.map(|mark| {
        let mut place = Place::at(mark.cell);
        place.name = mark.text.map(Cow::into_owned);
        place
    }))
}

/// Returns the cells of each area that routes both leave and reach, as those of all pairs do.
pub(super) fn shared_areas<'a>(trips: &[Trip<'a>]) -> Vec<&'a [Cell]> {
    let start = |trip: &Trip<'a>| Some((trip.route?.start_index(), trip.from?));
    let mut starts: HashSet<_> = trips.iter().filter_map(start).collect();
    let area = |trip: &Trip<'a>| {
        let goal = (trip.route?.goal_index(), trip.to?);
        (trip.goal.len() > 1 && starts.remove(&goal)).then_some(trip.goal)
    };
    trips.iter().filter_map(area).collect()
}

/// Returns whether numbers would tell the places apart. Routes from separate searches all have 0.
fn have_own_numbers(places: &HashSet<End>) -> bool {
    let numbers: HashSet<usize> = places.iter().map(|place| place.0).collect();
    numbers.len() == places.len() && (2..=MOST_NUMBERED).contains(&places.len())
}

/// Returns an entry of the key for each kind of dot that [`of_routes`] gave.
pub(super) fn key_of_routes(marks: &[Mark]) -> Vec<(Symbol, String)> {
    let occurs = |colour| marks.iter().any(|mark| mark.dot == Some(colour));
    let (goal, both) =
        if occurs(AMBER) { ("goal", "start and goal") } else { ("end", "start and end") };
    let kinds = [(BLUE, "start"), (RED, goal), (PURPLE, both), (AMBER, "not arrived")];
    let shown = kinds.into_iter().filter(|&(colour, _)| occurs(colour));
    shown.map(|(colour, words)| (Symbol::Dot(colour), words.into())).collect()
}
