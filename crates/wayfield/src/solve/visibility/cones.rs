//! Finding the corners and the targets that a line can go on to.
//!
//! A shortest line bends only at corners, and only around the wall there. So from each corner, the
//! search looks only into the cone between the way that it came and that wall. It finds the corners
//! in sight by sweeping the cone row by row, and splitting it wherever walls cast shadows.
//!
//! ```text
//! S                 the line from S bends at o, towards the wall,
//!    .              so only the corners in the cone (:) can come next
//! # # # o
//! # # # : :
//! # # # : : :
//! ```
//!
//! Slopes are quotients of whole numbers of half cells, so equal slopes are equal floats.

use super::half_cells::{Circle, centre, on_grid};
use crate::base::{Cell, Point, Result, Unwrapped, push};
use crate::graph::{Seed, Stepper};
use crate::index::{BitGrid, Passage};
use crate::solve::scratch::{BucketQueue, Node, NodePool};

/// Where a line comes from, by its index among the origins or the corners.
#[derive(Clone, Copy)]
pub(super) enum Parent {
    Origin(usize),
    Corner(usize),
}

impl Parent {
    pub fn of(node: &Node) -> Self {
        (if node.code == 0 { Self::Origin } else { Self::Corner })(node.link as usize)
    }

    fn store(self, node: &mut Node) {
        (node.code, node.link) = match self {
            Self::Origin(index) => (0, index as u32),
            Self::Corner(index) => (1, index as u32),
        };
    }
}

pub(super) struct Search<'s> {
    pub stepper: &'s Stepper<'s>,
    pub bits: &'s BitGrid,
    pub squeezes: bool,
    /// The cells that a route may use, if dead ends are known.
    pub passage: Option<Passage<'s>>,
    pub nodes: &'s mut NodePool,
    pub queue: &'s mut BucketQueue,
    pub targets: &'s [Seed],
    /// It holds the targets that may be better than the first line's.
    pub circle: Circle,
    /// What a length of 1 costs.
    pub half_cell: f64,
    /// Only lines shorter than this are of use. Start values count as lengths.
    pub bound: f64,
    /// The end of the shortest line so far, and its last bend.
    pub best: Option<(Seed, Parent)>,
    /// The parts of a cone that are yet to be swept: how far down each has come, and its slopes.
    pub cones: Vec<(isize, [f64; 2])>,
    /// The point being expanded, what names it as a parent, and the length of the way there.
    pub origin: Unwrapped,
    pub parent: Parent,
    pub cost: f64,
}

impl Search<'_> {
    /// Reaches the corners and the targets that a line from `parent` can bend to at the origin.
    pub fn expand(&mut self, parent: Unwrapped) -> Result<()> {
        let (dy, dx) = (self.origin.0 - parent.0, self.origin.1 - parent.1);
        let slope = dx as f64 / dy.abs() as f64;
        let walls = self.walls_at(self.origin);
        for (wall_y, wall_x) in [(-1, -1), (-1, 1), (1, -1), (1, 1)]
            .into_iter()
            .zip(0..)
            .filter(|it| walls >> it.1 & 1 != 0)
            .map(|it| it.0)
        {
            // The line may turn until it runs along the wall's vertical edge, or its horizontal one.
            let (down, edge_slope, edge) = match (dx * wall_x < 0, dy * wall_y < 0) {
                (true, false) => (wall_y, 0.0, (wall_y, 0)),
                (false, true) => (-wall_y, wall_x as f64 * f64::INFINITY, (0, wall_x)),
                _ => continue,
            };
            let cone = [slope.min(edge_slope), slope.max(edge_slope)];
            self.sweep_cone(down, cone)?;
            self.follow_edge(edge)?;
        }
        Ok(())
    }

    /// A bit for each blocked cell around a corner, in row-major order.
    #[inline(always)]
    fn walls_at(&self, (y, x): Unwrapped) -> u64 {
        let two = |row| !self.bits.open_from((row, x / 2 - 1)) & 3;
        two(y / 2 - 1) | two(y / 2) << 2
    }

    /// Reaches the corners along the grid line that leads from the origin by `step`.
    fn follow_edge(&mut self, step: Unwrapped) -> Result<()> {
        // The two cells on either side of the line ahead.
        let ahead = match step {
            (-1, _) => 0b0011,
            (1, _) => 0b1100,
            (_, -1) => 0b0101,
            _ => 0b1010,
        };
        let (mut at, mut walls) = (self.origin, self.walls_at(self.origin));
        for count in 1_usize.. {
            if walls & ahead == ahead
                || (count.is_multiple_of(8) && self.total_by(Point::centre(at)) >= self.bound)
            {
                break;
            }
            at = (at.0 + 2 * step.0, at.1 + 2 * step.1);
            walls = self.walls_at(at);
            match walls {
                0b0110 | 0b1001 if !self.squeezes => break,
                0b0110 | 0b1001 | 1 | 2 | 4 | 8 => self.reach(at)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Reaches the corners in sight between two slopes, upward (-1) or `down` (1) from the origin.
    pub fn sweep_cone(&mut self, down: isize, slopes: [f64; 2]) -> Result<()> {
        let (y, x) = self.origin;
        let spread = (self.bound - self.cost) as isize / 2 + 2;
        let widest = (
            (x / 2 - spread).max(0),
            (x / 2 + spread).min(self.stepper.graph.shape.cols as isize - 1),
        );
        push(&mut self.cones, (0, slopes))?;
        while let Some((near, [low, high])) = self.cones.pop() {
            // The row of cells between the grid lines that are `near` and `far` from the origin.
            let far = if near == 0 { 2 - y % 2 } else { near + 2 };
            let row = (y + down * far) / 2 - isize::from(down > 0);
            if !(0..self.stepper.graph.shape.rows as isize).contains(&row)
                || (near % 8 >= 6 && self.is_too_far(down * near, [low, high]))
            {
                continue;
            }
            let col_at = |slope: f64, rows: isize| {
                if rows == 0 { x / 2 } else { (x as f64 + slope * rows as f64) as isize / 2 }
            };
            let (mut col, last) =
                ((col_at(low, near) - 1).max(widest.0), col_at(high, near).min(widest.1));
            let lit = (
                (col_at(low, far) - 1).min(col).max(widest.0),
                col_at(high, far).saturating_add(1).max(last).min(widest.1),
            );
            while col <= last {
                let blocked = self.bits.open_from((row, col)).trailing_zeros().min(56);
                if blocked > 0 {
                    col += blocked as isize;
                    continue;
                }
                let run = self.bits.open_run((row, col), lit);
                col = run.1 + 2;
                let (left, right) = ((2 * run.0 - x) as f64, (2 * run.1 + 2 - x) as f64);
                // A ray that only grazes a wall goes on from that wall's corner, so it is dropped here.
                let (low, high) = (low.max(left / near as f64), high.min(right / near as f64));
                if low < high {
                    self.reach_targets(row as usize, run);
                    let cone = [low.max(left / far as f64), high.min(right / far as f64)];
                    self.reach_corners(y + down * far, run, cone)?;
                    if cone[0] < cone[1] {
                        push(&mut self.cones, (far, cone))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes the line to any target among the cells of `run` that it is in sight of and is shorter.
    #[inline(always)]
    fn reach_targets(&mut self, row: usize, run: (isize, isize)) {
        let [first, last] = [run.0, run.1].map(|col| Cell::new(row, col.max(0) as usize));
        let from_first = &self.targets[self.targets.partition_point(|it| it.cell < first)..];
        for &target in from_first.iter().take_while(|it| it.cell <= last) {
            let way = Point::centre(centre(target.cell)) - Point::centre(self.origin);
            let total = self.cost + way.norm() + target.start / self.half_cell;
            if total < self.bound
                && self.stepper.is_in_line_of_sight(on_grid(self.origin), target.cell.into())
            {
                (self.bound, self.best) = (total * (1.0 - 1e-12), Some((target, self.parent)));
            }
        }
    }

    /// Reaches the corners on the grid line `y` that bound the cells of `run` and lie in `cone`.
    #[inline(always)]
    fn reach_corners(&mut self, y: isize, run: (isize, isize), cone: [f64; 2]) -> Result<()> {
        for first in (run.0..=run.1 + 1).step_by(56) {
            let [above, below] =
                [y / 2 - 1, y / 2].map(|row| !self.bits.open_from((row, first - 1)));
            let [a, b, c, d] = [above, above >> 1, below, below >> 1];
            let is_single = (a ^ b ^ c ^ d) & !(a & b) & !(c & d);
            let is_pinch = if self.squeezes { (a ^ b) & (a ^ c) & !(a ^ d) } else { 0 };
            let mut corners = (is_single | is_pinch) & ((1 << (run.1 + 2 - first).min(56)) - 1);
            while corners != 0 {
                let x = 2 * (first + corners.trailing_zeros() as isize);
                corners &= corners - 1;
                if (cone[0]..=cone[1])
                    .contains(&((x - self.origin.1) as f64 / (y - self.origin.0).abs() as f64))
                {
                    self.reach((y, x))?;
                }
            }
        }
        Ok(())
    }

    /// Whether every line through a cone, `rows` below the origin, is too long to be of use.
    fn is_too_far(&self, rows: isize, [low, high]: [f64; 2]) -> bool {
        let (origin, depth) = (Point::centre(self.origin), rows.abs() as f64);
        let to_middle = self.circle.middle - origin;
        let best_slope = to_middle.col / (depth + (to_middle.row - rows as f64).abs());
        self.total_by(origin + Point::new(rows as f64, best_slope.clamp(low, high) * depth))
            >= self.bound
    }

    /// The length of the way to the origin, then straight to `point`, and at least on to a target.
    fn total_by(&self, point: Point) -> f64 {
        self.cost
            + (point - Point::centre(self.origin)).norm()
            + ((self.circle.middle - point).norm() - self.circle.radius)
    }

    /// Queues a corner that the origin sees, unless it was reached as cheaply before.
    fn reach(&mut self, corner: Unwrapped) -> Result<()> {
        let cost = self.cost + (Point::centre(corner) - Point::centre(self.origin)).norm();
        let total = cost + self.circle.gap_to(corner);
        if total >= self.bound {
            return Ok(());
        }
        let cell = Cell::new(corner.0 as usize / 2, corner.1 as usize / 2);
        if let Some(passage) = &self.passage {
            // The cell below and to the right of the corner, and the three others that touch it.
            let position = self.bits.position(cell);
            let around = [0, 1, self.bits.width, self.bits.width + 1].map(|back| position - back);
            if !around.into_iter().any(|it| self.bits.is_open(it) && passage.has(it)) {
                return Ok(());
            }
        }
        let node = self.nodes.at(cell)?;
        if node.is_closed || cost.to_bits() >= node.cost {
            return Ok(());
        }
        node.cost = cost.to_bits();
        self.parent.store(node);
        self.queue.push(total.to_bits(), cell)
    }
}
