//! The laws of searches, for volumes.

use std::ops::ControlFlow;
use std::sync::Arc;

use wayfield::{Corners, Error, Layer, Order, Volume, VolumeError, VolumeMoves, VolumeRules};
use wayfield_testkit::{Rng, VolumeOracle, VolumeWorld, pick, random_volume, seeds};

use super::{is_close, open_cell, random_order};

#[test]
fn more_freedom_never_costs_more() {
    let mut gains = [0; 5];
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let world = random_volume(rng, 3000);
        let Some(source) = open_cell(&world, &VolumeOracle::new(&world), rng) else { continue };
        let mut solve = |world: &VolumeWorld| {
            let volume = world.builder(Order::C, rng).build().unwrap();
            volume.field_from([source]).solve().unwrap().distances().to_vec()
        };
        let before = solve(&world);
        for (freedom, gains) in gains.iter_mut().enumerate() {
            let mut freer = world.clone();
            match freedom {
                0 if world.rules.moves == VolumeMoves::Six => {
                    freer.rules.moves = VolumeMoves::Eighteen
                }
                0 => freer.rules.moves = VolumeMoves::TwentySix,
                1 => freer.rules.corners = Corners::Squeeze,
                2 => freer.rules.wrap = [true; 3],
                3 => freer.rules.clearance /= 2.0,
                _ => freer.passable.iter_mut().flatten().step_by(3).for_each(|cell| *cell = 1.0),
            }
            // Walls behind a new seam would take room away.
            if freedom != 2 || world.rules.clearance == 0.0 {
                let after = solve(&freer);
                assert!(
                    after.iter().zip(&before).all(|(after, before)| after <= before),
                    "seed {seed}: {freedom}"
                );
                *gains += u64::from(after != before);
            }
        }
    }
    assert!(gains.iter().all(|&count| count >= seeds(300).end / 100), "{gains:?}");
}

#[test]
fn a_limit_that_does_not_bind_changes_no_cost() {
    let mut checked = 0;
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let world = random_volume(rng, 3000);
        let oracle = VolumeOracle::new(&world);
        let [Some(start), Some(goal)] = [(); 2].map(|()| open_cell(&world, &oracle, rng)) else {
            continue;
        };
        let volume = world.builder(random_order(rng), rng).build().unwrap();
        let Some(route) = volume.route(start, goal).solve().unwrap() else { continue };
        let limit = route.cost() * pick(rng, &[1.0, 1.5]);
        let costs = [
            volume.route(start, goal).limit(limit).solve().unwrap().map(|route| route.cost()),
            Some(volume.matrix([start], [goal]).limit(limit).solve().unwrap()[0]),
            volume.field_from([start]).limit(limit).solve().unwrap().distance(goal),
            volume.field_to([goal]).limit(limit).solve().unwrap().distance(start),
        ];
        assert!(
            costs.iter().all(|cost| cost.is_some_and(|it| is_close(it, route.cost(), 1e-9))),
            "seed {seed}: {costs:?}"
        );
        checked += 1;
    }
    assert!(checked > seeds(300).end / 3);
}

#[test]
fn every_query_ends_whatever_the_size_of_its_values() {
    let mut outcomes = [0; 2];
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let mut world = random_volume(rng, 2000);
        let sizes = [(); 3]
            .map(|()| pick(rng, &[0.0, 5e-324, 1e-300, 1e-40, 1.0, 1e16, 1e37, 1e300, 1e307]));
        world.cost = Some(world.cells(Order::C).iter().map(|_| pick(rng, &sizes)).collect());
        let oracle = VolumeOracle::new(&world);
        let [Some(start), Some(goal)] = [(); 2].map(|()| open_cell(&world, &oracle, rng)) else {
            continue;
        };
        let volume = world.builder(random_order(rng), rng).build().unwrap();
        let right = oracle.field::<f64>(&[(start, 0.0)], false, f64::INFINITY)[world.index(goal)];
        let single = volume.field_from([start]).solve_into(vec![0.0_f32; oracle.open.len()]);
        let single = single.and_then(|field| field.route(goal));
        let double = volume.field_from([start]).solve().and_then(|field| field.route(goal));
        for (at, route) in
            [single, double, volume.route(start, goal).solve()].into_iter().enumerate()
        {
            outcomes[usize::from(route.is_ok())] += 1;
            match route.map(|route| route.map_or(f64::INFINITY, |route| route.cost())) {
                Ok(cost) if at == 0 => {
                    assert_eq!(cost.is_finite(), right.is_finite(), "seed {seed}")
                }
                Ok(cost) => assert!(
                    is_close(cost + 1e-300, right + 1e-300, 1e-9),
                    "seed {seed}: {cost}, not {right}"
                ),
                Err(error) => assert!(
                    matches!(error, Error::Volume(VolumeError::Overflow { .. })),
                    "seed {seed}"
                ),
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > seeds(300).end / 10), "{outcomes:?}");
}

#[test]
fn every_long_query_stops_when_it_is_cancelled() {
    let (rng, shape) = (&mut Rng::with_seed(1), [100; 3]);
    let cost = Layer::flat((0..1_000_000).map(|_| rng.u8(1..100)).collect::<Vec<_>>());
    let builder = Volume::builder(shape).cost(cost);
    let stop = Arc::new(|_| ControlFlow::Break(()));
    let cleared = builder.clone().rules(VolumeRules::new().clearance(2.0)).monitor(stop.clone());
    let (volume, pair) = (builder.build().unwrap(), ([0; 3], [99; 3]));
    let failures = [
        cleared.build().err(),
        volume.field_from([pair.0]).monitor(stop.clone()).solve().err(),
        volume.route(pair.0, pair.1).monitor(stop.clone()).solve().err(),
        volume.routes([pair; 3]).monitor(stop.clone()).solve().err(),
        volume.matrix([pair.0], [pair.1]).monitor(stop).solve().err(),
    ];
    assert_eq!(failures, [(); 5].map(|()| Some(Error::Cancelled)));
}
