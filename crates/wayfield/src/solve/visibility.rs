//! Exactly shortest lines among walls: A* over the corners of the walls.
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
//! Coordinates are in half cells from the grid's top left corner, so corners are even and centres
//! odd. Slopes are quotients of such integers, so equal slopes are equal floats.

use super::router::Router;
use super::scratch::{BucketQueue, NodePool, Scratch};
use crate::base::{Cell, Point, Result, Shape, Unwrapped, push, report};
use crate::graph::Corners;
use crate::index::{BitGrid, Passage};

/// The parent of the corners that the start sees.
const START: u32 = u32::MAX;

/// Replaces the line in the router's scratch space, from one centre to another, by a shortest one.
pub(crate) fn shorten(router: &mut Router, bits: &BitGrid) -> Result<()> {
    let (stepper, shape) = (router.stepper, router.stepper.graph.shape);
    let Scratch { nodes, queue, points, .. } = &mut *router.scratch;
    let [first, _, .., last] = points[..] else { return Ok(()) };
    let length: f64 = points.windows(2).map(|leg| 2.0 * (leg[1] - leg[0]).norm()).sum();
    let [start, goal] =
        [first, last].map(|it| ((2.0 * it.row) as isize + 1, (2.0 * it.col) as isize + 1));
    let corners = Shape::new(shape.rows + 1, shape.cols + 1);
    let corner_at = |cell: Cell| (2 * cell.row as isize, 2 * cell.col as isize);
    let parent_at =
        |link: u32| if link == START { start } else { corner_at(corners.cell(link as usize)) };
    let point = |(y, x): Unwrapped| Point::centre((y - 1, x - 1)) * 0.5;
    nodes.reset(corners)?;
    queue.clear_for_floats();
    let squeezes = stepper.graph.properties.corners == Some(Corners::Squeeze);
    let budget_scale = stepper.graph.tuning.budget_scale;
    let position = |(y, x): Unwrapped| bits.position(Cell::new(y as usize / 2, x as usize / 2));
    let dead_ends = router.indexes.dead_ends(bits, budget_scale, router.monitor)?;
    let passage =
        dead_ends.and_then(|it| it.passage([position(start)].into_iter(), position(goal)));
    let (bound, cones) = (length * (1.0 - 1e-12), Vec::new());
    let mut search = Search {
        bits,
        shape,
        squeezes,
        passage,
        nodes,
        queue,
        goal,
        bound,
        cones,
        origin: start,
        link: START,
        cost: 0.0,
    };

    if !stepper.is_in_line_of_sight(first, last) {
        [-1, 1]
            .into_iter()
            .try_for_each(|down| search.sweep_cone(down, [f64::NEG_INFINITY, f64::INFINITY]))?;
        for expanded in 1_usize.. {
            let Some(cell) = search.queue.pop()? else { return Ok(()) };
            let node = search.nodes.at(cell)?;
            if std::mem::replace(&mut node.is_closed, true) {
                continue;
            }
            let parent = parent_at(node.link);
            (search.cost, search.origin) = (f64::from_bits(node.cost), corner_at(cell));
            search.link = corners.index(cell) as u32;
            // The estimate is the straight line to the goal, so the first corner to see it is the best.
            if search.expand(parent)? && stepper.is_in_line_of_sight(point(search.origin), last) {
                break;
            }
            if expanded.is_multiple_of(256) {
                router.indexes.count_jump_points(2 * 256);
                report(router.monitor, 0.0)?;
            }
        }
    }
    points.clear();
    push(points, last)?;
    while search.link != START {
        push(points, point(parent_at(search.link)))?;
        search.link = search.nodes.at(corners.cell(search.link as usize))?.link;
    }
    push(points, first)?;
    points.reverse();
    Ok(())
}

struct Search<'s> {
    bits: &'s BitGrid,
    shape: Shape,
    squeezes: bool,
    /// The cells that a route may use, if dead ends are known.
    passage: Option<Passage<'s>>,
    nodes: &'s mut NodePool,
    queue: &'s mut BucketQueue,
    goal: Unwrapped,
    /// Only lines shorter than this are of use.
    bound: f64,
    /// The parts of a cone that are yet to be swept: how far down each has come, and its slopes.
    cones: Vec<(isize, [f64; 2])>,
    /// The point being expanded, its index among the corners, and the length of the way there.
    origin: Unwrapped,
    link: u32,
    cost: f64,
}

impl Search<'_> {
    /// Reaches the corners that a line from `parent` can bend to at the origin. It tells whether
    /// the goal lies in such a direction.
    fn expand(&mut self, parent: Unwrapped) -> Result<bool> {
        let (dy, dx) = (self.origin.0 - parent.0, self.origin.1 - parent.1);
        let (slope, mut faces_goal) = (dx as f64 / dy.abs() as f64, false);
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
            let (goal_y, goal_x) =
                ((self.goal.0 - self.origin.0) * down, self.goal.1 - self.origin.1);
            faces_goal |=
                goal_y > 0 && (cone[0]..=cone[1]).contains(&(goal_x as f64 / goal_y as f64));
        }
        Ok(faces_goal)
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
    fn sweep_cone(&mut self, down: isize, slopes: [f64; 2]) -> Result<()> {
        let (y, x) = self.origin;
        let spread = (self.bound - self.cost) as isize / 2 + 2;
        let widest = ((x / 2 - spread).max(0), (x / 2 + spread).min(self.shape.cols as isize - 1));
        push(&mut self.cones, (0, slopes))?;
        while let Some((near, [low, high])) = self.cones.pop() {
            // The row of cells between the grid lines that are `near` and `far` from the origin.
            let far = if near == 0 { 2 - y % 2 } else { near + 2 };
            let row = (y + down * far) / 2 - isize::from(down > 0);
            if !(0..self.shape.rows as isize).contains(&row)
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
        let beyond = (self.goal.0 - self.origin.0 - rows).abs() as f64;
        let best_slope = (self.goal.1 - self.origin.1) as f64 / (depth + beyond);
        self.total_by(origin + Point::new(rows as f64, best_slope.clamp(low, high) * depth))
            >= self.bound
    }

    /// The length of the way to the origin, then straight to `point` and straight to the goal.
    fn total_by(&self, point: Point) -> f64 {
        self.cost
            + (point - Point::centre(self.origin)).norm()
            + (Point::centre(self.goal) - point).norm()
    }

    /// Queues a corner that the origin sees, unless it was reached as cheaply before.
    fn reach(&mut self, corner: Unwrapped) -> Result<()> {
        let cost = self.cost + (Point::centre(corner) - Point::centre(self.origin)).norm();
        let total = cost + (Point::centre(self.goal) - Point::centre(corner)).norm();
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
        (node.cost, node.link) = (cost.to_bits(), self.link);
        self.queue.push(total.to_bits(), cell)
    }
}
