//! What a step's charge is multiplied by: its length, or the seconds that it takes. Each pace is a
//! [`Timing`] in a file of its own.

mod current;
mod even;
mod langmuir;
mod table;
mod timing;
mod tobler;

use current::Afloat;
pub(super) use current::mean_current;
use even::Even;
use langmuir::Langmuir;
pub(super) use timing::{EastNorth, Stretch, Timing};
use tobler::{OnFoot, Tobler};

use super::layers::Layers;
use super::rules::{Rules, Walk, WalkTable};

#[derive(Clone, Debug)]
pub(crate) enum Pace {
    Even(Even),
    Afloat(Afloat),
    Tobler(Tobler),
    Langmuir(Langmuir),
    Table(WalkTable),
    OnFoot(OnFoot),
}

/// Evaluates `$work` with `$it` as the pace's [`Timing`]. It is compiled once for each pace.
macro_rules! with_timing {
    ($pace:expr, $it:ident => $work:expr) => {{
        use $crate::graph::pace::Pace;
        match $pace {
            Pace::Even($it) => $work,
            Pace::Afloat($it) => $work,
            Pace::Tobler($it) => $work,
            Pace::Langmuir($it) => $work,
            Pace::Table($it) => $work,
            Pace::OnFoot($it) => $work,
        }
    }};
}
pub(super) use with_timing;

impl Pace {
    pub fn new(layers: &Layers, rules: &Rules) -> Self {
        let speed = rules.speed.unwrap_or(1.0);
        match (rules.walk, &rules.walk_table) {
            (Some(Walk::Tobler), _) => Self::Tobler(Tobler),
            (Some(Walk::Langmuir), _) => Self::Langmuir(Langmuir),
            (_, Some(table)) => Self::Table(table.clone()),
            _ if layers.on_foot.is_some() || layers.by_bicycle.is_some() => {
                Self::OnFoot(OnFoot { has_bicycles: layers.by_bicycle.is_some() })
            }
            _ if layers.current.is_some() => Self::Afloat(Afloat(speed)),
            _ => Self::Even(Even(speed)),
        }
    }

    pub fn is_by_slope(&self) -> bool {
        !matches!(self, Self::Even(_) | Self::Afloat(_))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn cost(&self, charge: f64, stretch: Stretch) -> f64 {
        with_timing!(self, it => it.cost(charge, stretch))
    }

    pub fn least(&self, most_current: f64) -> f64 {
        with_timing!(self, it => it.least(most_current))
    }

    pub fn may_forbid(&self) -> bool {
        with_timing!(self, it => it.may_forbid())
    }

    pub fn favoured_slopes(&self) -> impl Iterator<Item = f64> + use<> {
        with_timing!(self, it => it.favoured_slopes()).into_iter().flatten()
    }
}
