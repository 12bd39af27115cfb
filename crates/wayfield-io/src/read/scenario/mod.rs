//! Reads a Moving AI `.scen` file: pairs of cells on a map, each with the length of its shortest route.

mod commands;
mod patches;

use std::path::{Path, PathBuf};

use wayfield::{Cell, Shape};

pub use commands::Patch;

use crate::error::quoted;
use crate::message::message;
use crate::text::{Text, end_of};
use crate::{Error, Files, Result, input, memory, number};

/// A Moving AI scenario file.
#[derive(Clone, Debug)]
pub struct Scenario {
    path: PathBuf,
    queries: Vec<Query>,
    starts_open: bool,
}

/// One row of a scenario.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query {
    /// Its line in the file, from 1.
    pub line: usize,
    /// The map, as the file names it. It is empty where the map starts open and is patched.
    pub map: String,
    /// The shape that the map should have.
    pub shape: Shape,
    /// Where the route starts.
    pub start: Cell,
    /// Where it ends.
    pub goal: Cell,
    /// The listed length.
    pub length: f64,
    /// The changes to the map since the row before.
    pub patches: Vec<Patch>,
    /// How far the listed length may be from the true one, given the digits that it has.
    tolerance: f64,
}

impl Scenario {
    /// Reads a file; `-` is standard input.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_text(&Files::default().open(path)?.into_text()?, path)
    }

    /// Whether a file is named as a scenario, or begins as one.
    pub(crate) fn is_one(text: &Text, path: &Path) -> bool {
        let first = text.lines().map(str::trim).find(|line| !line.is_empty());
        let is_version = |line: &str| version(line).and_then(number::finite).is_some();
        input::extension(path) == "scen" || first.is_some_and(is_version)
    }

    pub(crate) fn from_text(text: &Text, path: &Path) -> Result<Self> {
        memory::check(16 * text.as_str().len())?;
        let lines = text.numbered_lines().map(|(number, line)| (number, line.trim()));
        let rows = lines.filter(|(_, line)| !line.is_empty() && version(line).is_none());
        let starts_open = rows.clone().any(|(_, line)| line == commands::COMMANDS);
        let queries = match starts_open {
            true => commands::read((text, path), rows)?,
            false => memory::try_collect(rows.map(|(number, line)| query(text, number, line)))?,
        };
        if queries.is_empty() {
            return Err(text.error("the scenario has no rows"));
        }
        Ok(Self { path: path.into(), queries, starts_open })
    }

    /// Whether the map starts open and is [patched](Query::patches), as in version 2, and is no file.
    pub fn starts_open(&self) -> bool {
        self.starts_open
    }

    /// The rows, in order.
    pub fn queries(&self) -> &[Query] {
        &self.queries
    }

    /// Finds a row's map. The path in the file is often stale, so it is sought beside the scenario.
    pub fn find_map(&self, query: &Query) -> Result<PathBuf> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let bare = query.map.rsplit(['/', '\\']).next().unwrap_or_default();
        let places = [folder.join(bare), folder.join(&query.map), PathBuf::from(&query.map)];
        places.into_iter().find(|path| path.is_file()).ok_or_else(|| {
            let why = format!("cannot find the map {} of line {}", quoted(&query.map), query.line);
            let help = message!("put it beside the scenario, or name it with ", [map]);
            Error::invalid(why).in_file(&self.path.display().to_string()).help(help)
        })
    }
}

impl Query {
    /// The query in the line `number`, on a map that has no name yet.
    fn new(text: &Text, number: usize, shape: Shape, words: [&str; 5]) -> Result<Self> {
        let [start_x, start_y, goal_x, goal_y, length] = words;
        let listed = number::finite(length)
            .ok_or_else(|| text.error_at(length, format!("{} is not a length", quoted(length))))?;
        // Lengths have six significant digits or more, less any final zeros, or else two decimals.
        let decimals = length.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let sixth_digit = 10f64.powf(listed.max(1.0).log10().floor() - 5.0);
        let last_digit = match decimals {
            2 => sixth_digit.max(0.01),
            _ => sixth_digit.min(0.1f64.powf(decimals as f64)),
        };
        Ok(Self {
            line: number,
            map: String::new(),
            patches: Vec::new(),
            shape,
            start: Cell::new(index(text, start_y, shape.rows)?, index(text, start_x, shape.cols)?),
            goal: Cell::new(index(text, goal_y, shape.rows)?, index(text, goal_x, shape.cols)?),
            length: listed,
            // The lengths were summed with a rounded √2, which adds an error in proportion.
            tolerance: last_digit / 2.0 + 1e-7 * listed.abs(),
        })
    }

    /// Tells whether a route's cost agrees with the listed length. "No route" is listed as -1 or as 0.
    pub fn matches(&self, cost: Option<f64>) -> bool {
        match cost {
            Some(cost) => (cost - self.length).abs() <= self.tolerance,
            None => self.length == -1.0 || (self.length == 0.0 && self.start != self.goal),
        }
    }
}

/// What follows the word "version", if the line begins with that.
fn version(line: &str) -> Option<&str> {
    let (word, rest) = line.split_at_checked(7)?;
    word.eq_ignore_ascii_case("version").then(|| rest.trim())
}

fn query(text: &Text, number: usize, line: &str) -> Result<Query> {
    let words: Vec<&str> = line.split_whitespace().collect();
    // A map's name may have spaces, but a number at its end is one field too many.
    let is_named =
        words.len() == 9 || words.iter().nth_back(7).is_some_and(|it| number::finite(it).is_none());
    let ([_bucket, map @ .., width, height, start_x, start_y, goal_x, goal_y, length], true) =
        (&words[..], is_named)
    else {
        let why = format!("a scenario row has 9 fields, but this has {}", words.len());
        let help = "they are: bucket, map, width, height, start x, start y, goal x, goal y, length";
        return Err(text.error_at(end_of(line), why).help(help));
    };
    let shape = Shape::new(index(text, height, usize::MAX)?, index(text, width, usize::MAX)?);
    let query = Query::new(text, number, shape, [start_x, start_y, goal_x, goal_y, length])?;
    Ok(Query { map: map.join(" "), ..query })
}

/// The whole number that `word` is, if it is `below` that.
fn index(text: &Text, word: &str, below: usize) -> Result<usize> {
    let why = match word.parse::<usize>() {
        Ok(index) if index < below => return Ok(index),
        Ok(index) => format!("{index} is outside the map, which has {below} cells that way"),
        Err(_) => format!("{} is not a whole number", quoted(word)),
    };
    Err(text.error_at(word, why))
}
