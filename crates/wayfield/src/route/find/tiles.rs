//! Long legs: the tile engine stopped at the goal, and the way back through its field.

use std::sync::Arc;

use super::canvas::Canvas;
use super::estimate::Estimate;
use super::{Finder, Link, reverse};
use crate::buffer::push;
use crate::field::trace::descent;
use crate::route::regions::Regions;
use crate::route::stop::seed_at;
use crate::rules::{Heading, Step};
use crate::search::{Either, Goals, Guide, Job, Seed};
use crate::{Cell, Error, Result};

impl Finder<'_> {
    pub(super) fn tiles(&mut self, starts: &[Seed], goals: &[Seed]) -> Result<Option<Link>> {
        self.label_if_quick()?;
        if self.are_known_apart(starts, goals)? {
            return Ok(None);
        }
        // The first cell reached is the best only among cells with equal start values.
        let is_even = |seeds: &[Seed]| seeds.iter().all(|seed| seed.start == 0.0);
        let (heading, seeds, ends) = match is_even(goals) {
            true => (Heading::From, starts, goals),
            false => (Heading::To, goals, starts),
        };
        if is_even(ends) {
            let mut cells = std::mem::take(&mut self.scratch.cells);
            cells.clear();
            ends.iter().try_for_each(|end| push(&mut cells, end.cell))?;
            let estimate = Estimate::new(self.grid.map, ends);
            // An infinite bound would hide a cost that overflows.
            let is_useful = !estimate.ruler.is_blind() && self.grid.map.traits.costs.most < 1e200;
            let guide: Guide = Arc::new(move |middle, reach| estimate.around(middle, reach));
            self.solve(heading, seeds, Goals::Any(&cells), is_useful.then_some(&guide))?;
            self.scratch.cells = cells;
        } else {
            self.settle_all(heading, seeds, ends.iter())?;
        }
        let found = self.read_best(heading, seeds, ends)?;
        let map = self.grid.map;
        if found.is_none() && Regions::follow_heights(map) {
            map.routing.regions(self.grid, self.monitor)?;
        }
        Ok(found)
    }

    /// Solves a field as far as it takes to settle all `ends`.
    pub fn settle_all<'e>(
        &mut self,
        heading: Heading,
        seeds: &[Seed],
        ends: impl Iterator<Item = &'e Seed>,
    ) -> Result<()> {
        // An end in another region would keep the search going until it runs out of cells.
        self.label_if_quick()?;
        let (regions, labels) = (self.grid.map.routing.known_regions(), &mut self.scratch.labels);
        regions.map_or(Ok(()), |regions| regions.labels_of(seeds, labels))?;
        let mut cells = std::mem::take(&mut self.scratch.cells);
        cells.clear();
        push(&mut cells, seeds[0].cell)?;
        ends.filter(|end| regions.is_none_or(|regions| regions.is_among(end.cell, labels)))
            .try_for_each(|end| push(&mut cells, end.cell))?;
        self.sweep(heading, seeds, Goals::All(&cells))?;
        self.scratch.cells = cells;
        Ok(())
    }

    /// Solves the field that [`Self::distance`] and [`Self::read_best`] read.
    pub fn sweep(&mut self, heading: Heading, seeds: &[Seed], goals: Goals) -> Result<()> {
        self.solve(heading, seeds, goals, None)
    }

    fn solve(
        &mut self,
        heading: Heading,
        seeds: &[Seed],
        goals: Goals,
        guide: Option<&Guide>,
    ) -> Result<()> {
        let (map, threads, monitor) = (self.grid.map, self.threads, self.monitor);
        let kept = self.scratch.field.take().filter(|field| field.shape() == map.shape);
        let mut field = kept.map_or_else(|| Canvas::new(map.shape), Ok)?;
        let (limit, is_clear) = (f64::INFINITY, field.prepare(seeds)?);
        let job = Job { map, heading, seeds, limit, goals, guide, is_clear, threads, monitor };
        job.solve(Either::Real(&mut field.distances))?;
        self.scratch.field = Some(field);
        Ok(())
    }

    pub fn distance(&self, cell: Cell) -> f64 {
        let field = self.scratch.field.as_ref();
        field.map_or(f64::INFINITY, |field| field.distances[self.grid.map.shape.index(cell)])
    }

    /// Reads the leg between the best of `ends` and the field's `seeds`, and keeps its steps.
    pub fn read_best(
        &mut self,
        heading: Heading,
        seeds: &[Seed],
        ends: &[Seed],
    ) -> Result<Option<Link>> {
        let totals = ends.iter().map(|&end| (self.distance(end.cell), end));
        let reached = totals.filter(|(distance, _)| distance.is_finite());
        let best = reached.min_by(|a, b| (a.0 + a.1.start).total_cmp(&(b.0 + b.1.start)));
        let Some((_, end)) = best else { return Ok(None) };
        let seed = self.descend(heading, seeds, end.cell)?;
        let link = match heading {
            Heading::To => Link { start: end, goal: seed },
            Heading::From => {
                reverse(&mut self.scratch.steps);
                Link { start: seed, goal: end }
            }
        };
        self.tidy(link.start.cell)?;
        self.sharpen(link).map(Some)
    }

    /// Lists the steps from `cell` down to a seed whose own start stands. The distance falls in
    /// each round, so this ends whatever the layers hold by now.
    fn descend(&mut self, heading: Heading, seeds: &[Seed], mut cell: Cell) -> Result<Seed> {
        self.scratch.steps.clear();
        let mut is_on_flat = false;
        loop {
            match self.way_down(heading, seeds, cell) {
                Some(Way::Home(seed)) => return Ok(seed),
                Some(Way::Down(step)) => {
                    push(&mut self.scratch.steps, step.code)?;
                    cell =
                        self.grid.map.neighbour(cell, step).ok_or(Error::LayersChanged { cell })?;
                    is_on_flat = false;
                }
                None if is_on_flat => return Err(Error::LayersChanged { cell }),
                None => (cell, is_on_flat) = (self.cross_flat(heading, seeds, cell)?, true),
            }
        }
    }

    fn way_down(&self, heading: Heading, seeds: &[Seed], cell: Cell) -> Option<Way> {
        let (field, shape) = (&*self.scratch.field.as_ref()?.distances, self.grid.map.shape);
        let distance = |cell| field[shape.index(cell)];
        match seed_at(seeds, cell).filter(|seed| seed.start == distance(cell)) {
            Some(seed) => Some(Way::Home(seed)),
            None => descent(self.grid, heading, cell, distance).map(Way::Down),
        }
    }

    /// Where steps add nothing, distances show no way. This lists the fewest such steps from
    /// `first` to a cell that has one, and gives that cell.
    fn cross_flat(&mut self, heading: Heading, seeds: &[Seed], first: Cell) -> Result<Cell> {
        let (map, level) = (self.grid.map, self.distance(first));
        self.scratch.nodes.reset(map.shape)?;
        self.scratch.nodes.at(first)?.cost = 0;
        self.scratch.cells.clear();
        push(&mut self.scratch.cells, first)?;
        for taken in 0.. {
            let Some(&cell) = self.scratch.cells.get(taken) else { break };
            self.note(0)?;
            if self.way_down(heading, seeds, cell).is_some() {
                let (steps, mut back) = (&mut self.scratch.steps, cell);
                let before = steps.len();
                while back != first {
                    let step = Step::of(self.scratch.nodes.at(back)?.code);
                    push(steps, step.code)?;
                    back = map.neighbour(back, step.reversed()).unwrap_or(first);
                }
                steps[before..].reverse();
                return Ok(cell);
            }
            let mut onward = [None; 16];
            let is_level = |_: &_, next| self.distance(next) == level;
            self.grid.expand(
                cell,
                heading.reversed(),
                &mut onward,
                is_level,
                |onward, step, next, cost| {
                    onward[usize::from(step.code)] =
                        (level + cost == level).then_some((step, next));
                },
            );
            for (step, next) in onward.into_iter().flatten() {
                let node = self.scratch.nodes.at(next)?;
                if node.cost != 0 {
                    (node.cost, node.code) = (0, step.code);
                    push(&mut self.scratch.cells, next)?;
                }
            }
        }
        Err(Error::LayersChanged { cell: first })
    }
}

/// Where a cell's distance comes from.
enum Way {
    Home(Seed),
    Down(Step),
}
