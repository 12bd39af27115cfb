//! `avoid` and `stop_at` give what an edited map gives, beside any other options.

use wayfield::{Cell, Compass, Moves};
use wayfield_testkit::World;

use super::case::{Answer, Case, INF, Kind};
use super::for_seeds;

/// The query of a `case` with one set of starts, on a map that has its overlay built in.
fn on_edited_map(case: &Case) -> Case {
    let (mut world, shape) = (case.world.clone(), case.world.shape);
    let mut own: Vec<Cell> = case.starts.iter().flat_map(|place| place.0.clone()).collect();
    let underfoot: Vec<Cell> = own.iter().flat_map(|&cell| world.covered_from(cell)).collect();
    // A wall that is unknown would be no wall to clearance.
    let walls = world.with_only_walls().grid();
    for &cell in case.avoid.iter().filter(|&&it| !underfoot.contains(&it) && walls.is_open(it)) {
        world.unknown.get_or_insert(vec![false; shape.cells()])[shape.index(cell)] = true;
    }
    let (grid, points) = (world.grid(), case.starts.iter().filter(|place| place.0.len() == 1));
    own.extend(points.filter_map(|place| grid.snap(place.0[0], case.snap).ok()?));
    for &stop in case.stop_at.iter().filter(|cell| !own.contains(cell)) {
        forbid_leaving(&mut world, stop);
    }
    Case { world, avoid: Vec::new(), stop_at: Vec::new(), ..case.clone() }
}

fn forbid_leaving(world: &mut World, cell: Cell) {
    let names = match (world.rules.hex, world.rules.moves) {
        (Some(hex), _) if hex.shifts_columns() => "N S NE NW SE SW",
        (Some(_), _) => "E W NE NW SE SW",
        (_, Moves::Four) => "N S E W",
        (_, Moves::Eight) => "N S E W NE NW SE SW",
        _ => "N S E W NE NW SE SW ESE SSE SSW WSW WNW NNW NNE ENE",
    };
    for name in names.split(' ').map(|name| name.parse::<Compass>().unwrap()) {
        if world.steps.iter().all(|step| step.0 != name) {
            world.steps.push((name, vec![1.0; world.shape.cells()]));
        }
    }
    world.steps.iter_mut().for_each(|step| step.1[world.shape.index(cell)] = INF);
    world.links.retain(|link| link.from != cell);
}

/// The queries that `case` stands for: one for each start that has routes of its own.
fn by_start(case: &Case) -> Vec<Case> {
    let only = |at: usize| Case { starts: vec![case.starts[at].clone()], ..case.clone() };
    let pair = |(at, goal): (usize, &_)| Case { goals: vec![Clone::clone(goal)], ..only(at) };
    match case.kind {
        Kind::Routes => case.goals.iter().take(case.starts.len()).enumerate().map(pair).collect(),
        Kind::RouteEach | Kind::AllRoutes | Kind::Matrix => {
            (0..case.starts.len()).map(only).collect()
        }
        _ => vec![case.clone()],
    }
}

#[test]
fn an_overlay_gives_what_an_edited_map_does() {
    for_seeds(Kind::ALL.len(), |rng, tally| {
        let mut case = Case::random(rng);
        if case.kind == Kind::Network {
            return Ok(());
        }
        case.add_overlay(rng);
        if case.kind == Kind::FieldTo {
            // No map lets every cell be left once, and only once.
            case.stop_at.clear();
        }
        if case.kind == Kind::RouteEach && case.is_any_angle() {
            // Lines that are traced in a shared field differ a little from those found alone.
            case.starts.truncate(1);
        }
        let has_none = case.avoid.is_empty() && case.stop_at.is_empty();
        if case.kind == Kind::Matrix && case.is_any_angle() && has_none {
            // It would search from the goals if they are fewer, and such fields differ a little.
            case.starts.truncate(1);
        }
        let Some(found) = case.answers()? else { return Ok(()) };
        let mut right = Vec::new();
        for part in by_start(&case) {
            right.extend(on_edited_map(&part).answers()?.ok_or("only the edited map is refused")?);
        }
        let arrived = |answer: &Answer| answer.route.as_ref().map(|route| route.arrived());
        assert_eq!(found.len(), right.len());
        for (at, (found, right)) in found.iter().zip(&right).enumerate() {
            if !case.is_same(found.total, right.total) || arrived(found) != arrived(right) {
                return Err(format!("answer {at} is {found:?}, not {right:?}, in {case:?}"));
            }
            let is_numbered = matches!(case.kind, Kind::RouteEach | Kind::AllRoutes);
            if let Some(route) = found.route.as_ref().filter(|_| is_numbered) {
                let per_start = if case.kind == Kind::AllRoutes { case.goals.len() } else { 1 };
                assert_eq!(route.start_index(), at / per_start);
            }
        }
        let free = Case { avoid: Vec::new(), stop_at: Vec::new(), ..case.clone() }.answers()?;
        if free.is_some_and(|free| free.iter().zip(&found).any(|(a, b)| a.total != b.total)) {
            tally.count(case.kind);
            if case.is_any_angle() {
                tally.count(Moves::Any);
            }
        }
        Ok(())
    });
}
