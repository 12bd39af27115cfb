//! What is true of all a grid's steps. Searches choose their method by this, not by the rules.

use fearless_simd::Level;

use crate::layer::survey::{self, Costs};
use crate::rules::formula::Gates;
use crate::rules::{Lengths, Step};
use crate::{Charge, Error, Layer, Moves, Result, Rules};

/// Facts about a grid, learnt while its layers are checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traits {
    pub costs: Costs,
    /// Whether the `passable` layer blocks any cell.
    pub has_walls: bool,
    /// Whether the `height` layer blocks any cell.
    pub has_height_gaps: bool,
    /// Whether any layer does.
    pub has_blocked: bool,
    /// The charge in effect: where all costs are 1 the two agree, and `Enter` is cheaper.
    pub charge: Charge,
    /// Whether every step costs the same in both directions.
    pub symmetric: bool,
    /// No step costs more. It is infinite with a walk.
    pub dearest_step: f64,
    /// Why a step may cost a fraction, if one may.
    pub fraction: Option<&'static str>,
    /// The cost of every step, if there are 4 moves and only blocked cells forbid any.
    pub only_step: Option<f64>,
}

impl Traits {
    pub fn survey(
        [passable, cost, height]: [Option<&Layer>; 3],
        rules: &Rules,
        lengths: &Lengths,
        level: Level,
    ) -> Result<Self> {
        let has_walls = passable.map_or(Ok(false), |layer| survey::passable(layer, level))?;
        let costs = cost.map_or(Ok(Costs::UNIT), |layer| survey::cost(layer, level))?;
        let has_height_gaps = height.map_or(Ok(false), |layer| survey::height(layer, level))?;

        let all_lengths = || rules.moves.steps().flat_map(|step| lengths.all(step));
        let dearest = costs.most * all_lengths().fold(0.0, f64::max);
        if !(4.0 * dearest.max(costs.most)).is_finite() {
            let problem = format!(
                "of {:e} overflows a step; scale the costs down, or make that one infinite to \
                 block its cell",
                costs.most
            );
            return Err(Error::bad_rule("cost", problem));
        }

        let is_level = costs.least == costs.most;
        let charge = if is_level && costs.most == 1.0 { Charge::Enter } else { rules.charge };
        let all_divide = |by: f64| all_lengths().all(|length| length % by == 0.0);
        let fraction = if rules.walk.is_some() {
            Some("a walk takes fractions of a second")
        } else if rules.moves == Moves::Sixteen || !all_divide(1.0) {
            Some("a step's length is not a whole number")
        } else if !costs.whole {
            Some("a cost is not a whole number")
        } else if charge == Charge::Mean && !is_level && !all_divide(2.0) {
            Some("the mean of two costs can end in a half")
        } else {
            None
        };

        let [east, south] = [(0, 1), (1, 0)].map(|(r, c)| lengths.uniform(Step::by(r, c)));
        let is_plain = rules.moves == Moves::Four && is_level && height.is_none() && east == south;
        // With `Enter`, a knight's step adds its cells in an order that depends on its direction,
        // which is harmless where they are all equal.
        let charges_alike = charge == Charge::Mean || is_level;
        Ok(Self {
            costs,
            has_walls,
            has_height_gaps,
            has_blocked: has_walls || costs.has_blocked || has_height_gaps,
            charge,
            symmetric: charges_alike && rules.walk.is_none() && Gates::new(rules).is_two_way(),
            dearest_step: if rules.walk.is_some() { f64::INFINITY } else { dearest },
            fraction,
            only_step: east.filter(|_| is_plain).map(|length| length * costs.most),
        })
    }
}
