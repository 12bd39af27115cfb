//! The goals of a crowd, and the fields that lead to them.

use std::sync::Arc;

use super::guide::Node;
use crate::base::{
    Cell, Error, Monitor, Result, Version, brief_debug, collect, filled, push, report, sort_by,
};
use crate::graph::{Graph, Source};
use crate::grid::Grid;
use crate::kernel::Distance;
use crate::query::Field;

/// Where a unit of a [`Crowd`](crate::Crowd) is going: a cell, any of several places, or the sources
/// of a field. Cloning it is cheap, and units with equal goals share one field.
#[derive(Clone)]
pub struct Goal {
    /// The places, or why there are none.
    places: Result<Arc<Vec<Source>>>,
    limit: f64,
    /// The map of the field that it was made from.
    map: Option<Version>,
}

impl Goal {
    /// The nearest of `places`, counting their starts. Blocked cells are left out while they are so.
    pub fn any_of(places: impl IntoIterator<Item = impl Into<Source>>) -> Self {
        let places = collect(places.into_iter().map(Into::into)).map(Arc::new);
        Self { places, limit: f64::INFINITY, map: None }
    }

    /// Lets a goal that is a field serve on any grid, for JavaScript, which builds a grid again after
    /// it has been evicted.
    #[doc(hidden)]
    pub fn on_any_grid(self) -> Self {
        Self { map: None, ..self }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        let (Ok(own), Ok(others)) = (&self.places, &other.places) else { return false };
        (Arc::ptr_eq(own, others) || own == others)
            && (self.limit, self.map) == (other.limit, other.map)
    }
}

impl From<Cell> for Goal {
    fn from(cell: Cell) -> Self {
        Self::any_of([cell])
    }
}

impl From<(usize, usize)> for Goal {
    fn from(cell: (usize, usize)) -> Self {
        Self::any_of([cell])
    }
}

/// The field's sources, with their starts and its limit. It must be a field of the crowd's grid,
/// with no `avoid` or `stop_at`.
impl<D: Distance, B: AsRef<[D]>> From<&Field<'_, D, B>> for Goal {
    fn from(field: &Field<'_, D, B>) -> Self {
        if field.is_overlaid() {
            let problem = "cannot be a field with avoid or stop_at; block those cells with set";
            return Self { places: Err(Error::bad_rule("a goal", problem)), limit: 0.0, map: None };
        }
        let (seeds, limit) = field.seeds_and_limit();
        let places = seeds.map(|seed| Source::from(seed.cell).start(seed.start));
        Self { limit, map: Some(field.grid().0.history.version), ..Self::any_of(places) }
    }
}

brief_debug!(Goal, |it| places: it.places.as_ref().map_or(0, |places| places.len()));

/// A cell of a goal, with its start.
pub(super) type Target = (Node, f64);

/// A field that leads to some targets.
pub(super) type TargetField<'a> = Field<'a, f64, Vec<f64>>;

/// A goal that some units of a crowd have. Its fields are solved when the crowd steps.
pub(super) struct SharedGoal<'a> {
    pub goal: Goal,
    /// Sorted by cell, and then by start.
    targets: Vec<Target>,
    least_start: f64,
    pub field: Option<TargetField<'a>>,
    /// The targets where the field ends, as a list and as one bit for each cell. One whose start is
    /// above its distance to another is not among them.
    ends: Vec<Target>,
    pub end_bits: Vec<u64>,
    /// Whether a unit has found its end taken. The units then head for the vacant ones, until all are.
    pub is_crowded: bool,
    vacant: Vec<Target>,
    pub vacancy_field: Option<TargetField<'a>>,
}

impl<'a> SharedGoal<'a> {
    pub fn new(grid: &Grid, goal: &Goal) -> Result<Self> {
        if goal.map.is_some_and(|map| !map.is_same_map(grid.0.history.version)) {
            return Err(Error::bad_rule(
                "a goal",
                "that is a field must be of the crowd's own grid",
            ));
        }
        let targets = targets_of(&grid.0.graph, &goal.places.clone()?)?;
        let least_start = targets.iter().map(|target| target.1).fold(f64::INFINITY, f64::min);
        let (field, ends, end_bits, is_crowded, vacant, vacancy_field) = Default::default();
        let goal = goal.clone();
        Ok(Self {
            goal,
            targets,
            least_start,
            field,
            ends,
            end_bits,
            is_crowded,
            vacant,
            vacancy_field,
        })
    }

    /// Whether a unit on the open `node` has arrived. Before the field is solved, that is known only
    /// of the targets with the least start.
    #[inline(always)]
    pub fn ends_at(&self, node: Node) -> bool {
        match self.end_bits.is_empty() {
            false => has_bit(&self.end_bits, node),
            true => self.is_least_target(node),
        }
    }

    #[cold]
    fn is_least_target(&self, node: Node) -> bool {
        let first = self.targets.partition_point(|target| target.0 < node);
        self.targets.get(first) == Some(&(node, self.least_start))
    }

    /// Solves the field, or brings it up to date with `grid`.
    pub fn update(&mut self, grid: &Grid<'a>, monitor: &Option<Arc<dyn Monitor>>) -> Result<()> {
        if self.field.as_ref().is_some_and(|field| field.is_up_to_date(grid)) {
            return Ok(());
        }
        let field = solved(self.field.take(), grid, &self.targets, self.goal.limit, monitor)?;
        let is_end = |&(node, start): &Target| field.distances()[node as usize] == start;
        self.ends = collect(self.targets.iter().copied().filter(is_end))?;
        self.end_bits = filled(0, grid.shape().cells().div_ceil(64))?;
        self.ends
            .iter()
            .for_each(|&(node, _)| self.end_bits[node as usize / 64] |= 1 << (node % 64));
        self.field = Some(field);
        Ok(())
    }

    /// Keeps the field to the vacant ends up to date, for a goal that is crowded.
    pub fn update_vacancies(
        &mut self,
        grid: &Grid<'a>,
        is_taken: &dyn Fn(Node) -> bool,
        monitor: &Option<Arc<dyn Monitor>>,
    ) -> Result<()> {
        let vacant = collect(self.ends.iter().copied().filter(|&(node, _)| !is_taken(node)))?;
        let known = self.vacancy_field.take().filter(|_| vacant == self.vacant);
        self.is_crowded = vacant.len() < self.ends.len();
        if self.is_crowded && !vacant.is_empty() {
            self.vacancy_field = Some(solved(known, grid, &vacant, self.goal.limit, monitor)?);
        }
        self.vacant = vacant;
        Ok(())
    }
}

#[inline(always)]
pub(super) fn has_bit(bits: &[u64], node: Node) -> bool {
    bits[node as usize / 64] >> (node % 64) & 1 == 1
}

fn targets_of(graph: &Graph, places: &[Source]) -> Result<Vec<Target>> {
    let mut targets = Vec::new();
    for place in places {
        let add =
            |cell| push(&mut targets, (graph.shape.index(cell) as Node, place.start_at(cell)?));
        place.for_each_cell(graph, add)?;
    }
    sort_by(&mut targets, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    Ok(targets)
}

/// The field to `targets` on `grid`: the `known` one brought up to date, or else a new one.
fn solved<'a>(
    known: Option<TargetField<'a>>,
    grid: &Grid<'a>,
    targets: &[Target],
    limit: f64,
    monitor: &Option<Arc<dyn Monitor>>,
) -> Result<TargetField<'a>> {
    report(monitor.as_deref(), 0.0)?;
    let mut field = match known {
        Some(mut field) => {
            field.set_monitor(monitor.clone());
            field.update(grid)?;
            field
        }
        None => {
            // As areas, targets may be blocked.
            let shape = grid.shape();
            let area =
                |&(node, start): &Target| Source::area([shape.cell(node as usize)]).start(start);
            let mut query = grid.field_to(collect(targets.iter().map(area))?).limit(limit);
            if let Some(monitor) = monitor {
                query = query.monitor(monitor.clone());
            }
            query.solve_into(filled(0.0, shape.cells())?)?
        }
    };
    field.set_monitor(None);
    Ok(field)
}
