//! What is true of all a grid's steps. Searches choose their methods by this, not by the rules.
//!
//! A fast path is right only under some rules. [`FastPaths::allowed`] has a table that says, for
//! every rule and layer, which fast paths can honour it. It names every field of `Rules` and
//! `Layers`, so a new one does not compile until it has a row with an answer for each path.

#![deny(unused_variables)]

use super::factors::Factors;
use super::formula::SlopeLimits;
use super::layer_survey::Costs;
use super::layers::Layers;
use super::lengths::Lengths;
use super::pace::Pace;
use super::rules::{Charge, Corners, Knight, Moves, Rules, Wrap};
use super::step::{Step, StepSet};
use super::survey::{CellSurvey, Survey};

use crate::base::{Error, Result};

/// The short cuts that give right results on a grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FastPaths {
    /// A breadth-first flood: there are 4 moves of one cost, and only blocked cells forbid any.
    flood: bool,
    /// Jump point search: straight steps have one cost and diagonal steps another, and only
    /// blocked cells and the grid's edges forbid any.
    jps: bool,
    /// `NeighbourCosts` and `FormedCosts`: the steps out of a cell depend only on the costs of the
    /// 3 × 3 around it.
    pub neighbours: bool,
    /// 16-bit lanes, if all numbers are whole: a step costs its length times the cell entered.
    pub whole_lanes: bool,
    /// A straight step of length 1 costs just what the cell entered does, so it needs no plane.
    pub bare_planes: bool,
    /// Every step costs the same both ways, so half the planes are shifted copies of the others.
    pub symmetric: bool,
    /// Regions are labelled from the blocked cells alone, as if open cells that share an edge were
    /// always joined. That never parts connected cells, but it misses what other rules cut off.
    pub wall_regions: bool,
    /// `PlainSteps`: as for `neighbours`, and there are no seams or links. It leaves hexagons and
    /// stops to the searches that ask for them.
    pub plain_steps: bool,
}

impl FastPaths {
    #[rustfmt::skip]
    fn allowed(layers: &Layers, rules: &Rules, costs: Costs, factors: &Factors) -> Self {
        const Y: bool = true;
        const N: bool = false;
        let Layers { passable, cost, height, on_foot, by_bicycle, unknown, current, steps, links, overlay } =
            layers;
        let avoids = overlay.as_ref().is_some_and(|it| it.blocked().is_some());
        let stops = overlay.as_ref().is_some_and(|it| it.has_stops());
        let &Rules {
            moves, corners, ref spacing, diagonal, wrap, charge, max_climb, max_drop, max_slope,
            walk, clearance, knight, ref walk_table, speed, hex, inflate, footprint,
        } = rules;
        let uneven = (cost.is_some() || inflate.is_some()) && costs.least != costs.most;
        let limits = SlopeLimits::new(rules);
        let table = [
            // Whether it is in use, then: flood, jps, neighbours, whole_lanes, bare_planes,
            // symmetric, wall_regions, plain_steps.
            (passable.is_some(),                             [Y, Y, Y, Y, Y, Y, Y, Y]),
            (height.is_some(),                               [N, N, N, Y, N, Y, Y, N]),
            (uneven && charge == Charge::Enter,              [N, N, Y, Y, Y, N, Y, Y]),
            (uneven && charge != Charge::Enter,              [N, N, Y, N, N, Y, Y, Y]),
            (moves == Moves::Eight,                          [N, Y, Y, Y, Y, Y, Y, Y]),
            (moves == Moves::Sixteen,                        [N, N, N, N, Y, Y, Y, N]),
            (moves == Moves::Any,                            [N, Y, N, N, Y, Y, Y, N]),
            (corners != Corners::Avoid,                      [Y, Y, Y, Y, Y, Y, Y, Y]),
            (spacing.uniform().is_none(),                    [N, N, N, N, N, Y, Y, N]),
            (spacing.uniform().is_some_and(|(y, x)| y != x), [N, N, Y, Y, Y, Y, Y, Y]),
            (diagonal.is_some(),                             [N, Y, Y, Y, Y, Y, Y, Y]),
            (wrap != Wrap::None,                             [Y, N, Y, Y, Y, Y, Y, N]),
            (!limits.is_two_way(),                           [N, N, N, Y, N, N, Y, N]),
            (max_climb.is_some() && max_drop.is_some(),      [N, N, N, Y, N, Y, N, N]),
            (max_slope.is_some() && limits.limits_slope(),   [N, N, N, Y, N, Y, N, N]),
            (walk.is_some(),                                 [N, N, N, N, N, N, Y, N]),
            (clearance > 0.0 && moves == Moves::Any,         [N, N, N, N, Y, Y, Y, N]),
            (clearance > 0.0,                                [Y, Y, Y, Y, Y, Y, Y, Y]),
            (knight != Knight::Halves,                       [Y, Y, Y, Y, Y, Y, Y, Y]),
            (walk_table.is_some(),                           [N, N, N, N, N, N, Y, N]),
            (on_foot.is_some(),                              [N, N, N, N, N, N, Y, N]),
            (by_bicycle.is_some(),                           [N, N, N, N, N, N, Y, N]),
            (speed.is_some(),                                [N, Y, Y, N, N, Y, Y, Y]),
            (current.is_some(),                              [N, N, N, N, N, N, Y, N]),
            (!steps.is_empty(),                              [N, N, N, Y, N, N, Y, N]),
            (factors.scale(),                                [N, N, N, N, N, N, Y, N]),
            (hex.is_some(),                                  [N, N, N, Y, Y, Y, N, Y]),
            (inflate.is_some(),                              [Y, Y, Y, Y, Y, Y, Y, Y]),
            (footprint.is_some(),                            [Y, Y, Y, Y, Y, Y, Y, Y]),
            (unknown.is_some(),                              [Y, Y, Y, Y, Y, Y, Y, Y]),
            (!links.is_empty(),                              [N, N, Y, Y, Y, Y, Y, N]),
            // Jump point search would need the whole grid's bits anew. Only exact lines are worth that.
            (avoids && moves != Moves::Any,                  [Y, N, N, Y, Y, Y, Y, Y]),
            (avoids,                                         [Y, Y, N, Y, Y, Y, Y, Y]),
            (stops,                                          [N, N, N, Y, N, N, Y, Y]),
        ];
        let mut allowed = table[0].1.map(|_| Y);
        for (_, allows) in table.iter().filter(|(in_use, _)| *in_use) {
            allowed = std::array::from_fn(|path| allowed[path] & allows[path]);
        }
        let [flood, jps, neighbours, whole_lanes, bare_planes, symmetric, wall_regions, plain_steps] =
            allowed;
        Self { flood, jps, neighbours, whole_lanes, bare_planes, symmetric, wall_regions, plain_steps }
    }
}

/// How the best line through an any-angle wedge is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scheme {
    /// In closed form, where a length costs the same in every direction. A cell's distance then
    /// depends only on lower ones.
    Isotropic,
    /// By trying a few values of `t`. A cell's distance may then depend on a higher one too.
    Sampled,
}

/// What decides the cost of a straight line between two points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinePricing {
    /// Its length alone, unless a blocked cell is in the way.
    Length,
    /// Its length alone, unless it comes nearer to a blocked cell than clearance allows.
    Clearance,
    /// Its length and the costs of the cells that it crosses.
    Costs,
    /// Also where it runs and which way, so it is priced part by part.
    Parts,
    /// A line has no cost, because some rule is about whole steps.
    None,
}

/// Facts about a grid, learnt while its layers are checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GridProperties {
    pub fast: FastPaths,
    pub costs: Costs,
    /// Whether the `passable` layer blocks any cell.
    pub(super) has_walls: bool,
    /// Whether the `height` layer blocks any cell.
    pub(super) has_height_gaps: bool,
    /// Whether the `current` has no value in some cell, which blocks it.
    pub(super) has_current_gaps: bool,
    pub(super) factors: Factors,
    /// Whether some cell may be blocked.
    pub has_blocked: bool,
    /// The charge in effect. Where all costs are 1 the two agree, and `Enter` is faster.
    pub(super) charge: Charge,
    /// The least that a unit of length takes on a cell of cost 1.
    pub(super) least_pace: f64,
    /// No step costs more. It is infinite with a walk or a current.
    pub max_step_cost: f64,
    /// No link costs more.
    pub max_link_cost: f64,
    /// Why a step may cost a fraction, if one may.
    pub fraction: Option<&'static str>,
    /// The cost of every step, if a flood can solve the grid.
    pub flood_step: Option<f64>,
    /// The cost of each step by its code among the cheapest cells, if jump point search could search
    /// a grid of such cells.
    pub plain_costs: Option<[f64; 8]>,
    /// The same, if all cells cost the same.
    pub uniform_costs: Option<[f64; 8]>,
    /// How diagonal steps treat the corners of walls, if there are such steps.
    pub corners: Option<Corners>,
    /// Whether a diagonal step may touch a corner only where steps lead round it too. Any-angle
    /// moves then reach just the cells that 8 moves do.
    pub(super) checks_way_round: bool,
    /// Whether two straight steps at a right angle can be a shortest route on open ground.
    pub has_staircases: bool,
    /// Whether some steps may cost nothing, or next to nothing compared with others.
    pub has_free_steps: bool,
    /// Whether some cells cost 0, or some steps have the factor 0.
    pub has_free_cells: bool,
    /// Whether two diagonal steps at a right angle are as short as two straight ones.
    pub has_zigzags: bool,
    /// How fields cross the wedges between steps, if moves are at any angle.
    pub any_angle: Option<Scheme>,
    /// What decides the cost of a straight line.
    pub lines: LinePricing,
}

impl GridProperties {
    pub(super) fn new(
        layers: &Layers,
        rules: &Rules,
        lengths: &Lengths,
        survey: &Survey,
    ) -> Result<Self> {
        let Layers { height, unknown, overlay, .. } = layers;
        let Survey {
            cells,
            most_current,
            has_current_gaps,
            factors,
            max_link_cost,
            has_whole_links,
        } = *survey;
        let CellSurvey { has_walls, costs, has_height_gaps } = cells;
        let costs = costs.or_zero();

        let (steps, pace) = (StepSet::of(rules), Pace::new(layers, rules));
        let (is_even_pace, speed) = (matches!(pace, Pace::Even(_)), rules.speed.unwrap_or(1.0));
        let all_lengths = || steps.iter().flat_map(|step| lengths.all(step));
        let max_step_cost = costs.most * (all_lengths().fold(0.0, f64::max) / speed) * factors.most;
        let inflation = rules.inflate.map_or(1.0, |(_, weight)| 1.0 + weight);
        if !(4.0 * inflation * max_step_cost.max(costs.most)).is_finite() {
            let problem = format!(
                "of {:e} overflows a step; scale the costs down, or make that one infinite to \
                 block its cell",
                costs.most
            );
            return Err(Error::bad_rule("cost", problem));
        }

        let is_even = costs.least == costs.most;
        let is_unit = is_even && costs.most == 1.0 && !matches!(pace, Pace::OnFoot(_));
        let charge = if is_unit { Charge::Enter } else { rules.charge };
        let all_divide = |by: f64| all_lengths().all(|length| length % by == 0.0);
        let fraction = if rules.moves == Moves::Any {
            Some("the length of a line at any angle is not a whole number")
        } else if rules.speed.is_some() {
            Some("a speed gives fractions of a second")
        } else if !is_even_pace {
            Some("a walk takes fractions of a second")
        } else if steps.reach() > 1 || !all_divide(1.0) {
            Some("a step's length is not a whole number")
        } else if !costs.whole {
            Some("a cost is not a whole number")
        } else if !has_whole_links {
            Some("a link's cost is not a whole number")
        } else if !factors.whole {
            Some("a step's factor is not a whole number")
        } else if charge == Charge::Mean && !is_even && !all_divide(2.0) {
            Some("the mean of two costs can end in a half")
        } else {
            None
        };

        let fast = FastPaths::allowed(layers, rules, costs, &factors);
        let uniform_cost = |code: usize| lengths.of(Step::of(code as u8), 0) / speed * costs.least;
        let cheapest = Costs { most: costs.least, ..costs };
        let may_be_rough = !is_even && costs.least > 0.0 && rules.moves != Moves::Any;
        let is_plain =
            fast.jps || may_be_rough && FastPaths::allowed(layers, rules, cheapest, &factors).jps;
        let has_one_pace = rules.spacing.uniform().is_some() && is_even_pace;
        // A hexagon's diagonal steps pass no corner.
        let is_hex = rules.hex.is_some();
        let corners = if is_hex { Corners::Squeeze } else { rules.corners_in_effect() };
        let least_factor = factors.least.into_iter().fold(1.0, f64::min);
        let blocks_more = has_current_gaps || unknown.is_some() || rules.footprint.is_some();
        let blocks_more = blocks_more || overlay.as_ref().is_some_and(|it| it.blocked().is_some());
        let is_isotropic = is_even_pace && height.is_none();
        let scheme = if is_isotropic { Scheme::Isotropic } else { Scheme::Sampled };
        let any_angle = (rules.moves == Moves::Any).then_some(scheme);
        // A line is at least the cosine of half a wedge's angle times as long as steps that match it.
        let is_square = rules.spacing.uniform().is_some_and(|(y, x)| y == x);
        let line_share = if is_square { 0.92 } else { 0.7 };
        let lines = match (is_isotropic && has_one_pace, is_even) {
            _ if rules.rule_about_whole_steps(!layers.steps.is_empty()).is_some() => {
                LinePricing::None
            }
            _ if overlay.as_ref().is_some_and(|it| it.has_stops()) => LinePricing::None,
            (false, _) => LinePricing::Parts,
            (true, true) if rules.clearance == 0.0 => LinePricing::Length,
            (true, true) => LinePricing::Clearance,
            (true, false) => LinePricing::Costs,
        };
        let has_blocked = has_walls || costs.has_blocked || has_height_gaps || blocks_more;
        let may_forbid = pace.may_forbid() || SlopeLimits::new(rules).limits_slope();
        Ok(Self {
            any_angle,
            lines,
            fast,
            costs,
            has_walls,
            has_height_gaps,
            has_current_gaps,
            factors,
            has_blocked,
            checks_way_round: has_blocked
                && may_forbid
                && any_angle.is_some()
                && corners != rules.corners,
            charge,
            least_pace: pace.least(most_current) * any_angle.map_or(1.0, |_| line_share),
            max_step_cost: if is_even_pace { max_step_cost } else { f64::INFINITY },
            max_link_cost,
            fraction,
            flood_step: fast.flood.then(|| uniform_cost(0)),
            plain_costs: is_plain.then(|| std::array::from_fn(uniform_cost)),
            uniform_costs: fast.jps.then(|| std::array::from_fn(uniform_cost)),
            corners: steps.has_diagonals().then_some(corners),
            has_staircases: !steps.has_diagonals() || rules.diagonal == Some(2.0) || is_hex,
            has_free_cells: costs.least == 0.0 || least_factor == 0.0,
            has_zigzags: rules.diagonal == Some(1.0),
            has_free_steps: !has_one_pace
                || costs.least * least_factor * 1e6 <= costs.most * factors.most,
        })
    }
}
