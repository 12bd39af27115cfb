//! What the searching commands share: the map, the places that were read, and the terminal.

mod blocked;
mod no_route;
mod rules;
mod search;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use wayfield::support::reserve;
use wayfield::{Cell, Snapped};
use wayfield_io::{Census, Error, Map, OutputOptions, Place, Places, Product, Result, with_unit};

use crate::args::JobArgs;
use crate::outputs::Outputs;
use crate::terminal::{self, Terminal};

pub struct Job {
    pub map: Map<'static>,
    pub terminal: Terminal,
    snap: Option<f64>,
    skips_blocked: bool,
    avoid: Vec<Cell>,
    stop_at: Vec<Cell>,
    /// For each table that has been read, whether it has a column that `--name-field` names, or why not.
    name_fields: Vec<Result<(), String>>,
    /// The same for `--start-field`, with the name of each column that gave starts.
    start_fields: Vec<Result<String, String>>,
    /// Whether the places' starts bear on the result.
    pub uses_starts: bool,
}

impl Job {
    /// Reads the map. `set` adds the command's own output options.
    pub fn start(
        args: &JobArgs,
        terminal: Terminal,
        set: impl FnOnce(&mut OutputOptions),
    ) -> Result<Self> {
        let mut options = args.grid.options()?;
        (options.output, options.progress) = (args.presentation.options(), terminal::steps());
        set(&mut options.output);
        options.threads = args.threads.map(usize::from);
        let layers = [&options.map, &options.cost, &options.height];
        // Standard input may be the keyboard, and a spinner would draw over what is typed.
        let map = match layers.into_iter().flatten().any(|path| path.as_os_str() == "-") {
            true => Map::read(&options),
            false => terminal.while_busy("reading", || Map::read(&options)),
        }?;
        map.notes().iter().for_each(|note| terminal.note(note));
        let (avoid, stop_at, name_fields, start_fields) = Default::default();
        let snap = args.snap.map(|within| map.length("--snap", within)).transpose()?;
        let job = Self {
            map,
            terminal,
            snap,
            skips_blocked: args.skip_blocked,
            avoid,
            stop_at,
            name_fields,
            start_fields,
            uses_starts: true,
        };
        Ok(Self { avoid: job.cells(&args.avoid)?, stop_at: job.cells(&args.stop_at)?, ..job })
    }

    fn read_places(&self, argument: &str) -> Result<Places> {
        let places = match argument == "-" {
            true => self.map.places(argument),
            false => self.terminal.while_busy("reading", || self.map.places(argument)),
        }?;
        places.notes.iter().for_each(|note| self.terminal.note(note));
        Ok(places)
    }

    /// Every cell of the places of a repeatable flag.
    fn cells(&self, arguments: &[String]) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        for argument in arguments {
            for mut place in self.read_places(argument)?.found {
                reserve(&mut cells, place.cells.len())?;
                cells.append(&mut place.cells);
            }
        }
        Ok(cells)
    }

    /// The length of `--snap`, if it is left to the search. Only that knows which of the places to
    /// avoid are blocked for each start.
    fn snap_in_search(&self) -> Option<f64> {
        self.snap.filter(|_| !self.avoid.is_empty())
    }

    /// Prints a note on each place that the search has snapped.
    pub fn note_snapped<'a>(&self, snapped: impl IntoIterator<Item = &'a Snapped>) {
        for (from, to) in BTreeSet::from_iter(snapped.into_iter().map(|it| (it.from, it.to))) {
            let (from, to) = (self.map.describe(from), self.map.describe(to));
            self.terminal.note(&format!("snapped {from} to {to}"));
        }
    }

    /// The same as [`Self::all_places`], less those that `--skip-blocked` leaves out.
    pub fn places(&mut self, arguments: &[String]) -> Result<Vec<Place>> {
        let mut all = self.all_places(arguments)?;
        self.skip_blocked(&mut all, arguments).map(|()| all)
    }

    /// The places of a repeatable flag, in order, with each blocked point snapped if it can be.
    pub fn all_places(&mut self, arguments: &[String]) -> Result<Vec<Place>> {
        let mut all = Vec::new();
        for argument in arguments {
            let mut places = self.read_places(argument)?;
            self.name_fields.extend(places.name_field.take());
            self.start_fields.extend(places.start_field.take());
            if all.is_empty() {
                all = places.found;
            } else {
                reserve(&mut all, places.found.len())?;
                all.append(&mut places.found);
            }
        }
        self.snap(&mut all).map(|()| all)
    }

    /// Moves each blocked point to an open cell, if `--snap` finds one.
    pub fn snap(&self, places: &mut [Place]) -> Result<()> {
        let (Some(within), None) = (self.snap, self.snap_in_search()) else { return Ok(()) };
        for place in places {
            let Some(point) = place.point() else { continue };
            let open = self.map.grid().snap_point(point, within)?;
            if let Some(cell) = open.filter(|&cell| cell != place.cells[0]) {
                let (from, to) = (self.describe(place), self.map.describe(cell));
                self.terminal.note(&format!("snapped {from} to {to}"));
                place.cells[0] = cell;
            }
        }
        Ok(())
    }

    /// Reads the people and the zones for a table of coverage.
    pub fn census(&mut self, population: Option<&Path>, zones: Option<&str>) -> Result<Census> {
        let mut census =
            self.terminal.while_busy("reading", || self.map.census(population, zones))?;
        census.notes.iter().for_each(|note| self.terminal.note(note));
        self.name_fields.extend(census.name_field.take());
        Ok(census)
    }

    /// Checks the outputs against the map, and prints the rules in force.
    pub fn announce(&self, outputs: &[&Outputs]) -> Result<()> {
        in_some_file(&self.name_fields)?;
        in_some_file(&self.start_fields)?;
        Outputs::check(outputs, &self.map)?;
        Outputs::unused_options(outputs, self.map.output())
            .iter()
            .for_each(|note| self.terminal.note(note));
        let columns: BTreeSet<&String> =
            self.start_fields.iter().flatten().filter(|_| self.uses_starts).collect();
        let starts = columns.into_iter().map(|column| format!(", starts from '{column}'"));
        let starts: String = starts.collect();
        let (rules, unit) = (rules::in_force(&self.map), self.map.output_unit());
        let lengths = self.map.output().length_unit.map(|it| format!(", lengths in {}", it.name()));
        let lengths = lengths.unwrap_or_default();
        self.terminal.remark("rules", &format!("{rules}{starts}; distances in {unit}{lengths}"));
        Ok(())
    }

    /// See [`Outputs::deliver`].
    pub fn deliver(&self, all: &[(&Outputs, Product)], summary: impl Fn() -> String) -> Result<()> {
        Outputs::deliver(all, &self.map, self.terminal, summary)
    }

    /// The same, and tells whether any product was printed. If none was, their summary is.
    pub fn deliver_or_summarise(
        &self,
        all: &[(&Outputs, Product)],
        summary: impl Fn() -> String,
    ) -> Result<bool> {
        self.deliver(all, &summary)?;
        let is_printed = all.iter().any(|(outputs, _)| outputs.is_printed());
        if !is_printed {
            writeln!(io::stdout(), "{}", summary())?;
        }
        Ok(is_printed)
    }

    /// A place in words: its name, if it has one, and where it is.
    pub fn describe(&self, place: &Place) -> String {
        let cell = self.map.describe(place.cells[0]);
        match &place.name {
            Some(name) if place.is_area => format!("'{name}'"),
            Some(name) => format!("'{name}' at {cell}"),
            None => cell,
        }
    }

    /// Summarises a field in one line.
    pub fn summary(&self, distances: &[f64]) -> String {
        let reached = distances.iter().copied().filter(|distance| distance.is_finite());
        let (count, farthest) = (reached.clone().count(), reached.reduce(f64::max).unwrap_or(0.0));
        let (shape, unit) = (self.map.grid().shape(), self.map.output_unit());
        let farthest = with_unit(farthest / self.map.output_unit_size(), &unit);
        format!("{shape} cells, {count} reached, the farthest at {farthest}")
    }
}

/// A chosen column may be meant for only some of the files, but it must be in one.
fn in_some_file<T>(found: &[Result<T, String>]) -> Result<()> {
    match found.first() {
        Some(Err(why)) if found.iter().all(Result::is_err) => Err(Error::invalid(why)),
        _ => Ok(()),
    }
}

/// Counts the costs that are finite.
pub fn finite(costs: &[f64]) -> usize {
    costs.iter().filter(|cost| cost.is_finite()).count()
}
