//! A picture's parts: the map, the marks on it, and the scale and key below it.

use std::io::Write;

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
const CROWD: usize = 40;
const LONGEST_NAME: usize = 24;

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
    /// The room that it takes in the key, before its words.
    fn width(self) -> f32 {
        if let Self::Ruler(length) = self { length + 9.0 } else { 24.0 }
    }
}

pub(super) struct Figure<'a> {
    view: &'a View<'a>,
    canvas: Canvas,
    /// The map's top left corner.
    corner: (usize, usize),
    /// The corners of the names so far, which the next must keep clear of.
    names: Vec<(Point, Point)>,
}

impl<'a> Figure<'a> {
    /// Draws the map, one `pixel` at a time, and under it the scale and the key.
    pub fn new(
        view: &'a View<'a>,
        threads: usize,
        scale: Option<&Scale>,
        key: &[(Symbol, String)],
        pixel: impl Fn(usize, usize) -> Colour + Sync,
    ) -> Result<Self> {
        let inner = view.width.max(LEAST_WIDTH);
        let below_map = view.height + 2 * MARGIN;
        let key_top = below_map + scale.map_or(0, |_| scale::HEIGHT);
        let mut at = (0.0, key_top as f32);
        let next_place = |(symbol, text): &(Symbol, String)| {
            let width = symbol.width() + text_width(text);
            at = if at.0 > 0.0 && at.0 + width > inner as f32 {
                (0.0, at.1 + KEY_HEIGHT as f32)
            } else {
                at
            };
            at.0 += width + 20.0;
            (at.0 - width - 20.0 + MARGIN as f32, at.1)
        };
        let places: Vec<Point> = key.iter().map(next_place).collect();
        let bottom = places.last().map_or(key_top, |place| place.1 as usize + KEY_HEIGHT);

        let mut canvas = Canvas::new(inner + 2 * MARGIN, bottom + MARGIN / 2);
        let corner = (MARGIN + (inner - view.width) / 2, MARGIN);
        let frame = (view.width as f32 + 2.0, view.height as f32 + 2.0);
        canvas.rectangle((corner.0 as f32 - 1.0, corner.1 as f32 - 1.0), frame, INK, 0.6);
        let lines =
            canvas.pixels.chunks_mut(canvas.width).skip(corner.1).take(view.height).enumerate();
        parallel::for_each(threads, lines, |(y, line)| {
            let line = line[corner.0..][..view.width].iter_mut().enumerate();
            line.for_each(|(x, out)| *out = pixel(x, y).map(|channel| (channel + 0.5) as u8));
            Ok(())
        })?;
        if let Some(scale) = scale {
            scale.draw(&mut canvas, (MARGIN as f32, below_map as f32), inner as f32);
        }
        let mut figure = Self { view, canvas, corner, names: Vec::new() };
        key.iter()
            .zip(places)
            .for_each(|((symbol, text), place)| figure.key_entry(*symbol, text, place));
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
            Symbol::Line(colour) => {
                self.canvas.line((x + 2.0, middle), (x + 16.0, middle), 1.5, colour)
            }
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

    /// Lines with a white edge. A step over a seam is left out.
    pub fn routes<'c>(&mut self, routes: impl Iterator<Item = &'c [Cell]> + Clone, colour: Colour) {
        let radius = (self.view.zoom() / 8.0).clamp(1.3, 3.0);
        for (radius, colour) in [(radius + 1.0, WHITE), (radius, colour)] {
            let steps = routes.clone().flat_map(|cells| cells.windows(2));
            for step in steps.filter(|step| {
                step[0].row.abs_diff(step[1].row) <= 2 && step[0].col.abs_diff(step[1].col) <= 2
            }) {
                self.canvas.line(self.centre(step[0]), self.centre(step[1]), radius, colour);
            }
        }
    }

    pub fn area(&mut self, cells: &[Cell], colour: Colour) {
        for &cell in cells {
            self.canvas.dot(self.centre(cell), (self.view.zoom() * 0.4).max(0.9), colour);
        }
    }

    /// Dots, and their names where there is room.
    pub fn points(&mut self, points: &[(Cell, Option<&str>, Colour)]) {
        let radius =
            if points.len() > CROWD { 2.0 } else { (self.view.zoom() / 4.0).clamp(4.0, 7.0) };
        for &(cell, _, colour) in points {
            self.ringed(self.centre(cell), radius, colour);
        }
        for (cell, name, _) in points.iter().filter(|_| points.len() <= CROWD) {
            if let Some(name) = name {
                self.name(
                    self.centre(*cell),
                    radius * 1.3 + 4.0,
                    &printable(name).chars().take(LONGEST_NAME).collect::<String>(),
                );
            }
        }
    }

    fn name(&mut self, (x, y): Point, gap: f32, name: &str) {
        let size = (text_width(name) + 6.0, TEXT_HEIGHT + 2.0);
        let fits_right = x + gap + size.0 < (self.canvas.width - MARGIN) as f32;
        let start = (
            if fits_right { x + gap } else { x - gap - size.0 }.round(),
            (y - size.1 / 2.0).round(),
        );
        let end = (start.0 + size.0, start.1 + size.1);
        if !self
            .names
            .iter()
            .any(|(from, to)| start.0 < to.0 && from.0 < end.0 && start.1 < to.1 && from.1 < end.1)
        {
            self.canvas.rectangle(start, size, WHITE, 0.85);
            self.canvas.text((start.0 + 3.0, start.1 + 1.0), name);
            self.names.push((start, end));
        }
    }

    pub fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        self.canvas.write_png(out)
    }
}
