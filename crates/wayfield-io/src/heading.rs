//! Columns of amounts, whose headings may state a unit: `Speed (mph)`, `cost [min]` or `speed_kmh`.

use crate::error::{Error, Result, quoted};
use crate::number::{self, Decimal};
use crate::read::table::{Row, Table};
use crate::unit::{Amount, Dimension, KILOMETRES_PER_HOUR, Measure, RISE_OVER_RUN};
use crate::vector::Feature;

/// After a name, these tell when and not how long: `start_hour` is no start in hours.
const POINTS_IN_TIME: [&str; 9] =
    ["second", "minute", "hour", "day", "week", "wk", "month", "year", "yr"];
/// Units that cannot be read, in the singular. They are refused, where another word is passed over.
const UNREAD: &str = "week wk fortnight month year yr millisecond msec foot feet ft yard yd";
/// What a column of units is called, alone or after the name of the column that it is for.
const UNIT_COLUMNS: [&str; 4] = ["unit", "units", "uom", "unitofmeasure"];
/// No unit has a longer spelling, in bytes.
const LONGEST_UNIT: usize = 32;

/// A column's heading, split into its name and the units that it states.
pub(crate) struct Heading<'a> {
    pub text: &'a str,
    /// In lower case, with `_` between its words.
    pub name: String,
    /// Whatever stands in brackets or after a comma, and a unit at the end of the name.
    pub units: Vec<&'a str>,
}

impl<'a> Heading<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut parts = text.split(|c| "()[]{}<>（）,".contains(c)).map(trimmed);
        let first = parts.next().unwrap_or_default();
        let is_time = |word: &str| POINTS_IN_TIME.iter().any(|it| it.eq_ignore_ascii_case(word));
        let (name, ending) = word_ends(first)
            .map(|end| (&first[..end], without_in(&first[end..])))
            .find(|(_, ending)| is_unit(ending) && !is_time(ending))
            .unwrap_or((first, ""));
        let units = parts.map(without_in).chain([ending]).filter(|unit| !unit.is_empty());
        Self { text, name: name.to_lowercase().replace(' ', "_"), units: units.collect() }
    }

    /// The same heading, for a column that a user chose as `field`. That may add a unit. And as the
    /// column is known to hold amounts, `hours`, `start_hour` and `hours_late` state one too.
    pub fn chosen_as(mut self, field: &Self) -> Self {
        self.units.extend(&field.units);
        if self.units.is_empty() {
            let mut words = self.text.rsplit(|c: char| !c.is_alphanumeric());
            let last = words.next();
            let plurals = words.filter(|word| word.len() > 2 && word.ends_with(['s', 'S']));
            self.units.extend(plurals.chain(last).filter(|word| is_unit(word)));
        }
        self
    }

    /// The column at `index` of `headings`, whose unit must have one of the `wanted` dimensions.
    pub fn column(
        &self,
        index: usize,
        headings: &[&str],
        wanted: &'static [Dimension],
    ) -> Result<Column> {
        let mut found = None;
        for unit in &self.units {
            let unit = Measure::parse(unit, wanted)?;
            if *found.get_or_insert(unit) != unit {
                return Err(Error::invalid(format!("{} is given two units", quoted(self.text))));
            }
        }
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let units_of = |owner: &str| {
            let names = UNIT_COLUMNS.map(|word| letters(owner) + word);
            Vec::from_iter((0..headings.len()).filter(|&at| names.contains(&letters(headings[at]))))
        };
        // Beside slopes there are speeds, and a plain `unit` is theirs.
        let owners = [&self.name, "time", ""].into_iter();
        let owners = owners.take(if wanted == [Dimension::Slope] { 1 } else { 3 });
        let units_at = owners.map(units_of).find(|it| !it.is_empty()).unwrap_or_default();
        Ok(Column { index, name: self.name.clone(), unit: found, wanted, units_at })
    }
}

/// Whether `text` spells a unit, even one that cannot be read.
fn is_unit(text: &str) -> bool {
    text.len() <= LONGEST_UNIT && (Measure::find(text).is_some() || is_unread(text))
}

fn is_unread(text: &str) -> bool {
    let first = text.split('/').next().unwrap_or(text).trim_end_matches(['s', 'S']);
    UNREAD.split(' ').any(|unit| unit.eq_ignore_ascii_case(first))
}

/// Where each word of `text` but the last ends, be it at a mark or at a capital as in `speedKmh`.
fn word_ends(text: &str) -> impl Iterator<Item = usize> {
    let pairs = text.chars().zip(text.char_indices().skip(1));
    pairs.filter_map(|(last, (at, next))| {
        let is_break = !next.is_alphanumeric() || (last.is_lowercase() && next.is_uppercase());
        (last.is_alphanumeric() && is_break).then_some(at)
    })
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\"#_-./:".contains(c))
}

/// The unit in `in minutes`.
fn without_in(text: &str) -> &str {
    let text = trimmed(text);
    match word_ends(text).next() {
        Some(2) if text[..2].eq_ignore_ascii_case("in") => trimmed(&text[2..]),
        _ => text,
    }
}

/// A column of amounts.
pub(crate) struct Column {
    pub index: usize,
    pub name: String,
    /// The unit of the numbers that state none.
    pub unit: Option<Measure>,
    wanted: &'static [Dimension],
    /// The columns that give each row's unit.
    pub units_at: Vec<usize>,
}

impl Amount {
    /// The amount called `name`, in a row whose columns of units hold `units`. If it needs no unit,
    /// any other word may stand there, as a clinic's unit may be `ICU`.
    pub(crate) fn in_row(
        mut self,
        name: &str,
        units: impl IntoIterator<Item = impl AsRef<str>>,
        wanted: &[Dimension],
    ) -> Result<Self> {
        for unit in units {
            let (unit, is_bare) = (unit.as_ref().trim(), self.unit.is_none() && self.number != 0.0);
            if is_unit(unit) || (is_bare && !unit.is_empty()) {
                let unit = Measure::parse(unit, wanted)?;
                if *self.unit.get_or_insert(unit) != unit {
                    return Err(Error::invalid(format!("the {name} has two units")));
                }
            }
        }
        Ok(self)
    }
}

impl Column {
    /// Reads the column's value in a row, whose fields `field` gives.
    fn amount<T: AsRef<str>>(&self, field: impl Fn(usize) -> T, mark: Decimal) -> Result<Amount> {
        let amount = Amount::parse(&self.name, field(self.index).as_ref(), mark, self.wanted)?;
        let units = self.units_at.iter().map(|&at| field(at));
        amount.in_column(self.unit)?.in_row(&self.name, units, self.wanted)
    }

    /// The amount that a feature has in one of `columns`, if any, with that column.
    pub fn of_feature<'c>(
        columns: &'c [Self],
        feature: &Feature,
    ) -> Result<Option<(&'c Self, Amount)>> {
        let field = |at| feature.value(at).to_string();
        let mut filled = columns.iter().filter(|column| !field(column.index).trim().is_empty());
        let Some(column) = filled.next() else { return Ok(None) };
        if filled.next().is_some() {
            return Err(Error::invalid(format!("two columns give its {}", column.name))
                .help("rename one of them"));
        }
        Ok(Some((column, column.amount(field, Decimal::Point)?)))
    }
}

/// The error for two columns that could each be the one that is wanted.
pub(crate) fn two_columns(first: &str, second: &str) -> Error {
    let cause =
        format!("two columns give the same thing: {} and {}", quoted(first), quoted(second));
    Error::invalid(cause).help("rename one of them")
}

impl Table<'_> {
    /// The heading of each column, as the file has it.
    pub fn headings(&self) -> Vec<&str> {
        (0..self.names.len()).map(|index| self.header.get(index)).collect()
    }

    /// Finds the one column called `name`, with or without a unit.
    pub fn amounts(&self, name: &str, wanted: &'static [Dimension]) -> Result<Option<Column>> {
        let headings = self.headings();
        let all = headings.iter().map(|it| Heading::new(it)).enumerate();
        let mut found = all.filter(|(_, heading)| heading.name == name);
        let Some((index, heading)) = found.next() else { return Ok(None) };
        if let Some((at, other)) = found.next() {
            return Err(self.locate(&self.header, at, two_columns(heading.text, other.text)));
        }
        let column = heading.column(index, &headings, wanted);
        let column = column.map_err(|error| self.locate(&self.header, index, error))?;
        self.check_title(&column).map(|()| Some(column))
    }

    /// Finds the column of speeds. A table may give them in several units, if one is `speed_kmh`.
    pub fn speeds(&self) -> Result<Option<Column>> {
        let wanted = &[Dimension::Speed];
        let Some(index) = self.column(&["speed_kmh"])? else {
            return self.amounts("speed", wanted);
        };
        // A column of units is then for any plain `speed`.
        let others = if self.names.contains(&"speed".into()) { vec![] } else { self.headings() };
        let column = Heading::new(self.header.get(index)).column(index, &others, wanted);
        column.map(Some).map_err(|error| self.locate(&self.header, index, error))
    }

    /// Refuses bare numbers under a title that names another unit than they would be read in. The
    /// title may be about something else, so its unit cannot just be taken.
    pub fn check_title(&self, column: &Column) -> Result<()> {
        let usual = |unit: Measure| {
            [KILOMETRES_PER_HOUR, RISE_OVER_RUN].contains(&unit)
                || ["s", "m"].contains(&unit.symbol())
        };
        // Shorter words are often no units.
        let is_other = |words: &String| match Measure::find(words).filter(|_| words.len() > 2) {
            Some(unit) => column.wanted.contains(&unit.dimension) && !usual(unit),
            None => words.strip_prefix("in ").is_some_and(is_unread),
        };
        let words = self.title().split(|c: char| !c.is_alphanumeric() && c != '/');
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        let phrases = (1..=3).flat_map(|count| words.windows(count)).map(|it| it.join(" "));
        let is_bare = |row: &Row| {
            number::parse_any_mark(row.get(column.index)).is_some_and(|it| it != 0.0)
                && column.units_at.iter().all(|&at| row.get(at).is_empty())
        };
        let unit = phrases.take_while(|_| column.unit.is_none()).find(is_other);
        let Some(unit) = unit.filter(|_| self.rows.iter().any(is_bare)) else { return Ok(()) };
        let (name, unit) = (&column.name, quoted(&unit));
        let why = format!("the title says {unit}, but the {name} has no unit");
        let help = format!("call its column '{name} (UNIT)', or delete the title");
        Err(self.error(&self.header, column.index, why).help(help))
    }

    /// Reads a field of `column`, and has `convert` turn it into a number.
    pub fn amount(
        &self,
        row: &Row,
        column: &Column,
        decimal: Decimal,
        convert: impl FnOnce(Amount) -> Result<f64>,
    ) -> Result<f64> {
        self.check_cell(row, column.index)?;
        let amount = match row.get(column.index) {
            "" => Err(Error::invalid(format!("this row has no {}", column.name))),
            _ => column.amount(|at| row.get(at), decimal),
        };
        amount.and_then(convert).map_err(|error| self.locate(row, column.index, error))
    }
}
