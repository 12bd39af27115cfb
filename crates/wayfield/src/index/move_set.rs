//! Which steps jump point search goes on with, for each way in and each set of open neighbours.
//!
//! Of all equally short routes, the search follows only those that take their *sweeping* steps
//! first: the diagonal ones, or with 4 moves the vertical ones. A straight run turns only where a
//! wall has kept such a route from turning sooner.

use crate::graph::{Corners, STEPS};

/// The code that stands for the step into a start, after which every allowed step is taken.
pub(crate) const FROM_NOWHERE: u8 = 8;

/// A set of direction codes, by the code that led to a cell and then by the nine bits of the
/// square around it, in row-major order.
pub(crate) type Table = [[u8; 512]; 9];

/// The rules that decide which steps are allowed among walls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MoveSet {
    Four,
    Avoid,
    Cut,
    Squeeze,
}

impl MoveSet {
    /// The moves of a grid whose diagonal steps, if it has any, treat `corners` so.
    pub fn of(corners: Option<Corners>) -> Self {
        match corners {
            None => Self::Four,
            Some(Corners::Avoid) => Self::Avoid,
            Some(Corners::Cut) => Self::Cut,
            Some(Corners::Squeeze) => Self::Squeeze,
        }
    }

    pub fn table(self) -> &'static Table {
        static TABLES: [Table; 4] = [
            MoveSet::Four.make(),
            MoveSet::Avoid.make(),
            MoveSet::Cut.make(),
            MoveSet::Squeeze.make(),
        ];
        &TABLES[self as usize]
    }

    /// The set of sweeping steps, as a bit for each code.
    pub const fn sweeps(self) -> u8 {
        if matches!(self, Self::Four) { 0b0100_0100 } else { 0b1010_1010 }
    }

    /// How many codes away from a sweeping step its two straight runs lie.
    pub const fn run_angle(self) -> u8 {
        if matches!(self, Self::Four) { 2 } else { 1 }
    }

    /// Works out the table, at compile time.
    const fn make(self) -> Table {
        let (mut table, mut square) = ([[0; 512]; 9], 0);
        while square < 512 {
            let (mut open, mut code) = (0_u8, 0);
            while code < 8 {
                let (rows, cols) = STEPS[code];
                open |= ((square >> (3 * rows + cols + 4) & 1) as u8) << code;
                code += 1;
            }
            let (one, other) = (open.rotate_left(1), open.rotate_right(1));
            let diagonals = match self {
                Self::Four => 0,
                Self::Avoid => one & other,
                Self::Cut => one | other,
                Self::Squeeze => u8::MAX,
            };
            let allowed = open & (0b0101_0101 | diagonals);
            table[FROM_NOWHERE as usize][square] = allowed;
            let mut code = 0;
            while code < 8 {
                let is_sweep = self.sweeps() >> code & 1 != 0;
                let onward = self.onward(is_sweep, open.rotate_right(code));
                table[code as usize][square] = allowed & onward.rotate_left(code);
                code += 1;
            }
            square += 1;
        }
        table
    }

    /// The steps worth taking. Bit 0 is straight on, and each next bit an eighth of a turn right.
    const fn onward(self, is_sweep: bool, open: u8) -> u8 {
        // One side at a time: mirrored, the left is the right.
        let left = self.to_the_right(is_sweep, open.reverse_bits().rotate_left(1));
        1 | self.to_the_right(is_sweep, open) | left.reverse_bits().rotate_left(1)
    }

    /// The steps worth taking on the right-hand side.
    const fn to_the_right(self, is_sweep: bool, open: u8) -> u8 {
        let (wall_beside, wall_behind) = (open & 1 << 2 == 0, open & 1 << 3 == 0);
        match (self, is_sweep) {
            (Self::Four, true) => 0b100,
            (Self::Cut | Self::Squeeze, true) if wall_behind => 0b110,
            (_, true) => 0b010,
            (Self::Four | Self::Avoid, false) if wall_behind => 0b110,
            (Self::Cut | Self::Squeeze, false) if wall_beside => 0b010,
            (_, false) => 0,
        }
    }
}
