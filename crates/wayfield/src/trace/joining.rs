//! Routes that are made of parts: legs between places, runs between links, and steps at blocked ends.

use super::polyline::{cells_along, polyline_cost};
use super::route::{Part, Route};
use crate::base::{Cell, Error, Point, Result, Unwrapped, collect, push, reserve};
use crate::graph::{BY_LINK, Compass, Graph, Step, Stepper, Turns, step_name};
use crate::solve::{StepRun, overflow_error};

impl Route {
    /// The route along `runs`, of which there is at least one.
    pub(crate) fn of_runs(stepper: &Stepper, runs: &[StepRun]) -> Result<Self> {
        let mut parts = Vec::new();
        for run in runs {
            let part = match run.points.is_empty() {
                true => Self::along(stepper, run.first, &run.codes)?,
                false => Self::through(stepper, &run.points)?,
            };
            push(&mut parts, part)?;
        }
        Self::joined(stepper, parts)
    }

    /// This route of steps as a route of the any-angle graph of `stepper`. `draw` gives the line for
    /// the cells of each part. It is `None` if such a line is forbidden.
    pub(crate) fn as_line(
        &self,
        stepper: &Stepper,
        draw: impl Fn(&[Unwrapped]) -> Result<Vec<Point>>,
    ) -> Result<Option<Self>> {
        let mut parts = Vec::new();
        for Part { ends, codes, .. } in self.parts().filter(|part| part.codes != [BY_LINK]) {
            let part = match codes {
                &[code] if !ends.iter().all(|&end| stepper.is_open(end)) => {
                    Self::of_blocked_step(stepper, ends[0], Step::of(code))?
                }
                _ => {
                    let line = draw(&cells_along(ends[0], codes)?)?;
                    if polyline_cost(stepper, &line).is_infinite() {
                        return Ok(None);
                    }
                    Self::through(stepper, &line)?
                }
            };
            push(&mut parts, part)?;
        }
        let Self { arrived, start_index, goal_index, end_values, .. } = *self;
        let snapped = collect(self.snapped.iter().copied())?;
        Ok(Some(Self {
            arrived,
            start_index,
            goal_index,
            end_values,
            snapped,
            ..Self::joined(stepper, parts)?
        }))
    }

    /// The one step out of `from`, which is taken as if its two cells were open.
    pub(crate) fn of_blocked_step(stepper: &Stepper, from: Cell, step: Step) -> Result<Self> {
        let graph = stepper.graph;
        let to = graph.neighbour(from, step).ok_or(Error::LayersChanged { cell: from })?;
        let (cost, length) =
            (stepper.cost_with_open_ends(from, step), graph.step_length(step, from.row));
        Ok(Self::of_one_move(graph, [from, to], step.code, cost, length))
    }

    fn of_one_move(graph: &Graph, ends: [Cell; 2], code: u8, cost: f64, length: f64) -> Self {
        let mut route = Self::new(ends.to_vec(), vec![code], vec![0.0, cost], length);
        route.hex = graph.hex();
        if graph.properties.any_angle.is_some() {
            route.points = ends.map(Point::from).to_vec();
        }
        route
    }

    /// The route that takes `parts` one after another. There is at least one. Where a part does not
    /// start at the end of the one before it, the route takes the link between the two.
    pub(crate) fn joined(stepper: &Stepper, parts: Vec<Self>) -> Result<Self> {
        let (graph, mut parts) = (stepper.graph, parts.into_iter());
        let mut route = parts.next().expect("a route has a part");
        for part in parts {
            let ends @ [from, to] = [route.cells[route.codes.len()], part.cells[0]];
            if from != to {
                let link = graph.links.between(from, to);
                route.append(&Self::of_one_move(graph, ends, BY_LINK, link.cost, link.length))?;
            }
            route.append(&part)?;
        }
        let last = route.cells[route.codes.len()];
        if route.cost().is_finite() { Ok(route) } else { Err(overflow_error::<f64>(last)) }
    }

    /// Adds a `part` that starts where this route ends.
    fn append(&mut self, part: &Self) -> Result<()> {
        let (ends, so_far) = ((self.codes.len(), self.line.len()), self.cost());
        push(&mut self.part_ends, ends)?;
        extend(
            &mut self.part_ends,
            part.part_ends.iter().map(|it| (it.0 + ends.0, it.1 + ends.1)),
        )?;
        extend(&mut self.cells, part.cells[1..].iter().copied())?;
        extend(&mut self.codes, part.codes.iter().copied())?;
        extend(&mut self.costs, part.costs[1..].iter().map(|cost| so_far + cost))?;
        extend(&mut self.line, part.line.iter().copied())?;
        extend(&mut self.points, part.points.iter().skip(1).copied())?;
        self.length += part.length;
        Ok(())
    }

    /// The cost of the turn at a cell, given the headings before the first step and after the last.
    fn turn_cost(&self, at: usize, turns: &Turns, [first, last]: [Option<Step>; 2]) -> f64 {
        let before = at.checked_sub(1).map_or(first, |at| self.heading(at));
        turns.between(before, if at < self.codes.len() { self.heading(at) } else { last })
    }

    /// Adds the cost of each turn to the step after it, and that of a turn at the end to the last cell.
    pub(crate) fn charge_turns(&mut self, turns: &Turns, facings: [Option<Step>; 2]) {
        let (mut paid, last) = (0.0, self.codes.len());
        for at in 0..last {
            paid += self.turn_cost(at, turns, facings);
            self.costs[at + 1] += paid;
        }
        self.costs[last] += self.turn_cost(last, turns, facings);
    }

    /// The heading that the route ends with: its `arrive_facing`, or else that of its last step, or
    /// with no step its `facing`. There is none after a link, nor with any-angle moves.
    pub fn facing(&self) -> Option<Compass> {
        self.given_facing.or_else(|| {
            let at = self.codes.len().checked_sub(1).filter(|_| self.points.is_empty())?;
            self.heading(at)
                .and_then(|_| step_name(self.hex, self.cells[at], Step::of(self.codes[at])))
        })
    }

    /// Where the route takes a link: each `n` such that it jumps from `cells()[n]` to the next cell.
    pub fn jumps(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.codes.len()).filter(|&at| self.codes[at] == BY_LINK)
    }
}

fn extend<T>(values: &mut Vec<T>, more: impl ExactSizeIterator<Item = T>) -> Result<()> {
    reserve(values, more.len())?;
    values.extend(more);
    Ok(())
}
