//! A lower bound on what is left of a route with turns.

use crate::base::Cell;
use crate::graph::{Graph, Seed, Step, Turns, Wrap};
use crate::index::GoalHeuristic;

/// A lower bound on the cost of the steps.
#[derive(Clone, Copy)]
pub(super) enum ForSteps<'e> {
    Nothing,
    Line(&'e GoalHeuristic),
    /// The field to the goals, and the distance up to which it is final.
    Field(&'e [f64], f64),
}

#[derive(Clone, Copy)]
pub(super) struct Estimate<'e> {
    steps: ForSteps<'e>,
    cols: usize,
    /// The only goal and the cheapest turn, if a route with no turn is a straight line in the array.
    bend: Option<(Cell, f64)>,
    /// The most rows that a step which leaves its row and column spans.
    slant: usize,
}

impl<'e> Estimate<'e> {
    pub fn new(graph: &Graph, turns: &Turns, steps: ForSteps<'e>, goals: &[Seed]) -> Self {
        let is_flat = graph.hex().is_none() && graph.wrap == Wrap::None && graph.links.is_empty();
        let goal = goals.first().filter(|first| goals.iter().all(|it| it.cell == first.cell));
        let bend = goal.filter(|_| is_flat).map(|goal| (goal.cell, turns.range().0));
        let slant = if graph.steps.has_diagonals() { graph.steps.reach() } else { 0 };
        Self { steps, cols: graph.shape.cols, bend, slant }
    }

    #[inline(always)]
    pub fn for_steps(&self, cell: Cell) -> f64 {
        match self.steps {
            ForSteps::Nothing => 0.0,
            ForSteps::Line(heuristic) => heuristic.at(cell),
            ForSteps::Field(field, settled) => field[cell.row * self.cols + cell.col].min(settled),
        }
    }

    /// One turn, unless the goal lies straight ahead. With the `heading` [`Step::LINK`], a route may
    /// set out any way. Without this, a search on open ground would try every place to turn.
    #[inline(always)]
    pub fn for_turns(&self, cell: Cell, heading: Step) -> f64 {
        let Some((goal, turn)) = self.bend else { return 0.0 };
        let (down, across) = (goal.row as i64 - cell.row as i64, goal.col as i64 - cell.col as i64);
        let is_ahead = if heading == Step::LINK {
            let (less, more) = (down.abs().min(across.abs()), down.abs().max(across.abs()));
            (less == 0) | (self.slant > 0) & (less == more) | (self.slant > 1) & (2 * less == more)
        } else {
            let (rows, cols) = (i64::from(heading.rows), i64::from(heading.cols));
            (down * cols == across * rows) & (down * rows + across * cols >= 0)
        };
        if is_ahead { 0.0 } else { turn }
    }
}
