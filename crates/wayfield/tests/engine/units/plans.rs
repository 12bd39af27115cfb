use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use wayfield::{Cell, Error, Moves, Rules, Shape};
use wayfield_testkit::{Oracle, Rng, World, seeds};

use super::{drawn, shuffled_cells, world_for_units};
use crate::tunings;

/// A clock that goes on by a second whenever it is read, so that no test depends on the machine.
fn counting_clock() -> f64 {
    thread_local!(static SECONDS: std::cell::Cell<f64> = const { std::cell::Cell::new(0.0) });
    SECONDS.replace(SECONDS.get() + 1.0)
}

/// Up to so many units, each of which could reach its goal alone.
fn random_units(world: &World, most: usize, rng: &mut Rng) -> (Vec<Cell>, Vec<Cell>) {
    let oracle = Oracle::new(world);
    let (mut starts, mut goals) = (Vec::new(), Vec::new());
    let mut free = shuffled_cells(world, &oracle, rng);
    for start in shuffled_cells(world, &oracle, rng).into_iter().take(most) {
        let ticks = oracle.ticks_from(start);
        if let Some(at) = free.iter().position(|&goal| ticks[world.shape.index(goal)].is_some()) {
            starts.push(start);
            goals.push(free.remove(at));
        }
    }
    (starts, goals)
}

#[test]
fn plans_keep_the_rules_and_improving_never_costs() {
    let (seeds, mut found, mut improved) = (seeds(300), 0, 0);
    for seed in seeds.clone() {
        let rng = &mut Rng::with_seed(seed);
        let world = world_for_units(Shape::new(rng.usize(3..14), rng.usize(3..14)), rng);
        let (starts, goals) = random_units(&world, rng.usize(1..=world.shape.cells() / 4), rng);
        let query = world.grid().plan(&starts, &goals).seed(seed).clock(counting_clock);
        let first = match query.clone().timeout(100.0).solve() {
            Ok(Some(plan)) => plan,
            Ok(None) | Err(Error::TimedOut { .. }) => continue,
            Err(error) => panic!("seed {seed}: {error}"),
        };
        let better = query.timeout(1e9).improve(5.0).solve().unwrap().unwrap();
        for plan in [&first, &better] {
            assert_eq!(
                Oracle::new(&world).check_plan(plan, &starts, &goals),
                Ok(()),
                "seed {seed}"
            );
        }
        assert!(better.cost() <= first.cost(), "seed {seed}");
        (found, improved) = (found + 1, improved + u64::from(better.cost() < first.cost()));
    }
    assert!(found > seeds.end * 2 / 3 && improved > seeds.end / 10, "{found}, {improved}");
}

#[test]
fn there_is_a_plan_exactly_when_a_search_over_joint_states_finds_one() {
    let (seeds, mut counts) = (seeds(1200), [0, 0]);
    for seed in seeds.clone() {
        let rng = &mut Rng::with_seed(seed);
        let mut world = world_for_units(Shape::new(rng.usize(1..=3), rng.usize(2..=4)), rng);
        if rng.bool() {
            world.passable = Some(world.cells().map(|_| rng.u8(..4) > 0).collect());
        }
        let most = if world.shape.cells() > 6 { 3 } else { 5 };
        let (starts, goals) = random_units(&world, rng.usize(2..=most), rng);
        let (oracle, plan) = (Oracle::new(&world), world.grid().plan(&starts, &goals).solve());
        let plan = plan.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(plan.is_some(), oracle.has_plan(&starts, &goals), "seed {seed}");
        counts[usize::from(plan.is_some())] += 1;
        let verdict = plan.map_or(Ok(()), |plan| oracle.check_plan(&plan, &starts, &goals));
        assert_eq!(verdict, Ok(()), "seed {seed}");
    }
    assert!(counts.iter().all(|&count| count > seeds.end / 20), "{counts:?}");
}

#[test]
fn every_way_of_filling_the_tables_gives_the_same_plan() {
    let mut compared = 0;
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let world = world_for_units(Shape::new(rng.usize(16..24), rng.usize(16..24)), rng);
        let (starts, goals) = random_units(&world, rng.usize(8..40), rng);
        let query = world.grid().plan(&starts, &goals).clock(counting_clock).timeout(200.0);
        let Ok(Some(plan)) = query.solve() else { continue };
        assert_eq!(Oracle::new(&world).check_plan(&plan, &starts, &goals), Ok(()), "seed {seed}");
        for (name, tuning) in tunings::for_fields(seed) {
            let grid = world.builder().tuning(tuning).build().unwrap();
            let other = grid.plan(&starts, &goals).threads(3).solve().unwrap();
            assert!(other.as_ref() == Some(&plan), "seed {seed}, {name}");
        }
        compared += 1;
    }
    assert!(compared >= seeds(20).end, "{compared}");
}

#[test]
fn a_way_of_more_ticks_than_16_bits_count_is_planned() {
    let grid = World::drawn(&[&".".repeat(70_000)], Rules::new()).grid();
    let ends = |first: usize| (first..first + 8).map(|col| (0, col));
    let plan = grid.plan(ends(0), ends(69_990)).solve().unwrap().unwrap();
    assert_eq!((plan.cost(), plan.lower_bound()), (8 * 69_990, 8 * 69_990));
}

#[test]
fn costs_steer_a_unit_but_every_step_takes_one_tick() {
    let grid = World::costing(&[&[1.0, 9.0, 1.0], &[1.0, 1.0, 1.0]], Rules::new()).grid();
    let plan = grid.plan([(0, 0)], [(0, 2)]).improve(0.01).solve().unwrap().unwrap();
    assert!(plan.path(0).eq([(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)].map(Cell::from)));
    assert_eq!((plan.cost(), plan.lower_bound()), (4, 2));
}

#[test]
fn a_bad_start_or_goal_names_its_unit() {
    let grid = World::drawn(&["...#."], Rules::new()).grid();
    let error = |starts: [usize; 2], goals: [usize; 2]| {
        let query = grid.plan(starts.map(|col| (0, col)), goals.map(|col| (0, col)));
        query.solve().unwrap_err().to_string()
    };
    assert_eq!(error([0, 0], [1, 2]), "unit 1 starts at (0, 0), as unit 0 does");
    assert_eq!(error([0, 3], [1, 2]), "unit 1 starts at (0, 3), which is blocked");
    assert_eq!(error([0, 1], [2, 2]), "unit 1 has its goal at (0, 2), as unit 0 does");
    assert_eq!(error([0, 1], [3, 2]), "unit 0 has its goal at (0, 3), which is blocked");
    let cut_off = "unit 1 has its goal at (0, 4), which it cannot reach from (0, 1)";
    assert_eq!(error([0, 1], [2, 4]), cut_off);
    assert!(error([0, 9], [1, 2]).starts_with("unit 1 starts at (0, 9), which is outside"));
}

#[test]
fn rules_that_cover_more_than_a_cell_are_refused_by_name() {
    for (rules, name) in [
        (Rules::new().moves(Moves::Sixteen), "moves"),
        (Rules::new().moves(Moves::Any), "moves"),
        (Rules::new().footprint(2, 2), "footprint"),
    ] {
        let grid = World::drawn(&["...", "..."], rules).grid();
        let plan = grid.plan([(0, 0)], [(0, 1)]).solve().unwrap_err();
        assert!(plan.to_string().starts_with(name), "{plan}");
        assert_eq!(grid.crowd([(0, 0)], [(0, 1)]).err(), Some(plan));
    }
}

#[test]
fn a_search_with_no_end_in_sight_times_out_and_can_be_cancelled() {
    // Two units cannot pass in the corridor, and the others have a great many states.
    let rows = ["aB.Ab###", "########", "cdefghij", "........", "JIHGFEDC"];
    let (world, starts, goals) = drawn(&rows, Rules::new());
    let query = world.grid().plan(&starts, &goals);
    assert!(matches!(query.clone().timeout(0.02).solve(), Err(Error::TimedOut { .. })));

    let calls = AtomicUsize::new(0);
    let monitor = move |_| match calls.fetch_add(1, Relaxed) < 100 {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let endless = query.timeout(f64::INFINITY).monitor(Arc::new(monitor));
    assert_eq!(endless.solve(), Err(Error::Cancelled));
}
