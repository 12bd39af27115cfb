//! What a route pays for changing its direction.

use super::grid_graph::Graph;
use super::rules::{Compass, Hex};
use super::step::{Step, StepSet};
use crate::base::{Cell, Error, Result};

/// The angles that steps can make on square cells or on hexagons, in degrees.
const ANGLES: [u16; 6] = [45, 60, 90, 120, 135, 180];
/// The dearest turn. Sums of such costs do not overflow.
const MOST_COST: f64 = 1e200;

/// The cost of a turn: one number for all, however sharp, or one [for each angle](Self::by_angle).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TurnCost(Prices);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Prices {
    Each(f64),
    /// For each of [`ANGLES`]. It is infinite if that one is forbidden.
    ByAngle([f64; 6]),
}

impl TurnCost {
    /// A cost for each angle, in degrees: 45, 90, 135 and 180, or on hexagons 60, 120 and 180. A
    /// turn by an angle that is left out, or that costs infinity, is forbidden.
    ///
    /// ```
    /// use wayfield::{Grid, Layer, Moves, Rules, TurnCost};
    ///
    /// let open = Layer::new(3, 3, [true; 9]);
    /// let grid = Grid::builder().passable(open).rules(Rules::new().moves(Moves::Eight)).build()?;
    /// let gently = TurnCost::by_angle([(45, 0.5)])?;
    /// assert_eq!(grid.route((0, 0), (1, 2)).turn_cost(gently).find()?.turns().len(), 3);
    /// # Ok::<(), wayfield::Error>(())
    /// ```
    pub fn by_angle(costs: impl IntoIterator<Item = (impl Into<f64>, f64)>) -> Result<Self> {
        let mut table = [None; 6];
        for (angle, cost) in costs {
            let angle = angle.into();
            let Some(at) = ANGLES.iter().position(|&it| f64::from(it) == angle) else {
                let angles = "45, 90, 135 and 180, or on hexagons 60, 120 and 180";
                return Err(refusal(format!("has no angle {angle}; the angles are {angles}")));
            };
            if cost != f64::INFINITY {
                check_cost(cost)?;
            }
            if table[at].replace(cost).is_some() {
                return Err(refusal(format!("gives the angle {angle} twice")));
            }
        }
        Ok(Self(Prices::ByAngle(table.map(|cost| cost.unwrap_or(f64::INFINITY)))))
    }

    /// The cost that forbids the same turns, and lets all others go free.
    #[must_use]
    pub fn only_forbidding(self) -> Self {
        match self.0 {
            Prices::Each(_) => Self::default(),
            Prices::ByAngle(costs) => {
                Self(Prices::ByAngle(costs.map(|cost| if cost.is_finite() { 0.0 } else { cost })))
            }
        }
    }
}

impl From<f64> for TurnCost {
    fn from(cost: f64) -> Self {
        Self(Prices::Each(cost))
    }
}

/// Turns are free.
impl Default for TurnCost {
    fn default() -> Self {
        0.0.into()
    }
}

fn refusal(problem: String) -> Error {
    Error::bad_rule("turn_cost", problem)
}

fn check_cost(cost: f64) -> Result<()> {
    let problem = || refusal(format!("must be a finite number, 0 or more, not {cost}"));
    if (0.0..=MOST_COST).contains(&cost) { Ok(()) } else { Err(problem()) }
}

/// The costs of turns on one grid. Its headings are numbered by rising code. Unless there are
/// knight's steps, that goes once round the compass.
#[derive(Clone, Copy)]
pub(crate) struct Turns {
    pub headings: StepSet,
    /// The cost of a turn by so many headings, either way. It is infinite if that is forbidden.
    by_gap: [f64; 9],
}

impl Turns {
    /// Refuses a cost that is bad, or that does not suit the grid.
    pub fn new(graph: &Graph, cost: TurnCost) -> Result<Self> {
        let (headings, is_hex) = (graph.headings(), graph.hex().is_some());
        let mut turns = Self { headings, by_gap: [0.0; 9] };
        match cost.0 {
            Prices::Each(cost) => check_cost(cost).map(|()| turns.by_gap[1..].fill(cost))?,
            Prices::ByAngle(_) if headings.reach() > 1 => {
                return Err(refusal("by angle does not go with 16 moves; give one number".into()));
            }
            Prices::ByAngle(costs) => {
                let (least, cells) = if is_hex { (60, "hexagons") } else { (45, "square cells") };
                let between = 360 / turns.count() as u16;
                for (angle, cost) in ANGLES.into_iter().zip(costs) {
                    if angle % between == 0 {
                        turns.by_gap[usize::from(angle / between)] = cost;
                    } else if angle % least != 0 && cost.is_finite() {
                        let problem = format!("has the angle {angle}, which {cells} do not have");
                        return Err(refusal(problem));
                    }
                }
            }
        }
        Ok(turns)
    }

    /// The same, with `more` added to each turn.
    pub fn plus(mut self, more: f64) -> Self {
        self.by_gap[1..].iter_mut().for_each(|cost| *cost += more);
        self
    }

    /// How many headings there are.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.headings.0.count_ones() as usize
    }

    /// The number of a heading.
    pub fn number(&self, heading: Step) -> usize {
        (self.headings.0 & ((1 << heading.code) - 1)).count_ones() as usize
    }

    /// The cost of going from one heading to that with a number higher by `gap`.
    pub fn by_gap(&self, gap: usize) -> f64 {
        self.by_gap[gap.min(self.count() - gap)]
    }

    /// The cost of going from one heading to another. It is 0 if there is none before or after.
    pub fn between(&self, before: Option<Step>, after: Option<Step>) -> f64 {
        let gap = |(before, after)| self.number(before).abs_diff(self.number(after));
        self.by_gap(before.zip(after).map_or(0, gap))
    }

    /// The costs of the cheapest turn and of the dearest.
    pub fn range(&self) -> (f64, f64) {
        let costs = self.by_gap[1..=self.count() / 2].iter();
        costs.fold((f64::INFINITY, 0.0), |(least, most), &it| (least.min(it), most.max(it)))
    }
}

impl Graph<'_> {
    /// The [headings](Self::heading) that steps can have.
    fn headings(&self) -> StepSet {
        if self.hex().is_some() { StepSet::AXIAL } else { self.steps }
    }

    /// The heading of the steps with this `name`, which was given as `option`.
    pub fn heading_named(&self, option: &'static str, name: Compass) -> Result<Step> {
        let cell = Cell::default();
        let name_of = |heading| step_name(self.hex(), cell, self.step_toward(cell, heading));
        self.headings().iter().find(|&it| name_of(it) == Some(name)).ok_or_else(|| {
            let names: Vec<_> =
                self.headings().iter().filter_map(name_of).map(Compass::name).collect();
            let names = names.join(", ");
            Error::bad_rule(option, format!("is {name}, but this grid's steps are {names}"))
        })
    }
}

/// The name of `step` out of `cell`, as it is drawn.
pub(crate) fn step_name(hex: Option<Hex>, cell: Cell, step: Step) -> Option<Compass> {
    match hex {
        Some(hex) => hex.name(step, hex.by_line((cell.row, cell.col)).0 as isize),
        None => Compass::ALL.get(usize::from(step.code)).copied(),
    }
}
