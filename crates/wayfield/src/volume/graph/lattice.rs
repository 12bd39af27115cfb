//! The cells of a volume, and the steps between them.
//!
//! Searches know only the order of memory: planes of rows of columns. A Fortran array is the same
//! with its axes reversed, so only the [`Voxel`]s that users give and get are turned round.

use crate::base::{Result, VolumeError};

/// A cell of a volume, by its index along each axis.
pub type Voxel = [usize; 3];

/// How a volume's layers and fields lie in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Order {
    /// The last index runs fastest.
    #[default]
    C,
    /// The first index runs fastest.
    Fortran,
}

impl Order {
    /// Converts a value for each axis between the user's order and that of memory, either way.
    pub(crate) fn arrange<T>(self, [i, j, k]: [T; 3]) -> [T; 3] {
        if self == Self::C { [i, j, k] } else { [k, j, i] }
    }
}

const SIDE_BITS: u32 = 21;
const MOST_SIDE: usize = 1 << SIDE_BITS;

/// A cell by its plane, row and column, packed into one word. Positions sort as memory does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position(u64);

impl Position {
    #[inline(always)]
    pub const fn new([plane, row, col]: [usize; 3]) -> Self {
        Self((plane as u64) << (2 * SIDE_BITS) | (row as u64) << SIDE_BITS | col as u64)
    }

    #[inline(always)]
    pub fn parts(self) -> [usize; 3] {
        let part = |at: u32| (self.0 >> (at * SIDE_BITS)) as usize % MOST_SIDE;
        [part(2), part(1), part(0)]
    }
}

/// A step, by the place of its end among the 3 × 3 × 3 cells around its start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Step(pub u8);

impl Step {
    /// The step to the middle cell.
    pub const STAY: Self = Self(13);

    #[inline(always)]
    pub const fn offsets(self) -> [isize; 3] {
        let code = self.0 as isize;
        [code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1]
    }

    pub fn crosses(self) -> [bool; 3] {
        self.offsets().map(|offset| offset != 0)
    }

    pub fn reversed(self) -> Self {
        Self(26 - self.0)
    }

    /// Its place in a table of 32 entries.
    #[inline(always)]
    pub fn slot(self) -> usize {
        usize::from(self.0 % 32)
    }
}

/// A set of steps, or of the cells that they lead to, with a bit for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Steps(pub u32);

impl Steps {
    pub const ALL: Self = Self((1 << 27) - 1);

    pub fn matching(is_in: impl Fn(Step) -> bool) -> Self {
        Self(Self::ALL.filter(|&step| is_in(step)).fold(0, |set, step| set | 1 << step.0))
    }

    /// The steps whose whole box lies among these cells.
    #[inline(always)]
    pub fn with_whole_boxes(self) -> Self {
        // Along each axis in turn, a cell stays only if the one in the middle of its line does.
        let mut cells = self.0;
        for (middles, apart) in [(0o222_222_222, 1), (0o070_070_070, 3), (0o000_777_000, 9)] {
            let middles = cells & middles;
            cells &= middles | middles << apart | middles >> apart;
        }
        Self(cells)
    }
}

impl Iterator for Steps {
    type Item = Step;

    #[inline(always)]
    fn next(&mut self) -> Option<Step> {
        let first = (self.0 != 0).then_some(Step(self.0.trailing_zeros() as u8));
        self.0 &= self.0.wrapping_sub(1);
        first
    }
}

#[derive(Clone)]
pub(crate) struct Lattice {
    pub order: Order,
    /// How many planes, rows and columns there are.
    pub sides: [usize; 3],
    pub wraps: [bool; 3],
    /// What each step adds to a position and to an index, unless it crosses a seam.
    shifts: [(i64, isize); 32],
}

impl Lattice {
    pub fn new(shape: [usize; 3], order: Order, wraps: [bool; 3]) -> Result<Self> {
        let cells = shape.iter().try_fold(1_usize, |cells, &side| cells.checked_mul(side));
        if cells.is_none() || shape.iter().any(|side| !(1..=MOST_SIDE).contains(side)) {
            return Err(VolumeError::BadShape { shape, most: MOST_SIDE }.into());
        }
        let sides = order.arrange(shape);
        // The seam of an axis of one cell would add only longer twins of other steps.
        let wraps = [0, 1, 2].map(|axis| wraps[axis] && shape[axis] > 1);
        let shifts = std::array::from_fn(|code| {
            let [plane, row, col] = Step(code as u8).offsets();
            let position = ((((plane as i64) << SIDE_BITS) + row as i64) << SIDE_BITS) + col as i64;
            (position, (plane * sides[1] as isize + row) * sides[2] as isize + col)
        });
        Ok(Self { order, sides, wraps: order.arrange(wraps), shifts })
    }

    pub fn shape(&self) -> [usize; 3] {
        self.order.arrange(self.sides)
    }

    pub fn cells(&self) -> usize {
        self.sides.iter().product()
    }

    /// Where a cell stands in a layer.
    #[inline(always)]
    pub fn index(&self, position: Position) -> usize {
        let [plane, row, col] = position.parts();
        (plane * self.sides[1] + row) * self.sides[2] + col
    }

    pub fn at_index(&self, index: usize) -> Position {
        let (line, col) = (index / self.sides[2], index % self.sides[2]);
        Position::new([line / self.sides[1], line % self.sides[1], col])
    }

    /// Every cell, in the order of memory.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        let [planes, rows, cols] = self.sides;
        let lines = (0..planes).flat_map(move |plane| (0..rows).map(move |row| (plane, row)));
        lines.flat_map(move |(plane, row)| {
            (0..cols).map(move |col| Position::new([plane, row, col]))
        })
    }

    pub fn locate(&self, cell: Voxel) -> Result<Position> {
        let shape = self.shape();
        match (0..3).all(|axis| cell[axis] < shape[axis]) {
            true => Ok(Position::new(self.order.arrange(cell))),
            false => Err(VolumeError::Outside { cell, shape }.into()),
        }
    }

    pub fn voxel(&self, position: Position) -> Voxel {
        self.order.arrange(position.parts())
    }

    /// The ends of the steps from one cell.
    #[inline(always)]
    pub fn around(&self, position: Position) -> Around<'_> {
        let parts = position.parts();
        let is_at_seam = |axis: usize| {
            self.wraps[axis] && (parts[axis] == 0 || parts[axis] + 1 == self.sides[axis])
        };
        let is_at_seam = is_at_seam(0) || is_at_seam(1) || is_at_seam(2);
        Around { lattice: self, position, index: self.index(position), is_at_seam }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Around<'l> {
    lattice: &'l Lattice,
    position: Position,
    /// The index of the middle cell.
    pub index: usize,
    is_at_seam: bool,
}

impl Around<'_> {
    /// The position and the index of the end of `step`, which must not leave the volume.
    #[inline(always)]
    pub fn end(&self, step: Step) -> (Position, usize) {
        if self.is_at_seam {
            return self.end_across_seam(step);
        }
        let (position, index) = self.lattice.shifts[step.slot()];
        (
            Position(self.position.0.wrapping_add_signed(position)),
            self.index.wrapping_add_signed(index),
        )
    }

    #[inline(never)]
    fn end_across_seam(self, step: Step) -> (Position, usize) {
        let (parts, offsets, sides) = (self.position.parts(), step.offsets(), self.lattice.sides);
        let along = |axis: usize| (parts[axis] + sides[axis]).wrapping_add_signed(offsets[axis]);
        let end = Position::new([0, 1, 2].map(|axis| along(axis) % sides[axis]));
        (end, self.lattice.index(end))
    }
}
