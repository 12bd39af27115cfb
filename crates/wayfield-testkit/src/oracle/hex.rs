//! Hexagons, worked out from where they are drawn.

use wayfield::{Compass, Hex};

/// How far apart the rows of pointed hexagons are drawn, or the columns of flat ones.
pub(super) fn line_gap() -> f64 {
    3_f64.sqrt() / 2.0
}

pub(super) fn has_flat_tops(hex: Hex) -> bool {
    hex == Hex::OddQ || hex == Hex::EvenQ
}

/// The row and the column of a cell, each with the half cells that it is shifted by.
fn shifted(hex: Hex, (row, col): (isize, isize)) -> (f64, f64) {
    let half_if = |is_shifted: bool| if is_shifted { 0.5 } else { 0.0 };
    let (down, right) = match hex {
        Hex::OddR => (0.0, half_if(row % 2 != 0)),
        Hex::EvenR => (0.0, half_if(row % 2 == 0)),
        Hex::OddQ => (half_if(col % 2 != 0), 0.0),
        Hex::EvenQ => (half_if(col % 2 == 0), 0.0),
        Hex::Axial => (0.0, row as f64 / 2.0),
        other => unimplemented!("hex {other}"),
    };
    (row as f64 + down, col as f64 + right)
}

/// The line from the centre of a cell to that of the cell at an offset from it.
pub(super) struct HexLine {
    pub east: f64,
    pub north: f64,
    /// In steps. It is exact, unlike the sum of the squares of the other two.
    pub squared_length: f64,
}

impl HexLine {
    pub fn new(hex: Hex, from: wayfield::Cell, (rows, cols): (isize, isize)) -> Self {
        let (row, col) = (from.row as isize, from.col as isize);
        let (a, b) = (shifted(hex, (row, col)), shifted(hex, (row + rows, col + cols)));
        let (y, x) = (b.0 - a.0, b.1 - a.1);
        match has_flat_tops(hex) {
            true => Self { east: x * line_gap(), north: -y, squared_length: 0.75 * x * x + y * y },
            false => Self { east: x, north: -y * line_gap(), squared_length: x * x + 0.75 * y * y },
        }
    }

    pub fn name(&self) -> Compass {
        let letter = |part: f64, [less, more]: [&'static str; 2]| match part {
            0.0 => "",
            ..0.0 => less,
            _ => more,
        };
        [letter(self.north, ["S", "N"]), letter(self.east, ["W", "E"])].concat().parse().unwrap()
    }
}
