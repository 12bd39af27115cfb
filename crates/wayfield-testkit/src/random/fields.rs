//! A world together with a query for one field on it.

use fastrand::Rng;
use wayfield::{Cell, FieldQuery, Grid, Source};

use super::worlds::random_cell;
use crate::{Oracle, Way, World, pick};

/// A field to solve.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "named as in the query")]
pub struct FieldCase {
    pub world: World,
    /// Open cells, with their start values.
    pub sources: Vec<(Cell, f64)>,
    pub way: Way,
    pub limit: f64,
}

impl FieldCase {
    /// A field on `world` with random sources, start values, way and limit.
    pub fn random(world: World, rng: &mut Rng) -> Self {
        let (kind, count) = (rng.u8(..8), pick(rng, &[1, 2, 5, 40]));
        let source = |_| {
            let start = match kind {
                0 => f64::from(rng.i8(-20..20)),
                1 => rng.f64() * 20.0 - 10.0,
                2 => f64::from(rng.u32(..200_000)),
                3 => f64::from(rng.u8(..30)),
                _ => 0.0,
            };
            (random_cell(world.shape, rng), start)
        };
        let mut sources: Vec<_> = (0..count).map(source).collect();
        let oracle = Oracle::new(&world);
        sources.retain(|&(cell, _)| oracle.is_open(cell));
        let limit = if rng.u8(..4) == 0 { f64::from(rng.u8(..80)) / 2.0 } else { f64::INFINITY };
        Self { world, sources, way: pick(rng, &[Way::From, Way::To]), limit }
    }

    /// The engine's query, on a grid that was built from this case's world.
    pub fn query<'a>(&self, grid: &Grid<'a>) -> FieldQuery<'a> {
        let sources = self.sources.iter().map(|&(cell, start)| Source::from(cell).start(start));
        let query =
            if self.way == Way::From { grid.field_from(sources) } else { grid.field_to(sources) };
        query.limit(self.limit)
    }
}
