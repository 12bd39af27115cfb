//! The mosaic of a network's corridors, without a whole field for each place.
//!
//! Let `F` and `B` be a cell's distances from and to the nearest cell of any route. If steps are
//! two-way, going there and back is a detour of `F + B`. So no link matters at that cell unless its
//! detour is within `F + B`.
//!
//! The cell is at least `B − ρ` from a link's goal, where `ρ` is the greatest `B` in that goal. So
//! the link matters only where the distance from its start is within `F + cost + ρ`. That is the
//! [ceiling](Ceiling) of the search from the start, and the search to the goal has its mirror image.
//!
//! With `within`, all this still holds if `F` and `B` are capped at half of it. If steps are one-way,
//! a cell's detour may exceed `F + B`. A first pass then shows by how much, and a second one raises
//! every ceiling by that.

use std::ops::Range;

use super::merge::{Corridors, End};
use super::result::Network;
use crate::base::{Buffer, Error, Result, brief_debug, collect, push, try_collect};
use crate::graph::{Orientation, Seed, with_slack};
use crate::kernel::Either;
use crate::query::options::{Options, setters};
use crate::solve::{Bases, Blocks, Ceiling, FieldSearch};

/// A mosaic that is yet to be solved.
#[derive(Clone)]
#[must_use = "a query does nothing until it is solved"]
pub struct MosaicQuery<'n> {
    network: &'n Network<'n>,
    within: f64,
    options: Options,
}

impl Network<'_> {
    /// For each cell, the least detour through it: over all links, the cost of the best route through
    /// that cell, less the link's own cost. It is 0 on the routes, and infinite where no route passes.
    pub fn mosaic(&self) -> MosaicQuery<'_> {
        MosaicQuery { network: self, within: f64::INFINITY, options: Options::default() }
    }
}

impl MosaicQuery<'_> {
    /// Leaves infinite the cells whose detour is greater than this, and spends less time.
    pub fn within(mut self, within: f64) -> Self {
        self.within = within;
        self
    }

    setters!(work);

    /// Solves the mosaic, row after row.
    pub fn solve(self) -> Result<Buffer<f64>> {
        let Self { network, within, .. } = self;
        if within.is_nan() || within < 0.0 {
            return Err(Error::bad_rule("within", format!("must be 0 or more, not {within}")));
        }
        let shape = network.grid.shape();
        let mut mosaic = Buffer::zeroed(shape.cells())?;
        let on_routes = self.on_routes()?;
        // Until its own values come, the mosaic is the room for these fields.
        let mut bases = |orientation| self.bases(&on_routes, orientation, &mut mosaic);
        let from = bases(Orientation::Forward)?;
        let to = (!network.is_two_way()).then(|| bases(Orientation::Backward)).transpose()?;
        mosaic.fill(f64::INFINITY);
        on_routes.iter().for_each(|seed| mosaic[shape.index(seed.cell)] = 0.0);

        if let Some(to) = to {
            self.pass(&mut mosaic, [&from, &to], 0.0, 0.1..0.5)?;
            let round_trips = (0..shape.cells()).map(|at| from.at_least(at) + to.at_least(at));
            // Where a round trip is infinite, so is the ceiling.
            let excesses = mosaic.iter().zip(round_trips).filter(|it| it.1.is_finite());
            let excess = excesses.map(|(it, trip)| it.min(within) - trip).fold(0.0, f64::max);
            if excess > 0.0 {
                self.pass(&mut mosaic, [&from, &to], excess, 0.5..1.0)?;
            }
        } else {
            self.pass(&mut mosaic, [&from, &from], 0.0, 0.1..1.0)?;
        }
        if within.is_finite() {
            let most = with_slack(within);
            mosaic.iter_mut().for_each(|it| *it = if *it > most { f64::INFINITY } else { *it });
        }
        Ok(mosaic)
    }

    /// The cells of the routes, each once.
    fn on_routes(&self) -> Result<Vec<Seed>> {
        let (shape, mut seeds) = (self.network.grid.shape(), Vec::new());
        let mut is_listed = Buffer::<u8>::zeroed(shape.cells())?;
        for &cell in self.network.routes().iter().flat_map(|route| route.cells()) {
            if std::mem::replace(&mut is_listed[shape.index(cell)], 1) == 0 {
                push(&mut seeds, Seed { cell, start: 0.0, source: 0 })?;
            }
        }
        Ok(seeds)
    }

    /// The cap on `F` and `B`. It is still half of `within` once [`Bases`] has rounded it down.
    fn cap(&self) -> f64 {
        0.500_01 * self.within
    }

    /// `F` or `B` for every cell. It overwrites `field`.
    fn bases(
        &self,
        on_routes: &[Seed],
        orientation: Orientation,
        field: &mut [f64],
    ) -> Result<Bases> {
        let (graph, cap) = (&self.network.grid.0.graph, self.cap());
        let Options { threads, monitor, .. } = self.options.for_stage(0.0..0.1, graph.shape);
        let search = FieldSearch::new(graph, orientation, on_routes, threads, monitor.as_deref());
        FieldSearch { limit: cap, ..search }.solve(Either::Real(field))?;
        Bases::new(field, cap)
    }

    /// Lowers `mosaic` to every detour that is within `F + B + excess`. `bases` holds `F` and `B`.
    fn pass(
        &self,
        mosaic: &mut [f64],
        bases: [&Bases; 2],
        excess: f64,
        share: Range<f64>,
    ) -> Result<()> {
        let (network, shape) = (self.network, self.network.grid.shape());
        // Where steps are two-way, one search from a place serves as the search to it too.
        let is_two_way = network.is_two_way();
        let sides = if is_two_way { 1 } else { 2 };
        let by_block = bases[..sides].iter().map(|it| it.at_most_by_block(Blocks::of(shape)));
        let by_block = try_collect(by_block)?;
        let end = |at: usize| {
            let (seeds, side) = (&network.places[at / sides].open[..], at % sides);
            let orientation = [Orientation::Forward, Orientation::Backward][side];
            let ceiling = Ceiling { bases: bases[side], margin: 0.0 };
            End { seeds, orientation, ceiling, bases_by_block: &by_block[side] }
        };
        let mut ends = collect((0..sides * network.places.len()).map(end))?;
        let rho = |end: &End| {
            let bases =
                end.seeds.iter().map(|seed| end.ceiling.bases.at_most(shape.index(seed.cell)));
            // With two-way steps, a part that no route is connected to has no bearing on the others.
            bases.filter(|base| base.is_finite() || !is_two_way).fold(0.0, f64::max)
        };
        let rhos = collect(ends.iter().map(rho))?;
        let link = |(&(from, to), &cost)| ([sides * from, sides * to + sides - 1], cost);
        let links = collect(network.pairs().iter().zip(network.costs()).map(link))?;
        for &([from, to], cost) in &links {
            for (own, other) in [(from, to), (to, from)] {
                let margin = &mut ends[own].ceiling.margin;
                *margin = margin.max(cost + rhos[other] + excess);
            }
        }
        let (grid, highest_base) = (&network.grid, self.cap());
        let corridors = Corridors { grid, ends: &ends, links: &links, highest_base, excess };
        corridors.merge_into(mosaic, &self.options.for_stage(share, shape))
    }
}

brief_debug!(MosaicQuery<'_>, |it| network: it.network, within: it.within);
