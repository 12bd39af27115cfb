//! The rule `steps`: a factor on the cost of each named step out of a cell.

use fearless_simd::Level;

use super::layer::PerCell;
use super::layer_survey;
use super::layers::Layers;
use super::rules::{Compass, Rules};
use super::step::{Step, StepSet};
use crate::base::{Error, Result, sort_by};

const FACTORS: &str = "0 or more; to forbid a step, make its factor infinite";

/// What the factors on steps hold. A step that was given none has the factor 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Factors {
    /// The least factor that allows each step, by its name.
    pub least: [f64; 16],
    /// The greatest finite factor, and at least 1.
    pub most: f64,
    /// Whether every finite factor is a whole number.
    pub whole: bool,
}

impl Factors {
    /// Checks the names and the values of the factors.
    pub fn survey(layers: &Layers, rules: &Rules, level: Level) -> Result<Self> {
        let mut factors = Self { least: [1.0; 16], most: 1.0, whole: true };
        for (name, factor) in &layers.steps {
            check_name(*name, rules)?;
            let range = layer_survey::factor(factor, level).map_err(|error| match error {
                Error::NegativeCost { cell, value } if factor.layer().is_some() => {
                    Error::BadValue { layer: format!("step {name}"), cell, value, wanted: FACTORS }
                }
                Error::NegativeCost { value, .. } => Error::bad_rule(
                    "steps",
                    format!("has {value} for {name}, which must be {FACTORS}"),
                ),
                other => other,
            })?;
            let Some(range) = range else { continue };
            factors.least[*name as usize] = range.least;
            factors.most = factors.most.max(range.most);
            factors.whole &= range.whole;
        }
        Ok(factors)
    }

    /// Whether some factor does more than allow or forbid its step.
    pub fn scale(&self) -> bool {
        self.most != 1.0 || self.least != [1.0; 16]
    }
}

impl Rules {
    /// The names of the steps out of a cell.
    pub fn step_names(&self) -> Vec<Compass> {
        let name = |step: Step| match self.hex {
            Some(hex) => hex.name(step, 0),
            None => Some(Compass::ALL[usize::from(step.code)]),
        };
        let mut names: Vec<_> = StepSet::of(self).iter().filter_map(name).collect();
        sort_by(&mut names, Ord::cmp);
        names
    }
}

fn check_name(name: Compass, rules: &Rules) -> Result<()> {
    let names = rules.step_names();
    if names.contains(&name) {
        return Ok(());
    }
    let names: Vec<_> = names.into_iter().map(Compass::name).collect();
    let grid = rules.hex.map_or(format!("{} moves", rules.moves), |hex| format!("{hex} hexagons"));
    Err(Error::bad_rule("steps", format!("names {name}, but {grid} have {}", names.join(", "))))
}

impl<'a> Layers<'a> {
    /// Sets the factor on the step `name`, in place of any that it had.
    pub fn set_step(&mut self, name: Compass, factor: PerCell<'a>) {
        self.steps.retain(|step| step.0 != name);
        self.steps.push((name, factor));
    }
}
