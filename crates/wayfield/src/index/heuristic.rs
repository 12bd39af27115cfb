//! A lower bound on the cost that is left, for A*.

use crate::base::Cell;
use crate::graph::{Graph, Orientation, Seed, Step};

/// Up to this many goals are measured one by one. More are measured by the box around them.
const FEW_GOALS: usize = 8;

/// A lower bound on the cost of travelling so many rows and columns.
///
/// It is the greatest of some weighted sums, one for each angle between two neighbouring steps.
/// Each is scaled until no step changes it by more than the step costs, so A* is consistent.
#[derive(Clone, Copy)]
pub(crate) struct Heuristic {
    weights: [(f64, f64); 4],
    /// No step costs less, even by rounding.
    pub least_step: f64,
}

impl Heuristic {
    pub fn new(graph: &Graph) -> Self {
        Self::by(graph, |step| graph.least_cost(step))
    }

    /// A lower bound on the length that is left, whatever that costs. A link has no length.
    pub fn of_length(graph: &Graph) -> Self {
        Self::by(graph, |step| if graph.links.is_empty() { graph.least_length(step) } else { 0.0 })
    }

    /// The bound where each step counts at least `least`.
    fn by(graph: &Graph, least: impl Fn(Step) -> f64) -> Self {
        // The cheapest step that spans so many rows and columns either way, in order of angle.
        let cheapest = |(rows, cols): (i8, i8)| {
            let steps =
                graph.steps.iter().filter(|it| (it.rows.abs(), it.cols.abs()) == (rows, cols));
            let cost = steps.map(&least).reduce(f64::min)?;
            Some((f64::from(rows), f64::from(cols), cost))
        };
        let spans = [(0, 1), (1, 2), (1, 1), (2, 1), (1, 0)];
        let steps: Vec<_> = spans.into_iter().filter_map(cheapest).collect();
        let mut weights = [(0.0, 0.0); 4];
        for (weight, pair) in weights.iter_mut().zip(steps.windows(2)) {
            // The two steps span a parallelogram of area 1, which spares a division.
            let ((y0, x0, cost0), (y1, x1, cost1)) = (pair[0], pair[1]);
            let (down, across) =
                ((cost1 * x0 - cost0 * x1).max(0.0), (cost0 * y1 - cost1 * y0).max(0.0));
            let room = steps.iter().map(|&(y, x, cost)| cost / (down * y + across * x));
            let scale = room.fold(1.0, f64::min);
            *weight = (down * scale, across * scale);
        }
        let least_step =
            steps.iter().map(|step| step.2).fold(f64::INFINITY, f64::min) * (1.0 - 1e-9);
        Self { weights, least_step }
    }

    /// Whether the bound is always 0, because some steps may be free.
    pub fn is_zero(&self) -> bool {
        self.measure(1, 1) == 0.0
    }

    #[inline(always)]
    pub fn measure(&self, rows: usize, cols: usize) -> f64 {
        self.measure_by(self.weights.len(), rows, cols)
    }

    /// The same by the first so many `sums`. Grids of 4 moves have only one, and those of 8 two.
    #[inline(always)]
    pub fn measure_by(&self, sums: usize, rows: usize, cols: usize) -> f64 {
        let (rows, cols) = (f64::from(rows as u32), f64::from(cols as u32));
        let sums = self.weights[..sums].iter().map(|(down, across)| down * rows + across * cols);
        sums.fold(0.0, |most, sum| if sum > most { sum } else { most })
    }
}

/// A lower bound on the cost from a cell to the nearest goal of one search. The goals are kept as
/// boxes.
#[derive(Clone, Copy)]
pub(crate) struct GoalHeuristic {
    pub heuristic: Heuristic,
    /// Two corners, and the start value.
    boxes: [(Cell, Cell, f64); 2 * FEW_GOALS],
    count: usize,
    /// The length of each axis, or `usize::MAX` if it does not wrap.
    around: (usize, usize),
}

impl GoalHeuristic {
    /// There is at least one goal.
    pub fn new(graph: &Graph, heuristic: Heuristic, goals: &[Seed]) -> Self {
        let axis = |wraps, len| if wraps { len } else { usize::MAX };
        let (wrap, shape) = (graph.wrap, graph.shape);
        let around = (axis(wrap.y(), shape.rows), axis(wrap.x(), shape.cols));
        let mut this = Self { heuristic, boxes: Default::default(), count: 0, around };
        this.add(goals.iter().map(|goal| (goal.cell, goal.start)), 0.0);
        this
    }

    /// The same, allowing for the links that are short cuts to a search that runs this way.
    ///
    /// A route that takes one must first walk to some link, and from its last short cut on it costs
    /// at least the estimate. So the cells that links leave count as more goals.
    pub fn with_links(mut self, graph: &Graph, orientation: Orientation) -> Self {
        let links = graph.links.all(orientation);
        let onward = links.iter().map(|link| (link.cost + self.at(link.to), self.at(link.from)));
        if let Some(least) = onward.filter(|it| it.0 < it.1).map(|it| it.0).reduce(f64::min) {
            self.add(links.iter().map(|link| (link.from, least)), least);
        }
        self
    }

    /// Adds goals with their start values, none of which is below `least`.
    fn add(&mut self, goals: impl ExactSizeIterator<Item = (Cell, f64)>, least: f64) {
        let is_few = goals.len() <= FEW_GOALS;
        for (at, (cell, start)) in goals.enumerate() {
            if is_few || at == 0 {
                self.boxes[self.count] = (cell, cell, if is_few { start } else { least });
                self.count += 1;
            }
            let (low, high, _) = &mut self.boxes[self.count - 1];
            *low = Cell::new(low.row.min(cell.row), low.col.min(cell.col));
            *high = Cell::new(high.row.max(cell.row), high.col.max(cell.col));
        }
    }

    /// The same, as if every goal's start value were 0.
    pub fn without_start_values(mut self) -> Self {
        self.boxes.iter_mut().for_each(|it| it.2 = 0.0);
        self
    }

    /// A lower bound on the cost from `cell` to a goal, with the goal's start value.
    #[inline(always)]
    pub fn at(&self, cell: Cell) -> f64 {
        let mut least = f64::INFINITY;
        for goal in &self.boxes[..self.count] {
            let (rows, cols) = self.gaps(cell, goal);
            let cost = self.heuristic.measure(rows, cols) + goal.2;
            least = if cost < least { cost } else { least };
        }
        least
    }

    /// A lower bound for all cells within `reach` rows and columns of `middle`, which may lie past
    /// a seam.
    pub fn around(&self, middle: Cell, reach: (usize, usize)) -> f64 {
        let middle = Cell::new(middle.row % self.around.0, middle.col % self.around.1);
        let costs = self.boxes[..self.count].iter().map(|goal| {
            let (rows, cols) = self.gaps(middle, goal);
            self.heuristic.measure(rows.saturating_sub(reach.0), cols.saturating_sub(reach.1))
                + goal.2
        });
        costs.fold(f64::INFINITY, f64::min)
    }

    /// About how many steps lie between `cell` and the nearest goal.
    pub fn steps_from(&self, cell: Cell) -> usize {
        let gaps = self.boxes[..self.count].iter().map(|goal| self.gaps(cell, goal));
        gaps.map(|(rows, cols)| rows.max(cols)).min().unwrap_or(0)
    }

    /// The rows and the columns between `cell` and a box, the short way round.
    #[inline(always)]
    fn gaps(&self, cell: Cell, (low, high, _): &(Cell, Cell, f64)) -> (usize, usize) {
        let gap = |at: usize, low: usize, high: usize, around: usize| {
            let direct = low.saturating_sub(at) + at.saturating_sub(high);
            direct.min(around - (high - low) - direct)
        };
        let rows = gap(cell.row, low.row, high.row, self.around.0);
        (rows, gap(cell.col, low.col, high.col, self.around.1))
    }
}
