//! Random worlds that suit jump point search.

use fastrand::Rng;
use wayfield::{Cell, Corners, Moves, Rules, Shape, Spacing};

use super::worlds::random_cell;
use crate::World;

/// Scattered cells and walls, on sides near a multiple of 64, the bits in a word.
pub fn uniform_world(rng: &mut Rng) -> World {
    let mut side = || [1, 5, 20, 60, 124][rng.usize(..5)] + rng.usize(..6);
    let shape = Shape::new(side(), side());
    let density = [0.0, 0.003, 0.05, 0.2, 0.35, 0.5][rng.usize(..6)];
    world(shape, density, rng.usize(..12), rng)
}

/// A few long walls, with more than a word of open cells between them.
pub fn hall_world(rng: &mut Rng) -> World {
    world(Shape::new(rng.usize(70..160), rng.usize(70..160)), 0.0, rng.usize(1..5), rng)
}

/// Small, and full of dead ends and rings.
pub fn dead_end_world(rng: &mut Rng) -> World {
    world(Shape::new(rng.usize(4..13), rng.usize(4..13)), 0.2 + 0.3 * rng.f64(), 0, rng)
}

fn world(shape: Shape, density: f64, walls: usize, rng: &mut Rng) -> World {
    let mut open: Vec<bool> = (0..shape.cells()).map(|_| rng.f64() >= density).collect();
    for _ in 0..walls {
        let (first, (down, across)) =
            (random_cell(shape, rng), [(0, 1), (1, 0), (1, 1)][rng.usize(..3)]);
        let wall =
            (0..rng.usize(..100)).map(|n| Cell::new(first.row + n * down, first.col + n * across));
        wall.filter(|&cell| shape.contains(cell)).for_each(|cell| open[shape.index(cell)] = false);
    }
    let corners = [Corners::Avoid, Corners::Cut, Corners::Squeeze][rng.usize(..3)];
    let rules = Rules::new().corners(corners).spacing(Spacing::square([1.0, 0.05][rng.usize(..2)]));
    let rules = match rng.u8(..8) {
        0 | 1 => rules,
        2 | 3 => rules.moves(Moves::Eight).diagonal([1.0, 1.1, 1.5, 2.0][rng.usize(..4)]),
        _ => rules.moves(Moves::Eight),
    };
    let cost = (rng.u8(..8) == 0).then(|| vec![2.5; shape.cells()]);
    let storage_seed = Some(rng.u64(..));
    World { passable: Some(open), cost, storage_seed, ..World::bare(shape, rules) }
}
