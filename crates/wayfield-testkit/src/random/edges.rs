//! Random worlds and fields that are aimed at the engine's edge cases.
//!
//! Values drawn evenly seldom land where the engine changes its method or runs out of bits. Here
//! the shape, the walls, the costs, the sources, their starts and the limit are each drawn, apart
//! from the others, from values at or beside such an edge.

use fastrand::Rng;
use wayfield::{Cell, Charge, Corners, Moves, Rules, Shape, Spacing, Wrap};

use super::fields::FieldCase;
use super::worlds::{random_cell, random_world_of};
use crate::{Oracle, Way, World, pick};

/// How far apart tiles start: their sides are 32 or 64, less the one to four cells that they share.
const TILE_STRIDES: [usize; 6] = [28, 30, 31, 31, 63, 63];
/// The dearest step that is summed in 16-bit lanes.
const DEAREST_WHOLE_STEP: f64 = 1000.0;
/// The highest distance that a 16-bit lane holds, counted from its tile's least.
const LANE_TOP: f64 = 65_534.0;

/// A world with its borders, walls and costs at the engine's edges.
pub fn edge_world(rng: &mut Rng) -> World {
    let stride = pick(rng, &TILE_STRIDES);
    let mut side = || match rng.u8(..8) {
        // A grid under four cells wide is not cut into tiles.
        0 => rng.usize(3..=5),
        1 => 2 * stride + rng.usize(..4),
        _ => stride + rng.usize(..4),
    };
    let shape = Shape::new(side(), side());
    let mut world = match rng.u8(..4) {
        0 => random_world_of(shape, rng),
        _ => World {
            cost: edge_costs(shape, rng),
            storage_seed: Some(rng.u64(..)),
            ..World::bare(shape, whole_rules(rng))
        },
    };
    // Clearance would close the narrow passages.
    world.rules.clearance = 0.0;
    world.passable = Some(edge_walls(shape, stride, rng));
    world
}

/// A field on an [`edge_world`], with its sources, starts and limit at the engine's edges.
pub fn edge_case(rng: &mut Rng) -> FieldCase {
    let world = edge_world(rng);
    let oracle = Oracle::new(&world);
    // Starts count from where `u32` ends, where sums stop being exact, or below zero.
    let origins = [f64::from(u32::MAX) - 2.0 * LANE_TOP, 2_f64.powi(52), 2_f64.powi(53), -LANE_TOP];
    let origin = if rng.u8(..3) == 0 { pick(rng, &origins) } else { 0.0 };
    let gap = pick(rng, &[0.0, LANE_TOP, LANE_TOP, LANE_TOP - DEAREST_WHOLE_STEP, 32_767.0]);
    let (count, jitter) = (pick(rng, &[1, 3, 12, 40]), pick(rng, &[0, 3]));
    let source = |_| {
        let gaps = f64::from(rng.u8(..3));
        let above_origin = (gaps * gap + f64::from(rng.i8(-jitter..=jitter))).abs();
        (cell_on_a_seam(world.shape, rng), origin + above_origin)
    };
    let sources = (0..).map(source).take(20 * count).filter(|&(cell, _)| oracle.is_open(cell));
    let sources: Vec<_> = sources.take(count).collect();

    let way = pick(rng, &[Way::From, Way::To]);
    let mut limit = f64::INFINITY;
    if rng.u8(..3) == 0 && !sources.is_empty() {
        let mut distances = oracle.field(&sources, way, limit);
        distances.retain(|distance| distance.is_finite());
        limit = pick(rng, &distances) - pick(rng, &[0.0, 0.0, 0.5, 1.0]);
    }
    FieldCase { world, sources, way, limit }
}

/// Rules under which steps are mostly whole numbers, which have lanes and a flood of their own.
fn whole_rules(rng: &mut Rng) -> Rules {
    let rules = Rules::new()
        .corners(pick(rng, &[Corners::Avoid, Corners::Cut, Corners::Squeeze]))
        .wrap(pick(rng, &[Wrap::None, Wrap::X, Wrap::Y, Wrap::Xy]))
        .charge(if rng.u8(..6) == 0 { Charge::Mean } else { Charge::Enter })
        .spacing(Spacing::square(pick(rng, &[1.0, 1.0, 1.0, 2.0])));
    match rng.u8(..6) {
        0 => rules.moves(Moves::Eight).spacing(Spacing::new(3.0, 4.0)),
        1 | 2 => rules.moves(Moves::Eight).diagonal(pick(rng, &[1.0, 2.0])),
        _ => rules,
    }
}

/// A few costs, of which the dearest just fits a 16-bit lane or a sample, or just does not.
fn edge_costs(shape: Shape, rng: &mut Rng) -> Option<Vec<f64>> {
    let most = DEAREST_WHOLE_STEP;
    let dear = pick(rng, &[1.0, 3.0, 200.0, 256.0, most / 2.0, most, most, most + 1.0, 65_536.0]);
    let palette: &[f64] = match rng.u8(..8) {
        0 => return None,
        1 => &[dear],
        2 => &[dear, dear - 1.0],
        3 => &[1.0, dear],
        4 => &[0.0, 1.0, dear],
        5 => &[0.0, dear],
        _ => &[0.0, 0.0, 0.0, dear],
    };
    Some((0..shape.cells()).map(|_| pick(rng, palette)).collect())
}

/// Which cells are open.
fn edge_walls(shape: Shape, stride: usize, rng: &mut Rng) -> Vec<bool> {
    let (kind, shift) = (rng.u8(..8), rng.usize(..3));
    let is_by_seam = |position: usize| (position + 1) % stride == shift;
    let is_open = |Cell { row, col }| match kind {
        0 => true,
        // One winding passage, whose distances outgrow a lane within a tile.
        1 => row % 2 == 0 || col == [0, shape.cols - 1][row / 2 % 2],
        // Walls on or beside the borders of tiles, with a few doors.
        2 => !(is_by_seam(row) || is_by_seam(col)) || rng.u8(..20) == 0,
        // Passages only on or beside those borders.
        3 => (is_by_seam(row) || is_by_seam(col)) && rng.u8(..50) > 0,
        // Diagonals through the corners of tiles.
        4 => row % stride == col % stride || (row + col) % stride == 0,
        // A maze, where sweeps run out of budget and a queue takes over.
        5 => rng.f64() > 0.33,
        // Closed pockets, so that one tile holds distances from starts that are far apart.
        _ => rng.f64() > 0.45,
    };
    (0..shape.cells()).map(|at| shape.cell(at)).map(is_open).collect()
}

/// A cell whose row and column each lie, half of the time, at the border of a tile or of the grid.
fn cell_on_a_seam(shape: Shape, rng: &mut Rng) -> Cell {
    let Cell { row, col } = random_cell(shape, rng);
    let mut move_to_seam = |position: usize, len: usize| {
        let seam = pick(rng, &TILE_STRIDES) * rng.usize(..3);
        if rng.bool() { (seam + len - 1 + rng.usize(..3)) % len } else { position }
    };
    Cell::new(move_to_seam(row, shape.rows), move_to_seam(col, shape.cols))
}
