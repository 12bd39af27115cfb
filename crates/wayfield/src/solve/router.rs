//! What the searches for one route share: the grid, its indexes, and scratch space with the last
//! field and the last steps that were found.

use super::ceiling::Ceiling;
use super::scratch::{ReadBlock, Scratch, ScratchField};
use super::search::{FieldSearch, Goals};
use crate::base::{Cell, Monitor, REPORT_EVERY, Result, push, report};
use crate::graph::{Orientation, Seed, Stepper};
use crate::index::{GoalHeuristic, Heuristic, Indexes, LandmarkBound, Regions};
use crate::kernel::Either;

/// The start and the goal that one leg of a route joins.
#[derive(Clone, Copy)]
pub(crate) struct LegEnds {
    pub start: Seed,
    pub goal: Seed,
}

/// How a search for a route ended.
pub(crate) enum SearchResult<T> {
    Found(T),
    NotConnected,
    /// It ran out of budget, so another search must decide.
    GaveUp,
}

impl<T> SearchResult<T> {
    pub fn found(self) -> Option<T> {
        if let Self::Found(found) = self { Some(found) } else { None }
    }
}

/// One thread's means of finding routes on one grid.
pub(crate) struct Router<'r> {
    pub stepper: &'r Stepper<'r>,
    pub indexes: &'r Indexes,
    pub scratch: &'r mut Scratch,
    /// At least 1.
    pub threads: usize,
    /// Searches go no further than this distance, start values included.
    pub limit: f64,
    pub monitor: Option<&'r dyn Monitor>,
}

impl<'r> Router<'r> {
    /// Counts work that is too small to report by itself, and calls the monitor when it adds up.
    pub fn count_work(&mut self, work: usize) -> Result<()> {
        self.scratch.since_report += work + 1;
        if self.scratch.since_report < REPORT_EVERY {
            return Ok(());
        }
        self.scratch.since_report = 0;
        report(self.monitor, 0.0)
    }

    /// A lower bound on the cost from any cell to `goals`, of which there is at least one, for a
    /// search that runs this way.
    pub fn heuristic_to(&self, goals: &[Seed], orientation: Orientation) -> GoalHeuristic {
        let graph = self.stepper.graph;
        GoalHeuristic::new(graph, self.indexes.heuristic(graph), goals)
            .with_links(graph, orientation)
    }

    /// A lower bound on the length from any cell to `goals`, of which there is at least one.
    pub fn length_to(&self, goals: &[Seed]) -> GoalHeuristic {
        let graph = self.stepper.graph;
        GoalHeuristic::new(graph, Heuristic::of_length(graph), goals).without_start_values()
    }

    /// The connected regions, which are labelled now if they were not yet.
    pub fn regions(&self) -> Result<&'r Regions> {
        self.indexes.regions(self.stepper, self.monitor)
    }

    /// Labels the regions ahead of a long search, if that is quick and there may be several.
    pub fn label_regions_if_quick(&self) -> Result<()> {
        let properties = &self.stepper.graph.properties;
        if properties.has_blocked && properties.fast.wall_regions && self.limit.is_infinite() {
            self.regions()?;
        }
        Ok(())
    }

    /// Whether regions that are labelled already show that no start leads to any goal.
    pub fn are_known_apart(&mut self, starts: &[Seed], goals: &[Seed]) -> Result<bool> {
        let Some(regions) = self.indexes.known_regions() else { return Ok(false) };
        regions.labels_of(starts, &mut self.scratch.labels)?;
        Ok(!goals.iter().any(|goal| regions.is_among(goal.cell, &self.scratch.labels)))
    }

    /// Solves a field from `seeds` until the nearest of `ends` is settled.
    pub fn settle_nearest(
        &mut self,
        orientation: Orientation,
        seeds: &[Seed],
        ends: &[Seed],
    ) -> Result<()> {
        let mut cells = std::mem::take(&mut self.scratch.cells);
        cells.clear();
        ends.iter().try_for_each(|end| push(&mut cells, end.cell))?;
        // An infinite bound would hide a cost that overflows.
        let is_finite = self.stepper.graph.properties.costs.most < 1e200;
        let landmarks = self.indexes.landmarks_to(ends, orientation);
        let heuristic = Some(self.heuristic_to(ends, orientation))
            .filter(|it| is_finite && (landmarks.is_some() || !it.heuristic.is_zero()));
        let guide = heuristic.map(|heuristic| (heuristic, landmarks.as_ref()));
        self.solve_field(orientation, seeds, Goals::Any(&cells), guide)?;
        self.scratch.cells = cells;
        Ok(())
    }

    /// Solves a field from `seeds` until all `ends` are settled.
    pub fn settle_all<'e>(
        &mut self,
        orientation: Orientation,
        seeds: &[Seed],
        ends: impl Iterator<Item = &'e Seed>,
    ) -> Result<()> {
        // An end in another region would keep the search going until it runs out of cells.
        self.label_regions_if_quick()?;
        let (regions, labels) = (self.indexes.known_regions(), &mut self.scratch.labels);
        regions.map_or(Ok(()), |regions| regions.labels_of(seeds, labels))?;
        let mut cells = std::mem::take(&mut self.scratch.cells);
        cells.clear();
        push(&mut cells, seeds[0].cell)?;
        ends.filter(|end| regions.is_none_or(|regions| regions.is_among(end.cell, labels)))
            .try_for_each(|end| push(&mut cells, end.cell))?;
        self.solve_field(orientation, seeds, Goals::All(&cells), None)?;
        self.scratch.cells = cells;
        Ok(())
    }

    /// Solves the field that [`Self::distance`] reads.
    pub fn solve_field(
        &mut self,
        orientation: Orientation,
        seeds: &[Seed],
        goals: Goals,
        guide: Option<(GoalHeuristic, Option<&LandmarkBound>)>,
    ) -> Result<()> {
        self.solve_field_under(None, orientation, seeds, goals, guide)
    }

    /// Solves a field from `seeds` until all the cells under `ceiling` are settled.
    pub fn settle_under(
        &mut self,
        orientation: Orientation,
        seeds: &[Seed],
        ceiling: Ceiling,
    ) -> Result<()> {
        self.solve_field_under(Some(ceiling), orientation, seeds, Goals::Everywhere, None)
    }

    /// Clears the last field, and first lets `read` see each block that may have a distance.
    pub fn drain_field(&mut self, read: &mut ReadBlock) -> Result<()> {
        let Some(mut field) = self.scratch.field.take() else { return Ok(()) };
        field.drain(read).map(|()| self.scratch.field = Some(field))
    }

    fn solve_field_under(
        &mut self,
        ceiling: Option<Ceiling>,
        orientation: Orientation,
        seeds: &[Seed],
        goals: Goals,
        guide: Option<(GoalHeuristic, Option<&LandmarkBound>)>,
    ) -> Result<()> {
        let (heuristic, landmarks) = (guide.map(|it| it.0), guide.and_then(|it| it.1));
        let graph = self.stepper.graph;
        let kept = self.scratch.field.take().filter(|field| field.shape() == graph.shape);
        let mut field =
            kept.map_or_else(|| ScratchField::new(graph.shape, graph.tuning.level), Ok)?;
        // An any-angle field varies in its last digits with the threads, and a route must not.
        let threads = if graph.properties.any_angle.is_some() { 1 } else { self.threads };
        let whole = FieldSearch::new(graph, orientation, seeds, threads, self.monitor);
        let landings = graph.links.all(orientation).iter().map(|link| link.to);
        let roots = seeds.iter().map(|seed| seed.cell).chain(landings);
        let is_clear = field.prepare(roots, graph.properties.any_angle.is_none())?;
        let search = FieldSearch {
            goals,
            heuristic,
            landmarks,
            ceiling,
            is_clear,
            limit: self.limit,
            ..whole
        };
        search.solve(Either::Real(&mut field.distances))?;
        self.scratch.field = Some(field);
        Ok(())
    }

    /// The distance of `cell` in the last field that was solved.
    #[inline]
    pub fn distance(&self, cell: Cell) -> f64 {
        let field = self.scratch.field.as_ref();
        field.map_or(f64::INFINITY, |field| field.distances[self.stepper.graph.shape.index(cell)])
    }
}
