//! Routes and matrices of volumes cost what the oracle says.

use wayfield::{Layer, Volume, VolumeMoves, VolumeRules};
use wayfield_testkit::{Rng, VolumeOracle, pick, random_volume, seeds};

use super::{check_steps, is_close, random_order, random_place};
use crate::tunings;

#[test]
fn routes_batches_and_matrices_are_as_cheap_as_the_oracles() {
    let mut counts = [0; 2];
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let world = random_volume(rng, 6000);
        let oracle = VolumeOracle::new(&world);
        let (places, cells): (Vec<_>, Vec<_>) =
            (0..6).map(|_| random_place(&world, &oracle, rng)).unzip();
        let limit = pick(rng, &[f64::INFINITY, f64::INFINITY, 12.3]);
        let mut right = Vec::new();
        for starts in &cells[..2] {
            let starts: Vec<_> = starts.iter().map(|&cell| (cell, 0.0)).collect();
            let field = oracle.field::<f64>(&starts, false, limit);
            let best = |goals: &Vec<_>| {
                goals.iter().map(|&goal| field[world.index(goal)]).fold(f64::INFINITY, f64::min)
            };
            right.extend(cells.iter().map(best));
        }
        let pairs: Vec<_> =
            (0..2).flat_map(|start| (0..6).map(move |goal| (start, goal))).collect();
        for tuning in tunings::for_routes(seed) {
            let volume = world.builder(random_order(rng), rng).tuning(tuning).build().unwrap();
            let matrix = volume.matrix(&places[..2], &places).limit(limit).solve().unwrap();
            let ends = pairs.iter().map(|&(start, goal)| (&places[start], &places[goal]));
            let routes =
                volume.routes(ends).limit(limit).threads(1 + seed as usize % 2).solve().unwrap();
            assert_eq!(
                routes[3],
                volume.route(&places[0], &places[3]).limit(limit).solve().unwrap()
            );
            for (at, &(start, goal)) in pairs.iter().enumerate() {
                let cost = routes[at].as_ref().map_or(f64::INFINITY, |route| route.cost());
                let is_right = [cost, matrix[at]].map(|cost| is_close(cost, right[at], 1e-9));
                assert_eq!(
                    is_right, [true; 2],
                    "seed {seed}: {cost} and {}, not {}",
                    matrix[at], right[at]
                );
                counts[usize::from(cost.is_finite())] += 1;
                if let Some(route) = &routes[at] {
                    check_steps(route, &oracle, seed);
                    assert!(cells[start].contains(&route.cells()[0]), "seed {seed}");
                    assert!(cells[goal].contains(route.cells().last().unwrap()), "seed {seed}");
                }
            }
        }
    }
    assert!(counts.iter().all(|&count| count > seeds(400).end), "{counts:?}");
}

#[test]
fn a_route_has_its_length_apart_from_its_cost() {
    let rules = VolumeRules::new().moves(VolumeMoves::Eighteen).spacing([3.0, 4.0, 1.0]);
    let volume =
        Volume::builder([3, 3, 1]).cost(Layer::flat([2_u8; 9])).rules(rules).build().unwrap();
    let route = volume.route([0, 0, 0], [2, 2, 0]).solve().unwrap().unwrap();
    assert_eq!(route.cells(), [[0, 0, 0], [1, 1, 0], [2, 2, 0]]);
    assert_eq!((route.costs(), route.length()), (&[0.0, 10.0, 20.0][..], 10.0));
}
