//! Fields of volumes equal the oracle's, bit for bit.

use wayfield::{Distance, Layer, Order, Volume, VolumeField, VolumeMoves, VolumeRules, Voxel};
use wayfield_testkit::{Float, Rng, VolumeOracle, VolumeWorld, pick, random_volume, seeds};

use super::{check_steps, is_close, random_order, random_place};
use crate::tunings;

/// Solves a random field in `F` in every way, and returns how many cells it reaches.
fn check<F: Float + Distance>(seed: u64) -> usize {
    let rng = &mut Rng::with_seed(seed);
    let world = random_volume(rng, if seed % 16 < 2 { 40_000 } else { 6000 });
    let oracle = VolumeOracle::new(&world);
    let (mut sources, mut starts, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..pick(rng, &[1, 1, 2, 5]) {
        let ((source, cells), start) =
            (random_place(&world, &oracle, rng), pick(rng, &[0.0, 0.0, 2.1, -7.0, 40.0]));
        sources.push(source.start(start));
        starts.extend(cells.iter().map(|&cell| (cell, start)));
        places.push((cells, start));
    }
    let (is_to, limit) =
        (rng.bool(), pick(rng, &[f64::INFINITY, f64::INFINITY, f64::INFINITY, 9.0, 33.3]));
    let right: Vec<f64> =
        oracle.field::<F>(&starts, is_to, limit).into_iter().map(Into::into).collect();

    let first_order = usize::from(rng.bool());
    for (at, (name, tuning)) in tunings::for_fields(seed).into_iter().enumerate() {
        let order = [Order::C, Order::Fortran][(first_order + at) % 2];
        let volume = world.builder(order, rng).tuning(tuning).build().unwrap();
        let query = if is_to { volume.field_to(&sources) } else { volume.field_from(&sources) };
        let field =
            query.limit(limit).threads(3).solve_into(vec![F::of(-1.0); right.len()]).unwrap();
        for ((cell, &found), is_open) in
            world.cells(order).into_iter().zip(field.distances()).zip(volume.open_cells())
        {
            let (found, at): (f64, _) = (found.into(), world.index(cell));
            let (found, right) =
                ((found.to_bits(), is_open), (right[at].to_bits(), oracle.open[at]));
            assert_eq!(
                found, right,
                "seed {seed}, {name}, {order:?}, at {cell:?}: {:?}",
                world.rules
            );
        }
        if at == 0 {
            check_routes(&field, (&world, &oracle), (&places, is_to), seed);
        }
    }
    right.iter().filter(|distance| distance.is_finite()).count()
}

/// Checks a field's routes, nearest sources and farthest cell.
fn check_routes<F: Float + Distance>(
    field: &VolumeField<F, Vec<F>>,
    (world, oracle): (&VolumeWorld, &VolumeOracle),
    (places, is_to): (&[(Vec<Voxel>, f64)], bool),
    seed: u64,
) {
    let cells = world.cells(field.volume().order());
    for (&cell, &nearest) in
        cells.iter().zip(field.nearest().unwrap()).step_by(1 + cells.len() / 40)
    {
        let (route, distance) = (field.route(cell).unwrap(), field.distance(cell));
        assert_eq!([route.is_some(), nearest >= 0], [distance.is_some(); 2], "seed {seed}");
        let (Some(route), Some(distance)) = (route, distance) else { continue };
        check_steps(&route, oracle, seed);
        let mut ends = [route.cells()[0], route.cells()[route.cells().len() - 1]];
        ends.rotate_left(usize::from(is_to));
        let (source, start) = &places[nearest as usize];
        assert!(source.contains(&ends[0]) && ends[1] == cell, "seed {seed}");
        let tolerance = if size_of::<F>() == 4 { 1e-4 } else { 1e-12 };
        assert!(
            is_close(route.cost() + start + 100.0, distance.into() + 100.0, tolerance),
            "seed {seed}"
        );
    }
    let reached =
        world.cells(Order::C).into_iter().filter_map(|cell| Some((cell, field.distance(cell)?)));
    assert_eq!(
        field.farthest(),
        reached.reduce(|far, it| if it.1 > far.1 { it } else { far }),
        "seed {seed}"
    );
}

#[test]
fn fields_of_64_bits_equal_the_oracle() {
    let large = seeds(240).filter(|&seed| check::<f64>(2 * seed) > 100).count();
    assert!(large as u64 > seeds(240).end / 3);
}

#[test]
fn fields_of_32_bits_equal_the_oracle() {
    let large = seeds(240).filter(|&seed| check::<f32>(2 * seed + 1) > 100).count();
    assert!(large as u64 > seeds(240).end / 3);
}

#[test]
fn a_winding_tube_is_handed_to_the_queue_and_back_with_the_usual_budget() {
    let shape = [3, 301, 301];
    let mut world =
        VolumeWorld { shape, passable: None, cost: None, image: None, rules: VolumeRules::new() };
    let is_open = |[i, j, k]: Voxel| j > 280 || (i == 1 && (j % 2 == 0 || k == 300 * (j / 2 % 2)));
    world.passable =
        Some(world.cells(Order::C).into_iter().map(|cell| f64::from(is_open(cell))).collect());
    let rng = &mut Rng::with_seed(1);
    let volume = world.builder(random_order(rng), rng).build().unwrap();
    let field = volume.field_from([[1, 0, 300]]).solve().unwrap();
    let right = VolumeOracle::new(&world).field::<f64>(&[([1, 0, 300], 0.0)], false, f64::INFINITY);
    assert!(right[right.len() - 1] > 40_000.0);
    for (cell, right) in world.cells(Order::C).into_iter().zip(right) {
        assert_eq!(field.distance(cell).unwrap_or(f64::INFINITY), right);
    }
}

#[test]
fn a_diagonal_squeezes_past_a_blocked_edge_only_if_it_may() {
    let open = [true, true, true, false, true, true, true, true];
    let across = |corners| {
        let rules = VolumeRules::new().moves(VolumeMoves::TwentySix).corners(corners);
        let volume =
            Volume::builder([2; 3]).passable(Layer::flat(open)).rules(rules).build().unwrap();
        volume.field_from([[0; 3]]).solve().unwrap().distance([1; 3]).unwrap()
    };
    assert_eq!(across(wayfield::Corners::Squeeze), 3_f64.sqrt());
    assert_eq!(across(wayfield::Corners::Avoid), 1.0 + 2_f64.sqrt());
}
