//! The one list of the rules of movement outside the engine.
//!
//! Front ends set and show rules by name, so a new rule is one more row here.

use wayfield::{Charge, Corners, Hex, Knight, Moves, Rules, Shape, Spacing, Wrap};

use crate::error::{Error, Result};
use crate::message;
use crate::rule_value::{FromValue, RuleValue, ToValue, Walking};

/// Which rules a list has, besides those that differ from their defaults.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Listing {
    /// No others.
    Changed,
    /// The basic ones.
    Basic,
    /// Every one.
    All,
}

/// Defines [`GivenRules`] from each rule's name, its type, and the least [`Listing`] that has it.
macro_rules! rules {
    ($($rule:ident: $type:ty, $listing:ident;)*) => {
        /// The rules that a user gave. One that is `None` keeps its default.
        #[derive(Clone, Debug, Default)]
        #[non_exhaustive]
        pub struct GivenRules {$(
            #[doc = concat!("See [`Rules::", stringify!($rule), "`].")]
            pub $rule: Option<$type>,
        )*}

        impl GivenRules {
            /// The names of the rules.
            pub const NAMES: &[&str] = &[$(stringify!($rule)),*];

            /// Sets the rule called `name`. Its range is checked when the grid is built.
            pub fn set(&mut self, name: &str, value: RuleValue) -> Result<()> {
                // A map may wrap by default, so there "none" is a choice.
                let is_given = value != RuleValue::Off || name == "wrap";
                match name {
                    $(stringify!($rule) => {
                        self.$rule = is_given.then(|| <$type>::from_value(name, value)).transpose()?;
                    })*
                    _ => return Err(Error::invalid(format!("there is no rule named {name}"))),
                }
                self.check()
            }

            /// `rules`, with each one that is given here replaced.
            pub fn applied_to(&self, mut rules: Rules) -> Rules {
                $(if let Some(value) = Clone::clone(&self.$rule) {
                    rules.$rule = value.into();
                })*
                if let Some(Walking::Table(table)) = &self.walk {
                    rules.walk_table = Some(table.clone());
                }
                rules
            }
        }

        fn values(rules: &Rules, rows: usize) -> Vec<(&'static str, RuleValue, Listing)> {
            vec![$((stringify!($rule), rules.$rule.to_value(rows), Listing::$listing)),*]
        }
    };
}

rules! {
    moves: Moves, Basic;
    corners: Corners, Basic;
    diagonal: f64, Basic;
    wrap: Wrap, Basic;
    spacing: Spacing, Basic;
    charge: Charge, Basic;
    max_climb: f64, Basic;
    max_drop: f64, Basic;
    max_slope: f64, Basic;
    walk: Walking, Basic;
    clearance: f64, Basic;
    knight: Knight, All;
    speed: f64, All;
    hex: Hex, All;
    inflate: (f64, f64), All;
    footprint: Shape, All;
}

impl GivenRules {
    /// Refuses a charge that was asked for, but that the moves would override.
    pub fn check(&self) -> Result<()> {
        if self.moves == Some(Moves::Any) && self.charge == Some(Charge::Enter) {
            return Err(Error::invalid(message!(
                [charge = "enter"],
                " does not go with ",
                [moves = "any"],
                ", since a line pays for every cell that it crosses; leave the charge out"
            )));
        }
        Ok(())
    }
}

impl Listing {
    /// The name and the value of each such rule, on a grid with so many rows.
    pub fn of(self, rules: &Rules, rows: usize) -> Vec<(&'static str, RuleValue)> {
        let listed = |((name, value, listing), (_, default, _))| {
            let table = rules.walk_table.as_ref().filter(|_| name == "walk");
            let value = table.map_or(value, |table| table.to_value(rows));
            (listing <= self || value != default).then_some((name, value))
        };
        values(rules, rows).into_iter().zip(values(&Rules::new(), 0)).filter_map(listed).collect()
    }
}
