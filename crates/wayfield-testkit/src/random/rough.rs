//! Any-angle worlds in which one step may cost a vast multiple of the next.

use fastrand::Rng;
use wayfield::{Moves, Rules, Shape, Walk};

use super::links::with_links;
use super::worlds::random_cell;
use crate::{World, pick};

/// A world of cliffs, of buildings, of costs from 1e-16 to 1e16, or of currents about as fast as the
/// craft. Some have walls or links too.
pub fn rough_world(shape: Shape, rng: &mut Rng) -> World {
    let mut world = World::bare(shape, Rules::new().moves(Moves::Any));
    let each =
        |value: &mut dyn FnMut() -> f64| (0..shape.cells()).map(|_| value()).collect::<Vec<_>>();
    let (kind, tallest) = (rng.u8(..4), pick(rng, &[0.5, 2.0, 8.0, 30.0]));
    match kind {
        0 => world.height = Some(each(&mut || tallest * rng.f64())),
        1 => {
            let mut heights = each(&mut || 0.05 * rng.f64());
            for _ in 0..=shape.cells() / 30 {
                let (corner, rows, cols) =
                    (random_cell(shape, rng), rng.usize(1..6), rng.usize(1..6));
                for row in heights.chunks_mut(shape.cols).skip(corner.row).take(rows) {
                    row.iter_mut().skip(corner.col).take(cols).for_each(|it| *it = tallest);
                }
            }
            world.height = Some(heights);
        }
        2 => {}
        _ => {
            let most = pick(rng, &[0.7, 1.0, 2.0]);
            world.current = Some([(); 2].map(|()| each(&mut || most * (2.0 * rng.f64() - 1.0))));
            world.rules.speed = Some(1.0);
        }
    }
    if world.height.is_some() {
        world.rules.walk = Some(pick(rng, &[Walk::Tobler, Walk::Tobler, Walk::Langmuir]));
    }
    if kind == 2 || rng.u8(..4) == 0 {
        let costs = [(); 3].map(|()| pick(rng, &[1e-16, 1e-8, 1.0, 1.0, 3.0, 1e8, 1e16]));
        world.cost = Some(each(&mut || pick(rng, &costs)));
    }
    let walls = pick(rng, &[0.0, 0.0, 0.15]);
    world.passable = Some((0..shape.cells()).map(|_| rng.f64() >= walls).collect());
    if rng.u8(..4) == 0 { with_links(world, rng) } else { world }
}
