//! Reads the units of a plan: from a CSV file with the columns of their starts and goals, or from a
//! Moving AI scenario.

use std::path::Path;

use super::ends::names_end;
use super::place::Place;
use super::points::NAME_COLUMNS;
use crate::error::{Error, Result};
use crate::map::Map;
use crate::memory::{self, Allowance};
use crate::read::Scenario;
use crate::read::table::{Table, plain_name};
use crate::text::{Text, offset};

/// What the columns of the two ends may be called.
const ENDS: [[&str; 2]; 2] = [["start", "goal"], ["from", "to"]];
const CSV_HELP: &str = "start the file with start_row,start_col,goal_row,goal_col; x and y or lon \
                        and lat serve too, and so do two columns of places called start and goal";

/// The units of a file, in its order.
pub struct Units {
    /// Where each starts.
    pub starts: Vec<Place>,
    /// Where each is going.
    pub goals: Vec<Place>,
    /// The name of each, or none at all.
    pub names: Vec<String>,
    text: Text,
    /// Where each one's row begins in the text.
    rows: Vec<usize>,
}

impl Units {
    /// Keeps the first `count`. It is an error if there are fewer.
    pub fn keep(&mut self, count: usize) -> Result<()> {
        if count > self.rows.len() {
            let why = format!("there are only {} units, not {count}", self.rows.len());
            return Err(self.text.error(why));
        }
        self.starts.truncate(count);
        self.goals.truncate(count);
        self.names.truncate(count);
        self.rows.truncate(count);
        Ok(())
    }

    /// Keeps those whose flag in `kept` is true. Any that have no names keep their numbers.
    pub fn retain(&mut self, kept: &[bool]) {
        fn retain<T>(items: &mut Vec<T>, kept: &[bool]) {
            let mut kept = kept.iter();
            items.retain(|_| kept.next() == Some(&true));
        }
        if self.names.is_empty() && kept.contains(&false) {
            self.names = (0..self.rows.len()).map(|unit| unit.to_string()).collect();
        }
        retain(&mut self.starts, kept);
        retain(&mut self.goals, kept);
        retain(&mut self.names, kept);
        retain(&mut self.rows, kept);
    }

    /// An error of their plan, which points at the row of any unit that it names.
    pub fn locate(&self, error: wayfield::Error) -> Error {
        let wayfield::Error::BadUnit { unit, .. } = error else { return error.into() };
        let row = &self.text.as_str()[self.rows[unit]..];
        Error::from(error).placed_like(self.text.error_at(row, ""))
    }
}

fn has_ends(names: &[String]) -> bool {
    ENDS.iter().any(|ends| ends.iter().all(|end| names_end(names, end)))
}

/// A unit's start and goal, its name, and where its row begins.
type Unit = ([Place; 2], Option<String>, usize);

impl Map<'_> {
    /// Reads the units of a plan from a CSV file or a Moving AI scenario; `-` is standard input.
    pub fn units(&self, path: impl AsRef<Path>) -> Result<Units> {
        let path = path.as_ref();
        let text = self.options.files.open_table(path, &has_ends)?;
        let found = match Scenario::is_one(&text, path) {
            true => self.units_in_scenario(&text, path)?,
            false => self.units_in_table(&text)?,
        };
        if found.is_empty() {
            return Err(text.error("there are no units under the header"));
        }
        memory::check(2 * size_of_val(&found[..]))?;
        let mut units = Units { starts: vec![], goals: vec![], names: vec![], text, rows: vec![] };
        for ([start, goal], name, row) in found {
            units.starts.push(start);
            units.goals.push(goal);
            units.names.extend(name);
            units.rows.push(row);
        }
        Ok(units)
    }

    fn units_in_scenario(&self, text: &Text, path: &Path) -> Result<Vec<Unit>> {
        let scenario = Scenario::from_text(text, path)?;
        if scenario.starts_open() {
            return Err(text.error("this scenario changes its map, which a plan cannot follow"));
        }
        let (mut lines, shape) = (text.numbered_lines(), self.file_shape());
        memory::try_collect(scenario.queries().iter().map(|query| {
            let line = lines.find(|line| line.0 == query.line).map_or(text.as_str(), |it| it.1);
            if query.shape != shape {
                let why = format!("this row is for a map of {} cells, not {shape}", query.shape);
                return Err(text.error_at(line, why));
            }
            Ok(([query.start, query.goal].map(Place::at), None, offset(text.as_str(), line)))
        }))
    }

    fn units_in_table(&self, text: &Text) -> Result<Vec<Unit>> {
        let no_header = || text.error("no header names the columns of the units").help(CSV_HELP);
        let table = Table::find(text, has_ends)?.ok_or_else(no_header)?;
        let mut pairs = Vec::new();
        for [start, goal] in ENDS {
            pairs.extend(self.end_columns(&table, start)?.zip(self.end_columns(&table, goal)?));
        }
        let (start, goal) = match pairs[..] {
            [pair] => pair,
            [] => return Err(no_header()),
            _ => {
                let why =
                    "the columns of start and goal, and those of from and to, both give the units";
                return Err(text.error(why).help("rename one pair"));
            }
        };
        let decimal = table.decimal(&[start.numbers(), goal.numbers()].concat())?;
        let chosen = Vec::from_iter(self.options.name_fields.iter().map(|it| plain_name(it)));
        let name = match table.column(&chosen)? {
            None if chosen.is_empty() => table.column(&[&NAME_COLUMNS[..], &["unit"]].concat())?,
            None => return Err(text.error(format!("no column is called '{}'", chosen[0]))),
            column => column,
        };
        let mut allowance = Allowance::default();
        memory::try_collect(table.rows.iter().enumerate().map(|(unit, row)| {
            let name = name.map(|column| row.get(column));
            allowance.spend(128 + name.map_or(0, str::len))?;
            let name = name.map(|it| if it.is_empty() { unit.to_string() } else { it.into() });
            let [start, goal] = [start, goal].map(|end| self.end_in(&table, row, end, decimal));
            Ok(([start?, goal?], name, offset(text.as_str(), row.source)))
        }))
    }
}
