//! The cost of each character or land-cover class, typed inline or kept in a table.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use wayfield_request::KMH;

use crate::error::{Error, Result, quoted};
use crate::input::Files;
use crate::memory;
use crate::message::listed;
use crate::number;
use crate::read::table::Table;
use crate::text::visible;
use crate::unit::{Amount, KILOMETRES_PER_HOUR};

const KEY_COLUMNS: [&str; 2] = ["value", "class"];
const WALL_WORDS: [&str; 2] = ["wall", "blocked"];
/// An upper bound on the memory that doubling the entries takes, for each one that is there.
const BYTES_PER_ENTRY: usize = 512;

/// How a class is travelled. Of two classes with one speed, the later mode counts as the faster.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mode {
    Walking,
    Bicycling,
    /// Any that keeps its speed on slopes.
    Other,
}

/// What a legend says of one class.
#[derive(Clone, Copy)]
pub(super) struct Class {
    /// The cost, which is NaN for a wall.
    pub cost: f64,
    pub mode: Mode,
}

impl Class {
    /// Orders classes from the slowest to the fastest.
    pub fn by_speed(&self, other: &Self) -> Ordering {
        other.cost.total_cmp(&self.cost).then(self.mode.cmp(&other.mode))
    }
}

#[derive(Default)]
pub(super) struct Legend {
    /// Each key as it was typed, and its class.
    entries: Vec<(String, Class)>,
    /// The classes by the [`spelling`] of their keys, and by their labels in lower case.
    keys: HashMap<String, Class>,
    labels: HashMap<String, Option<Class>>,
    /// Whether it has speeds with a mode of travel, and the names of any [other](Mode::Other) modes.
    pub has_modes: bool,
    pub other_modes: BTreeSet<String>,
    /// Whether roads use it too, so that it may have keys that no layer could hold.
    pub serves_roads: bool,
    /// Whether the costs are seconds per metre, worked out from speeds.
    pub is_pace: bool,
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

    pub fn inline(mut rest: &str) -> Result<Self> {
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
            legend.add(
                if key == " " { key } else { key.trim() },
                Class { cost: value, mode: Mode::Walking },
            )?;
            rest = after;
        }
        Ok(legend)
    }

    fn read(path: &Path, files: &Files) -> Result<Self> {
        let is_header = |names: &[String]| {
            names.iter().any(|name| KEY_COLUMNS.contains(&&**name))
                && names.iter().any(|name| name.starts_with("cost") || name.starts_with("speed"))
        };
        let text = files.open_table(path, &is_header)?;
        let missing = || {
            text.error("a legend needs a column 'value', and one of 'cost' and 'speed_kmh'")
                .help("'class' may stand for 'value', and a speed may be as in 'speed (mph)'")
        };
        let table = Table::find(&text, is_header)?.ok_or_else(missing)?;
        let key = table.column(&KEY_COLUMNS)?.ok_or_else(missing)?;
        let (amount, is_pace) = match (table.amounts("cost", &[])?, table.speeds()?) {
            (Some(cost), speed) if speed.as_ref().is_none_or(|it| it.unit.is_none()) => {
                (cost, false)
            }
            (None, Some(speed)) => (speed, true),
            _ => return Err(missing()),
        };
        let (label, mode) =
            (table.column(&["label"])?, table.column(&["mode"])?.filter(|_| is_pace));
        let decimal = table.decimal(&[amount.index])?;
        let mut legend = Self { is_pace, has_modes: mode.is_some(), ..Self::default() };
        // A cost has no unit, so it stays as it is.
        let in_kmh = |amount: Amount| Ok(amount.in_unit(KILOMETRES_PER_HOUR));
        for row in &table.rows {
            let cost = match is_wall(row.get(amount.index)) {
                true => f64::NAN,
                false => match table.amount(row, &amount, decimal, in_kmh)? {
                    0.0 if is_pace => f64::NAN,
                    speed if is_pace => KMH / speed,
                    cost => cost,
                },
            };
            let name = mode.map(|mode| row.get(mode).to_lowercase()).filter(|_| !cost.is_nan());
            let mode = match name.as_deref() {
                None | Some("walking") => Mode::Walking,
                Some("bicycling") => Mode::Bicycling,
                Some(_) => Mode::Other,
            };
            let class = Class { cost, mode };
            legend.add(row.get(key), class).map_err(|error| table.locate(row, key, error))?;
            legend.other_modes.extend(name.filter(|_| mode == Mode::Other));
            if let Some(label) = label {
                let known =
                    legend.labels.entry(row.get(label).to_lowercase()).or_insert(Some(class));
                *known = known.filter(|known| known.by_speed(&class).is_eq());
            }
        }
        Ok(legend)
    }

    /// Finds a class by its key, or by a label that does not stand for different classes.
    pub fn class(&self, key: &str) -> Option<Class> {
        let by_label = || *self.labels.get(&key.trim().to_lowercase())?;
        self.keys.get(&spelling(key.trim())).copied().or_else(by_label)
    }

    /// Lists the keys, for a message.
    pub fn keys(&self) -> String {
        listed(self.entries.iter().map(|entry| &entry.0))
    }

    /// Whether any class has this mode.
    pub fn has(&self, mode: Mode) -> bool {
        self.entries.iter().any(|entry| entry.1.mode == mode)
    }

    /// A legend of the same classes, whose "cost" is 1 for those of this mode and 0 for others.
    pub fn flags(&self, mode: Mode) -> Self {
        let flag = |(key, class): &(String, Class)| {
            (key.clone(), Class { cost: u8::from(class.mode == mode).into(), ..*class })
        };
        Self {
            entries: self.entries.iter().map(flag).collect(),
            serves_roads: self.serves_roads,
            ..Self::default()
        }
    }

    fn add(&mut self, key: &str, class: Class) -> Result<()> {
        let key: &str = &visible(key).collect::<String>();
        if self.keys.insert(spelling(key), class).is_some() {
            return Err(Error::invalid(format!("the legend has {} twice", quoted(key))));
        }
        if class.cost < 0.0 {
            return Err(Error::invalid(format!(
                "the legend gives {} a negative cost or speed",
                quoted(key)
            ))
            .help("write 'wall' to block it"));
        }
        if self.entries.len() == self.entries.capacity() {
            memory::check(self.entries.len() * BYTES_PER_ENTRY)?;
        }
        self.entries.push((key.into(), class));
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
            .filter(|(key, _)| !self.serves_roads || parse(key).is_some())
            .map(|(key, class)| Ok((parse(key).ok_or_else(|| wrong(key))?, class.cost)))
            .collect()
    }
}

/// Writes a key so that two spellings of one number, such as 1 and 1.0, are the same.
fn spelling(key: &str) -> String {
    number::finite(key).map_or(key.into(), |class| number::exact(class + 0.0))
}

fn is_wall(word: &str) -> bool {
    WALL_WORDS.iter().any(|wall| wall.eq_ignore_ascii_case(word.trim()))
}
