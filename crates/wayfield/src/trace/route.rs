//! A route, as its cells and what they cost.

use std::sync::Arc;

use super::polyline::{cells_along, wrapped_line};
use super::waypoints::leg_waypoints;
use crate::base::{Cell, Error, FoundOn, NoRoute, Point, Result, Role, collect, filled, reserve};
use crate::graph::{BY_LINK, Compass, Hex, Overlay, STEPS, Snapped, Step, Stepper};
use crate::index::BitGrid;
use crate::solve::overflow_error;

/// A route, or the reason why there is none. That is an answer, unlike an [`Error`].
pub type Routed = Result<Route, NoRoute>;

/// One shortest path. Its cells run in the order of travel, and include both ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub(super) cells: Vec<Cell>,
    /// The code of each step or link. On a narrow grid that wraps, two cells do not tell it.
    pub(super) codes: Vec<u8>,
    pub(super) hex: Option<Hex>,
    pub(super) costs: Vec<f64>,
    pub(super) length: f64,
    /// The polyline of each part of an any-angle route, continued past seams. It is empty for a route of steps.
    pub(super) line: Vec<Point>,
    /// The whole line, wrapped onto the grid.
    pub(super) points: Vec<Point>,
    /// Where each part but the last ends, as a length of `codes` and one of `line`.
    pub(super) part_ends: Vec<(usize, usize)>,
    pub(crate) arrived: bool,
    /// The heading that it ends with, if the query decides that and not the last step.
    pub(crate) given_facing: Option<Compass>,
    pub(crate) start_index: usize,
    pub(crate) goal_index: usize,
    /// The start values of its two ends, beyond the least that the query's places have.
    pub(crate) end_values: f64,
    pub(crate) snapped: Vec<(Role, Snapped)>,
    pub(crate) found_on: FoundOn,
    /// What its query avoided and stopped at, which its waypoints must keep to.
    pub(crate) overlay: Option<Arc<Overlay>>,
}

/// A stretch of a route: a link, a step at a blocked end, or the way between those and its places.
pub(super) struct Part<'r> {
    pub ends: [Cell; 2],
    pub codes: &'r [u8],
    /// It is empty for steps.
    pub line: &'r [Point],
}

impl Route {
    /// The route that takes the steps `codes` from `start`, each of which is allowed.
    pub(crate) fn along(stepper: &Stepper, start: Cell, codes: &[u8]) -> Result<Self> {
        let graph = stepper.graph;
        let route = if let Some(costs) = graph.properties.uniform_costs {
            // This takes a good part of a jump point search's time, so it reads no layer.
            let lengths =
                std::array::from_fn::<_, 8, _>(|code| graph.step_length(Step::of(code as u8), 0));
            Self::summed(start, codes, |cell, code| {
                let (rows, cols) = STEPS[code % 8];
                let next = Cell::new(
                    cell.row.wrapping_add_signed(rows),
                    cell.col.wrapping_add_signed(cols),
                );
                Some((next, costs[code % 8], lengths[code % 8]))
            })?
        } else {
            Self::summed(start, codes, |cell, code| {
                let step = Step::of(code as u8);
                Some((
                    graph.neighbour(cell, step)?,
                    stepper.cost(cell, step),
                    graph.step_length(step, cell.row),
                ))
            })?
        };
        if route.cost().is_finite() {
            return Ok(Self { hex: graph.hex(), ..route });
        }
        let cell = route.cells[route.costs.partition_point(|cost| cost.is_finite())];
        Err(match graph.properties.costs.most > 1e200 {
            true => overflow_error::<f64>(cell),
            false => Error::LayersChanged { cell },
        })
    }

    /// Adds up a route. `take(cell, code)` gives the next cell, and that step's cost and length.
    #[inline(always)]
    fn summed(
        start: Cell,
        steps: &[u8],
        take: impl Fn(Cell, usize) -> Option<(Cell, f64, f64)>,
    ) -> Result<Self> {
        let mut cells = filled(start, steps.len() + 1)?;
        let (mut codes, mut costs) = (filled(0, steps.len())?, filled(0.0, steps.len() + 1)?);
        codes.copy_from_slice(steps);
        let (mut cell, mut cost, mut length) = (start, 0.0, 0.0);
        for ((&code, reached), so_far) in steps.iter().zip(&mut cells[1..]).zip(&mut costs[1..]) {
            let step = take(cell, code.into()).ok_or(Error::LayersChanged { cell })?;
            (cell, cost, length) = (step.0, cost + step.1, length + step.2);
            (*reached, *so_far) = (cell, cost);
        }
        Ok(Self::new(cells, codes, costs, length))
    }

    pub(super) fn new(cells: Vec<Cell>, codes: Vec<u8>, costs: Vec<f64>, length: f64) -> Self {
        let (line, points, part_ends, start_index, goal_index, snapped) = Default::default();
        Self {
            cells,
            codes,
            costs,
            length,
            line,
            points,
            part_ends,
            hex: None,
            arrived: true,
            given_facing: None,
            start_index,
            goal_index,
            end_values: 0.0,
            snapped,
            found_on: FoundOn::default(),
            overlay: None,
        }
    }

    /// The any-angle route along `line`, which runs from one centre to another and may pass seams.
    pub(crate) fn through(stepper: &Stepper, line: &[Point]) -> Result<Self> {
        let (graph, mut at) = (stepper.graph, (line[0].row as isize, line[0].col as isize));
        let start = graph.wrapped(at).unwrap_or_default();
        let mut route = Self::new(vec![start], Vec::new(), vec![0.0], 0.0);
        // The cost up to where the line entered the current cell, and up to where it has come.
        let (mut on_entry, mut cost) = (0.0, 0.0);
        for leg in line.windows(2) {
            let (span, cell) = (leg[1] - leg[0], route.cells[route.cells.len() - 1]);
            let most = (span.row.abs() + span.col.abs()) as usize + 4;
            reserve(&mut route.cells, 2 * most)?;
            reserve(&mut route.codes, 2 * most)?;
            reserve(&mut route.costs, 2 * most)?;
            let length = stepper.price_line(leg[0], leg[1], |cell, part| {
                if cell != at {
                    route.codes.push(Step::by((cell.0 - at.0) as i8, (cell.1 - at.1) as i8).code);
                    route.cells.push(graph.wrapped(cell).unwrap_or(start));
                    route.costs.push(0.0);
                    (at, on_entry) = (cell, cost);
                }
                cost += part;
                if let [_, .., last] = &mut route.costs[..] {
                    *last = on_entry + 0.5 * (cost - on_entry);
                }
            });
            route.length += length.ok_or(Error::LayersChanged { cell })?;
        }
        let last = route.cells.len() - 1;
        route.costs[last] = cost;
        (route.line, route.points) = (collect(line.iter().copied())?, wrapped_line(graph, line)?);
        if cost.is_finite() { Ok(route) } else { Err(overflow_error::<f64>(route.cells[last])) }
    }

    /// Whether the graph of `stepper` has all the cells and steps of this route, which takes no link.
    pub(crate) fn is_allowed_by(&self, stepper: &Stepper) -> bool {
        let mut steps = self.cells.iter().zip(&self.codes);
        stepper.is_open(self.cells[0])
            && steps.all(|(&cell, &code)| stepper.permits(cell, Step::of(code)))
    }

    /// See [`Route::waypoints`]. `bits` only make it faster.
    pub(crate) fn find_waypoints(
        &self,
        stepper: &Stepper,
        bits: Option<&BitGrid>,
    ) -> Result<Vec<Point>> {
        let (graph, mut waypoints) = (stepper.graph, Vec::new());
        for Part { ends, codes, line } in self.parts() {
            let points = if codes == [BY_LINK] || !ends.iter().all(|&end| stepper.is_open(end)) {
                ends.iter().take(codes.len() + 1).map(|&end| end.into()).collect()
            } else {
                let line = Some(collect(line.iter().copied())?).filter(|it| !it.is_empty());
                wrapped_line(
                    graph,
                    &leg_waypoints(stepper, bits, &cells_along(ends[0], codes)?, line)?,
                )?
            };
            waypoints.pop();
            reserve(&mut waypoints, points.len())?;
            waypoints.extend(points);
        }
        Ok(waypoints)
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let ends = self.part_ends.iter().copied().chain([(self.codes.len(), self.line.len())]);
        [(0, 0)].into_iter().chain(ends.clone()).zip(ends).map(|(from, to)| Part {
            ends: [self.cells[from.0], self.cells[to.0]],
            codes: &self.codes[from.0..to.0],
            line: &self.line[from.1..to.1],
        })
    }

    /// The line that the route follows, with the centres of cells at whole numbers. With any-angle
    /// moves it is the polyline that [`cost`](Self::cost) and [`length`](Self::length) are those
    /// of. Otherwise it is the centre of each cell.
    ///
    /// Where the grid wraps, each leg goes the short way round.
    pub fn points(&self) -> Vec<Point> {
        match self.points.is_empty() {
            true => self.cells.iter().map(|&cell| cell.into()).collect(),
            false => self.points.clone(),
        }
    }

    /// Every cell that the route steps on, or that its line passes through.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Only the two ends, the cells where the route bends, and both ends of each link.
    pub fn turns(&self) -> Vec<Cell> {
        let is_turn = |at: usize| {
            at == 0 || self.heading(at).is_none_or(|it| Some(it) != self.heading(at - 1))
        };
        (0..self.cells.len()).filter(|&at| is_turn(at)).map(|at| self.cells[at]).collect()
    }

    /// The heading out of the cell at `at`. There is none at a link, nor at the end.
    pub(super) fn heading(&self, at: usize) -> Option<Step> {
        let step = Step::of(*self.codes.get(at).filter(|&&code| code != BY_LINK)?);
        Some(self.hex.map_or(step, |hex| hex.heading(self.cells[at], step)))
    }

    /// The sum of the costs of its steps, links and turns. A source's start value is no part of it.
    pub fn cost(&self) -> f64 {
        self.costs[self.costs.len() - 1]
    }

    /// The cost so far at each of [`cells`](Self::cells), starting at 0. The last includes any turn
    /// to `arrive_facing`.
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// The sum of the steps' lengths on the map, whatever they rise or cost, and of any
    /// [lengths of its links](field@crate::Link::length).
    pub fn length(&self) -> f64 {
        self.length
    }

    /// Whether the route ends at its goal, and not merely as close to it as can be.
    pub fn arrived(&self) -> bool {
        self.arrived
    }

    /// Which start it leaves from, counted as given to [`Grid::best_route`](crate::Grid::best_route)
    /// or [`Grid::route_each`](crate::Grid::route_each). It is 0 for any other route.
    pub fn start_index(&self) -> usize {
        self.start_index
    }

    /// Which goal it leads to, counted likewise.
    pub fn goal_index(&self) -> usize {
        self.goal_index
    }

    /// Those of its places that were moved off blocked cells, in the order of travel.
    pub fn snapped(&self) -> &[(Role, Snapped)] {
        &self.snapped
    }
}
