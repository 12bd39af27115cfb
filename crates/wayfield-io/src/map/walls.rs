//! Parses the blocked values of a layer of numbers: values such as `1,2`, and comparisons such as `>=0`.

use std::cmp::Ordering;

use crate::error::{Error, Result, quoted};
use crate::number;
use crate::read::Numbers;

type Test = fn(Ordering) -> bool;

/// Longer signs come before those that they start with.
const SIGNS: [(&str, Test); 6] = [
    (">=", Ordering::is_ge),
    ("<=", Ordering::is_le),
    ("!=", Ordering::is_ne),
    ("==", Ordering::is_eq),
    (">", Ordering::is_gt),
    ("<", Ordering::is_lt),
];

#[derive(Default)]
pub(crate) struct Walls {
    /// The single values, each as a class that costs NaN.
    pub classes: Vec<(f64, f64)>,
    pub comparisons: Comparisons,
}

/// Comparisons, of which any one makes a value a wall.
#[derive(Default)]
pub(crate) struct Comparisons(Vec<(Test, f64)>);

impl Walls {
    /// Parses a list with commas, for the layer `numbers`.
    pub fn parse(numbers: &Numbers, list: Option<&str>) -> Result<Self> {
        let mut walls = Self::default();
        for word in list.into_iter().flat_map(|list| list.split(',')) {
            let signed = SIGNS
                .iter()
                .find_map(|&(sign, test)| Some((test, word.trim().strip_prefix(sign)?)));
            let value =
                number::parse(signed.map_or(word, |(_, rest)| rest).trim()).ok_or_else(|| {
                    Error::invalid(format!(
                        "the wall {} is not a number, but the layer holds numbers",
                        quoted(word)
                    ))
                    .help("give values such as 1,2 or comparisons such as '>=0'")
                })?;
            match signed {
                Some((test, _)) => walls.comparisons.0.push((test, numbers.as_stored(value))),
                None => walls.classes.push((numbers.as_stored(value), f64::NAN)),
            }
        }
        Ok(walls)
    }
}

impl Comparisons {
    #[inline]
    pub fn block(&self, value: f64) -> bool {
        self.0.iter().any(|(test, wall)| value.partial_cmp(wall).is_some_and(test))
    }
}
