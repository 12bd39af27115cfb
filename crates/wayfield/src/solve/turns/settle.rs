//! Searches that go on until they have settled many places: the cells of one to pass, or a line of a
//! matrix.

use super::Terminal;
use super::estimate::{Estimate, ForSteps};
use super::states::States;
use crate::base::{Cell, Result, collect};
use crate::graph::{Endpoints, Orientation, Seed, Turns, seed_at};
use crate::solve::router::Router;
use crate::solve::scratch::TIE;

impl States<'_> {
    /// Searches until it has come as far as each of `places` is `due`, which only a state in that
    /// place may change. It is false if it gives up, as in [`Self::search`].
    pub fn settle(
        &mut self,
        (limit, budget): (f64, usize),
        places: &[&[Seed]],
        due: fn(&States, Cell) -> f64,
    ) -> Result<bool> {
        let (mut waiting, mut next_due) = (places, 0.0);
        self.search(limit, budget, &mut |states, state, _, level| {
            let Some(place) = waiting.first() else { return true };
            if next_due > level * TIE && seed_at(place, state.cell).is_none() {
                return false;
            }
            while let [place, rest @ ..] = waiting {
                next_due =
                    place.iter().map(|it| due(states, it.cell)).fold(f64::INFINITY, f64::min);
                if next_due > level * TIE {
                    return false;
                }
                waiting = rest;
            }
            true
        })
    }

    /// The least cost so far of any state at `cell`.
    fn least_at(&self, cell: Cell) -> f64 {
        self.pool.costs_at(cell).iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// The cost beyond which no new way into `cell` can be of use. That is the cost of its free
    /// state, or of the last heading that a step can enter it with.
    pub fn last_of_use(&self, cell: Cell) -> f64 {
        let (graph, costs) = (self.stepper.graph, self.pool.costs_at(cell));
        let Some(&when_free) = costs.last() else { return f64::INFINITY };
        if !graph.links.at(cell, Orientation::Backward).is_empty() {
            return when_free;
        }
        let entered = self.turns.headings.iter().zip(costs).filter(|(heading, _)| {
            let back = graph.step_toward(cell, heading.reversed());
            self.stepper.cost_into(cell, back, Orientation::Forward).is_finite()
        });
        entered.fold(self.least_at(cell), |most, (_, &cost)| most.max(cost)).min(when_free)
    }
}

impl Router<'_> {
    /// Those of `places` that may be joined to `seeds`. One in another region would keep a search
    /// going until it runs out of cells.
    pub(super) fn within_reach<'p>(
        &mut self,
        seeds: &[Seed],
        places: &mut dyn Iterator<Item = &'p [Seed]>,
    ) -> Result<Vec<&'p [Seed]>> {
        self.label_regions_if_quick()?;
        let (regions, labels) = (self.indexes.known_regions(), &mut self.scratch.labels);
        regions.map_or(Ok(()), |regions| regions.labels_of(seeds, labels))?;
        let is_near = |seed: &Seed| regions.is_none_or(|it| it.is_among(seed.cell, labels));
        collect(places.filter(|place| place.iter().any(is_near)))
    }

    /// Writes the cost with `turns` between `near` and each of `far`, from one search that runs this way.
    pub fn costs_with_turns(
        &mut self,
        way: (&Turns, Orientation),
        (near, far): (&[Seed], &[Endpoints]),
        costs: &mut [f64],
    ) -> Result<()> {
        let places = self.within_reach(near, &mut far.iter().map(|place| &place.open[..]))?;
        let starts = collect(near.iter().map(|&seed| Terminal { seed, heading: None }))?;
        let (estimate, limit) =
            (Estimate::new(self.stepper.graph, way.0, ForSteps::Nothing, &[]), self.limit);
        let mut states = States::new(self, way, estimate, &starts)?;
        states.settle((limit, usize::MAX), &places, |states, cell| states.least_at(cell))?;
        for (cost, place) in costs.iter_mut().zip(far) {
            *cost =
                place.open.iter().map(|it| states.least_at(it.cell)).fold(f64::INFINITY, f64::min);
        }
        let expanded = states.expanded;
        self.scratch.turn_work = self.scratch.turn_work.wrapping_add(expanded);
        self.count_work(expanded)
    }
}
