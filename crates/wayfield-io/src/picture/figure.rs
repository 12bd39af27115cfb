//! Lays out a picture: the map, the marks on it, and the scale and the key below it.

use wayfield::Cell;

use super::canvas::{Canvas, Colour, INK, Point, TEXT_HEIGHT, WHITE, text_width};
use super::scale::{self, Scale};
use super::view::View;
use crate::{Result, parallel, printable};

const MARGIN: usize = 12;
/// Room for the scale and the key under a narrow map.
const LEAST_WIDTH: usize = 560;
const KEY_HEIGHT: usize = 22;
/// More places than this are drawn small, and without names.
const MOST_NAMED: usize = 40;
const LONGEST_NAME: usize = 24;

/// A cell to mark, with its name and its colour.
type NamedPoint<'a> = (Cell, Option<&'a str>, Colour);

/// How something is drawn, on the map and in the key.
#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Area(Colour),
    Dot(Colour),
    Line(Colour),
    /// A length on the ground, in pixels.
    Ruler(f32),
}

impl Symbol {
    /// Returns the width that it takes in the key, before its words.
    fn width(self) -> f32 {
        if let Self::Ruler(length) = self { length + 9.0 } else { 24.0 }
    }
}

pub(super) struct Figure<'a> {
    view: &'a View<'a>,
    pub canvas: Canvas,
    /// The map's top left corner.
    corner: (usize, usize),
    /// The corners of the names drawn so far. A name that would overlap one is left out.
    names: Vec<(Point, Point)>,
}

impl<'a> Figure<'a> {
    /// Draws the map, one `pixel` at a time, and under it the scale and the key.
    pub fn new(
        view: &'a View<'a>,
        scale: Option<&Scale>,
        key: &[(Symbol, String)],
        pixel: impl Fn(usize, usize) -> Colour + Sync,
    ) -> Result<Self> {
        let threads = view.threads()?;
        let inner = view.width.max(LEAST_WIDTH);
        let below_map = view.height + 2 * MARGIN;
        let key_top = below_map + scale.map_or(0, |_| scale::HEIGHT);
        let mut at = (0.0, key_top as f32);
        let next_place = |(symbol, text): &(Symbol, String)| {
            let width = symbol.width() + text_width(text);
            if at.0 > 0.0 && at.0 + width > inner as f32 {
                at = (0.0, at.1 + KEY_HEIGHT as f32);
            }
            at.0 += width + 20.0;
            (at.0 - width - 20.0 + MARGIN as f32, at.1)
        };
        let places: Vec<Point> = key.iter().map(next_place).collect();
        let bottom = places.last().map_or(key_top, |place| place.1 as usize + KEY_HEIGHT);

        let mut canvas = Canvas::new(inner + 2 * MARGIN, bottom + MARGIN / 2);
        let corner = (MARGIN + (inner - view.width) / 2, MARGIN);
        let frame = (view.width as f32 + 2.0, view.height as f32 + 2.0);
        canvas.rectangle((corner.0 as f32 - 1.0, corner.1 as f32 - 1.0), frame, INK, 0.6);
        let lines = canvas.pixels.chunks_mut(canvas.width).skip(corner.1).take(view.height);
        parallel::for_each(threads, lines.enumerate(), |(y, line)| {
            let line = line[corner.0..][..view.width].iter_mut().enumerate();
            line.for_each(|(x, out)| *out = pixel(x, y).map(|channel| (channel + 0.5) as u8));
            Ok(())
        })?;
        if let Some(scale) = scale {
            scale.draw(&mut canvas, (MARGIN as f32, below_map as f32), inner as f32);
        }
        let mut figure = Self { view, canvas, corner, names: Vec::new() };
        key.iter().zip(places).for_each(|((symbol, text), at)| figure.key_entry(*symbol, text, at));
        Ok(figure)
    }

    fn key_entry(&mut self, symbol: Symbol, text: &str, (x, y): Point) {
        let middle = y + TEXT_HEIGHT / 2.0;
        match symbol {
            Symbol::Area(colour) => {
                self.canvas.rectangle((x + 2.0, y + 1.0), (14.0, 14.0), INK, 0.6);
                self.canvas.rectangle((x + 3.0, y + 2.0), (12.0, 12.0), colour, 1.0);
            }
            Symbol::Dot(colour) => self.ringed((x + 9.0, middle), 4.0, colour),
            Symbol::Line(ink) => self.canvas.line((x + 2.0, middle), (x + 16.0, middle), 1.5, ink),
            Symbol::Ruler(length) => {
                self.canvas.rectangle((x, middle), (length.round(), 2.0), INK, 1.0);
                for end in [x, x + length.round()] {
                    self.canvas.rectangle((end, middle - 4.0), (1.0, 10.0), INK, 1.0);
                }
            }
        }
        self.canvas.text((x + symbol.width(), y), text);
    }

    fn centre(&self, cell: Cell) -> Point {
        let (x, y) = self.view.centre(cell);
        (x + self.corner.0 as f32, y + self.corner.1 as f32)
    }

    fn ringed(&mut self, centre: Point, radius: f32, colour: Colour) {
        self.canvas.dot(centre, radius * 1.3 + 1.0, INK);
        self.canvas.dot(centre, radius * 1.3, WHITE);
        self.canvas.dot(centre, radius, colour);
    }

    /// Draws lines with a white edge. A step over a seam is left out.
    pub fn routes<'c>(&mut self, routes: impl Iterator<Item = &'c [Cell]> + Clone, colour: Colour) {
        let radius = (self.view.zoom() / 8.0).clamp(1.3, 3.0);
        let is_near = |a: Cell, b: Cell| a.row.abs_diff(b.row) <= 2 && a.col.abs_diff(b.col) <= 2;
        let steps = routes.flat_map(|cells| cells.windows(2)).filter(|it| is_near(it[0], it[1]));
        for (radius, colour) in [(radius + 1.0, WHITE), (radius, colour)] {
            for step in steps.clone() {
                self.canvas.line(self.centre(step[0]), self.centre(step[1]), radius, colour);
            }
        }
    }

    pub fn area(&mut self, cells: &[Cell], colour: Colour) {
        for &cell in cells {
            self.canvas.dot(self.centre(cell), (self.view.zoom() * 0.4).max(0.9), colour);
        }
    }

    /// Draws dots, and their names where there is room.
    pub fn points<'p>(&mut self, points: impl Iterator<Item = NamedPoint<'p>> + Clone) {
        let are_few = points.clone().count() <= MOST_NAMED;
        let radius = if are_few { (self.view.zoom() / 4.0).clamp(4.0, 7.0) } else { 2.0 };
        points.clone().for_each(|(cell, _, colour)| self.ringed(self.centre(cell), radius, colour));
        for (cell, name) in points.filter_map(|it| Some((it.0, it.1.filter(|_| are_few)?))) {
            let name: String = name.chars().take(LONGEST_NAME).collect();
            self.name(self.centre(cell), radius * 1.3 + 4.0, &printable(&name));
        }
    }

    fn name(&mut self, (x, y): Point, gap: f32, name: &str) {
        let size = (text_width(name) + 6.0, TEXT_HEIGHT + 2.0);
        let fits_right = x + gap + size.0 < (self.canvas.width - MARGIN) as f32;
        let left = if fits_right { x + gap } else { x - gap - size.0 };
        let start = (left.round(), (y - size.1 / 2.0).round());
        let end = (start.0 + size.0, start.1 + size.1);
        let precedes = |a: Point, b: Point| a.0 < b.0 && a.1 < b.1;
        if !self.names.iter().any(|&(from, to)| precedes(start, to) && precedes(from, end)) {
            self.canvas.rectangle(start, size, WHITE, 0.85);
            self.canvas.text((start.0 + 3.0, start.1 + 1.0), name);
            self.names.push((start, end));
        }
    }
}
