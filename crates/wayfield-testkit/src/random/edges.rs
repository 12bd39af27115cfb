//! Random worlds and fields that are aimed at the engine's edge cases.
//!
//! A fault at an edge needs several things at once, such as a free step, a closed pocket and a
//! start that just outgrows a lane. Independent draws seldom bring them together. So each case
//! first takes one [`Aim`], and then draws all its parts from values that suit that aim.

use fastrand::Rng;
use wayfield::{Cell, Charge, Corners, Moves, Rules, Shape, Spacing, Wrap};

use super::fields::FieldCase;
use super::worlds::{random_cell, random_world_of};
use crate::{Oracle, Way, World, pick};

/// How far apart tiles start: in 16-bit lanes, in floats, and in floats with knight's steps.
const WHOLE_STRIDE: usize = 63;
const REAL_STRIDE: usize = 31;
const KNIGHT_STRIDE: usize = 30;
/// The dearest step that is summed in 16-bit lanes.
const MAX_WHOLE_STEP: f64 = 1000.0;
/// The highest distance that a 16-bit lane holds, counted from its tile's least.
const LANE_TOP: f64 = 65_534.0;

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    /// Distances that just fit a 16-bit lane, a `u32` or a float's whole numbers, or just do not.
    Overflow,
    /// Routes that must cross the borders and corners of tiles, and the seams of a wrapped grid.
    Seams,
    /// Mazes, in which sweeps run out of budget and a flood or a queue takes over.
    HandOver,
}

const AIMS: [Aim; 3] = [Aim::Overflow, Aim::Seams, Aim::HandOver];

#[derive(Clone, Copy)]
enum Walls {
    None,
    /// So many walls that they close pockets, whose distances can lie far apart in one tile.
    Pockets,
    /// As many walls as leave most cells connected.
    Maze,
    /// One winding passage.
    Snake,
    /// Walls on or beside the borders of tiles, with a few doors.
    AlongSeams,
    /// Passages only on or beside those borders.
    ExceptSeams,
    /// Passages only on the diagonals through the corners of tiles.
    ExceptDiagonals,
}

/// A world with its size, walls and costs at one of the engine's edges.
pub fn edge_world(rng: &mut Rng) -> World {
    world(pick(rng, &AIMS), rng)
}

/// A field on an [`edge_world`], with its sources, starts and limit at the same edge.
pub fn edge_case(rng: &mut Rng) -> FieldCase {
    let aim = pick(rng, &AIMS);
    let world = world(aim, rng);
    let oracle = Oracle::new(&world);
    let mut sources = Vec::new();
    for start in starts(aim, rng) {
        let mut cells = (0..100).map(|_| cell_by_a_seam(world.shape, rng));
        sources.extend(cells.find(|&cell| oracle.is_open(cell)).map(|cell| (cell, start)));
    }
    let way = pick(rng, &[Way::From, Way::To]);
    let mut limit = f64::INFINITY;
    if rng.u8(..3) == 0 && !sources.is_empty() {
        let mut distances = oracle.field(&sources, way, limit);
        distances.retain(|distance| distance.is_finite());
        limit = pick(rng, &distances) - pick(rng, &[0.0, 0.0, 0.5, 1.0]);
    }
    FieldCase { world, sources, way, limit }
}

fn world(aim: Aim, rng: &mut Rng) -> World {
    let is_whole = aim == Aim::Overflow || rng.bool();
    let stride = if is_whole { WHOLE_STRIDE } else { pick(rng, &[REAL_STRIDE, KNIGHT_STRIDE]) };
    let mut side = || match rng.u8(..8) {
        // A grid under four cells wide is not cut into tiles.
        0 => rng.usize(3..=5),
        1 => 2 * stride + rng.usize(..4),
        _ => stride + rng.usize(..6),
    };
    let shape = Shape::new(side(), side());
    let mut world = if is_whole {
        let (cost, storage_seed) = (whole_costs(aim, shape, rng), Some(rng.u64(..)));
        World { cost, storage_seed, ..World::bare(shape, whole_rules(aim, rng)) }
    } else {
        random_world_of(shape, rng)
    };
    // These rules would close the narrow passages.
    (world.rules.clearance, world.rules.footprint) = (0.0, None);
    let walls: &[Walls] = match aim {
        Aim::Overflow => &[Walls::Pockets, Walls::Pockets, Walls::Snake, Walls::None],
        Aim::Seams => &[Walls::AlongSeams, Walls::ExceptSeams, Walls::ExceptDiagonals],
        Aim::HandOver => &[Walls::Maze, Walls::Snake],
    };
    world.passable = Some(open_cells(pick(rng, walls), shape, stride, rng));
    world
}

/// Rules under which steps are mostly whole numbers.
fn whole_rules(aim: Aim, rng: &mut Rng) -> Rules {
    let rules = Rules::new()
        .corners(pick(rng, &[Corners::Avoid, Corners::Cut, Corners::Squeeze, Corners::Squeeze]))
        .wrap(pick(rng, &[Wrap::None, Wrap::X, Wrap::Y, Wrap::Xy]))
        .charge(if rng.u8(..8) == 0 { Charge::Mean } else { Charge::Enter })
        .spacing(Spacing::square(if rng.u8(..6) == 0 { 2.0 } else { 1.0 }));
    let share_with_diagonals = if aim == Aim::Seams { 0.8 } else { 0.25 };
    match rng.u8(..4) {
        _ if rng.f64() > share_with_diagonals => rules,
        0 => rules.moves(Moves::Eight).spacing(Spacing::new(3.0, 4.0)),
        _ => rules.moves(Moves::Eight).diagonal(pick(rng, &[1.0, 2.0])),
    }
}

fn whole_costs(aim: Aim, shape: Shape, rng: &mut Rng) -> Option<Vec<f64>> {
    let most = MAX_WHOLE_STEP;
    let high = pick(rng, &[1.0, 3.0, 256.0, most / 2.0, most, most, most, most + 1.0]);
    let palette: &[f64] = match (aim, rng.u8(..4)) {
        (Aim::Overflow, 0) => &[high, high - 1.0],
        (Aim::Overflow, 1) => &[0.0, 1.0, high],
        (Aim::Overflow, _) => &[0.0, 0.0, high],
        // Steps of one cost have the flood.
        (_, 0 | 1) => return None,
        (_, 2) => &[high],
        _ => &[0.0, 1.0, 2.0],
    };
    Some((0..shape.cells()).map(|_| pick(rng, palette)).collect())
}

fn open_cells(walls: Walls, shape: Shape, stride: usize, rng: &mut Rng) -> Vec<bool> {
    let shift = rng.usize(..3);
    let is_by_seam = |position: usize| (position + 1) % stride == shift;
    let is_open = |Cell { row, col }| match walls {
        Walls::None => true,
        Walls::Pockets => rng.f64() > 0.48,
        Walls::Maze => rng.f64() > 0.33,
        Walls::Snake => row % 2 == 0 || col == [0, shape.cols - 1][row / 2 % 2],
        Walls::AlongSeams => !(is_by_seam(row) || is_by_seam(col)) || rng.u8(..20) == 0,
        Walls::ExceptSeams => (is_by_seam(row) || is_by_seam(col)) && rng.u8(..50) > 0,
        Walls::ExceptDiagonals => row % stride == col % stride || (row + col) % stride == 0,
    };
    (0..shape.cells()).map(|at| shape.cell(at)).map(is_open).collect()
}

/// The start value of each source.
fn starts(aim: Aim, rng: &mut Rng) -> Vec<f64> {
    match aim {
        Aim::Seams => vec![0.0; rng.usize(1..=2)],
        // Late starts join a search that a queue has already taken over.
        Aim::HandOver => (0..rng.usize(1..=6)).map(|_| rng.u8(..).into()).collect(),
        Aim::Overflow => {
            let u32_top = f64::from(u32::MAX) - 2.0 * LANE_TOP;
            let origins = [u32_top, 2_f64.powi(53) - LANE_TOP, -LANE_TOP];
            let origin = if rng.u8(..3) == 0 { pick(rng, &origins) } else { 0.0 };
            let gap = LANE_TOP - pick(rng, &[0.0, 0.0, MAX_WHOLE_STEP / 2.0, MAX_WHOLE_STEP]);
            let count = pick(rng, &[3, 12, 40]);
            let start = |_| origin + f64::from(rng.u8(..3)) * gap + f64::from(rng.u8(..3));
            (0..count).map(start).collect()
        }
    }
}

/// A cell whose row and column each lie, half of the time, at the border of a tile or of the grid.
fn cell_by_a_seam(shape: Shape, rng: &mut Rng) -> Cell {
    let Cell { row, col } = random_cell(shape, rng);
    let mut move_to_seam = |position: usize, len: usize| {
        let seam = pick(rng, &[WHOLE_STRIDE, REAL_STRIDE, KNIGHT_STRIDE]) * rng.usize(..3);
        if rng.bool() { (seam + len - 1 + rng.usize(..3)) % len } else { position }
    };
    Cell::new(move_to_seam(row, shape.rows), move_to_seam(col, shape.cols))
}
