//! Random links, to add to a random world.

use fastrand::Rng;
use wayfield::Link;

use super::worlds::random_cell;
use crate::{World, pick};

/// `world` with links that may be free, two-way, parallel or chained, or have a blocked end.
pub fn with_links(mut world: World, rng: &mut Rng) -> World {
    let (kind, count) = (rng.u8(..5), pick(rng, &[1, 3, 12, 60]));
    for _ in 0..count {
        let mut end = || match world.links.last() {
            Some(last) if rng.u8(..4) == 0 => pick(rng, &[last.from, last.to]),
            _ => random_cell(world.shape, rng),
        };
        let (from, to) = (end(), end());
        let cost = match kind {
            0 => 0.0,
            1 => rng.f64() * 30.0,
            2 => pick(rng, &[0.0, 1.0, 65_534.0, 1e6]),
            _ => f64::from(rng.u8(..20)),
        };
        let link = Link::new(from, to, cost);
        world.links.extend([link, link.reversed()].into_iter().take(rng.usize(1..=2)));
    }
    world
}
