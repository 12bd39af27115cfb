//! The values of `--turn-cost`, `--facing` and `--arrive-facing`.

use std::str::FromStr;

use wayfield::{Compass, TurnCost};
use wayfield_io::{Amount, Error, Map, Result};

/// The cost of turns as the user wrote it, in any unit.
#[derive(Clone)]
pub enum TurnAmounts {
    Each(Amount),
    ByAngle(Vec<(u16, Amount)>),
}

impl FromStr for TurnAmounts {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if !text.contains('=') {
            return text.parse().map(Self::Each);
        }
        let angle_and_cost = |part: &str| {
            let pair = part.split_once('=').and_then(|it| Some((it.0.trim().parse().ok()?, it.1)));
            let problem = || Error::invalid(format!("{part:?} is not ANGLE=COST, such as 90=2"));
            pair.ok_or_else(problem).and_then(|(angle, cost)| Ok((angle, cost.parse()?)))
        };
        text.split(',').map(angle_and_cost).collect::<Result<_>>().map(Self::ByAngle)
    }
}

impl TurnAmounts {
    /// The cost in the grid's own unit.
    pub fn on(&self, map: &Map) -> Result<TurnCost> {
        match self {
            Self::Each(cost) => Ok(map.distance(*cost)?.into()),
            Self::ByAngle(costs) => {
                let costs = costs.iter().map(|&(angle, cost)| Ok((angle, map.distance(cost)?)));
                Ok(TurnCost::by_angle(costs.collect::<Result<Vec<_>>>()?)?)
            }
        }
    }
}

pub fn heading(text: &str) -> Result<Compass, &'static str> {
    text.parse().map_err(|_| "a heading is the name of a step, such as E or NW")
}
