//! The test tools themselves: the oracle refuses wrong answers, and the generators reach what
//! they are meant to.

use std::collections::HashSet;

use wayfield::{Cell, Rules, Walk};
use wayfield_testkit::{Oracle, Rng, SAMPLE_TYPES, Storage, Way, World, random_world};

/// What the oracle says of the engine's field to (0, 0) after these codes have been changed.
fn verdict(world: &World, changes: &[((usize, usize), u8)]) -> String {
    let field = world.grid().field_to([(0, 0)]).solve().unwrap();
    let mut codes = field.direction().unwrap().to_vec();
    for &(cell, code) in changes {
        codes[world.shape.index(cell.into())] = code;
    }
    let (oracle, sources) = (Oracle::new(world), [(Cell::new(0, 0), 0.0)]);
    oracle.check_directions(&sources, Way::To, field.distances(), &codes).err().unwrap_or_default()
}

#[test]
fn the_oracle_refuses_each_kind_of_wrong_direction() {
    let (east, south, west, north) = (0, 2, 4, 6);
    let plain = World::drawn(&["...", "..#"], Rules::new());
    assert_eq!(verdict(&plain, &[]), "");
    assert!(verdict(&plain, &[((0, 1), east)]).contains("does not give"));
    assert!(verdict(&plain, &[((1, 1), north)]).contains("first choice"));
    assert!(verdict(&plain, &[((1, 2), west)]).contains("unreached"));

    let free = World::costing(&[&[0.0; 3][..]; 2], Rules::new());
    assert!(verdict(&free, &[((0, 1), east)]).contains("cycle"));
    assert!(verdict(&free, &[((0, 1), south)]).contains("first choice"));
}

#[test]
fn the_oracle_refuses_a_direction_that_is_barely_slower_on_foot() {
    let rules = Rules::new().walk(Walk::Tobler);
    let mut world = World::drawn(&["..", ".."], rules);
    world.height = Some(vec![0.0, 0.0, 0.0, 0.0]);
    world.cost = Some(vec![1.0, 1.0, 1.0 + 1e-12, 1.0]);
    assert_eq!(verdict(&world, &[((1, 1), 6)]), "");
    assert!(verdict(&world, &[((1, 1), 4)]).contains("does not give"));
}

#[test]
fn random_costs_are_held_in_every_type_with_and_without_scale_and_nodata() {
    let mut seen = HashSet::new();
    for seed in 0..4000 {
        let rng = &mut Rng::with_seed(seed);
        let World { shape, cost: Some(costs), .. } = random_world(rng) else { continue };
        let (storage, layer) = Storage::random(shape, &costs, true, rng);
        for (at, &cost) in costs.iter().enumerate() {
            let held = layer.value(shape.cell(at));
            assert!(held == cost || !(held.is_finite() || cost.is_finite()), "{storage:?}");
        }
        let has_gaps = costs.iter().any(|cost| cost.is_nan());
        let uses_nodata = has_gaps && storage.nodata.is_some_and(f64::is_finite);
        seen.insert((storage.sample_type, "scaled", storage.scale != (1.0, 0.0)));
        seen.insert((storage.sample_type, "nodata", uses_nodata));
    }
    assert_eq!(seen.len(), 4 * SAMPLE_TYPES.len(), "{seen:?}");
}
