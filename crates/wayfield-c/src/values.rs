//! The value of a rule or an option, as C gives it.

use std::ffi::c_char;

use wayfield::support::collect;
use wayfield_request::{OptionKind, RuleValue};

use crate::pointers::{array, text};
use crate::status::Result;

pub(crate) enum Value {
    Word(String),
    Number(f64),
    /// None, or more than one.
    Numbers(Vec<f64>),
}

impl Value {
    /// A word, or numbers with commas between them.
    pub unsafe fn of_text(value: *const c_char) -> Result<Self> {
        let value = text(value, "value")?;
        let numbers: Option<Vec<_>> = value.split(',').map(|it| it.trim().parse().ok()).collect();
        numbers.map_or_else(|| Ok(Self::Word(value.into())), |numbers| Self::of(&numbers))
    }

    pub unsafe fn of_numbers(values: *const f64, count: usize) -> Result<Self> {
        Self::of(array(values, count, "values")?)
    }

    fn of(numbers: &[f64]) -> Result<Self> {
        Ok(match numbers {
            &[number] => Self::Number(number),
            _ => Self::Numbers(collect(numbers.iter().copied())?),
        })
    }

    /// The value of a grid's rule, which is [`OptionKind::Plain`], or of a query's option.
    pub fn for_grid(self, kind: OptionKind) -> Result<RuleValue> {
        let is_flag = kind == OptionKind::Flag;
        Ok(match self {
            Self::Word(word) if word == "none" => RuleValue::Off,
            Self::Word(word) => word.parse().map_or(RuleValue::Word(word), RuleValue::Flag),
            Self::Number(number @ (0.0 | 1.0)) if is_flag => RuleValue::Flag(number == 1.0),
            Self::Number(number) => RuleValue::Number(number),
            Self::Numbers(numbers) => match numbers.as_chunks() {
                (&[[a, b]], []) if kind != OptionKind::DistanceByAngle => RuleValue::Pair(a, b),
                (pairs @ [_, ..], []) => {
                    RuleValue::ByRow(collect(pairs.iter().map(|&it| it.into()))?)
                }
                _ => RuleValue::Other(format!("{} numbers", numbers.len())),
            },
        })
    }

    /// The value of a volume's rule, which takes a list of numbers as a word.
    pub fn for_volume(self) -> Result<RuleValue> {
        match self {
            Self::Numbers(numbers) if numbers.len() <= 3 => {
                Ok(RuleValue::Word(Vec::from_iter(numbers.iter().map(f64::to_string)).join(",")))
            }
            Self::Word(word) => Ok(RuleValue::Word(word)),
            _ => self.for_grid(OptionKind::Plain),
        }
    }
}
