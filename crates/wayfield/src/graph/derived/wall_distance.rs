//! The straight-line distance from each cell's centre to the nearest wall's.

use super::area::{Area, Walls};
use super::distance_transform::{Metric, transform};
use crate::base::{Buffer, Result, Shape, filled};
use crate::graph::grid_graph::Graph;
use crate::graph::rules::Hex;

impl Graph<'_> {
    /// See [`Grid::wall_distance`](crate::Grid::wall_distance).
    pub fn wall_distance(&self) -> Result<Buffer<f64>> {
        self.rules.check_one_size("wall_distance")?;
        self.check_straight_lines("wall_distance")?;
        within(self, &Area::whole(self.shape), f64::INFINITY)
    }
}

/// The distance of each cell of `area` to the nearest wall, where that is within `reach`. Any other
/// cell gets some greater distance.
pub(super) fn within(graph: &Graph, area: &Area, reach: f64) -> Result<Buffer<f64>> {
    let (walls, patch) = (Walls::new(graph), area.with_reach(graph, reach));
    let metric = match (graph.hex(), graph.cell_size(0)) {
        (Some(hex), _) => return patch.crop(on_hexagons(graph, hex, &patch, &walls)?, area),
        (None, (y, x)) if y == x => Metric { weights: (1.0, 1.0), unit: x },
        (None, (y, x)) => Metric { weights: (y * y, x * x), unit: 1.0 },
    };
    let mark = |row, free: &mut [u8]| walls.mark(&patch, row, free);
    patch.crop(transform(patch.shape(), metric, graph.tuning.level, mark)?, area)
}

/// The centres of hexagons are every other point of a rectangular lattice, whose rows are the
/// layout's lines and whose columns are half a cell apart. This transforms that lattice.
fn on_hexagons(graph: &Graph, hex: Hex, patch: &Area, walls: &Walls) -> Result<Buffer<f64>> {
    let shape = patch.shape();
    // An axial grid is the same when transposed, and its lattice is least with the fewest lines.
    let by_columns = hex.shifts_columns() || (hex == Hex::Axial && shape.rows > shape.cols);
    let by_line = |row: usize, col: usize| if by_columns { (col, row) } else { (row, col) };
    let first_line = if by_columns { patch.cols.start } else { patch.rows.start };
    let shift = |line: usize| match hex {
        Hex::Axial => line,
        _ => hex.shift(first_line + line as isize) as usize,
    };
    let (lines, along) = by_line(shape.rows, shape.cols);
    let lattice = Shape::new(lines, 2 * along + shift(lines - 1));
    let place = |row, col| {
        let (line, along) = by_line(row, col);
        line * lattice.cols + 2 * along + shift(line)
    };

    let (mut points, mut free) = (filled(1, lattice.cells())?, filled(0, shape.cols)?);
    for row in 0..shape.rows {
        walls.mark(patch, row, &mut free);
        free.iter().enumerate().for_each(|(col, &free)| points[place(row, col)] = free);
    }
    let metric = Metric { weights: (0.75, 0.25), unit: graph.cell_size(0).0 };
    let on_lattice = transform(lattice, metric, graph.tuning.level, |line, free| {
        free.copy_from_slice(&points[line * lattice.cols..][..lattice.cols]);
    })?;
    let mut distances = Buffer::<f64>::zeroed(shape.cells())?;
    for (row, distances) in distances.chunks_mut(shape.cols).enumerate() {
        distances.iter_mut().enumerate().for_each(|(col, it)| *it = on_lattice[place(row, col)]);
    }
    Ok(distances)
}
