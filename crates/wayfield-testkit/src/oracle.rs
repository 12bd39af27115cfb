//! The oracle: one plain Dijkstra, over steps worked out straight from `docs/rules.md`.
//!
//! It shares the engine's data types and none of its code, and it is written to be read.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use wayfield::{Cell, Charge, Corners, Moves, Route, Walk, Wrap};

use crate::World;

type Offset = (isize, isize);

#[rustfmt::skip]
const OFFSETS: [Offset; 16] = [
    (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1),
    (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2),
];
const SLACK: f64 = 1e-9;

/// Whether a field runs from its sources or to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Way {
    From,
    To,
}

/// The right answers for one world.
pub struct Oracle<'w> {
    world: &'w World,
    open: Vec<bool>,
}

impl<'w> Oracle<'w> {
    /// Works out which cells are open. With clearance, that takes time in the square of the cells.
    pub fn new(world: &'w World) -> Self {
        let is_solid = |at: usize| {
            world.passable.as_ref().is_some_and(|passable| !passable[at])
                || world.cost.as_ref().is_some_and(|cost| !cost[at].is_finite())
                || world.height.as_ref().is_some_and(|height| height[at].is_nan())
        };
        let mut oracle =
            Self { world, open: (0..world.shape.cells()).map(|at| !is_solid(at)).collect() };
        if world.rules.clearance > 0.0 {
            let solid: Vec<Cell> = world.cells().filter(|&cell| !oracle.is_open(cell)).collect();
            let least = world.rules.clearance - world.rules.clearance * SLACK;
            let is_clear =
                |cell| solid.iter().all(|&wall| oracle.straight_line(cell, wall) >= least);
            oracle.open = world.cells().map(is_clear).collect();
        }
        oracle
    }

    /// Whether a cell is open, clearance included.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.open[self.index(cell)]
    }

    /// The length of the straight line between two cells, by the spacing at the first.
    pub fn straight_line(&self, from: Cell, to: Cell) -> f64 {
        let gap = |a: usize, b: usize, len: usize, wraps: bool| {
            (if wraps { a.abs_diff(b).min(len - a.abs_diff(b)) } else { a.abs_diff(b) }) as f64
        };
        let (row_step, col_step) = self.world.rules.spacing.at(from.row);
        let (wraps_y, wraps_x) = self.wraps();
        let y = gap(from.row, to.row, self.world.shape.rows, wraps_y) * row_step;
        let x = gap(from.col, to.col, self.world.shape.cols, wraps_x) * col_step;
        (y * y + x * x).sqrt()
    }

    /// Each allowed step out of `from`, as the cell that it leads to and its cost.
    pub fn steps(&self, from: Cell) -> Vec<(Cell, f64)> {
        self.links(from, Way::From).map(|(_, to, cost)| (to, cost)).collect()
    }

    /// The distance of each cell, which is infinite where unreached. Sources are open cells with
    /// their start values.
    pub fn field(&self, sources: &[(Cell, f64)], way: Way, limit: f64) -> Vec<f64> {
        let limit = if limit.is_finite() { limit + limit.abs() * SLACK } else { limit };
        let mut distances = vec![f64::INFINITY; self.open.len()];
        let mut heap: BinaryHeap<_> =
            sources.iter().map(|&(cell, start)| Nearer(start, cell)).collect();
        while let Some(Nearer(distance, cell)) = heap.pop() {
            if distance < distances[self.index(cell)] && distance <= limit {
                distances[self.index(cell)] = distance;
                let links =
                    self.links(cell, way).filter(|link| distances[self.index(link.1)] > distance);
                heap.extend(links.map(|(_, next, cost)| Nearer(distance + cost, next)));
            }
        }
        distances
    }

    /// The direction codes of a field from [`Self::field`].
    pub fn direction(&self, sources: &[(Cell, f64)], way: Way, distances: &[f64]) -> Vec<u8> {
        let distance = |cell| distances[self.index(cell)];
        let back = if way == Way::From { Way::To } else { Way::From };
        let lowest_exact = |cell: Cell, may_use: &dyn Fn(Cell) -> bool| {
            let is_exact = |next, cost| may_use(next) && distance(next) + cost == distance(cell);
            self.links(cell, back).find(|&(_, next, cost)| is_exact(next, cost)).map(|link| link.0)
        };
        let mut codes = vec![255; distances.len()];
        for &(cell, _) in sources.iter().filter(|&&(cell, start)| distance(cell) == start) {
            codes[self.index(cell)] = 254;
        }
        let mut left: Vec<Cell> =
            self.world.cells().filter(|&cell| distance(cell).is_finite()).collect();
        // First the steps to nearer cells; then, round by round, those to cells that have a code.
        for round in 0.. {
            left.retain(|&cell| codes[self.index(cell)] == 255);
            let before = codes.clone();
            for &cell in &left {
                let may_use = |next| match round {
                    0 => distance(next) < distance(cell),
                    _ => before[self.index(next)] != 255,
                };
                codes[self.index(cell)] = lowest_exact(cell, &may_use).unwrap_or(255);
            }
            if round > 0 && codes == before {
                break;
            }
        }
        codes
    }

    /// The index among `sources` of the one where each cell's directions end, or -1.
    pub fn nearest(&self, sources: &[(Cell, f64)], distances: &[f64], codes: &[u8]) -> Vec<i32> {
        let end = |mut cell: Cell| {
            while let Some(&offset) = OFFSETS.get(usize::from(codes[self.index(cell)])) {
                cell = self.moved(cell, offset).expect("directions stay on the grid");
            }
            let standing = (cell, distances[self.index(cell)]);
            sources.iter().position(|&source| source == standing).map_or(-1, |index| index as i32)
        };
        self.world.cells().map(end).collect()
    }

    /// Panics unless `route` takes only allowed steps, and adds up to its stated cost.
    pub fn check_route(&self, route: &Route) {
        let mut sum = 0.0;
        assert!(self.is_open(route.cells()[0]), "the route starts on a blocked cell");
        for pair in route.cells().windows(2) {
            let steps = self.steps(pair[0]).into_iter().filter(|step| step.0 == pair[1]);
            let cost = steps.map(|step| step.1).reduce(f64::min);
            sum += cost.unwrap_or_else(|| panic!("no step leads from {} to {}", pair[0], pair[1]));
        }
        assert!((route.cost() - sum).abs() <= SLACK * sum, "stated {}, but {sum}", route.cost());
    }

    /// The code, far end and cost of each step out of `cell` (`From`), or into it (`To`).
    fn links(&self, cell: Cell, way: Way) -> impl Iterator<Item = (u8, Cell, f64)> {
        (0..16_u8).zip(OFFSETS).filter_map(move |(code, (rows, cols))| {
            let is_a_move = match self.world.rules.moves {
                Moves::Four => rows.abs() + cols.abs() == 1,
                Moves::Eight => code < 8,
                _ => true,
            };
            let other = self.moved(cell, (rows, cols)).filter(|_| is_a_move)?;
            let cost = match way {
                Way::From => self.step_cost(cell, (rows, cols)),
                Way::To => self.step_cost(other, (-rows, -cols)),
            };
            Some((code, other, cost?))
        })
    }

    fn step_cost(&self, from: Cell, offset: Offset) -> Option<f64> {
        let to = self.allowed(from, offset)?;
        let cost = |cell| self.world.cost.as_ref().map_or(1.0, |cost| cost[self.index(cell)]);
        let charge = match (self.world.rules.charge, self.crossed(from, offset)) {
            (Charge::Mean, None) => (cost(from) + cost(to)) / 2.0,
            (Charge::Mean, Some([a, b])) => ((cost(from) + cost(to)) + (cost(a) + cost(b))) / 4.0,
            (_, None) => cost(to),
            (_, Some([a, b])) => (cost(to) + (cost(a) + cost(b))) / 3.0,
        };
        let (length, rise) = (self.length(from, offset), self.rise(from, to));
        let slope = if rise == 0.0 { 0.0 } else { rise / length };
        let amount = match self.world.rules.walk {
            None => length,
            Some(Walk::Tobler) => 0.6 * length * (3.5 * (slope + 0.05).abs()).exp(),
            Some(_) if rise >= 0.0 => 0.72 * length + 6.0 * rise,
            Some(_) if slope >= -0.2125 => 0.72 * length + 1.9998 * rise,
            Some(_) => 0.72 * length - 1.9998 * rise,
        };
        Some(amount * charge).filter(|cost| cost.is_finite())
    }

    /// Where a step leads, if it is allowed.
    fn allowed(&self, from: Cell, offset @ (rows, cols): Offset) -> Option<Cell> {
        let (rules, to) = (&self.world.rules, self.moved(from, offset)?);
        let within = |value: f64, limit: Option<f64>| limit.is_none_or(|l| value <= l + l * SLACK);
        let rise = self.rise(from, to);
        let steepest = rules.max_slope.filter(|&degrees| degrees < 90.0);
        let steepest =
            steepest.map(|degrees| self.length(from, offset) * degrees.to_radians().tan());
        let mut is_allowed = self.is_open(from)
            && self.is_open(to)
            && within(rise, rules.max_climb)
            && within(-rise, rules.max_drop)
            && within(rise.abs(), steepest);
        if rows.abs() == 1 && cols.abs() == 1 {
            let beside = [self.moved(from, (rows, 0))?, self.moved(from, (0, cols))?];
            let open = beside.into_iter().filter(|&cell| self.is_open(cell)).count();
            is_allowed &= match rules.corners {
                Corners::Avoid => open == 2,
                Corners::Cut => open >= 1,
                _ => true,
            };
        }
        if let Some(crossed) = self.crossed(from, offset) {
            let can_walk = |first: Offset| {
                let second = (rows - first.0, cols - first.1);
                self.allowed(from, first)
                    .and_then(|half_way| self.allowed(half_way, second))
                    .is_some()
            };
            is_allowed &= crossed.iter().all(|&cell| self.is_open(cell))
                && crossings(offset).into_iter().any(can_walk);
        }
        is_allowed.then_some(to)
    }

    /// The two cells that a knight's step crosses.
    fn crossed(&self, from: Cell, offset: Offset) -> Option<[Cell; 2]> {
        let [a, b] = Some(crossings(offset)).filter(|_| (offset.0 * offset.1).abs() == 2)?;
        Some([self.moved(from, a)?, self.moved(from, b)?])
    }

    fn length(&self, from: Cell, offset @ (rows, cols): Offset) -> f64 {
        let rules = &self.world.rules;
        let hypot =
            |y: f64, x: f64| if y == 0.0 || x == 0.0 { y + x } else { (y * y + x * x).sqrt() };
        let (rows, cols) = (rows.abs() as f64, cols.abs() as f64);
        match (rules.spacing.uniform(), rules.diagonal) {
            (Some((side, _)), Some(diagonal)) if rows == 1.0 && cols == 1.0 => side * diagonal,
            (Some((y, x)), _) if y == x => x * hypot(rows, cols),
            _ => {
                let to = self.moved(from, offset).expect("the step stays on the grid");
                let (here, there) = (rules.spacing.at(from.row), rules.spacing.at(to.row));
                hypot(rows * ((here.0 + there.0) / 2.0), cols * ((here.1 + there.1) / 2.0))
            }
        }
    }

    fn rise(&self, from: Cell, to: Cell) -> f64 {
        self.world.height.as_ref().map_or(0.0, |h| h[self.index(to)] - h[self.index(from)])
    }

    fn moved(&self, cell: Cell, (rows, cols): Offset) -> Option<Cell> {
        let along = |position: isize, len: usize, wraps: bool| {
            let len = len as isize;
            (wraps || (0..len).contains(&position)).then(|| position.rem_euclid(len) as usize)
        };
        let (shape, (wraps_y, wraps_x)) = (self.world.shape, self.wraps());
        let row = along(cell.row as isize + rows, shape.rows, wraps_y)?;
        Some(Cell { row, col: along(cell.col as isize + cols, shape.cols, wraps_x)? })
    }

    fn wraps(&self) -> (bool, bool) {
        let wrap = self.world.rules.wrap;
        (wrap == Wrap::Y || wrap == Wrap::Xy, wrap == Wrap::X || wrap == Wrap::Xy)
    }

    fn index(&self, cell: Cell) -> usize {
        cell.row * self.world.shape.cols + cell.col
    }
}

fn crossings((rows, cols): Offset) -> [Offset; 2] {
    if rows.abs() == 2 {
        [(rows / 2, 0), (rows / 2, cols)]
    } else {
        [(0, cols / 2), (rows, cols / 2)]
    }
}

/// A heap entry that puts the least distance first.
struct Nearer(f64, Cell);

impl Ord for Nearer {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.total_cmp(&self.0)
    }
}

impl PartialOrd for Nearer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Nearer {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Nearer {}
