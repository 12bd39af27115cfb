//! Cells, points, links and voxels, and their conversions.

use wayfield::support::with_capacity;
use wayfield::{Cell, Point, Shape, Voxel};
use wayfield_request::cell_on;

use crate::pointers::array;
use crate::status::{Result, invalid};

/// One cell of a grid. Both numbers count from 0, and row 0 is the first one stored.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct wayfield_cell {
    pub row: i32,
    pub col: i32,
}

/// A position on a grid, with the centres of cells at whole numbers.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct wayfield_point {
    pub row: f64,
    pub col: f64,
}

/// A one-way jump between any two cells, with its whole cost.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct wayfield_link {
    pub from: wayfield_cell,
    pub to: wayfield_cell,
    pub cost: f64,
}

/// One cell of a volume: that of array[i][j][k].
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct wayfield_voxel {
    pub i: i32,
    pub j: i32,
    pub k: i32,
}

impl wayfield_cell {
    /// The engine's cell, if this lies on a grid of `shape`.
    pub(crate) fn on(self, shape: Shape) -> Result<Cell> {
        Ok(cell_on((self.row.into(), self.col.into()), shape)?)
    }

    /// The engine's cell, for a grid that is not known yet. The engine checks the rest.
    pub(crate) fn on_any_grid(self) -> Result<Cell> {
        match (self.row.try_into(), self.col.try_into()) {
            (Ok(row), Ok(col)) => Ok(Cell::new(row, col)),
            _ => Err(invalid(format!("({}, {}) is outside every grid", self.row, self.col))),
        }
    }
}

impl wayfield_voxel {
    /// The engine's cell, which the engine checks against the volume's shape.
    pub(crate) fn checked(self) -> Result<Voxel> {
        let Self { i, j, k } = self;
        match [i, j, k].map(usize::try_from) {
            [Ok(i), Ok(j), Ok(k)] => Ok([i, j, k]),
            _ => Err(invalid(format!("({i}, {j}, {k}) is outside the volume"))),
        }
    }
}

// A builder refuses a side that `i32` cannot count, so these casts lose nothing.
impl From<Cell> for wayfield_cell {
    fn from(Cell { row, col }: Cell) -> Self {
        Self { row: row as i32, col: col as i32 }
    }
}

impl From<Voxel> for wayfield_voxel {
    fn from([i, j, k]: Voxel) -> Self {
        Self { i: i as i32, j: j as i32, k: k as i32 }
    }
}

impl From<Point> for wayfield_point {
    fn from(Point { row, col }: Point) -> Self {
        Self { row, col }
    }
}

impl From<wayfield_point> for Point {
    fn from(point: wayfield_point) -> Self {
        Self::new(point.row, point.col)
    }
}

/// Each value of the caller's array, converted.
pub(crate) unsafe fn converted<T: Copy, U>(
    (values, count): (*const T, usize),
    name: &str,
    convert: impl Fn(T) -> Result<U>,
) -> Result<Vec<U>> {
    let (values, mut all) = (array(values, count, name)?, with_capacity(count)?);
    for &value in values {
        all.push(convert(value)?);
    }
    Ok(all)
}

/// The caller's cells, which must lie on a grid of `shape`.
pub(crate) unsafe fn cells_on<P: From<Cell>>(
    cells: (*const wayfield_cell, usize),
    name: &str,
    shape: Shape,
) -> Result<Vec<P>> {
    converted(cells, name, |cell| cell.on(shape).map(P::from))
}
