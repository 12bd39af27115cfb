//! Routes that end as near as possible to goals that cannot be reached.
//!
//! The goals go in a k-d tree. Each run of reachable cells then asks it for goals nearer than any
//! found so far, which takes about constant time for most runs.

use std::ops::Range;

use super::leg;
use crate::base::{Cell, Result, collect, on_axis, push, sort_by, sort_by_key};
use crate::graph::{
    Bounds, Endpoints, Graph, KdTree, NearestSearch, Orientation, Seed, gap, seed_at,
};
use crate::solve::{Goals, LegEnds, Router};

/// Squared lengths within this ratio tie: they differ only by rounding.
const TIE: f64 = 1.0 + 1e-12;

/// Some neighbouring columns of one row.
type Span = Range<usize>;

/// The goals to approach, blocked or not.
pub(super) struct Approach {
    /// They are sorted, and each cell has the first goal that it belongs to.
    goals: Vec<Seed>,
    tree: KdTree,
}

/// The cells of some ground that are nearest to a goal.
#[derive(Clone)]
pub(super) struct Nearest {
    /// The square of their distance.
    squared: f64,
    /// Their rows and columns, each with the goal's cell.
    spans: Vec<(usize, Span, Cell)>,
}

impl Nearest {
    const NONE: Self = Self { squared: f64::INFINITY, spans: Vec::new() };

    /// The least of the squared distances of `groups`, with room for rounding.
    pub fn tie_among<'n>(groups: impl Iterator<Item = &'n Self>) -> impl Fn(&Self) -> bool {
        let least = groups.map(|it| it.squared).fold(f64::INFINITY, f64::min);
        move |nearest| nearest.squared <= least * TIE
    }
}

impl Approach {
    pub fn new(router: &Router, goals: &Endpoints) -> Result<Self> {
        router.stepper.graph.check_straight_lines("closest")?;
        let mut goals = collect(goals.open.iter().chain(&goals.blocked).copied())?;
        sort_by_key(&mut goals, |seed| (seed.cell, seed.source));
        goals.dedup_by_key(|seed| seed.cell);
        let cells = collect(goals.iter().map(|seed| seed.cell))?;
        Ok(Self {
            tree: KdTree::new(
                &|row| router.stepper.graph.least_cell_size(row),
                cells,
                router.monitor,
            )?,
            goals,
        })
    }

    /// The cheapest leg to a reachable cell that is nearest to a goal.
    pub fn leg(&self, router: &mut Router, starts: &[Seed]) -> Result<Option<LegEnds>> {
        let ends = self.ends(&self.nearest_in_regions_of(router, starts)?)?;
        match leg::find(router, starts, &ends)? {
            Some(ends) => Ok(Some(ends)),
            None => self.leg_by_field(router, starts),
        }
    }

    /// The same where one-way steps lead to only part of a region. It takes a field to tell which.
    pub fn leg_by_field(&self, router: &mut Router, starts: &[Seed]) -> Result<Option<LegEnds>> {
        let nearest = self.nearest_by_field(router, starts)?;
        leg::read_best(router, Orientation::Forward, starts, &self.ends(&nearest)?)
    }

    /// The nearest cells that `starts` lead to within the router's limit. Some others that are as
    /// near may come with them.
    pub fn nearest_reached(&self, router: &mut Router, starts: &[Seed]) -> Result<Nearest> {
        if starts.is_empty() {
            return Ok(Nearest::NONE);
        }
        if router.limit == f64::INFINITY {
            let mut nearest = self.nearest_in_regions_of(router, starts)?;
            if leg::find(router, starts, &self.ends(&nearest)?)?.is_some() {
                return Ok(nearest.remove(0));
            }
        }
        Ok(self.nearest_by_field(router, starts)?.remove(0))
    }

    /// The nearest of `cells`, which may be blocked.
    pub fn nearest_of(&self, router: &mut Router, cells: &[Seed]) -> Result<Nearest> {
        let (graph, mut best) = (router.stepper.graph, Nearest::NONE);
        for &Seed { cell: Cell { row, col }, .. } in cells {
            router.count_work(1)?;
            self.tree.search(&mut RunSearch { graph, row, cols: col..col + 1, best: &mut best })?;
        }
        Ok(best)
    }

    /// The nearest cells in the regions of `starts`, as one group.
    fn nearest_in_regions_of(&self, router: &mut Router, starts: &[Seed]) -> Result<Vec<Nearest>> {
        let mut labels = Vec::new();
        router.regions()?.labels_of(starts, &mut labels)?;
        self.nearest_in_regions(router, 1, |label| labels.binary_search(&label).ok().map(|_| 0))
    }

    /// The nearest cells that a field from `starts` reaches, as one group.
    fn nearest_by_field(&self, router: &mut Router, starts: &[Seed]) -> Result<Vec<Nearest>> {
        router.solve_field(Orientation::Forward, starts, Goals::Everywhere, None)?;
        self.nearest(router, 1, |router, row, runs| {
            for col in 0..router.stepper.graph.shape.cols {
                match runs.last_mut() {
                    _ if router.distance(Cell::new(row, col)).is_infinite() => {}
                    Some((_, span)) if span.end == col => span.end += 1,
                    _ => push(runs, (0, col..col + 1))?,
                }
            }
            Ok(())
        })
    }

    /// The nearest cells in each of so many `groups` of regions. `group_of` takes a region's label.
    pub fn nearest_in_regions(
        &self,
        router: &mut Router,
        groups: usize,
        group_of: impl Fn(u32) -> Option<usize>,
    ) -> Result<Vec<Nearest>> {
        let (regions, graph) = (router.regions()?, router.stepper.graph);
        let avoided = graph.overlay().and_then(|overlay| overlay.blocked());
        self.nearest(router, groups, |_, row, runs| {
            regions.row(row).iter().try_for_each(|run| {
                let Some(group) = group_of(run.label) else { return Ok(()) };
                // Regions know nothing of avoided cells, so those are cut out of their runs.
                let (mut first, end, at) =
                    (run.first as usize, run.end as usize, row * graph.shape.cols);
                let gaps = avoided.map_or(&[][..], |cells| cells.within(at + first..at + end));
                for gap in gaps.iter().map(|index| index - at).chain([end]) {
                    if first < gap {
                        push(runs, (group, first..gap))?;
                    }
                    first = gap + 1;
                }
                Ok(())
            })
        })
    }

    /// The cells of `groups` as the goals of a leg: sorted, and each named for its first goal.
    pub fn ends(&self, groups: &[Nearest]) -> Result<Vec<Seed>> {
        let source = |goal| seed_at(&self.goals, goal).map_or(0, |seed| seed.source);
        let spans = groups.iter().flat_map(|group| &group.spans);
        let mut spans =
            collect(spans.map(|(row, it, goal)| (*row, it.start, it.end, source(*goal))))?;
        sort_by(&mut spans, Ord::cmp);
        spans.dedup_by_key(|&mut (row, first, end, _)| (row, first, end));
        let mut seeds = collect(spans.into_iter().flat_map(|(row, first, end, source)| {
            (first..end).map(move |col| Seed { cell: Cell::new(row, col), start: 0.0, source })
        }))?;
        sort_by_key(&mut seeds, |seed| (seed.cell, seed.source));
        seeds.dedup_by_key(|seed| seed.cell);
        Ok(seeds)
    }

    /// The nearest cells in each of so many `groups`. `runs_in` lists a row's runs with their
    /// groups. It looks at rows ever further above and below the goals.
    fn nearest(
        &self,
        router: &mut Router,
        groups: usize,
        runs_in: impl Fn(&Router, usize, &mut Vec<(usize, Span)>) -> Result<()>,
    ) -> Result<Vec<Nearest>> {
        let (graph, all) = (router.stepper.graph, self.tree.bounds());
        let (mut found, mut runs) = (collect((0..groups).map(|_| Nearest::NONE))?, Vec::new());
        let (middle, rows) = (all.first.row.midpoint(all.last.row), graph.shape.rows);
        for down in 0..=if graph.wrap.y() { rows / 2 } else { rows } {
            let y = down.saturating_sub(all.last.row - middle) as f64 * all.least_size.0;
            if matches!(&found[..], [only] if y * y > only.squared * TIE) {
                break;
            }
            let sides = [(middle + down) as isize, middle as isize - down as isize];
            let sides = sides.into_iter().take(down + 1);
            for row in sides.filter_map(|row| on_axis(row, rows, graph.wrap.y())) {
                runs_in(router, row, &mut runs)?;
                router.count_work(runs.len() + graph.shape.cols / 64)?;
                for (group, cols) in runs.drain(..) {
                    self.tree.search(&mut RunSearch {
                        graph,
                        row,
                        cols,
                        best: &mut found[group],
                    })?;
                }
            }
        }
        Ok(found)
    }
}

/// The search for the goals that are nearest to one run of cells.
struct RunSearch<'s> {
    graph: &'s Graph<'s>,
    row: usize,
    cols: Span,
    best: &'s mut Nearest,
}

impl RunSearch<'_> {
    /// Keeps the columns `cols` of the run if they are as near to `goal` as any cell so far.
    fn offer(&mut self, cols: Span, goal: Cell, squared: f64) -> Result<()> {
        if squared * TIE < self.best.squared {
            self.best.squared = squared;
            self.best.spans.clear();
        }
        if squared <= self.radius() {
            push(&mut self.best.spans, (self.row, cols, goal))
        } else {
            Ok(())
        }
    }

    /// The square of the distance from the columns `cols` of the run to a box.
    fn squared_distance(&self, cols: &Span, Bounds { first, last, least_size }: &Bounds) -> f64 {
        let (Graph { shape, wrap, .. }, row) = (self.graph, self.row as f64);
        let cols = (cols.start as f64, (cols.end - 1) as f64);
        let y = gap((row, row), (first.row as f64, last.row as f64), shape.rows, wrap.y());
        let x = gap(cols, (first.col as f64, last.col as f64), shape.cols, wrap.x());
        (y * least_size.0).powi(2) + (x * least_size.1).powi(2)
    }
}

impl NearestSearch for RunSearch<'_> {
    fn lower_bound(&self, bounds: &Bounds) -> f64 {
        self.squared_distance(&self.cols, bounds)
    }

    fn radius(&self) -> f64 {
        self.best.squared * TIE
    }

    fn visit(&mut self, goal: Cell) -> Result<()> {
        if self.graph.hex().is_some() {
            for cell in self.graph.hexagons_nearest_to(goal, self.row, self.cols.clone()) {
                let squared = self.graph.hex_squared_distance(goal, cell).unwrap_or(f64::INFINITY);
                self.offer(cell.col..cell.col + 1, goal, squared)?;
            }
            return Ok(());
        }
        let size = self.graph.cell_size(goal.row);
        let Span { start, end } = self.cols;
        let candidates = match goal.col {
            // At a pole, all columns are equally near.
            _ if size.1 == 0.0 => [Some(start..end), None],
            col if self.cols.contains(&col) => [Some(col..col + 1), None],
            _ => [Some(start..start + 1), Some(end - 1..end)],
        };
        for cols in candidates.into_iter().flatten() {
            let bounds = Bounds { first: goal, last: goal, least_size: size };
            let squared = self.squared_distance(&cols, &bounds);
            self.offer(cols, goal, squared)?;
        }
        Ok(())
    }
}
