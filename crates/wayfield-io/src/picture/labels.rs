//! Finds room for the names of places: beside each dot if possible, and otherwise further off,
//! with a line to the dot.

use std::f32::consts::TAU;

use super::canvas::{Canvas, INK, Point, TEXT_HEIGHT, WHITE, text_width, wrapped};
use crate::error::Result;
use crate::memory;

/// The side of the squares in which taken room is recorded, in pixels.
const SQUARE: f32 = 2.0;
/// The directions in which a name is tried, in sixteenths of a turn from the right.
const DIRECTIONS: [u8; 16] = [0, 8, 12, 4, 14, 2, 10, 6, 15, 1, 9, 7, 13, 3, 11, 5];
/// How much further from its dot a name is tried each time, in pixels, and how many times.
const STEP: f32 = 14.0;
const STEPS: u8 = 8;
/// A name of more letters than this is broken into lines.
const LONGEST_LINE: f32 = 40.0;

/// The room that is left on a map.
pub(super) struct Labels {
    /// The map's top left corner, and its size in squares.
    corner: Point,
    size: (usize, usize),
    is_taken: Vec<bool>,
}

/// A name that has been given a place.
pub(super) struct Label {
    lines: Vec<String>,
    corner: Point,
    size: Point,
    /// The ends of the line that leads to its dot, if it stands far off.
    leader: Option<(Point, Point)>,
}

impl Labels {
    pub fn new(corner: Point, (width, height): Point) -> Result<Self> {
        let size = ((width / SQUARE) as usize, (height / SQUARE) as usize);
        Ok(Self { corner, size, is_taken: memory::filled(false, size.0 * size.1)? })
    }

    /// Keeps names off a box.
    pub fn reserve(&mut self, corner: Point, size: Point) {
        self.squares(corner, size).for_each(|square| self.is_taken[square] = true);
    }

    /// Finds room for the name of a dot, at least `gap` from its centre.
    pub fn place(&mut self, dot: Point, gap: f32, name: &str) -> Option<Label> {
        let lines = wrapped(name, LONGEST_LINE);
        let widest = lines.iter().map(|line| text_width(line)).fold(0.0, f32::max);
        let size = (widest + 6.0, lines.len() as f32 * TEXT_HEIGHT + 2.0);
        let (step, (east, south), corner) = (0..STEPS)
            .flat_map(|step| DIRECTIONS.map(|turn| (step, turn)))
            .find_map(|(step, turn)| {
                let ((south, east), reach) =
                    ((f32::from(turn) / 16.0 * TAU).sin_cos(), gap + f32::from(step) * STEP);
                // The point of the box's border that faces the dot lies `reach` from it.
                let outward = east.abs().max(south.abs());
                let along = |at: f32, by: f32, size: f32| {
                    (at + by / outward * (reach + size / 2.0) - size / 2.0).round()
                };
                let corner = (along(dot.0, east, size.0), along(dot.1, south, size.1));
                self.is_free(corner, size).then_some((
                    step,
                    (east / outward, south / outward),
                    corner,
                ))
            })?;
        self.reserve(corner, size);
        let border =
            (corner.0 + (1.0 - east) * size.0 / 2.0, corner.1 + (1.0 - south) * size.1 / 2.0);
        Some(Label { lines, corner, size, leader: (step > 0).then_some((dot, border)) })
    }

    fn is_free(&self, corner: Point, size: Point) -> bool {
        let fits = |at: f32, size: f32, start: f32, squares: usize| {
            at >= start && at + size <= start + squares as f32 * SQUARE
        };
        fits(corner.0, size.0, self.corner.0, self.size.0)
            && fits(corner.1, size.1, self.corner.1, self.size.1)
            && !self.squares(corner, size).any(|square| self.is_taken[square])
    }

    /// Returns the indices of the squares that a box touches.
    fn squares(&self, corner: Point, size: Point) -> impl Iterator<Item = usize> + use<> {
        let span = |from: f32, size: f32, squares: usize| {
            (from / SQUARE) as usize..(((from + size) / SQUARE).ceil() as usize).min(squares)
        };
        let (across, width) = (span(corner.0 - self.corner.0, size.0, self.size.0), self.size.0);
        span(corner.1 - self.corner.1, size.1, self.size.1)
            .flat_map(move |y| across.clone().map(move |x| y * width + x))
    }
}

impl Label {
    pub fn draw_leader(&self, canvas: &mut Canvas) {
        self.leader.inspect(|&(from, to)| canvas.line(from, to, 0.5, INK));
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.rectangle(self.corner, self.size, WHITE, 0.85);
        for (index, line) in self.lines.iter().enumerate() {
            canvas.text(
                (self.corner.0 + 3.0, self.corner.1 + 1.0 + index as f32 * TEXT_HEIGHT),
                line,
            );
        }
    }
}
