//! The places that lie within a limit of each place, or are its few nearest.

use super::pair::Pair;
use crate::base::{Cell, Result, collect, filled, push, sort_by, sort_by_key};
use crate::graph::{Endpoints, Orientation, Seed, with_slack};
use crate::grid::Grid;
use crate::query::options::Options;
use crate::solve::{Blocks, Goals, Router};

/// A search that finds too few places is made again twice as far, so many times. The last one goes
/// to the limit.
const MOST_DOUBLINGS: usize = 10;

/// Finds the places near each of `places`.
pub(super) struct Nearest<'n> {
    pub places: &'n [Endpoints],
    pub is_two_way: bool,
    pub limit: f64,
    pub keep: usize,
}

impl Nearest<'_> {
    /// The pairs of each place with its nearest. The bounds of those that `touch` tell how far to
    /// search first.
    pub fn pairs(&self, grid: &Grid, touch: &[Pair], options: &Options) -> Result<Vec<Pair>> {
        let blocks = Blocks::of(grid.shape());
        let seeds = self.places.iter().flat_map(|place| &place.open);
        let mut by_block = collect(seeds.map(|seed| (blocks.holding(seed.cell), seed)))?;
        sort_by_key(&mut by_block, |it| it.0);
        let mut radii = filled(self.limit, self.places.len())?;
        for pair in touch.iter().filter(|pair| pair.bound > 0.0) {
            for place in [pair.from, pair.to] {
                radii[place] = radii[place].min(pair.bound);
            }
        }
        let mut found = filled(Vec::new(), self.places.len())?;
        options.for_each(grid, found.iter_mut().enumerate(), |router, (place, found)| {
            let radii = (0..MOST_DOUBLINGS).map(|times| radii[place] * f64::from(1 << times));
            for radius in radii.take_while(|&it| it < self.limit).chain([self.limit]) {
                *found = self.within(router, place, radius, &by_block)?;
                if found.len() >= self.keep.min(self.places.len() - 1) {
                    break;
                }
            }
            found.truncate(self.keep);
            found.shrink_to_fit();
            Ok(())
        })?;
        let as_listed = |it: Pair| match self.is_two_way {
            true => Pair::unordered(it.from, it.to, it.bound),
            false => it,
        };
        collect(found.into_iter().flatten().map(as_listed))
    }

    /// The pairs of one place with the others within `radius`, the cheapest first.
    fn within(
        &self,
        router: &mut Router,
        from: usize,
        radius: f64,
        by_block: &[(Cell, &Seed)],
    ) -> Result<Vec<Pair>> {
        let (seeds, shape) = (&self.places[from].open, router.stepper.graph.shape);
        let mut pairs = Vec::new();
        if seeds.is_empty() {
            return Ok(pairs);
        }
        router.limit = with_slack(radius);
        router.solve_field(Orientation::Forward, seeds, Goals::Everywhere, None)?;
        router.drain_field(&mut |block, distances| {
            let rest = &by_block[by_block.partition_point(|it| it.0 < block)..];
            for (_, seed) in rest.iter().take_while(|it| it.0 == block) {
                let bound = distances[shape.index(seed.cell)];
                if bound.is_finite() && seed.source != from {
                    push(&mut pairs, Pair { from, to: seed.source, bound })?;
                }
            }
            Ok(())
        })?;
        sort_by(&mut pairs, |a, b| a.to.cmp(&b.to).then(a.bound.total_cmp(&b.bound)));
        pairs.dedup_by_key(|pair| pair.to);
        sort_by(&mut pairs, |a, b| a.bound.total_cmp(&b.bound).then(a.to.cmp(&b.to)));
        Ok(pairs)
    }
}
