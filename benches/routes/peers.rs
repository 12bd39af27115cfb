//! The same routes by the `pathfinding` and `grid_pathfinding` crates.

use std::f64::consts::SQRT_2;

use grid_pathfinding::PathingGrid;
use grid_util::grid::ValueGrid;
use grid_util::point::Point;
use wayfield::{Cell, Shape};

use crate::astar::{PARTS, Padded};

/// The cost by `pathfinding`'s A*. It needs costs that are `Ord`, so they are counted in parts.
pub fn by_pathfinding(map: &Padded<bool>, start: Cell, goal: Cell) -> f64 {
    let (start, goal) = (map.index(start), map.index(goal));
    let target = map.place(goal);
    let successors = |&at: &u32| {
        let (mut found, mut count) = ([(0, 0); 8], 0);
        map.steps(at, |next, _, cost| {
            found[count] = (next, (cost * PARTS) as i64);
            count += 1;
        });
        found.into_iter().take(count)
    };
    let estimate = |&at: &u32| (map.estimate(map.place(at), target) * PARTS) as i64;
    let found = pathfinding::prelude::astar(&start, successors, estimate, |&at| at == goal);
    std::hint::black_box(found).map_or(f64::INFINITY, |(_, cost)| cost as f64 / PARTS)
}

/// `grid_pathfinding`'s jump point search, which squeezes past corners.
pub struct JumpPeer(PathingGrid);

impl JumpPeer {
    pub fn new(shape: Shape, open: &[bool]) -> Self {
        let mut grid = PathingGrid::new(shape.cols, shape.rows, false);
        for wall in (0..open.len()).filter(|&at| !open[at]).map(|at| point(shape.cell(at))) {
            grid.set(wall.x, wall.y, true);
        }
        grid.initialize();
        grid.generate_components();
        Self(grid)
    }

    /// Every cell of its route.
    pub fn route(&self, start: Cell, goal: Cell) -> Vec<Point> {
        self.0.get_path_single_goal(point(start), point(goal), false).unwrap_or_default()
    }

    /// The length of a route, which is infinite unless open cells lead from `start` to `goal`.
    pub fn length(&self, route: &[Point], start: Cell, goal: Cell) -> f64 {
        let step = |pair: &[Point]| match pair[0].move_distance(&pair[1]) {
            1 if !self.0.get_point(pair[1]) => {
                if pair[0].manhattan_distance(&pair[1]) == 1 {
                    1.0
                } else {
                    SQRT_2
                }
            }
            _ => f64::INFINITY,
        };
        let joins = route.first() == Some(&point(start)) && route.last() == Some(&point(goal));
        if joins { route.windows(2).map(step).sum() } else { f64::INFINITY }
    }
}

fn point(cell: Cell) -> Point {
    Point::new(cell.col as i32, cell.row as i32)
}
