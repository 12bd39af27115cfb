//! The cost of each character or land-cover class, typed inline or kept in a CSV file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, quoted};
use crate::input::Files;
use crate::memory;
use crate::number;
use crate::read::table::Table;
use crate::text::visible;

const WALL_WORDS: [&str; 2] = ["wall", "blocked"];
/// An upper bound on the memory that doubling the entries takes, for each one that is there.
const BYTES_PER_ENTRY: usize = 256;

#[derive(Default)]
pub(super) struct Legend {
    /// Each key as it was typed, and its cost, which is NaN for a wall.
    entries: Vec<(String, f64)>,
    keys: HashSet<String>,
    /// Whether the costs are seconds per metre, worked out from speeds.
    pub is_pace: bool,
    pub file: Option<PathBuf>,
}

impl Legend {
    pub fn parse(legend: &str, files: &Files) -> Result<Self> {
        let path = Path::new(legend);
        if files.exists(path) || !legend.contains('=') {
            Self::read(path, files)
        } else {
            Self::inline(legend)
        }
    }

    fn inline(mut rest: &str) -> Result<Self> {
        let mut legend = Self::default();
        // A key's first character may be anything, `=` and `,` too.
        while let Some(first) = rest.chars().next() {
            let end = rest[first.len_utf8()..].find('=').map(|end| end + first.len_utf8());
            let end = end.ok_or_else(|| {
                Error::invalid(format!("the legend's entry {} is not KEY=COST", quoted(rest)))
            })?;
            let (key, (cost, after)) =
                (&rest[..end], rest[end + 1..].split_once(',').unwrap_or((&rest[end + 1..], "")));
            let value = if is_wall(cost) { Some(f64::NAN) } else { number::finite(cost) };
            let value = value.ok_or_else(|| {
                Error::invalid(format!(
                    "the legend's cost {} is neither a number nor 'wall'",
                    quoted(cost)
                ))
            })?;
            legend.add(if key == " " { key } else { key.trim() }, value)?;
            rest = after;
        }
        Ok(legend)
    }

    fn read(path: &Path, files: &Files) -> Result<Self> {
        let text = files.open(path)?.into_text()?;
        let missing =
            || text.error("a legend needs a column 'value', and one of 'cost' and 'speed_kmh'");
        let has = |names: &[String], name: &str| names.iter().any(|own| own == name);
        let table = Table::find(&text, |names| {
            has(names, "value") && has(names, "cost") != has(names, "speed_kmh")
        })?;
        let table = table.ok_or_else(missing)?;
        let key = table.column(&["value"])?.ok_or_else(missing)?;
        let amount = table.column(&["cost", "speed_kmh"])?.ok_or_else(missing)?;
        let is_pace = table.column(&["cost"])?.is_none();
        let decimal = table.decimal(&[amount])?;
        let mut legend = Self { is_pace, file: Some(path.into()), ..Self::default() };
        for row in &table.rows {
            let cost = match is_wall(row.get(amount)) {
                true => f64::NAN,
                false => match table.number(row, amount, decimal)? {
                    0.0 if is_pace => f64::NAN,
                    speed if is_pace => 3.6 / speed,
                    cost => cost,
                },
            };
            legend.add(row.get(key), cost).map_err(|error| table.locate(row, key, error))?;
        }
        Ok(legend)
    }

    fn add(&mut self, key: &str, cost: f64) -> Result<()> {
        let key: &str = &visible(key).collect::<String>();
        // Two spellings of one number, such as 1 and 1.0, are the same key.
        let spelling = number::finite(key).map_or(key.into(), |class| number::exact(class + 0.0));
        if !self.keys.insert(spelling) {
            return Err(Error::invalid(format!("the legend has {} twice", quoted(key))));
        }
        if cost < 0.0 {
            return Err(Error::invalid(format!(
                "the legend gives {} a negative cost or speed",
                quoted(key)
            ))
            .help("write 'wall' to block it"));
        }
        if self.entries.len() == self.entries.capacity() {
            memory::check(self.entries.len() * BYTES_PER_ENTRY)?;
        }
        self.entries.push((key.into(), cost));
        Ok(())
    }

    /// The entries, for a layer of text.
    pub fn characters(&self) -> Result<Vec<(char, f64)>> {
        self.keyed("one character, as the layer is text", |key| {
            // A spreadsheet may save the digit 1 as 1.0.
            let digit = || u32::try_from(number::whole(number::finite(key)?)?).ok();
            key.parse().ok().or_else(|| char::from_digit(digit()?, 10))
        })
    }

    /// The entries, for a layer of numbers.
    pub fn classes(&self) -> Result<Vec<(f64, f64)>> {
        self.keyed("a number, as the layer holds numbers", number::finite)
    }

    fn keyed<K>(&self, what: &str, parse: fn(&str) -> Option<K>) -> Result<Vec<(K, f64)>> {
        let wrong =
            |key: &str| Error::invalid(format!("the legend's key {} must be {what}", quoted(key)));
        self.entries
            .iter()
            .map(|(key, cost)| Ok((parse(key).ok_or_else(|| wrong(key))?, *cost)))
            .collect()
    }
}

fn is_wall(word: &str) -> bool {
    WALL_WORDS.iter().any(|wall| wall.eq_ignore_ascii_case(word.trim()))
}
