//! Random hexagons, times, factors on steps and soft walls, to add to a random world.

use fastrand::Rng;
use wayfield::{Hex, Knight, Moves, Spacing, WalkTable, Wrap};

use crate::{World, pick};

/// Adds each of these rules to `world` now and then, where it goes with those that are there.
pub(super) fn add_movement(world: &mut World, rng: &mut Rng) {
    world.rules.knight = pick(rng, &[Knight::Halves, Knight::Halves, Knight::Ends]);
    if rng.u8(..4) == 0 {
        make_hexagonal(world, rng);
    }
    if world.height.is_some() && rng.bool() {
        add_slope_times(world, rng);
    } else if world.rules.walk.is_none() && rng.bool() {
        add_craft(world, rng);
    }
    if rng.u8(..3) == 0 {
        add_factors(world, rng);
    }
    let cells = world.shape.cells();
    if rng.u8(..5) == 0 {
        world.unknown = Some((0..cells).map(|_| rng.u8(..25) == 0).collect());
    }
    // The oracle's distances to walls take time in the square of the cells.
    if let Some((y, _)) = world.rules.spacing.uniform().filter(|_| cells < 2500 && rng.u8(..3) == 0)
    {
        world.rules.inflate =
            Some((y * pick(rng, &[1.0, 2.5, 4.0, 100.0]), pick(rng, &[0.0, 3.0, 4.0])));
    }
    if world.rules.hex.is_none() && rng.u8(..8) == 0 {
        world.rules = world.rules.clone().footprint(rng.usize(1..=3), rng.usize(1..=2));
    }
}

fn make_hexagonal(world: &mut World, rng: &mut Rng) {
    let (rules, shape) = (&mut world.rules, world.shape);
    let hex = pick(rng, &[Hex::OddR, Hex::EvenR, Hex::OddQ, Hex::EvenQ, Hex::Axial]);
    (rules.hex, rules.moves, rules.diagonal) = (Some(hex), Moves::default(), None);
    rules.spacing = Spacing::square(rules.spacing.at(0).0);
    rules.wrap = match (hex, rules.wrap) {
        (Hex::Axial, _) => Wrap::None,
        (Hex::OddR | Hex::EvenR, Wrap::Y | Wrap::Xy) if shape.rows % 2 == 1 => Wrap::X,
        (Hex::OddQ | Hex::EvenQ, Wrap::X | Wrap::Xy) if shape.cols % 2 == 1 => Wrap::Y,
        (_, wrap) => wrap,
    };
}

/// Replaces any walk by a table of speeds, or by cells that are crossed on foot or by bicycle.
fn add_slope_times(world: &mut World, rng: &mut Rng) {
    world.rules.walk = None;
    if rng.bool() {
        // Times on foot grow so fast that a steep step's time would swallow all others.
        world.height.iter_mut().flatten().for_each(|height| *height /= 64.0);
        world.on_foot = Some(world.cells().map(|_| rng.u8(..3) > 0).collect());
        let rng = &mut rng.clone();
        if rng.bool() {
            let rarity = pick(rng, &[1, 2, 200]);
            world.by_bicycle = Some(world.cells().map(|_| rng.u8(..rarity) == 0).collect());
            world.on_foot = world.on_foot.take().filter(|_| rng.u8(..4) > 0);
        }
        return;
    }
    let (rows, steepest) = (pick(rng, &[2_u8, 5, 9, 80]), pick(rng, &[1.0, 2.0, 60.0]));
    let row = |at: u8| {
        let speed = if at > 0 && rng.u8(..20) == 0 { 0.0 } else { 0.1 + rng.f64() };
        (steepest * (2.0 * f64::from(at) / f64::from(rows - 1) - 1.0), speed)
    };
    world.rules.walk_table = Some(WalkTable::new((0..rows).map(row)).expect("it is valid"));
}

/// Adds a speed, mostly with a current, which may be faster than the craft.
fn add_craft(world: &mut World, rng: &mut Rng) {
    world.rules.speed = Some(pick(rng, &[0.7, 2.0, 2.0]));
    let (kind, gaps) = (rng.u8(..5), pick(rng, &[0.0, 0.01]));
    let mut part = || {
        let uniform = pick(rng, &[0.0, 0.5, -2.0]);
        let value = |_| match kind {
            1 => uniform,
            _ if rng.f64() < gaps => f64::NAN,
            2 => f64::from(rng.i8(-2..=2)),
            _ => f64::from(rng.f32() * 1.6 - 0.8),
        };
        world.cells().map(value).collect()
    };
    world.current = (kind > 0).then(|| [part(), part()]);
}

fn add_factors(world: &mut World, rng: &mut Rng) {
    let palette: &[f64] = match rng.u8(..4) {
        0 => &[1.0, 1.0, 1.0, f64::INFINITY],
        1 => &[1.0, 1.0, 1.0, 1.0, 1.0, f64::NAN],
        2 => &[0.0, 1.0, 2.0, 5.0, f64::INFINITY],
        _ => &[0.25, 1.0, 1.7],
    };
    for name in world.rules.step_names() {
        let factors = match rng.u8(..4) {
            0 => continue,
            1 => vec![pick(rng, palette); world.shape.cells()],
            _ => world.cells().map(|_| pick(rng, palette)).collect(),
        };
        world.steps.push((name, factors));
    }
}
