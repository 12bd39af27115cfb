//! What the searching commands share: reading the map and the places, and describing them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use wayfield::support::{reserve, try_collect};
use wayfield::{Blockage, Grid, Moves, Rules, Source};
use wayfield_io::{
    Amount, Census, Error, Map, Options, OutputOptions, Place, Result, RuleValue, first_few,
    rounded,
};

use crate::args::{JobArgs, rule_flags};
use crate::outputs::Outputs;
use crate::terminal::{self, Terminal};

pub struct Job {
    pub map: Map<'static>,
    pub terminal: Terminal,
    /// 0 for all cores.
    pub threads: usize,
    options: Options,
    snap: Option<f64>,
    /// For each table that has been read, whether it has a column that `--name-field` names, or why not.
    name_fields: Vec<Result<(), String>>,
    /// The same for `--start-field`, with the name of each column that gave starts.
    start_fields: Vec<Result<String, String>>,
    /// Whether the places' starts bear on the result.
    pub uses_starts: bool,
}

impl Job {
    pub fn start(args: &JobArgs, terminal: Terminal) -> Result<Self> {
        Self::with_output(args, terminal, |_| {})
    }

    /// Starts a job whose command has output options of its own, which `set` adds.
    pub fn with_output(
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
        let threads = options.threads.unwrap_or(0);
        let (name_fields, start_fields) = Default::default();
        Ok(Self {
            map,
            terminal,
            threads,
            options,
            snap: args.snap,
            name_fields,
            start_fields,
            uses_starts: true,
        })
    }

    /// The places of a repeatable flag, in order, with each blocked point snapped if it can be.
    pub fn places(&mut self, arguments: &[String]) -> Result<Vec<Place>> {
        let mut all = Vec::new();
        for argument in arguments {
            let mut places = match argument == "-" {
                true => self.map.places(argument),
                false => self.terminal.while_busy("reading", || self.map.places(argument)),
            }?;
            self.name_fields.extend(places.name_field.take());
            self.start_fields.extend(places.start_field.take());
            places.notes.iter().for_each(|note| self.terminal.note(note));
            if all.is_empty() {
                all = places.found;
            } else {
                reserve(&mut all, places.found.len())?;
                all.append(&mut places.found);
            }
        }
        let Some(within) = self.snap else { return Ok(all) };
        for place in &mut all {
            let Some(point) = place.point() else { continue };
            let open = self.map.grid().snap_point(point, within)?;
            if let Some(cell) = open.filter(|&cell| cell != place.cells[0]) {
                self.terminal.note(&format!(
                    "snapped {} to {}",
                    self.describe(place),
                    self.map.describe(cell)
                ));
                place.cells[0] = cell;
            }
        }
        Ok(all)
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
        let columns: BTreeSet<&String> =
            self.start_fields.iter().flatten().filter(|_| self.uses_starts).collect();
        let starts = columns.into_iter().map(|column| format!(", starts from '{column}'"));
        let starts: String = starts.collect();
        self.terminal.remark(
            "rules",
            &format!("{}{starts}; distances in {}", rules(&self.map), self.map.output_unit()),
        );
        Ok(())
    }

    /// An amount in the grid's own unit, or `default` if there is none.
    pub fn amount(&self, amount: Option<Amount>, default: f64) -> Result<f64> {
        amount.map_or(Ok(default), |amount| self.map.distance(amount))
    }

    pub fn is_blocked(&self, place: &Place) -> bool {
        !place.cells.iter().any(|&cell| self.map.grid().is_open(cell))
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

    pub fn why_blocked(&self, place: &Place) -> String {
        let by_rule = place.cells.iter().find(|&&cell| !self.map.is_wall(cell));
        let blockage = by_rule.and_then(|&cell| self.map.grid().blockage(cell));
        format!("{} is {}", self.describe(place), blockage.unwrap_or(Blockage::Layer))
    }

    /// Says which of these places are blocked: a count and the first few, if there are several.
    pub fn which_blocked<'p>(
        &self,
        places: impl Iterator<Item = &'p Place> + Clone,
    ) -> (usize, String) {
        let mut blocked = places.filter(|place| self.is_blocked(place));
        match blocked.clone().count() {
            1 => (1, blocked.next().map(|only| self.why_blocked(only)).unwrap_or_default()),
            count => (count, first_few(count, blocked.map(|place| self.describe(place)))),
        }
    }

    /// Prints a note on the blocked places, with what becomes of each.
    pub fn note_blocked(&self, places: &[Place], outcome: &str) {
        match self.which_blocked(places.iter()) {
            (0, _) => {}
            (1, why) => self.terminal.note(&format!("{why}, so it {outcome}")),
            (count, which) => self
                .terminal
                .note(&format!("{count} places are blocked, so each {outcome}: {which}")),
        }
    }

    /// Suggests flags that would open one of these blocked places.
    pub fn blocked_help(&self, places: &[Place]) -> String {
        let snap = match self.snap {
            Some(within) => {
                format!("no open cell is within {} of it; try a longer --snap", rounded(within))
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

    /// Whether a place is an unknown cell of a ROS map. The grid does not say, so this reads it again.
    fn is_unknown(&self, places: &[Place]) -> bool {
        let mut options = self.options.clone();
        let layers = || [&options.map, &options.cost, &options.height].into_iter().flatten();
        let is_ros =
            |path: &PathBuf| path.extension().is_some_and(|end| end == "yaml" || end == "yml");
        let can_read_again = layers().chain(self.map.files()).all(|path| path.is_file());
        if options.unknown_open || !layers().any(is_ros) || !can_read_again {
            return false;
        }
        options.unknown_open = true;
        let mut cells = places.iter().flat_map(|place| &place.cells);
        Map::read(&options)
            .is_ok_and(|freed| cells.any(|&cell| self.map.is_wall(cell) && !freed.is_wall(cell)))
    }

    /// The hint about corners, if `does_better` says that it would help. That runs the query again
    /// on the grid that it is given, and an error there only leaves the hint out.
    pub fn corner_hint(
        &self,
        does_better: impl FnOnce(&Grid<'static>) -> wayfield::Result<bool>,
    ) -> Option<String> {
        let (grid, hint) = self.map.squeezing()?;
        does_better(&grid).ok()?.then_some(hint)
    }

    /// Prints the [hint about corners](Self::corner_hint) as a note.
    pub fn note_corners(&self, does_better: impl FnOnce(&Grid<'static>) -> wayfield::Result<bool>) {
        if !self.terminal.is_quiet() {
            self.corner_hint(does_better).inspect(|hint| self.terminal.note(hint));
        }
    }

    /// Summarises a field in one line.
    pub fn summary(&self, distances: &[f64]) -> String {
        let reached = distances.iter().copied().filter(|distance| distance.is_finite());
        let (count, farthest) = (reached.clone().count(), reached.reduce(f64::max).unwrap_or(0.0));
        let (shape, unit) = (self.map.grid().shape(), self.map.output_unit());
        let farthest = farthest / self.map.output_unit_size();
        format!("{shape} cells, {count} reached, the farthest at {} {unit}", rounded(farthest))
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

/// The places as the engine takes them.
pub fn sources(places: &[Place]) -> wayfield::Result<Vec<Source>> {
    try_collect(places.iter().map(Place::try_source))
}

/// Lists the rules that make a difference on this map, by the names of their flags.
fn rules(map: &Map) -> String {
    let (grid, rules) = (map.grid(), map.grid().rules());
    let values = Options::values_of(rules, grid.shape().rows);
    let defaults = Options::values_of(&Rules::new(), 0);
    let shown = |(flag, name): (&str, String)| {
        let rule = values.iter().find(|rule| rule.0 == name)?;
        let matters = match flag {
            "moves" => rules.hex.is_none(),
            "corners" => rules.moves != Moves::Four,
            "charge" => grid.cost().is_some(),
            _ => !defaults.contains(rule),
        };
        matters.then(|| match &rule.1 {
            RuleValue::Number(number) => format!("{flag} {}", rounded(*number)),
            RuleValue::Pair(row, col) => format!("{flag} {},{}", rounded(*row), rounded(*col)),
            RuleValue::ByRow(_) if flag == "walk" => "walk by a table".into(),
            value => format!("{flag} {value}"),
        })
    };
    let steps = grid.steps().iter().map(|step| step.0.name()).collect::<Vec<_>>().join(" ");
    let layers = [
        (!steps.is_empty()).then(|| format!("steps {steps}")),
        grid.current().map(|_| "current".into()),
        grid.unknown().map(|_| "unknown avoid".into()),
    ];
    rule_flags()
        .filter_map(shown)
        .chain(layers.into_iter().flatten())
        .collect::<Vec<_>>()
        .join(", ")
}
