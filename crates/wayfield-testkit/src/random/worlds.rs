//! Random worlds, with every rule drawn independently of the others.

use fastrand::Rng;
use wayfield::{Cell, Charge, Corners, Moves, Rules, Shape, Spacing, Walk, Wrap};

use super::movement::add_movement;
use crate::{World, pick};

/// A world whose sides are strips, or lie just under, at or over one or two tiles of any size.
pub fn random_world(rng: &mut Rng) -> World {
    let mut side = || match rng.u8(..8) {
        0 => rng.usize(1..=2),
        1 => rng.usize(3..=8),
        _ => pick(rng, &[14, 29, 29, 59, 62]) + rng.usize(..5),
    };
    let mut shape = Shape::new(side(), side());
    match rng.u8(..12) {
        0 => shape.rows = rng.usize(125..=128),
        1 => shape.cols = rng.usize(125..=128),
        _ => {}
    }
    random_world_of(shape, rng)
}

/// A world of a given shape.
pub fn random_world_of(shape: Shape, rng: &mut Rng) -> World {
    let mut world = plain_world_of(shape, rng);
    if rng.bool() {
        add_movement(&mut world, rng);
    }
    world
}

/// A world of square cells, with no other layers than `passable`, `cost` and `height`, and no
/// speed, table, inflation or footprint.
pub fn plain_world_of(shape: Shape, rng: &mut Rng) -> World {
    let cells = shape.cells();
    let mut rules = Rules::new()
        .moves(pick(rng, &[Moves::Four, Moves::Four, Moves::Eight, Moves::Eight, Moves::Sixteen]))
        .corners(pick(rng, &[Corners::Avoid, Corners::Cut, Corners::Squeeze]))
        .wrap(pick(rng, &[Wrap::None, Wrap::None, Wrap::X, Wrap::Y, Wrap::Xy]))
        .charge(pick(rng, &[Charge::Enter, Charge::Enter, Charge::Mean]))
        .spacing(random_spacing(shape.rows, rng));
    let size = rules.spacing.uniform();
    if rules.moves == Moves::Eight && size.is_some_and(|(y, x)| y == x) && rng.bool() {
        rules = rules.diagonal(pick(rng, &[1.0, 1.0, 1.5, 2.0]));
    }
    let mut density = pick(rng, &[0.0, 0.02, 0.15, 0.35]);
    if let Some((y, x)) = size.filter(|_| rng.u8(..6) == 0) {
        rules = rules.clearance(pick(rng, &[y, x]) * pick(rng, &[1.0, 1.5, 2.0, 3.0, 5.0]));
        density = 0.004;
    }
    let gaps = pick(rng, &[0.0, density / 4.0]);
    let cost = rng.bool().then(|| random_costs(cells, gaps, rng));
    let height = (rng.u8(..3) == 0).then(|| random_heights(cells, gaps, &mut rules, rng));
    let needs_layer = cost.is_none() && height.is_none();
    let passable =
        (needs_layer || rng.bool()).then(|| (0..cells).map(|_| rng.f64() >= density).collect());
    World { passable, cost, height, storage_seed: Some(rng.u64(..)), ..World::bare(shape, rules) }
}

/// Any cell of a grid.
pub fn random_cell(shape: Shape, rng: &mut Rng) -> Cell {
    Cell::new(rng.usize(..shape.rows), rng.usize(..shape.cols))
}

fn random_spacing(rows: usize, rng: &mut Rng) -> Spacing {
    match rng.u8(..10) {
        0 => Spacing::square(0.05),
        1 => Spacing::square(2.0),
        2 => Spacing::new(3.0, 4.0),
        3 => Spacing::new(1.7, 0.6),
        4 => {
            // As on a globe, whose first row may lie on the pole.
            let first = pick(rng, &[0.0, 0.3]);
            let size =
                |row: usize| (1.0 + row as f64 / 500.0, (first + row as f64 / 30.0).sin().abs());
            Spacing::by_row((0..rows).map(size).collect::<Vec<_>>())
        }
        _ => Spacing::square(1.0),
    }
}

fn random_costs(cells: usize, gaps: f64, rng: &mut Rng) -> Vec<f64> {
    let (kind, gap) = (rng.u8(..11), pick(rng, &[f64::NAN, f64::NAN, f64::INFINITY]));
    let mut cost = || match kind {
        _ if rng.f64() < gaps => gap,
        0 => 3.0,
        1 => pick(rng, &[0.0, 0.0, 1.0, 2.0]),
        2 => pick(rng, &[1.0, 1e6]),
        3 => f64::from(rng.u16(400..=1000)),
        4 => f64::from(rng.f32() * 100.0),
        5 => rng.f64() + 0.01,
        6 => pick(rng, &[1e-20, 1.0, 1e10]),
        7 => f64::from(rng.u8(..100)) * 0.1,
        _ => f64::from(rng.u8(1..=9)),
    };
    (0..cells).map(|_| cost()).collect()
}

fn random_heights(cells: usize, gaps: f64, rules: &mut Rules, rng: &mut Rng) -> Vec<f64> {
    let uses = rng.u8(1..16);
    rules.max_climb = (uses & 1 != 0).then(|| pick(rng, &[1.0, 2.0]));
    rules.max_drop = (uses & 2 != 0).then(|| pick(rng, &[1.0, 2.0]));
    rules.max_slope = (uses & 4 != 0).then(|| pick(rng, &[45.0, 60.0, 90.0]));
    rules.walk = (uses & 8 != 0).then(|| pick(rng, &[Walk::Tobler, Walk::Langmuir]));
    // Tobler's times grow so fast that a steep step's time would swallow all others.
    let unit =
        if rules.walk == Some(Walk::Tobler) { 0.02 } else { pick(rng, &[1.0, 1.0, 1.0, 0.3048]) };
    let whole = rng.bool();
    let mut height = || match whole {
        _ if rng.f64() < gaps => f64::NAN,
        true => unit * f64::from(rng.i8(-1..=2)),
        false => unit * f64::from(rng.f32() * 2.5),
    };
    (0..cells).map(|_| height()).collect()
}
