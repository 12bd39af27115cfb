//! An option that does not bind changes no cost, beside any other options.

use wayfield::{Cell, Grid, Moves, Route, Ties};
use wayfield_testkit::{Rng, pick};

use super::case::{Answer, Case, INF, Kind, Place};
use super::for_seeds;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Idle {
    Limit,
    Closest,
    Snap,
    Via,
    /// 0, or one that rounds away but still takes the search over headings.
    TurnCost,
    Ties,
    BlockedEnds,
    /// A stop at every cell that the route does not pass.
    Stops,
}

impl Idle {
    const ALL: [Self; 8] = [
        Self::Limit,
        Self::Closest,
        Self::Snap,
        Self::Via,
        Self::TurnCost,
        Self::Ties,
        Self::BlockedEnds,
        Self::Stops,
    ];

    /// `case` with this option too, if there is a value for it that does not bind its `answers`.
    fn added_to(
        self,
        mut case: Case,
        grid: &Grid,
        answers: &[Answer],
        rng: &mut Rng,
    ) -> Option<Case> {
        let cells = Vec::from_iter(case.places().flat_map(|place| place.0.clone()));
        let is_all_open = cells.iter().all(|&cell| grid.is_open(cell) && !case.may_avoid(cell));
        let (kind, has_steps) = (case.kind, !case.is_any_angle());
        let is_for_routes = kind.takes_route_options();
        match self {
            Self::Limit
                if is_for_routes
                    || kind.is_field()
                    || matches!(kind, Kind::Matrix | Kind::Network) =>
            {
                let costs =
                    answers.iter().map(|it| it.route.as_ref().map_or(it.total, Route::cost));
                let most = costs.filter(|cost| cost.is_finite()).reduce(f64::max)?;
                case.limit = case.limit.min(most + most.abs() * pick(rng, &[0.0, 1e-6, 0.5, 1e6]));
            }
            Self::Closest if is_for_routes && answers.iter().all(|it| it.route.is_some()) => {
                case.closest = true;
            }
            Self::Snap if is_all_open => case.snap = pick(rng, &[0.5, 3.0, 1e6]),
            Self::Via if is_for_routes && has_steps && answers.len() == 1 => {
                let cell = cell_of_first_leg(&case, answers[0].route.as_ref()?, grid, rng)?;
                case.via.insert(0, Place(vec![cell], 0.0));
            }
            Self::TurnCost
                if has_steps
                    && case.turn_cost == 0.0
                    && (is_for_routes || kind == Kind::Matrix) =>
            {
                case.turn_cost = if case.limit > 0.0 { pick(rng, &[0.0, 1e-300]) } else { 0.0 };
            }
            Self::Ties if is_for_routes && has_steps => case.ties = Ties::FewestTurns,
            Self::BlockedEnds if is_for_routes && is_all_open => case.blocked_ends = true,
            Self::Stops
                if is_for_routes
                    && answers.len() == 1
                    && case.world.rules.moves == Moves::Four
                    && !case.blocked_ends =>
            {
                let passed = answers[0].route.as_ref()?.cells();
                case.stop_at.extend(case.world.cells().filter(|cell| !passed.contains(cell)));
            }
            _ => return None,
        }
        Some(case)
    }
}

/// A cell that `route` passes no later than its first place to pass, and that `snap` would not move.
fn cell_of_first_leg(case: &Case, route: &Route, grid: &Grid, rng: &mut Rng) -> Option<Cell> {
    let moved = route.snapped().iter().map(|(_, moved)| moved.to);
    let stops: Vec<Cell> =
        case.via.iter().take(1).flat_map(|it| it.0.iter().copied().chain(moved.clone())).collect();
    let cells = route.cells();
    let last = cells.iter().position(|cell| stops.contains(cell)).unwrap_or(cells.len() - 1);
    Some(cells[rng.usize(..=last)])
        .filter(|&cell| case.snap == 0.0 || grid.is_open(cell) && !case.may_avoid(cell))
}

#[test]
fn an_option_that_does_not_bind_changes_no_cost() {
    for_seeds(Idle::ALL.len() + Kind::ALL.len(), |rng, tally| {
        let case = Case::random(rng);
        let (Some(before), grid) = (case.answers()?, case.world.grid()) else { return Ok(()) };
        let arrived = |answer: &Answer| answer.route.as_ref().map(Route::arrived);
        for option in Idle::ALL {
            let Some(other) = option.added_to(case.clone(), &grid, &before, rng) else { continue };
            let Some(after) = other.answers()? else { continue };
            for (at, (was, is)) in before.iter().zip(&after).enumerate() {
                if !(case.is_same(was.total, is.total) || was.total.abs() + is.total.abs() < 1e-290)
                    || arrived(was) != arrived(is)
                {
                    return Err(format!(
                        "{option:?} made answer {at} {is:?}, from {was:?}, in {other:?}"
                    ));
                }
            }
            if before.iter().any(|answer| answer.total < INF) {
                tally.count(option);
                tally.count(case.kind);
            }
        }
        Ok(())
    });
}
