use wayfield::{Cell, Crowd, Goal, Grid, Moves, Rules, Shape};
use wayfield_testkit::{Oracle, Rng, Way, World, random_cell, seeds};

use super::{drawn, shuffled_cells, world_for_units};

/// Takes a step, which must keep the rules, and returns the cells.
#[track_caller]
fn checked_step(crowd: &mut Crowd<'static>, grid: &Grid<'static>, oracle: &Oracle) -> Vec<Cell> {
    let before: Vec<_> = crowd.cells().collect();
    crowd.step(grid).unwrap();
    let after: Vec<_> = crowd.cells().collect();
    assert_eq!(oracle.check_tick(&before, &after), Ok(()));
    after
}

/// The cells after so many ticks.
#[track_caller]
fn run(crowd: &mut Crowd<'static>, grid: &Grid<'static>, ticks: usize) -> Vec<Cell> {
    let world = World::of(grid);
    let oracle = Oracle::new(&world);
    (0..ticks).map(|_| checked_step(crowd, grid, &oracle)).last().unwrap()
}

#[test]
fn crowds_keep_the_rules_while_goals_units_and_the_map_change() {
    let mut moves = 0;
    for seed in seeds(150) {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let world = world_for_units(Shape::new(rng.usize(1..12), rng.usize(2..12)), rng);
        let (mut grid, shape) = (world.grid(), world.shape);
        let goal = |rng: &mut Rng| Goal::any_of((0..rng.u8(1..5)).map(|_| random_cell(shape, rng)));
        let goals: Vec<_> = (0..rng.u8(1..6)).map(|_| goal(rng)).collect();
        // The twin frees its fields before every step.
        let mut twins = [(); 2].map(|()| Crowd::new(&grid).unwrap());
        for _ in 0..4 {
            let world = World::of(&grid);
            let oracle = Oracle::new(&world);
            let mut cells = shuffled_cells(&world, &oracle, rng);
            cells.retain(|&cell| twins[0].cells().all(|taken| taken != cell));
            cells.truncate(rng.usize(..=cells.len()));
            let chosen: Vec<_> =
                cells.iter().map(|_| goals[rng.usize(..goals.len())].clone()).collect();
            let units = twins[0].cells().len();
            let mut some = || (0..units).filter(|_| rng.u8(..4) == 0).collect::<Vec<_>>();
            let (redirected, removed, goal) = (some(), some(), goal(rng));
            for crowd in &mut twins {
                crowd.set_goal(&grid, redirected.clone(), goal.clone()).unwrap();
                crowd.add(&grid, &cells, chosen.clone()).unwrap();
                crowd.remove(removed.clone()).unwrap();
            }
            for _ in 0..8 {
                let before: Vec<_> = twins[0].cells().collect();
                twins[1].shrink();
                let [after, same] = twins.each_mut().map(|it| checked_step(it, &grid, &oracle));
                assert_eq!((&after, twins[0].arrived()), (&same, twins[1].arrived()));
                moves += before.iter().zip(after).filter(|(from, to)| *from != to).count() as u64;
            }
            let edited = [(); 3].map(|()| random_cell(shape, rng));
            grid.set(edited).passable(false).apply().unwrap();
        }
    }
    assert!(moves > 20 * seeds(150).end, "{moves}");
}

#[test]
fn a_unit_that_is_alone_takes_a_cheapest_route() {
    let mut walked = 0;
    for seed in seeds(600) {
        let rng = &mut Rng::with_seed(seed);
        let world = world_for_units(Shape::new(rng.usize(1..10), rng.usize(2..10)), rng);
        let (grid, oracle) = (world.grid(), Oracle::new(&world));
        let [start, goal, ..] = shuffled_cells(&world, &oracle, rng)[..] else { continue };
        let least = oracle.field(&[(goal, 0.0)], Way::To, f64::INFINITY)[world.shape.index(start)];
        let mut crowd = grid.crowd([start], [goal]).unwrap();
        let (mut at, mut cost) = (start, 0.0);
        for _ in 0..world.shape.cells() {
            let next = checked_step(&mut crowd, &grid, &oracle)[0];
            let steps = oracle.steps(at).into_iter().filter(|step| step.0 == next && next != at);
            (at, cost) = (next, cost + steps.map(|step| step.1).reduce(f64::min).unwrap_or(0.0));
        }
        if least.is_finite() {
            assert_eq!((at, crowd.arrived()), (goal, &[true][..]), "seed {seed}");
            assert!((cost - least).abs() <= 1e-9 * least, "seed {seed}: {cost}, not {least}");
            walked += 1;
        } else {
            assert_eq!((at, crowd.arrived()), (start, &[false][..]), "seed {seed}");
        }
    }
    assert!(walked > seeds(200).end, "{walked}");
}

#[test]
fn units_pass_in_a_corridor_and_those_that_have_arrived_make_way() {
    for rows in [["###.###", "aB...Ab"], ["####.##", "a.Bb..A"], ["#.#####", "..ab.AB"]] {
        let (world, starts, goals) = drawn(&rows, Rules::new());
        let grid = world.grid();
        assert_eq!(
            run(&mut grid.crowd(&starts, goals.clone()).unwrap(), &grid, 30),
            goals,
            "{rows:?}"
        );
    }
}

#[test]
fn a_unit_that_cannot_reach_its_goal_makes_way_in_a_corner_and_in_a_dead_end() {
    for rows in [["a....#B", "....b##"], ["a.###B#", "....b##"]] {
        let (world, starts, _) = drawn(&rows, Rules::new());
        let (grid, shut_in) = (world.grid(), world.shape.cell(rows[0].find('B').unwrap()));
        let mut crowd = grid.crowd(&starts, [starts[1], shut_in]).unwrap();
        assert_eq!(run(&mut crowd, &grid, 30)[0], starts[1], "{rows:?}");
    }
}

#[test]
fn two_streams_get_through_one_doorway() {
    for moves in [Moves::Four, Moves::Eight] {
        let mut rows = ["......#......"; 9];
        rows[4] = ".............";
        let world = World::drawn(&rows, Rules::new().moves(moves));
        let (grid, oracle) = (world.grid(), Oracle::new(&world));
        let cells: Vec<_> = world.cells().filter(|cell| cell.col.abs_diff(6) > 1).collect();
        let goals = cells.iter().map(|cell| (4, if cell.col < 6 { 12 } else { 0 }));
        let mut crowd = grid.crowd(&cells, goals).unwrap();
        for _ in 0..600 {
            checked_step(&mut crowd, &grid, &oracle);
            let arrived = crowd.arrived().to_vec();
            crowd.remove((0..arrived.len()).filter(|&unit| arrived[unit])).unwrap();
        }
        assert_eq!(crowd.cells().len(), 0, "{moves:?}");
    }
}

#[test]
fn an_area_fills_up_and_the_others_wait() {
    let world = World::drawn(&["........"; 4], Rules::new());
    let (grid, area) = (world.grid(), world.cells().filter(|cell| cell.col >= 6));
    let cells: Vec<_> = world.cells().filter(|cell| cell.col < 3).collect();
    let mut crowd = grid.crowd(&cells, [Goal::any_of(area)]).unwrap();
    let settled = run(&mut crowd, &grid, 40);
    assert_eq!(settled.iter().filter(|cell| cell.col >= 6).count(), 8);
    assert_eq!(crowd.arrived().iter().filter(|&&has| has).count(), 8);
    assert_eq!(run(&mut crowd, &grid, 1), settled);
}

#[test]
fn a_unit_waits_until_its_door_opens() {
    let (world, starts, goals) = drawn(&["a.#.A"], Rules::new());
    let mut grid = world.grid();
    let mut crowd = grid.crowd(&starts, [&grid.field_to(&goals).solve().unwrap()]).unwrap();
    assert_eq!(run(&mut crowd, &grid, 3), starts);
    grid.set([(0, 2)]).passable(true).apply().unwrap();
    assert_eq!((run(&mut crowd, &grid, 4), crowd.arrived()), (goals, &[true][..]));
    crowd.set_goal(&grid, [0], starts[0]).unwrap();
    assert_eq!(crowd.arrived(), [false]);
}

#[test]
fn a_bad_unit_is_named_and_changes_nothing() {
    let world = World::drawn(&["...#"], Rules::new());
    let grid = world.grid();
    let mut crowd = grid.crowd([(0, 0)], [(0, 2)]).unwrap();
    let foreign = world.grid().field_to([(0, 0)]).solve().unwrap();
    let errors = [
        crowd.add(&grid, [(0, 1), (0, 0)], [(0, 2)]),
        crowd.add(&grid, [(0, 3)], [(0, 2)]),
        crowd.remove([0, 1]),
        crowd.set_goal(&grid, [0], &foreign),
    ];
    let expected = [
        "unit 2 starts at (0, 0), as unit 0 does",
        "unit 1 starts at (0, 3), which is blocked",
        "unit 1 is not in the crowd, which has 1, numbered from 0",
        "a goal that is a field must be of the crowd's own grid",
    ];
    assert_eq!(errors.map(|it| it.unwrap_err().to_string()), expected);
    assert_eq!(run(&mut crowd, &grid, 2), [Cell::new(0, 2)]);
}
