//! Where hexagons lie in a picture.

use wayfield::{Cell, Compass, Hex, STEPS, Shape};

/// How far a hexagon's corner is from its centre, in steps: 1 / √3.
const CORNER: f64 = 0.577_350_269_189_625_8;

/// The hexagons of one map. Points are `(down, right)`, in steps from the picture's corner.
#[derive(Clone, Copy)]
pub(super) struct Hexagons {
    hex: Hex,
    shape: Shape,
}

impl Hexagons {
    pub fn new(hex: Hex, shape: Shape) -> Self {
        Self { hex, shape }
    }

    /// Turns `(down, right)` into `(across the shifted lines, along them)`, and back.
    fn by_line<T>(self, (down, right): (T, T)) -> (T, T) {
        if self.hex.shifts_columns() { (right, down) } else { (down, right) }
    }

    pub fn centre(self, cell: Cell) -> (f64, f64) {
        let (centre, margin) = (self.hex.centre(cell), self.by_line((CORNER, 0.5)));
        (centre.row + margin.0, centre.col + margin.1)
    }

    /// The step to the neighbour at a compass point, which is given as its step between squares.
    pub fn toward(self, step: (isize, isize)) -> (f64, f64) {
        let (across, along) = self.by_line((step.0 as f64, step.1 as f64));
        self.by_line(if across == 0.0 {
            (0.0, along)
        } else {
            (across * 1.5 * CORNER, along / 2.0)
        })
    }

    /// The picture's height and width.
    pub fn extent(self) -> (f64, f64) {
        let (lines, along) = self.by_line((self.shape.rows, self.shape.cols));
        let last_of = |line| self.by_line(self.centre(self.by_line((line, along - 1)).into()));
        let (last, before) = (last_of(lines - 1), last_of(lines.saturating_sub(2)));
        self.by_line((last.0 + CORNER, last.1.max(before.1) + 0.5))
    }

    /// The hexagon that a point lies in or nearest to, and how far inside its edge the point is.
    /// That is negative off the map.
    pub fn at(self, point: (f64, f64)) -> (Cell, f64) {
        let (lines, len) = self.by_line((self.shape.rows, self.shape.cols));
        let (across, along) = self.by_line(point);
        let first = ((across - CORNER) / (1.5 * CORNER)) as usize;
        let [one, other] = [first, first + 1].map(|line| {
            let line = line.min(lines - 1);
            let start = self.by_line(self.centre(self.by_line((line, 0)).into()));
            let place = ((along - start.1).round() as usize).min(len - 1);
            let (y, x) = ((across - start.0).abs(), (along - start.1 - place as f64).abs());
            (self.by_line((line, place)).into(), 0.5 - x.max(0.5 * x + 1.5 * CORNER * y))
        });
        if one.1 >= other.1 { one } else { other }
    }

    /// The code of the compass point that the direction `code` of a cell is drawn toward.
    pub fn drawn_direction(self, cell: Cell, code: f64) -> f64 {
        let offset = STEPS.get(code as usize).copied();
        let mut names = Compass::ALL.into_iter().take_while(|_| offset.is_some());
        names
            .find(|&name| self.hex.offset(cell, name) == offset)
            .map_or(code, |it| (it as u8).into())
    }
}

#[cfg(test)]
mod tests {
    use wayfield::{Hex, Shape};

    use super::Hexagons;

    #[test]
    fn a_point_near_a_centre_lies_in_that_hexagon_and_in_the_picture() {
        let shape = Shape::new(4, 5);
        for hex in [Hex::OddR, Hex::EvenR, Hex::OddQ, Hex::EvenQ, Hex::Axial] {
            let hexagons = Hexagons::new(hex, shape);
            let (height, width) = hexagons.extent();
            for (at, turn) in (0..shape.cells()).flat_map(|at| (0..12).map(move |it| (at, it))) {
                let (centre, (sin, cos)) =
                    (hexagons.centre(shape.cell(at)), f64::from(turn).sin_cos());
                let point = (centre.0 + 0.49 * sin, centre.1 + 0.49 * cos);
                let (cell, depth) = hexagons.at(point);
                assert!(cell == shape.cell(at) && depth > 0.0, "{hex}, {cell}");
                assert!((0.0..height).contains(&point.0) && (0.0..width).contains(&point.1));
            }
        }
    }
}
