//! Notes and help on places that are blocked.

use wayfield::Blockage;
use wayfield_io::{Error, Place, Result, Units, Unknown, first_few, with_unit};

use wayfield_request::skipped_note;

use super::Job;

impl Job {
    pub fn is_blocked(&self, place: &Place) -> bool {
        let grid = self.map.grid();
        let will_snap =
            |(point, within)| grid.snap_point(point, within).is_ok_and(|it| it.is_some());
        !(place.cells.iter().any(|&cell| grid.is_open(cell))
            || place.point().zip(self.snap_in_search()).is_some_and(will_snap))
    }

    /// Prints a note on the blocked places, with what becomes of each.
    pub fn note_blocked(&self, places: &[Place], outcome: &str) {
        let blocked: Vec<&Place> = places.iter().filter(|place| self.is_blocked(place)).collect();
        let (count, names) = (blocked.len(), blocked.iter().map(|place| self.describe(place)));
        let which = first_few(count, names);
        self.terminal.note(&match blocked[..] {
            [] => return,
            [only] => format!("{which} is {}, so it {outcome}", self.blockage(only)),
            _ => format!("{count} places are blocked, so each {outcome}: {which}"),
        });
    }

    /// Under `--skip-blocked`, leaves out the blocked ones among the `places` that `arguments` gave.
    /// The others keep their numbers, so that outputs still join up with the user's files.
    pub(super) fn skip_blocked(&self, places: &mut Vec<Place>, arguments: &[String]) -> Result<()> {
        let is_skipped = |place: &&Place| self.skips_blocked && self.is_blocked(place);
        let names = Vec::from_iter(places.iter().filter(is_skipped).map(|it| self.describe(it)));
        if names.is_empty() {
            return Ok(());
        } else if names.len() == places.len() {
            let cause = format!("every place in {} is blocked", arguments.join(", "));
            return Err(Error::invalid(cause).help(self.blocked_help(places)));
        }
        self.terminal.note(&skipped_note(&names, places.len(), "places"));
        for (number, place) in (0..).zip(&mut *places) {
            place.value.get_or_insert(number);
        }
        places.retain(|place| !self.is_blocked(place));
        Ok(())
    }

    /// The same for the units of a plan whose start or goal is blocked.
    pub fn skip_blocked_units(&self, units: &mut Units) -> Result<()> {
        let is_kept = |(start, goal)| {
            !self.skips_blocked || !(self.is_blocked(start) || self.is_blocked(goal))
        };
        let kept = Vec::from_iter(units.starts.iter().zip(&units.goals).map(is_kept));
        if !kept.contains(&true) {
            return Err(Error::invalid("every unit has a blocked start or goal"));
        }
        let name = |unit| {
            units.names.get(unit).map_or(format!("unit {unit}"), |it: &String| format!("'{it}'"))
        };
        let names = Vec::from_iter((0..kept.len()).filter(|&unit| !kept[unit]).map(name));
        if !names.is_empty() {
            self.terminal.note(&skipped_note(&names, kept.len(), "units"));
        }
        units.retain(&kept);
        Ok(())
    }

    /// What blocks a place: a rule, if one blocks any of its cells.
    fn blockage(&self, place: &Place) -> Blockage {
        let by_rule = place.cells.iter().find(|&&cell| !self.map.is_wall(cell));
        by_rule.and_then(|&cell| self.map.grid().blockage(cell)).unwrap_or(Blockage::Layer)
    }

    /// Suggests flags that would open one of these blocked places.
    pub fn blocked_help(&self, places: &[Place]) -> String {
        let snap = match self.snap {
            Some(within) => {
                let within = with_unit(within, self.map.length_unit());
                format!("no open cell is within {within} of it; try a longer --snap")
            }
            None => "--snap LENGTH moves a blocked place to the nearest open cell".into(),
        };
        match self.is_unknown(places) {
            true => {
                format!("the map has it as unknown, and --unknown open frees such cells; {snap}")
            }
            false => snap,
        }
    }

    /// Whether a place is blocked as an unknown cell of a ROS map.
    fn is_unknown(&self, places: &[Place]) -> bool {
        let unknown = self.map.unknown().filter(|_| self.map.options().unknown != Unknown::Open);
        let mut cells = places.iter().flat_map(|place| &place.cells);
        unknown.is_some_and(|unknown| cells.any(|&cell| unknown.value(cell) == 1.0))
    }
}
