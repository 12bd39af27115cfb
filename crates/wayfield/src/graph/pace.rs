//! What a step's charge is multiplied by: its length, or the seconds that it takes.

use super::formula;
use super::formula::or_forbidden;
use super::layers::Layers;
use super::rules::{Rules, Walk, WalkTable};

/// How a step's length becomes the number that multiplies its charge.
#[derive(Clone, Debug)]
pub(crate) enum Pace {
    /// The length is divided by this speed, which is 1 where the rules give none.
    Even(f64),
    /// A craft of this speed moves through a current.
    Current(f64),
    /// The time depends on the slope.
    Slope(SlopePace),
}

/// The ways in which a slope decides a step's time.
#[derive(Clone, Debug)]
pub(crate) enum SlopePace {
    Walk(Walk),
    Table(WalkTable),
    /// Only the cost of the cells that are crossed on foot depends on the slope. The cost of the
    /// others is multiplied by the plain length.
    OnFoot,
}

impl Pace {
    pub fn new(layers: &Layers, rules: &Rules) -> Self {
        let speed = rules.speed.unwrap_or(1.0);
        match (rules.walk, &rules.walk_table) {
            (Some(walk), _) => Self::Slope(SlopePace::Walk(walk)),
            (_, Some(table)) => Self::Slope(SlopePace::Table(table.clone())),
            _ if layers.on_foot.is_some() => Self::Slope(SlopePace::OnFoot),
            _ if layers.current.is_some() => Self::Current(speed),
            _ => Self::Even(speed),
        }
    }

    /// The least that a unit of length takes, where no current is faster than `most_current`.
    pub fn least(&self, most_current: f64) -> f64 {
        match self {
            Self::Even(speed) | Self::Current(speed) => 1.0 / (speed + most_current),
            Self::Slope(SlopePace::Walk(walk)) => formula::least_pace(*walk),
            Self::Slope(SlopePace::Table(table)) => {
                1.0 / table.rows().map(|(_, speed)| speed).fold(0.0, f64::max)
            }
            Self::Slope(SlopePace::OnFoot) => formula::least_on_foot(),
        }
    }

    /// Whether this rule forbids some steps, and so can bar the way of a knight's step.
    pub fn may_forbid(&self) -> bool {
        matches!(self, Self::Current(_) | Self::Slope(SlopePace::Table(_)))
    }
}

impl SlopePace {
    /// `charge` times the seconds for so much `length` and `rise`, or infinity if that is
    /// forbidden.
    #[inline(always)]
    pub fn cost(&self, charge: f64, length: f64, rise: f64) -> f64 {
        match self {
            Self::Walk(walk) => or_forbidden(charge * formula::seconds(*walk, length, rise)),
            Self::Table(table) => {
                formula::at_speed(charge, length, table.speed(formula::slope(length, rise)))
            }
            Self::OnFoot => {
                formula::on_foot(charge, length, formula::on_foot_exponent(length, rise))
            }
        }
    }
}
