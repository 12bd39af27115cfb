//! Random volumes, in which every rule is drawn independently.

use fastrand::Rng;
use wayfield::{Charge, Corners, VolumeMoves, VolumeRules};

use super::VolumeWorld;
use crate::pick;

/// Sides around those of one, two and three bricks, with and without a seam.
const SIDES: [usize; 14] = [1, 2, 3, 5, 8, 14, 15, 16, 17, 18, 30, 31, 32, 40];

/// A volume of at most so many `cells`.
pub fn random_volume(rng: &mut Rng, cells: usize) -> VolumeWorld {
    let mut shapes = std::iter::repeat_with(|| [(); 3].map(|()| pick(rng, &SIDES)));
    let shape = shapes.find(|shape| shape.iter().product::<usize>() <= cells).unwrap();
    let cells: usize = shape.iter().product();

    let moves = pick(
        rng,
        &[VolumeMoves::Six, VolumeMoves::Eighteen, VolumeMoves::TwentySix, VolumeMoves::TwentySix],
    );
    let mut rules = VolumeRules::new()
        .moves(moves)
        .corners(pick(rng, &[Corners::Avoid, Corners::Squeeze]))
        .charge(pick(rng, &[Charge::Enter, Charge::Mean]))
        .wrap([(); 3].map(|()| rng.u8(..5) == 0));
    match rng.u8(..6) {
        0 | 1 => rules.spacing = [(); 3].map(|()| pick(rng, &[0.78, 1.0, 1.5, 4.0])),
        2 if moves != VolumeMoves::Six => {
            rules = rules.spacing([pick(rng, &[1.0, 0.3]); 3]).diagonal(1.0)
        }
        _ => {}
    }
    let mut walls = pick(rng, &[0.0, 0.002, 0.03, 0.15, 0.3, 0.55]);
    if rng.u8(..6) == 0 {
        rules.clearance = rules.spacing[1] * pick(rng, &[0.5, 1.0, 1.5, 2.0, 3.2]);
        walls = 0.003;
    }
    let values = |rng: &mut Rng, blocked: f64| -> Vec<f64> {
        let (kind, gaps) = (rng.u8(..7), pick(rng, &[0.0, 0.0, walls / 2.0]));
        let value = |rng: &mut Rng| match kind {
            _ if rng.f64() < gaps => blocked,
            0 => f64::from(rng.u8(1..10)),
            1 => f64::from(rng.u8(..3) / 2),
            2 => f64::from(rng.f32() * 100.0),
            3 => 0.01 + rng.f64(),
            4 => pick(rng, &[1.0, 1.0, 1e9, 1e17]),
            5 => 1.0 + f64::from(rng.u8(..50) / 49),
            _ => 2.5,
        };
        (0..cells).map(|_| value(rng)).collect()
    };
    let cost = rng.bool().then(|| values(rng, f64::INFINITY));
    let image =
        (rng.u8(..5) == 0).then(|| values(rng, f64::NAN).iter().map(|it| it - 3.0).collect());
    rules.contrast = image.is_some().then(|| pick(rng, &[0.0, 0.1, 1.0, 7.0]));
    let mut world = VolumeWorld { shape, passable: None, cost, image, rules };
    if rng.bool() || (world.cost.is_none() && world.image.is_none()) {
        world.passable = Some((0..cells).map(|_| f64::from(rng.f64() >= walls)).collect());
        (0..pick(rng, &[0, 0, 2, 8])).for_each(|_| add_block(&mut world, rng));
    }
    world
}

/// Blocks a box, which is often a thin plate.
fn add_block(world: &mut VolumeWorld, rng: &mut Rng) {
    let (one, mut other) = (world.random_cell(rng), world.random_cell(rng));
    if let axis @ 0..3 = rng.usize(..4) {
        other[axis] = one[axis];
    }
    let is_inside = |cell: [usize; 3]| {
        (0..3).all(|axis| {
            (one[axis].min(other[axis])..=one[axis].max(other[axis])).contains(&cell[axis])
        })
    };
    for (at, cell) in world.cells(wayfield::Order::C).into_iter().enumerate() {
        if let (true, Some(passable)) = (is_inside(cell), &mut world.passable) {
            passable[at] = 0.0;
        }
    }
}
