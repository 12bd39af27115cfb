//! Positions between the centres of cells.

use std::ops::{Add, Mul, Sub};

use super::cell::Cell;

/// A position on a grid, in rows and columns. The centres of cells are at whole numbers, so a cell
/// reaches half a unit each way from its centre.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// The row, with its fraction.
    pub row: f64,
    /// The column, with its fraction.
    pub col: f64,
}

impl Point {
    /// The point at `row` and `col`.
    pub const fn new(row: f64, col: f64) -> Self {
        Self { row, col }
    }

    pub(crate) fn centre((row, col): Unwrapped) -> Self {
        Self::new(row as f64, col as f64)
    }

    /// The cell that it lies in, which may be past a seam.
    pub(crate) fn nearest_centre(self) -> Unwrapped {
        ((self.row + 0.5).floor() as isize, (self.col + 0.5).floor() as isize)
    }

    /// Its length as a vector, in cells.
    pub(crate) fn norm(self) -> f64 {
        (self.row * self.row + self.col * self.col).sqrt()
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.row * other.row + self.col * other.col
    }

    /// The cross product of two vectors. Its sign tells which way `other` turns from `self`.
    pub(crate) fn cross(self, other: Self) -> f64 {
        self.row * other.col - self.col * other.row
    }
}

/// The centre of a cell.
impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self::new(cell.row as f64, cell.col as f64)
    }
}

/// The centre of the cell in this row and column.
impl From<(usize, usize)> for Point {
    fn from(cell: (usize, usize)) -> Self {
        Cell::from(cell).into()
    }
}

impl From<(f64, f64)> for Point {
    fn from((row, col): (f64, f64)) -> Self {
        Self { row, col }
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.row + other.row, self.col + other.col)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.row - other.row, self.col - other.col)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.row * factor, self.col * factor)
    }
}

/// A cell's row and column, counted on past the seams of a grid that wraps.
pub(crate) type Unwrapped = (isize, isize);
