//! More freedom never costs more, between the same open ends and without `closest`.

use wayfield::{Corners, Moves};
use wayfield_testkit::{Lines, Rng, World, pick, random_cell, with_links};

use super::case::{Case, INF, Kind};
use super::{Tally, for_seeds};

#[derive(Clone, Copy, Debug)]
enum Freedom {
    Moves,
    Corners,
    Links,
    OpenedCell,
}

impl Freedom {
    /// `world` with more of this freedom, if it can have more.
    fn added_to(self, mut world: World, rng: &mut Rng) -> Option<World> {
        let rules = &mut world.rules;
        match self {
            Self::Moves if rules.hex.is_some() || rules.diagonal.is_some() => return None,
            Self::Moves => {
                rules.moves = match rules.moves {
                    Moves::Four => pick(rng, &[Moves::Eight, Moves::Sixteen]),
                    Moves::Eight => Moves::Sixteen,
                    _ => return None,
                }
            }
            Self::Corners => {
                rules.corners = match rules.corners {
                    Corners::Avoid => pick(rng, &[Corners::Cut, Corners::Squeeze]),
                    Corners::Cut => Corners::Squeeze,
                    _ => return None,
                }
            }
            Self::Links => return Some(with_links(world, rng)),
            Self::OpenedCell => {
                let grid = world.grid();
                let mut cells = (0..20).map(|_| random_cell(world.shape, rng));
                let at = world.shape.index(cells.find(|&cell| !grid.is_open(cell))?);
                world.passable.iter_mut().for_each(|open| open[at] = true);
                world.unknown.iter_mut().for_each(|unknown| unknown[at] = false);
                let others = world.height.iter_mut().chain(world.current.iter_mut().flatten());
                for layer in others.chain(&mut world.cost).filter(|layer| !layer[at].is_finite()) {
                    layer[at] = pick(rng, &[0.0, 1.0]);
                }
            }
        }
        Some(world)
    }
}

/// A random case whose places are all open, if there is one.
fn open_case(rng: &mut Rng) -> Option<Case> {
    let mut case = Case { closest: false, ..Case::random(rng) };
    let grid = case.world.grid();
    let open: Vec<_> =
        case.world.cells().filter(|&cell| grid.is_open(cell) && !case.may_avoid(cell)).collect();
    for cell in case.places().flat_map(|place| &mut place.0) {
        *cell = *rng.choice(&open)?;
    }
    // More freedom may make another pair the best, whose own cost is beyond the limit.
    if case.values() > 0.0 && !case.kind.is_field() {
        case.limit = INF;
    }
    Some(case)
}

#[test]
fn more_freedom_never_costs_more() {
    let freedoms = [Freedom::Moves, Freedom::Corners, Freedom::Links, Freedom::OpenedCell];
    for_seeds(freedoms.len() + Kind::ALL.len() + 1, |rng, tally| {
        let Some(case) = open_case(rng) else { return Ok(()) };
        if case.is_any_angle() {
            return beats_the_line_of_sixteen_moves(&case, tally);
        }
        let before = case.answers()?.ok_or("open places are refused")?;
        for freedom in freedoms {
            let Some(world) = freedom.added_to(case.world.clone(), rng) else { continue };
            if case.by_angle.is_some() && world.rules.moves == Moves::Sixteen {
                continue;
            }
            let freer = Case { world, ..case.clone() };
            let after = freer.answers()?.ok_or("open places are refused")?;
            for (at, (was, is)) in before.iter().zip(&after).enumerate() {
                if !case.is_at_most(is.total, was.total) {
                    return Err(format!(
                        "{freedom:?} made answer {at} {is:?}, from {was:?}, in {freer:?}"
                    ));
                }
            }
            if before.iter().zip(&after).any(|(was, is)| is.total < was.total) {
                tally.count(freedom);
                tally.count(case.kind);
            }
        }
        Ok(())
    });
}

/// The one bound that an any-angle route obeys.
fn beats_the_line_of_sixteen_moves(case: &Case, tally: &mut Tally) -> Result<(), String> {
    let by_steps = case.world.with_moves(Moves::Sixteen);
    let (grid, start, goal) = (case.world.grid(), case.starts[0].0[0], case.goals[0].0[0]);
    let Ok(steps) = by_steps.grid().route(start, goal).find() else { return Ok(()) };
    let line = Lines::new(&case.world).cost_of_steps(&steps);
    let routed =
        grid.route(start, goal).solve().map_err(|error| format!("{error}, in {case:?}"))?;
    let found = routed.map_or(INF, |route| route.cost());
    tally.count(Moves::Any);
    match found <= line * (1.0 + 1e-9) {
        true => Ok(()),
        false => Err(format!("{start} to {goal} costs {found}, but by steps {line}, in {case:?}")),
    }
}
