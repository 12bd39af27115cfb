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
    /// Whether a link leads for free to a cell at the same distance.
    has_free_link: bool,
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
        let is_sampled = graph.properties.any_angle == Some(Scheme::Sampled);
        let most = if is_sampled { f64::INFINITY } else { here };
        let is_wanted = |_: &(), next| distance(next) <= most;
        stepper.expand(cell, orientation.reversed(), &mut (), is_wanted, |_, step, next, cost| {
            if !step.is_knight() {
                (distances[usize::from(step.code)], costs[usize::from(step.code)]) =
                    (distance(next), cost);
            }
        });
        let mut links = graph.links.at(cell, orientation.reversed()).iter();
        let has_free_link = links.any(|link| {
            distance(link.to) == here && stepper.precision.sum(here, link.cost) == here
        });
        Self { stepper, orientation, cell, here, distances, costs, has_free_link }
    }

    /// The distance that a step to a neighbour would give the cell.
    fn total(&self, step: Step) -> f64 {
        self.distances[usize::from(step.code)] + self.costs[usize::from(step.code)]
    }

    /// The offset to where the cell's best line comes from, with any-angle moves. There is none if
    /// a free step from a cell at the same distance is better.
    fn best_line(&self) -> Option<Point> {
        let (mut least, mut nearest, tie) = (f64::INFINITY, None, TIE * self.here.abs());
        let mut is_on_flat = self.has_free_link;
        for step in (0..8).map(Step::of) {
            if !self.gets_nearer(step) {
                is_on_flat |= self.total(step) == self.here;
            } else if self.total(step) < least - tie {
                (least, nearest) = (self.total(step), Some(step));
            }
        }
        let nearest = nearest?;
        // Where all directions cost alike, a line beside the best step is as good as any.
        let is_isotropic = self.stepper.graph.properties.any_angle == Some(Scheme::Isotropic);
        let count = if is_isotropic && !is_on_flat { 2 } else { 8 };
        let mut line = nearest.vector();
        for wedge in (0..count).map(|turn| Wedge::after(nearest.code + 7 + turn)) {
            let codes = [wedge.straight, wedge.diagonal].map(|step| usize::from(step.code));
            let (distances, costs) =
                (codes.map(|it| self.distances[it]), codes.map(|it| self.costs[it]));
            if distances[0].min(distances[1]) < self.here
                && let Some((distance, t)) =
                    self.stepper.cross_wedge((self.cell, wedge), self.orientation, distances, costs)
                && distance < least - tie
            {
                (least, line) = (distance, wedge.vector(t));
            }
        }
        // The best line may have passed a neighbour that a limit has since left unreached.
        let is_cut = |at: usize| self.distances[at].is_infinite() && self.costs[at].is_finite();
        (!is_on_flat || (0..8).any(is_cut) || least <= self.here + 2.0 * tie).then_some(line)
    }

    /// With any-angle moves, the step that gets nearer and is closest to the best line. One that
    /// touches a corner that the rules say to avoid is the last resort.
    pub fn closest_step(&self) -> Option<Step> {
        let (line, graph) = (self.best_line()?, self.stepper.graph);
        let (row_step, col_step) = graph.cell_size(self.cell.row);
        let weighted = Point::new(line.row * row_step * row_step, line.col * col_step * col_step);
        let mut best = ((false, f64::NEG_INFINITY), None);
        for step in (0..8).map(Step::of).filter(|&step| self.gets_nearer(step)) {
            let along = step.vector().dot(weighted)
                / graph.step_length(step, self.cell.row).max(f64::MIN_POSITIVE);
            let is_clear =
                || !graph.properties.has_blocked || !self.stepper.touches_corner(self.cell, step);
            // A clear margin keeps rounding from deciding between two steps.
            if (along > 0.0, along) > best.0
                && let merit = (along > 0.0 && is_clear(), along)
                && merit > best.0
            {
                best = ((merit.0, along + 1e-6 * along.abs()), Some(step));
            }
        }
        best.1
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
        Course::Into(if direction.is_knight() { self.first_leg(direction) } else { direction })
    }

    /// The first of two steps that stand in for a knight's step. It gets nearer if either does.
    pub fn first_leg(&self, knight: Step) -> Step {
        let (straight, diagonal) = knight.legs();
        let rank = |first: Step, second: Step| {
            let cost = |cell, step| self.stepper.cost_into(cell, step, self.orientation);
            let between = self.stepper.graph.neighbour(self.cell, first).unwrap_or(self.cell);
            (!self.gets_nearer(first), cost(self.cell, first) + cost(between, second))
        };
        if rank(diagonal, straight) < rank(straight, diagonal) { diagonal } else { straight }
    }

    /// Whether `step` leads to a neighbour that is nearer.
    pub fn gets_nearer(&self, step: Step) -> bool {
        self.distances[usize::from(step.code)] < self.here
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
