//! Which way to move down a field from any point, and the step that best matches that.
//!
//! Within a cell, the heading is that of the cell's best line or step, provided that every cell
//! it can lead into is nearer. Otherwise it aims at the neighbour that the cell's direction names.
//! Either way a traveller only ever enters nearer cells, so it arrives and meets no wall.

use crate::base::{Cell, Point};
use crate::graph::{Orientation, Scheme, Step, Stepper, Wedge};

/// Lines whose distances are within this ratio tie, and the first wins. Otherwise the rounding
/// errors of an any-angle field would decide.
const TIE: f64 = 1e-11;

/// A cell of a field, and the steps that lead from it to neighbours that are no further.
pub(crate) struct Surroundings<'s> {
    stepper: &'s Stepper<'s>,
    orientation: Orientation,
    cell: Cell,
    here: f64,
    /// By direction code.
    distances: [f64; 8],
    costs: [f64; 8],
}

impl<'s> Surroundings<'s> {
    pub fn new(
        stepper: &'s Stepper<'s>,
        orientation: Orientation,
        cell: Cell,
        distance: impl Fn(Cell) -> f64,
    ) -> Self {
        let (graph, here) = (stepper.graph, distance(cell));
        let (mut distances, mut costs) = ([f64::INFINITY; 8], [f64::INFINITY; 8]);
        // A sampled line may pass between a nearer neighbour and a further one.
        let most =
            if graph.properties.any_angle == Some(Scheme::Sampled) { f64::MAX } else { here };
        let is_wanted = |_: &(), next| distance(next) <= most;
        stepper.expand(cell, orientation.reversed(), &mut (), is_wanted, |_, step, next, cost| {
            if !step.is_knight() {
                (distances[usize::from(step.code)], costs[usize::from(step.code)]) =
                    (distance(next), cost);
            }
        });
        Self { stepper, orientation, cell, here, distances, costs }
    }

    fn gets_nearer(&self, step: Step) -> bool {
        self.distances[usize::from(step.code)] < self.here
    }

    /// The offset to where the cell's best line comes from, with any-angle moves. There is none if
    /// a free step from a cell at the same distance is better.
    fn best_line(&self) -> Option<Point> {
        let (mut best, tie) = ((f64::INFINITY, None), TIE * self.here.abs());
        let mut consider = |distance: f64, offset| {
            best = if distance < best.0 - tie { (distance, Some(offset)) } else { best }
        };
        let total = |step: Step| {
            self.distances[usize::from(step.code)] + self.costs[usize::from(step.code)]
        };
        let steps = self.stepper.graph.steps.iter();
        steps
            .clone()
            .filter(|&step| self.gets_nearer(step))
            .for_each(|step| consider(total(step), step.vector()));
        for wedge in (0..8)
            .map(Wedge::after)
            .filter(|it| self.gets_nearer(it.straight) || self.gets_nearer(it.diagonal))
        {
            let codes = [wedge.straight, wedge.diagonal].map(|step| usize::from(step.code));
            let (distances, costs) =
                (codes.map(|code| self.distances[code]), codes.map(|code| self.costs[code]));
            if let Some((distance, t)) =
                self.stepper.cross_wedge((self.cell, wedge), self.orientation, distances, costs)
            {
                consider(distance, wedge.vector(t));
            }
        }
        let is_free = |step: Step| !self.gets_nearer(step) && total(step) == self.here;
        best.1.filter(|_| best.0 <= self.here + 2.0 * tie || !steps.clone().any(is_free))
    }

    /// With any-angle moves, the step that gets nearer and is closest to the best line. One that
    /// touches a corner that the rules say to avoid is the last resort.
    pub fn closest_step(&self) -> Option<Step> {
        let (line, graph) = (self.best_line()?, self.stepper.graph);
        let (row_step, col_step) = graph.cell_size(self.cell.row);
        let on_map = |offset: Point| Point::new(offset.row * row_step, offset.col * col_step);
        let merit = |step: Step| {
            let along = on_map(step.vector()).dot(on_map(line))
                / on_map(step.vector()).norm().max(f64::MIN_POSITIVE);
            let is_clear = along > 0.0 && !self.stepper.touches_corner(self.cell, step);
            (is_clear, along, step)
        };
        let steps = graph.steps.iter().filter(|&step| self.gets_nearer(step)).map(merit);
        let better = |best: (bool, f64, Step), next: (bool, f64, Step)| {
            if (next.0, next.1) > (best.0, best.1 + 1e-6 * best.1.abs()) { next } else { best }
        };
        steps.reduce(better).map(|best| best.2)
    }

    /// How to leave the cell, given the step that its direction names.
    pub fn course(&self, direction: Step) -> Course {
        let is_any_angle = self.stepper.graph.properties.any_angle.is_some();
        let line = is_any_angle.then(|| self.best_line()).flatten().unwrap_or(direction.vector());
        let sign = |part: f64| i8::from(part > 0.0) - i8::from(part < 0.0);
        let (rows, cols) = (sign(line.row), sign(line.col));
        let mut exits =
            [(rows, 0), (0, cols), (rows, cols)].into_iter().filter(|&exit| exit != (0, 0));
        if exits.all(|(rows, cols)| self.gets_nearer(Step::by(rows, cols))) {
            return Course::Along(line);
        }
        // A knight's step goes by way of the nearer of the cells that it crosses.
        let (straight, diagonal) = direction.legs();
        let distance = |step: Step| self.distances[usize::from(step.code)];
        let leg = if distance(diagonal) < distance(straight) { diagonal } else { straight };
        Course::Into(if direction.is_knight() { leg } else { direction })
    }
}

/// How to leave a cell.
pub(crate) enum Course {
    /// Along this vector, from anywhere in the cell.
    Along(Point),
    /// Into this neighbour, without touching any other.
    Into(Step),
}

impl Course {
    /// The unit vector to move along from the point at `offset` from the cell's centre.
    pub fn heading(self, offset: Point) -> Point {
        let vector = match self {
            Self::Along(vector) => vector,
            Self::Into(step) => {
                // The only way into a diagonal neighbour is through the shared corner.
                let target = step.vector() * if step.is_diagonal() { 0.5 } else { 1.0 };
                if target == offset { target } else { target - offset }
            }
        };
        vector * (1.0 / vector.norm())
    }
}
