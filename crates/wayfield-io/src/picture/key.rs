//! Lays out and draws what explains a map: its scale or classes, its symbols, and a ruler.

use super::canvas::{Canvas, Colour, INK, Point, TEXT_HEIGHT, text_width, wrapped};
use super::scale::{self, Scale};

const LINE_HEIGHT: f32 = 22.0;
/// The space between two entries of a line.
const GAP: f32 = 20.0;

/// How something is drawn, on the map and in the key.
#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Area(Colour),
    Dot(Colour),
    Line(Colour),
    /// A length on the ground, in pixels.
    Ruler(f32),
}

/// What stands under a map, from top to bottom.
#[derive(Default)]
pub(super) struct Key<'a> {
    pub scale: Option<&'a Scale>,
    /// What the classes are of.
    pub heading: Option<&'a str>,
    pub classes: Vec<(Symbol, String)>,
    pub symbols: Vec<(Symbol, String)>,
}

impl Key<'_> {
    /// Returns how high the key is when it is so wide.
    pub fn height(&self, width: f32) -> f32 {
        self.lay_out(width, |_, _, _| {})
    }

    pub fn draw(&self, canvas: &mut Canvas, (left, top): Point, width: f32) {
        if let Some(scale) = self.scale {
            scale.draw(canvas, (left, top), width);
        }
        self.lay_out(width, |(x, y), symbol, text| {
            let (x, y) = (left + x, top + y);
            symbol.inspect(|symbol| symbol.draw(canvas, (x, y)));
            canvas.text((x + symbol.map_or(0.0, Symbol::width), y), text);
        });
    }

    /// Calls `place` with the position of each line of the heading and each entry. Returns the height.
    fn lay_out(&self, width: f32, mut place: impl FnMut(Point, Option<Symbol>, &str)) -> f32 {
        let mut y = self.scale.map_or(0.0, |_| scale::HEIGHT as f32);
        for line in
            self.heading.iter().flat_map(|heading| wrapped(heading, width / text_width(" ")))
        {
            place((0.0, y), None, &line);
            y += LINE_HEIGHT;
        }
        for entries in
            [&self.classes, &self.symbols].into_iter().filter(|entries| !entries.is_empty())
        {
            let mut x = 0.0;
            for (symbol, text) in entries {
                let room = symbol.width() + text_width(text);
                if x > 0.0 && x + room > width {
                    (x, y) = (0.0, y + LINE_HEIGHT);
                }
                place((x, y), Some(*symbol), text);
                x += room + GAP;
            }
            y += LINE_HEIGHT;
        }
        y
    }
}

impl Symbol {
    /// Returns the width that it takes before its words.
    fn width(self) -> f32 {
        if let Self::Ruler(length) = self { length + 9.0 } else { 24.0 }
    }

    fn draw(self, canvas: &mut Canvas, (x, y): Point) {
        let middle = y + TEXT_HEIGHT / 2.0;
        match self {
            Self::Area(colour) => {
                canvas.rectangle((x + 2.0, y + 1.0), (14.0, 14.0), INK, 0.6);
                canvas.rectangle((x + 3.0, y + 2.0), (12.0, 12.0), colour, 1.0);
            }
            Self::Dot(colour) => canvas.ringed_dot((x + 9.0, middle), 4.0, colour),
            Self::Line(colour) => canvas.line((x + 2.0, middle), (x + 16.0, middle), 1.5, colour),
            Self::Ruler(length) => {
                canvas.rectangle((x, middle), (length.round(), 2.0), INK, 1.0);
                for end in [x, x + length.round()] {
                    canvas.rectangle((end, middle - 4.0), (1.0, 10.0), INK, 1.0);
                }
            }
        }
    }
}
