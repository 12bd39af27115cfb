//! Jump point search with block scans, after Harabor and Grastien (2011 and 2014).
//!
//! On a uniform grid, most cells offer nothing that a route could not have done sooner. So the
//! search sweeps diagonally, scans straight runs off each cell of the sweep a word at a time, and
//! queues only the cells where a run may have to turn.
//!
//! ```text
//! S . . . . . . .       * the sweep
//! . * - - - o . .       - its runs
//! . . * - # . . .       o a jump point: past the wall, a route may turn south
//! ```
//!
//! The sweep glides over the cells whose runs are known to find nothing. A scan also stops, and is
//! queued to go on later, once it leads far out of the way. So a short query takes no longer on a
//! vast open grid than on a small one.
//!
//! A few cells may cost more than the rest. Scans stop on the rough ground around those, where the
//! search takes every step, as A* does.

use super::router::{Router, SearchResult};
use super::scratch::{BucketQueue, NodePool, Scratch};
use crate::base::{Cell, REPORT_EVERY, Result, report, reserve};
use crate::graph::{Graph, Line, Orientation, STEPS, Seed, Step, Stepper};
use crate::index::{BitGrid, FROM_NOWHERE, LandmarkBound, MoveSet, Passage, STRAIGHT};

/// It takes a few starts, and one more for every so many cells of the grid. Each start may sweep its
/// surroundings anew, so other searches are faster with more.
const FEW_STARTS: usize = 16;
const CELLS_PER_START: usize = 128;
/// The cells that one load of stops is sure to cover.
const BLOCK: usize = 56;
/// A bucket of the queue is 1/128 of a step wide.
const BUCKET_SHIFT: u32 = STRAIGHT.ilog2() - 7;
/// After this many steps, a sweep looks at each pause whether it has gone too far.
const SHORT_SWEEP: usize = 8;
/// The most steps between two pauses.
const LONGEST_GLIDE: usize = 32;
/// A field settles about so many cells in the time that a jump point takes to expand.
const CELLS_PER_JUMP_POINT: usize = 16;

/// Landmarks only slow down a search that expands fewer jump points than this.
const BEFORE_LANDMARKS: usize = 8;

/// The most starts that a search takes on `graph`.
pub(crate) fn most_starts(graph: &Graph) -> usize {
    FEW_STARTS + graph.shape.cells() / CELLS_PER_START
}

/// Finds a shortest leg from any of the sorted `starts` to `goal`, for a search that runs this way.
/// It leaves the steps in the router's scratch space, and returns their first cell. It gives up
/// after expanding `budget` jump points.
pub(crate) fn search(
    bits: &BitGrid,
    router: &mut Router,
    (starts, end): (&[Seed], Seed),
    orientation: Orientation,
    budget: usize,
) -> Result<SearchResult<Cell>> {
    let (stepper, graph, goal) = (router.stepper, router.stepper.graph, end.cell);
    let plain_costs = graph.properties.plain_costs.unwrap_or_default();
    let Scratch { nodes, queue, steps, .. } = &mut *router.scratch;
    steps.clear();
    let goal_places = [0, 2, 4, 6].map(|code| bits.place(goal, code));
    let mut search = Search {
        bits,
        stepper,
        orientation,
        plain_costs,
        landmarks: None,
        per_cost: STRAIGHT as f64 / plain_costs[0],
        nodes,
        queue,
        goal,
        goal_places,
        passage: None,
        parent: 0,
        horizon: 0,
    };

    let nearest = starts.iter().map(|start| start.cell).min_by_key(|&cell| search.estimate(cell));
    let Some(nearest) = nearest else { return Ok(SearchResult::NotConnected) };
    let (codes, counts) = between(bits.moves, nearest, goal);
    if bits.is_clear(nearest, Line::new(codes, counts)) {
        reserve(steps, counts[0] + counts[1])?;
        steps.extend(Line::new(codes, counts).steps());
        return Ok(SearchResult::Found(nearest));
    }

    if let Some(dead_ends) =
        router.indexes.dead_ends(bits, graph.tuning.budget_scale, router.monitor)?
    {
        let positions = starts.iter().map(|start| bits.position(start.cell));
        search.passage = dead_ends.passage(positions, bits.position(goal));
        if search.passage.is_none() && starts.len() == 1 {
            return Ok(SearchResult::NotConnected);
        }
    }
    search.nodes.reset(graph.shape)?;
    search.queue.clear(BUCKET_SHIFT);
    starts.iter().try_for_each(|start| search.reach(start.cell, 0, FROM_NOWHERE))?;
    let mut expanded = 0;
    // The slack allows for the rounding of a diagonal step.
    let limit = router.limit * search.per_cost * (1.0 + 1e-8);
    let limit = if plain_costs[0] > 0.0 { limit as u64 } else { u64::MAX };
    while let Some(cell) = search.queue.pop()?.filter(|_| search.queue.level() <= limit) {
        if cell == goal {
            router.indexes.count_jump_points(expanded);
            let start = search.trace(steps)?;
            if search.landmarks.is_none() && expanded >= BEFORE_LANDMARKS {
                router.count_unguided_work(expanded * CELLS_PER_JUMP_POINT)?;
            }
            return Ok(SearchResult::Found(start));
        }
        let node = search.nodes.at(cell)?;
        if std::mem::replace(&mut node.is_closed, true) {
            continue;
        }
        let (cost, code) = (node.cost, node.code);
        search.expand(cell, cost, code)?;
        expanded += 1;
        if expanded == BEFORE_LANDMARKS && plain_costs[0] > 0.0 {
            search.landmarks = router.indexes.landmarks_to(&[end], orientation);
        }
        if expanded == budget {
            return Ok(SearchResult::GaveUp);
        }
        if expanded.is_multiple_of(REPORT_EVERY) {
            report(router.monitor, 0.0)?;
        }
    }
    Ok(SearchResult::NotConnected)
}

struct Search<'s> {
    bits: &'s BitGrid,
    stepper: &'s Stepper<'s>,
    orientation: Orientation,
    /// The cost of each step off rough ground, by its code.
    plain_costs: [f64; 8],
    landmarks: Option<LandmarkBound>,
    /// What a cost of 1 is in the whole numbers of the search.
    per_cost: f64,
    nodes: &'s mut NodePool,
    queue: &'s mut BucketQueue,
    goal: Cell,
    /// The goal's place among the stops of each straight direction.
    goal_places: [usize; 4],
    /// Jump points outside this are left out. No shortest route has one, and the others are taken
    /// in the same order without them, so the route is the same.
    passage: Option<Passage<'s>>,
    /// The jump point being expanded, as a row-major index.
    parent: u32,
    /// Scans pause where a route through them would cost more than this.
    horizon: u64,
}

impl Search<'_> {
    #[inline(always)]
    fn expand(&mut self, cell: Cell, cost: u64, came_by: u8) -> Result<()> {
        let bits = self.bits;
        self.parent = (cell.row * bits.width + cell.col) as u32;
        self.horizon = self.queue.level().saturating_mul(2);
        if bits.is_rough(bits.position(cell)) {
            return self.take_every_step(cell, cost);
        }
        let mut onward = bits.table[usize::from(came_by)][bits.square(bits.position(cell))];
        if came_by == FROM_NOWHERE {
            onward &= !self.steps_of_other_starts(cell);
        }
        let (mut sweeps, mut runs) = (onward & bits.moves.sweeps(), onward & !bits.moves.sweeps());
        while runs != 0 {
            self.run(cell, cost, runs.trailing_zeros() as u8)?;
            runs &= runs - 1;
        }
        while sweeps != 0 {
            self.sweep(cell, cost, sweeps.trailing_zeros() as u8)?;
            sweeps &= sweeps - 1;
        }
        Ok(())
    }

    /// Reaches each neighbour of a rough cell.
    #[inline(never)]
    fn take_every_step(&mut self, cell: Cell, cost: u64) -> Result<()> {
        let mut outcome = Ok(());
        let may_fall = |search: &Self, next| search.nodes.cost(next) > cost;
        // Only a borrowed layer that changes can pass this, and sums could then overflow.
        let most = self.stepper.graph.properties.costs.spread() * (1.0 + 1e-9);
        self.stepper.expand(cell, self.orientation, self, may_fall, |search, step, next, dear| {
            let plain = if step.is_diagonal() { search.bits.diagonal } else { STRAIGHT };
            let weight = dear / search.plain_costs[usize::from(step.code % 8)];
            let scaled = plain as f64 * weight.min(most);
            if let Err(error) = search.reach(next, cost + (scaled + 0.5) as u64, step.code) {
                outcome = Err(error);
            }
        });
        outcome
    }

    /// The steps out of a start that lead to another start, or to a cell that a straight step from
    /// another start leads to. Leaving them out keeps an area from being swept once for each cell.
    #[inline(never)]
    fn steps_of_other_starts(&self, cell: Cell) -> u8 {
        let is_start = |code: &u8| {
            let next = moved(cell, *code, 1);
            self.bits.is_open(self.bits.position(next)) && self.nodes.cost(next) == 0
        };
        let starts = (0..8).filter(is_start).fold(0_u8, |starts, code| starts | 1 << code);
        let straight = starts & 0b0101_0101;
        starts | straight.rotate_left(1) | straight.rotate_right(1)
    }

    /// Takes the sweeping step `code`, which is allowed, and goes on with it while it is.
    #[inline(always)]
    fn sweep(&mut self, mut cell: Cell, mut cost: u64, code: u8) -> Result<()> {
        let bits = self.bits;
        let table = &bits.table[usize::from(code % 8)];
        let step_cost = if bits.moves == MoveSet::Four { STRAIGHT } else { bits.diagonal };
        let (left, right) =
            ((code + 8 - bits.moves.run_angle()) % 8, (code + bits.moves.run_angle()) % 8);
        let turns = !(1 << left | 1 << code | 1 << right);
        // A run can meet the goal only where the sweep first crosses its row or column.
        let (rows, cols) = STEPS[usize::from(code % 8)];
        let before = |from: usize, to: usize, by| ((to as isize - from as isize) * by - 1) as usize;
        let before_goal =
            before(cell.row, self.goal.row, rows).min(before(cell.col, self.goal.col, cols));
        let mut taken = 0;
        loop {
            let most = before_goal.wrapping_sub(taken).min(LONGEST_GLIDE - 1) + 1;
            let count = bits.glide(cell, code, most);
            (cell, cost) = (moved(cell, code, count), cost + count as u64 * step_cost);
            taken += count;
            let onward = table[bits.square(bits.position(cell))];
            if onward & turns != 0
                || cell == self.goal
                || bits.is_rough(bits.position(cell))
                || (taken >= SHORT_SWEEP && self.is_far(cell, cost))
            {
                return self.reach(cell, cost, code);
            }
            self.run(cell, cost, left)?;
            self.run(cell, cost, right)?;
            if onward >> code & 1 == 0 {
                return Ok(());
            }
        }
    }

    /// Scans straight from `cell` to the goal, a jump point or a wall.
    #[inline(always)]
    fn run(&mut self, cell: Cell, cost: u64, code: u8) -> Result<()> {
        let place = self.bits.place(cell, code);
        let mut len = 0;
        loop {
            let stops = self.bits.stops_from(place + len + 1);
            if stops != 0 {
                len += 1 + stops.trailing_zeros() as usize;
                break;
            }
            len += BLOCK;
            if self.is_far(moved(cell, code, len), cost + len as u64 * STRAIGHT) {
                break;
            }
        }
        let to_goal = self.goal_places[usize::from(code / 2 % 4)].wrapping_sub(place);
        let len = len.min(to_goal);
        let end = moved(cell, code, len);
        if self.bits.is_open(self.bits.position(end)) {
            self.reach(end, cost + len as u64 * STRAIGHT, code)
        } else {
            Ok(())
        }
    }

    /// Queues the jump point `cell`, which the step `code` reached at `cost`, unless it was reached
    /// as cheaply before.
    #[inline(always)]
    fn reach(&mut self, cell: Cell, cost: u64, code: u8) -> Result<()> {
        if self.passage.as_ref().is_some_and(|it| !it.has(self.bits.position(cell))) {
            return Ok(());
        }
        let node = self.nodes.at(cell)?;
        if cost >= node.cost {
            return Ok(());
        }
        (node.cost, node.link, node.code, node.is_closed) = (cost, self.parent, code, false);
        // Along a corridor there is nothing to choose between, so the lookup would be wasted.
        let landmarks = self.landmarks.as_ref().filter(|_| !self.queue.is_empty());
        let by_landmarks = landmarks.map_or(0, |it| (it.at(cell) * self.per_cost) as i64 as u64);
        self.queue.push(cost + self.estimate(cell).max(by_landmarks), cell)
    }

    #[inline(always)]
    fn is_far(&self, cell: Cell, cost: u64) -> bool {
        cost + self.estimate(cell) > self.horizon
    }

    /// The cost to the goal if there were no walls.
    #[inline(always)]
    fn estimate(&self, cell: Cell) -> u64 {
        let (rows, cols) = (cell.row.abs_diff(self.goal.row), cell.col.abs_diff(self.goal.col));
        rows.max(cols) as u64 * STRAIGHT + rows.min(cols) as u64 * (self.bits.diagonal - STRAIGHT)
    }

    /// Lists the steps that led to the goal, and gives their first cell.
    fn trace(&mut self, steps: &mut Vec<u8>) -> Result<Cell> {
        let (mut cell, width) = (self.goal, self.bits.width as u32);
        loop {
            let node = self.nodes.at(cell)?;
            if node.code == FROM_NOWHERE {
                steps.reverse();
                return Ok(cell);
            }
            let parent = Cell::new((node.link / width) as usize, (node.link % width) as usize);
            let ([sweep, run], [swept, ran]) = between(self.bits.moves, parent, cell);
            reserve(steps, swept + ran + SHORT_RUN)?;
            repeat(steps, run, ran);
            repeat(steps, sweep, swept);
            cell = parent;
        }
    }
}

/// The sweeping and the straight step that lead from one cell to another, and how many of each.
fn between(moves: MoveSet, from: Cell, to: Cell) -> ([u8; 2], [usize; 2]) {
    let (rows, cols) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
    let sign = |from: usize, to: usize| if to < from { -1 } else { 1 };
    let (down, across) = (sign(from.row, to.row), sign(from.col, to.col));
    let code = |rows, cols| Step::by(rows, cols).code;
    let (vertical, diagonal, level) = (code(down, 0), code(down, across), code(0, across));
    match moves {
        MoveSet::Four => ([vertical, level], [rows, cols]),
        _ if rows > cols => ([diagonal, vertical], [cols, rows - cols]),
        _ => ([diagonal, level], [rows, cols - rows]),
    }
}

/// The cell `count` steps away. On the border, a row or column of -1 wraps round.
#[inline(always)]
fn moved(cell: Cell, code: u8, count: usize) -> Cell {
    let (rows, cols) = STEPS[usize::from(code % 8)];
    let along = |at: usize, by: isize| at.wrapping_add_signed(by * count as isize);
    Cell::new(along(cell.row, rows), along(cell.col, cols))
}

/// Most runs have no more steps than this, and one store of a fixed size beats a loop.
const SHORT_RUN: usize = 16;

/// Appends `code` so many times.
#[inline(always)]
fn repeat(steps: &mut Vec<u8>, code: u8, count: usize) {
    let len = steps.len() + count;
    steps.extend_from_slice(&[code; SHORT_RUN]);
    steps.resize(len, code);
}
