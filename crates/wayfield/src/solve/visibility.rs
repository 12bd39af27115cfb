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

use super::router::{LegEnds, Router};
use super::scratch::{BucketQueue, Node, NodePool, Scratch, StepRun};
use crate::base::{Cell, Point, Result, Shape, Unwrapped, push, report};
use crate::graph::{Corners, Seed, Stepper};
use crate::index::{BitGrid, Passage};

/// Replaces the line in the router's scratch space, which joins `ends`, by the best between any of
/// `starts` and any of `goals`. Both are sorted.
pub(crate) fn shorten(
    router: &mut Router,
    bits: &BitGrid,
    [starts, goals]: [&[Seed]; 2],
    ends: LegEnds,
) -> Result<LegEnds> {
    let (stepper, graph) = (router.stepper, router.stepper.graph);
    let Scratch { nodes, queue, runs, .. } = &mut *router.scratch;
    let Some(half_cell) =
        graph.properties.uniform_costs.map(|it| it[0] / 2.0).filter(|&it| it > 0.0)
    else {
        return Ok(ends);
    };
    let length: f64 = runs[0].points.windows(2).map(|leg| 2.0 * (leg[1] - leg[0]).norm()).sum();
    let bound = (length + (ends.start.start + ends.goal.start) / half_cell) * (1.0 - 1e-12);
    // Each origin takes a sweep of its own, so the search runs from the side with fewer cells.
    let is_reversed = starts.len() > goals.len();
    let (origins, targets) = if is_reversed { (goals, starts) } else { (starts, goals) };
    let Some(around_origins) = Circle::around(origins.iter()) else { return Ok(ends) };
    let may_be_better =
        |it: &&Seed| around_origins.gap_to(centre(it.cell)) + it.start / half_cell < bound;
    let Some(circle) = Circle::around(targets.iter().filter(may_be_better)) else {
        return Ok(ends);
    };

    let corners = Shape::new(graph.shape.rows + 1, graph.shape.cols + 1);
    nodes.reset(corners)?;
    queue.clear_for_floats();
    let dead_ends = router.indexes.dead_ends(bits, graph.tuning.budget_scale, router.monitor)?;
    let position = |seed: &Seed| bits.position(seed.cell);
    let passage = dead_ends
        .filter(|_| origins.len() == 1)
        .and_then(|it| it.passage(targets.iter().map(position), position(&origins[0])));
    let mut search = Search {
        stepper,
        bits,
        squeezes: graph.properties.corners == Some(Corners::Squeeze),
        passage,
        nodes,
        queue,
        targets,
        circle,
        half_cell,
        bound,
        best: None,
        cones: Vec::new(),
        origin: (0, 0),
        link: Link::Origin(0),
        cost: 0.0,
    };
    for (index, origin) in origins.iter().enumerate() {
        (search.origin, search.link) = (centre(origin.cell), Link::Origin(index));
        search.cost = origin.start / half_cell;
        for down in [-1, 1] {
            if search.cost + circle.gap_to(search.origin) < search.bound {
                search.sweep_cone(down, [f64::NEG_INFINITY, f64::INFINITY])?;
            }
        }
        if index % 64 == 63 {
            report(router.monitor, 0.0)?;
        }
    }
    let position_of = |link| match link {
        Link::Origin(index) => centre(origins[index].cell),
        Link::Corner(index) => corner(corners.cell(index)),
    };
    for expanded in 1_usize.. {
        let Some(cell) = search.queue.pop()? else { break };
        let node = search.nodes.at(cell)?;
        (search.cost, search.origin) = (f64::from_bits(node.cost), corner(cell));
        let (parent, was_closed) = (Link::of(node), std::mem::replace(&mut node.is_closed, true));
        if !was_closed && search.cost + circle.gap_to(search.origin) < search.bound {
            search.link = Link::Corner(corners.index(cell));
            search.expand(position_of(parent))?;
        }
        if expanded.is_multiple_of(256) {
            router.indexes.count_jump_points(2 * 256);
            report(router.monitor, 0.0)?;
        }
    }

    let Some((target, mut link)) = search.best else { return Ok(ends) };
    let mut points = vec![Point::from(target.cell)];
    let origin = loop {
        push(&mut points, on_grid(position_of(link)))?;
        match link {
            Link::Origin(index) => break origins[index],
            Link::Corner(index) => link = Link::of(search.nodes.at(corners.cell(index))?),
        }
    };
    points.dedup();
    if !is_reversed {
        points.reverse();
    }
    runs[0] = StepRun::along(graph, points);
    let (start, goal) = if is_reversed { (target, origin) } else { (origin, target) };
    Ok(LegEnds { start, goal })
}

fn centre(cell: Cell) -> Unwrapped {
    (2 * cell.row as isize + 1, 2 * cell.col as isize + 1)
}

/// The top left corner of `cell`.
fn corner(cell: Cell) -> Unwrapped {
    (2 * cell.row as isize, 2 * cell.col as isize)
}

/// A position in half cells, as a point of the grid.
fn on_grid((y, x): Unwrapped) -> Point {
    Point::centre((y - 1, x - 1)) * 0.5
}

/// Where a line comes from, by its index among the origins or the corners.
#[derive(Clone, Copy)]
enum Link {
    Origin(usize),
    Corner(usize),
}

impl Link {
    fn of(node: &Node) -> Self {
        (if node.code == 0 { Self::Origin } else { Self::Corner })(node.link as usize)
    }

    fn store(self, node: &mut Node) {
        (node.code, node.link) = match self {
            Self::Origin(index) => (0, index as u32),
            Self::Corner(index) => (1, index as u32),
        };
    }
}

/// A circle that holds the centres of some cells.
#[derive(Clone, Copy)]
struct Circle {
    middle: Point,
    radius: f64,
}

impl Circle {
    fn around<'s>(seeds: impl Iterator<Item = &'s Seed>) -> Option<Self> {
        let boxes = seeds.map(|seed| (centre(seed.cell), centre(seed.cell)));
        let (low, high) = boxes.reduce(|(low, high), (it, _)| {
            ((low.0.min(it.0), low.1.min(it.1)), (high.0.max(it.0), high.1.max(it.1)))
        })?;
        let (low, high) = (Point::centre(low), Point::centre(high));
        Some(Self { middle: (low + high) * 0.5, radius: (high - low).norm() / 2.0 })
    }

    /// None of the cells is nearer to `position` than this.
    fn gap_to(self, position: Unwrapped) -> f64 {
        ((self.middle - Point::centre(position)).norm() - self.radius).max(0.0)
    }
}

struct Search<'s> {
    stepper: &'s Stepper<'s>,
    bits: &'s BitGrid,
    squeezes: bool,
    /// The cells that a route may use, if dead ends are known.
    passage: Option<Passage<'s>>,
    nodes: &'s mut NodePool,
    queue: &'s mut BucketQueue,
    targets: &'s [Seed],
    /// It holds the targets that may be better than the first line's.
    circle: Circle,
    /// What a length of 1 costs.
    half_cell: f64,
    /// Only lines shorter than this are of use. Start values count as lengths.
    bound: f64,
    /// The end of the shortest line so far, and its last bend.
    best: Option<(Seed, Link)>,
    /// The parts of a cone that are yet to be swept: how far down each has come, and its slopes.
    cones: Vec<(isize, [f64; 2])>,
    /// The point being expanded, the link to it, and the length of the way there.
    origin: Unwrapped,
    link: Link,
    cost: f64,
}

impl Search<'_> {
    /// Reaches the corners and the targets that a line from `parent` can bend to at the origin.
    fn expand(&mut self, parent: Unwrapped) -> Result<()> {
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
    fn sweep_cone(&mut self, down: isize, slopes: [f64; 2]) -> Result<()> {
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
                (self.bound, self.best) = (total * (1.0 - 1e-12), Some((target, self.link)));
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
        self.link.store(node);
        self.queue.push(total.to_bits(), cell)
    }
}
