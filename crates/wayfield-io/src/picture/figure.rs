//! Lays out a picture: its title, the map with what is drawn over it, and the key below it.

use std::collections::HashSet;

use wayfield::Cell;

use super::canvas::{Canvas, Colour, INK, Point, TEXT_HEIGHT, TITLE, WHITE, text_width, wrapped};
use super::graticule::{Graticule, ruler};
use super::ground;
use super::key::{Key, Symbol};
use super::labels::Labels;
use super::marks::Mark;
use super::view::View;
use crate::error::{Result, printable};
use crate::map::Map;
use crate::places::Place;
use crate::vector::Shapes;
use crate::{memory, parallel};

const MARGIN: usize = 12;
/// Room for the scale and the key under a narrow map.
const LEAST_WIDTH: usize = 560;
/// Up to so many places get large dots, or medium ones. Small dots hardly show their colour.
pub(super) const MOST_LARGE: usize = 40;
const MOST_MEDIUM: usize = 200;
/// No map has room for more names than this, so none are drawn.
const MOST_NAMED: usize = 1000;
/// The least side of a cell that gets an arrow, in pixels.
const LEAST_ARROW_CELL: f32 = 10.0;

pub(super) struct Figure<'a> {
    view: &'a View<'a>,
    pub canvas: Canvas,
    /// The map's top left corner.
    corner: Point,
    labels: Labels,
}

impl<'a> Figure<'a> {
    /// Draws the map, one `pixel` at a time, with its title, graticule, overlays and key. The
    /// overlays take the `overlay_colours` in turn.
    pub fn new(
        map: &Map,
        view: &'a View<'a>,
        mut key: Key,
        overlay_colours: [Colour; 4],
        pixel: impl Fn(usize, usize) -> Colour + Sync,
    ) -> Result<Self> {
        let threads = view.threads()?;
        let overlays = || map.presentation.overlays.iter().zip(overlay_colours.into_iter().cycle());
        key.symbols.extend(overlays().map(
            |((name, shapes), colour)| match shapes.strokes().next() {
                Some(_) => (Symbol::Line(colour), printable(name)),
                None => (Symbol::Dot(colour), printable(name)),
            },
        ));
        key.symbols.extend(
            ground::blocked_key(map, view)
                .map(|(colour, words)| (Symbol::Area(colour), words.into())),
        );
        key.symbols.extend(ruler(map, view));

        let graticule = Graticule::of(map, view);
        let beside = graticule
            .parallels
            .iter()
            .map(|(_, label)| text_width(label) as usize + 6)
            .max()
            .unwrap_or(0);
        let under = if graticule.meridians.is_empty() { 0 } else { TEXT_HEIGHT as usize + 2 };
        let inner = (beside + view.width).max(LEAST_WIDTH);
        let title = map
            .output()
            .title
            .iter()
            .flat_map(|title| wrapped(&printable(title), (inner / TITLE.width) as f32));
        let title: Vec<String> = title.collect();
        let top =
            MARGIN + title.len() * TITLE.height + if title.is_empty() { 0 } else { MARGIN / 2 };
        let key_top = top + view.height + under + MARGIN;
        let mut canvas = Canvas::new(
            inner + 2 * MARGIN,
            key_top + key.height(inner as f32) as usize + MARGIN / 2,
        )?;
        for (index, line) in title.iter().enumerate() {
            canvas.text_in(&TITLE, (MARGIN as f32, (MARGIN + index * TITLE.height) as f32), line);
        }
        key.draw(&mut canvas, (MARGIN as f32, key_top as f32), inner as f32);

        let left = MARGIN + beside + (inner - beside - view.width) / 2;
        let (corner, size) = ((left as f32, top as f32), (view.width as f32, view.height as f32));
        canvas.rectangle((corner.0 - 1.0, corner.1 - 1.0), (size.0 + 2.0, size.1 + 2.0), INK, 0.6);
        let lines = canvas.pixels.chunks_mut(canvas.width).skip(top).take(view.height);
        parallel::for_each(threads, lines.enumerate(), |(y, line)| {
            let line = line[left..][..view.width].iter_mut().enumerate();
            line.for_each(|(x, out)| *out = pixel(x, y).map(|channel| (channel + 0.5) as u8));
            Ok(())
        })?;
        // Names may reach into the margins beside the map, unless the graticule's labels are there.
        let labels = match beside + under {
            0 => Labels::new(
                (0.0, corner.1 - MARGIN as f32),
                (canvas.width as f32, size.1 + 2.0 * MARGIN as f32),
            )?,
            _ => Labels::new(corner, size)?,
        };
        let mut figure = Self { view, canvas, corner, labels };
        figure.graticule(&graticule, size);
        overlays().for_each(|((_, shapes), colour)| figure.overlay(shapes, colour));
        Ok(figure)
    }

    fn graticule(&mut self, graticule: &Graticule, (width, height): Point) {
        let (left, top) = self.corner;
        for (x, label) in &graticule.meridians {
            self.canvas.rectangle(((left + x).floor(), top), (1.0, height + 3.0), INK, 0.25);
            let start = (left + x - text_width(label) / 2.0)
                .clamp(0.0, self.canvas.width as f32 - text_width(label));
            self.canvas.text((start, top + height + 4.0), label);
        }
        for (y, label) in &graticule.parallels {
            self.canvas.rectangle((left - 3.0, (top + y).floor()), (width + 3.0, 1.0), INK, 0.25);
            self.canvas.text((left - 6.0 - text_width(label), top + y - TEXT_HEIGHT / 2.0), label);
        }
    }

    fn overlay(&mut self, shapes: &Shapes, colour: Colour) {
        let on_map = |from, to| self.view.extent().clip(from, to);
        for (from, to) in shapes
            .strokes()
            .flat_map(|line| line.windows(2))
            .filter_map(|ends| on_map(ends[0], ends[1]))
        {
            self.canvas.line(self.position(from), self.position(to), 0.8, colour);
        }
        for (point, _) in shapes.points.iter().filter_map(|&point| on_map(point, point)) {
            self.canvas.ringed_dot(self.position(point), 2.5, colour);
        }
    }

    fn position(&self, point: wayfield_gis::Point) -> Point {
        let (x, y) = self.view.position(point);
        (x + self.corner.0, y + self.corner.1)
    }

    pub fn centre(&self, point: impl Into<wayfield::Point>) -> Point {
        let point = point.into();
        self.position((point.row + 0.5, point.col + 0.5))
    }

    /// Draws routes, each as the parts of its line, with a white edge.
    pub fn routes(&mut self, routes: &[Vec<Vec<wayfield::Point>>], colour: Colour) {
        let radius =
            if routes.len() > MOST_LARGE { 0.6 } else { (self.view.zoom() / 8.0).clamp(1.3, 3.0) };
        let legs = routes.iter().flatten().flat_map(|part| part.windows(2));
        for (radius, colour) in [(radius + radius.min(1.0), WHITE), (radius, colour)] {
            for leg in legs.clone() {
                self.canvas.line(self.centre(leg[0]), self.centre(leg[1]), radius, colour);
            }
        }
        legs.for_each(|leg| self.labels.avoid_leg(self.centre(leg[0]), self.centre(leg[1])));
    }

    /// Draws a link as a row of dots, with a larger one at each end.
    pub fn jump(&mut self, ends: [wayfield::Point; 2], colour: Colour) {
        let [from, to] = ends.map(|end| self.centre(end));
        let gaps = ((to.0 - from.0).hypot(to.1 - from.1) / 9.0).ceil().max(1.0) as usize;
        for dot in 0..=gaps {
            let share = dot as f32 / gaps as f32;
            let at = (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1));
            let radius = if dot % gaps == 0 { 3.5 } else { 1.5 };
            self.canvas.dot(at, radius + 1.0, WHITE);
            self.canvas.dot(at, radius, colour);
        }
    }

    /// Draws an arrow in each cell that has a `step`, if cells are large enough to hold one.
    pub fn arrows(&mut self, step: impl Fn(Cell) -> Option<(isize, isize)>) {
        let length = |(x, y): Point| x.hypot(y);
        let side = length(self.view.step((1, 0))).min(self.view.zoom());
        if side < LEAST_ARROW_CELL {
            return;
        }
        for cell in self.view.extent().cells() {
            let Some((x, y)) = step(cell).map(|step| self.view.step(step)) else { continue };
            let scale = 0.32 * side / length((x, y));
            self.canvas.arrow(self.centre(cell), (x * scale, y * scale), INK);
        }
    }

    /// Draws the cells of those places that are areas.
    pub fn areas(&mut self, places: &[Place], colour: Colour) {
        places.iter().filter(|it| it.is_area).for_each(|place| self.area(&place.cells, colour));
    }

    pub fn area(&mut self, cells: &[Cell], colour: Colour) {
        for &cell in cells.iter().filter(|&&cell| self.view.extent().contains(cell)) {
            self.canvas.dot(self.centre(cell), (self.view.zoom() * 0.4).max(0.9), colour);
        }
    }

    /// Draws dots, and their texts wherever there is room. What comes twice is drawn once.
    pub fn marks(&mut self, marks: &[Mark]) -> Result<()> {
        let shown = marks.iter().filter(|mark| self.view.extent().contains(mark.cell));
        let (mut dotted, mut written) = (HashSet::new(), HashSet::new());
        let dots = shown.clone().filter_map(|mark| Some((mark.cell, mark.dot?)));
        let dots =
            memory::collect(dots.filter(|dot| dotted.len() > MOST_NAMED || dotted.insert(dot.0)))?;
        let texts = shown.filter_map(|mark| Some((mark.cell, mark.text.as_deref()?)));
        let texts: Vec<_> = texts.filter(|&it| written.insert(it)).take(MOST_NAMED + 1).collect();
        let radius = match dots.len() {
            ..=MOST_LARGE => (self.view.zoom() / 4.0).clamp(4.0, 7.0),
            count if count <= MOST_MEDIUM => 3.0,
            _ => 2.0,
        };
        let (outer, mut labels) = (radius * 1.3 + 1.0, Vec::new());
        if dots.len().max(texts.len()) <= MOST_NAMED {
            for cell in dots.iter().map(|it| it.0).chain(texts.iter().map(|it| it.0)) {
                self.labels.avoid_dot(self.centre(cell), outer);
            }
            let texts = texts.iter().map(|&(cell, text)| (self.centre(cell), printable(text)));
            labels = self.labels.place(&Vec::from_iter(texts), outer + 4.0);
        }
        labels.iter().for_each(|label| label.draw_leader(&mut self.canvas));
        for &(cell, colour) in &dots {
            self.canvas.ringed_dot(self.centre(cell), radius, colour);
        }
        labels.iter().for_each(|label| label.draw(&mut self.canvas));
        Ok(())
    }
}
