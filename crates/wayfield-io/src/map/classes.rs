//! Looks up the classes of a raster, in a time that does not grow with their number.

use std::collections::{HashMap, HashSet};

use wayfield_gis::Class;

use super::legend::Legend;
use super::walls::{Comparisons, Walls};
use crate::error::{Error, Result};
use crate::memory;
use crate::message::first_few;
use crate::read::{Content, Numbers, Raster};

/// How many missing classes are counted. A raster of measurements has a new one in every cell.
const COUNTED: usize = 1000;

/// The cost of each class, which is NaN for a wall.
pub(crate) struct ClassCosts {
    /// Classes are nearly always small whole numbers, which index this table.
    small: Vec<Option<f64>>,
    /// The other classes, by their bits.
    other: HashMap<u64, f64>,
    comparisons: Comparisons,
}

impl ClassCosts {
    /// Makes the lookup from walls, and pairs of a class and its cost. The walls come first.
    fn new(walls: Walls, listed: &[(f64, f64)]) -> Result<Self> {
        memory::check(size_of_val(listed))?;
        let classes = &[&walls.classes, listed].concat()[..];
        memory::check(3 * size_of_val(classes))?;
        let len = classes.iter().filter_map(|class| index(class.0)).max().map_or(0, |it| it + 1);
        let mut costs =
            Self { small: vec![None; len], other: HashMap::new(), comparisons: walls.comparisons };
        for &(class, cost) in classes.iter().rev() {
            match index(class) {
                Some(index) => costs.small[index] = Some(cost),
                None => _ = costs.other.insert(class.to_bits(), cost),
            }
        }
        Ok(costs)
    }

    /// The lookup for `numbers`, from their `walls` and any `legend`.
    pub(super) fn of(
        numbers: &Numbers,
        walls: Option<&str>,
        legend: Option<&Legend>,
    ) -> Result<Self> {
        let mut classes = legend.map_or(Ok(Vec::new()), Legend::classes)?;
        classes.iter_mut().for_each(|(class, _)| *class = numbers.as_stored(*class));
        Self::new(Walls::parse(numbers, walls)?, &classes)
    }

    /// The cost of a value, if it is a class. Nodata, which is NaN, is a wall.
    #[inline]
    pub fn get(&self, value: f64) -> Option<f64> {
        match index(value) {
            _ if self.comparisons.block(value) => Some(f64::NAN),
            Some(index) => *self.small.get(index)?,
            None if value.is_nan() => Some(value),
            None if self.other.is_empty() => None,
            None => self.other.get(&value.to_bits()).copied(),
        }
    }
}

/// What the values of a raster stand for, when it is brought onto coarser cells.
pub(crate) enum Classifier {
    /// 1 is open, and all else is blocked.
    Mask,
    /// These values are blocked, and all others are open.
    Walls(ClassCosts),
    /// Each value is a class of its own.
    Legend(ClassCosts),
}

impl Classifier {
    /// That of a raster which says what is open, or which has a `legend`. Text has none.
    pub(super) fn new(
        raster: &Raster,
        walls: Option<&str>,
        legend: Option<&Legend>,
    ) -> Result<Option<Self>> {
        let Content::Numbers(numbers) = &raster.content else {
            return Ok(matches!(raster.content, Content::Open(_)).then_some(Self::Mask));
        };
        let costs =
            ClassCosts::of(numbers, walls, legend).map_err(|it| it.in_file(&raster.name))?;
        Ok(Some(if legend.is_some() { Self::Legend(costs) } else { Self::Walls(costs) }))
    }

    pub(super) fn of(&self, value: f64) -> Class {
        let is_wall = match self {
            Self::Mask => value != 1.0,
            Self::Walls(costs) | Self::Legend(costs) => costs.get(value).is_some_and(f64::is_nan),
        };
        let key = match self {
            Self::Legend(_) if value.is_nan() => u64::MAX,
            Self::Legend(_) => (value + 0.0).to_bits(),
            _ => u64::from(!is_wall),
        };
        Class { key, is_wall }
    }
}

fn index(class: f64) -> Option<usize> {
    (f64::from(class as u16) == class).then_some(usize::from(class as u16))
}

/// The error for values that a legend leaves out, which are given in the order of their cells.
/// `first` describes the first of them, and `name` writes a value as a legend's key.
pub(super) fn missing(
    values: impl Iterator<Item = f64>,
    first: &str,
    name: impl Fn(f64) -> String,
    error: impl FnOnce(String) -> Error,
) -> Error {
    let mut seen = HashSet::new();
    let distinct = values.filter(|value| seen.insert((value + 0.0).to_bits()));
    let names: Vec<String> = distinct.take(COUNTED + 1).map(name).collect();
    let (count, others) = (names.len() - 1, names[1..].iter().cloned());
    let more = match count {
        0 => String::new(),
        COUNTED => format!(", and {COUNTED} other classes or more"),
        _ => format!(", and also {}", first_few(count, others)),
    };
    let help = format!("give it a cost, or block it with {}=wall", names[0]);
    error(format!("the legend leaves out {first}{more}")).help(help)
}
