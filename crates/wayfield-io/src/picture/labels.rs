//! Finds room for the names of places: beside each dot if possible, and otherwise further off,
//! with a line to the dot. A name covers no dot and no other name. Where there is a choice, it also
//! keeps off such lines and the routes.

use std::cmp::Reverse;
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
/// The pixels that are kept clear round a name, so that two do not read as one.
const CLEARANCE: f32 = 2.0;
/// How near dots are, in pixels, if their names compete for room.
const CROWD: f32 = 100.0;

/// What is drawn in a square. A later kind is never replaced by an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Ground,
    Route,
    DotOrLeader,
    Name,
}

/// The room that is left on a map.
pub(super) struct Labels {
    /// The map's top left corner, and its size in squares.
    corner: Point,
    size: (usize, usize),
    contents: Vec<Content>,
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
        Ok(Self { corner, size, contents: memory::filled(Content::Ground, size.0 * size.1)? })
    }

    /// Keeps names off a dot.
    pub fn avoid_dot(&mut self, (x, y): Point, radius: f32) {
        self.fill((x - radius, y - radius), (2.0 * radius, 2.0 * radius), Content::DotOrLeader);
    }

    /// Keeps names off a leg of a route, wherever they have a choice.
    pub fn avoid_leg(&mut self, from: Point, to: Point) {
        boxes_along(from, to).for_each(|(corner, size)| self.fill(corner, size, Content::Route));
    }

    /// Places the names of dots, each at least `gap` from its dot's centre. One that finds no room
    /// is left out.
    pub fn place(&mut self, names: &[(Point, String)], gap: f32) -> Vec<Label> {
        // Dots in the middle of a crowd go first, before other names can close them in.
        let mut names: Vec<_> = names.iter().collect();
        let dots: Vec<Point> = names.iter().map(|it| it.0).collect();
        names.sort_by_cached_key(|((x, y), _)| {
            let nearness = |dot: &Point| (CROWD - (dot.0 - x).hypot(dot.1 - y)).max(0.0) as usize;
            Reverse(dots.iter().map(nearness).sum::<usize>())
        });
        let place = |(dot, name): &(Point, String)| {
            let lines = wrapped(name, LONGEST_LINE);
            let best_at = |step, may_pass_under: bool| {
                let tried = DIRECTIONS.map(|turn| Label::beside(*dot, &lines, turn, gap, step));
                let free = tried.into_iter().filter(|label| self.has_room_for(label));
                let free = free.filter(|label| may_pass_under || self.has_clear_leader(label));
                free.min_by_key(|label| self.routes_under(label))
            };
            let nearest = |may_pass_under| (0..STEPS).find_map(|it| best_at(it, may_pass_under));
            let label = nearest(false).or_else(|| nearest(true))?;
            self.take_room_for(&label);
            Some(label)
        };
        names.into_iter().filter_map(place).collect()
    }

    fn has_room_for(&self, &Label { corner, size, .. }: &Label) -> bool {
        let fits = |at: f32, size: f32, start: f32, squares: usize| {
            at >= start && at + size <= start + squares as f32 * SQUARE
        };
        fits(corner.0, size.0, self.corner.0, self.size.0)
            && fits(corner.1, size.1, self.corner.1, self.size.1)
            && self.squares(corner, size).all(|square| self.contents[square] <= Content::Route)
    }

    fn has_clear_leader(&self, label: &Label) -> bool {
        let boxes = label.leader.into_iter().flat_map(|(from, to)| boxes_along(from, to));
        let mut squares = boxes.flat_map(|(corner, size)| self.squares(corner, size));
        squares.all(|square| self.contents[square] != Content::Name)
    }

    fn routes_under(&self, label: &Label) -> usize {
        let squares = self.squares(label.corner, label.size);
        squares.filter(|&square| self.contents[square] == Content::Route).count()
    }

    fn take_room_for(&mut self, &Label { corner, size, leader, .. }: &Label) {
        let size = (size.0 + 2.0 * CLEARANCE, size.1 + 2.0 * CLEARANCE);
        self.fill((corner.0 - CLEARANCE, corner.1 - CLEARANCE), size, Content::Name);
        for (corner, size) in leader.into_iter().flat_map(|(from, to)| boxes_along(from, to)) {
            self.fill(corner, size, Content::DotOrLeader);
        }
    }

    fn fill(&mut self, corner: Point, size: Point, content: Content) {
        for square in self.squares(corner, size) {
            self.contents[square] = self.contents[square].max(content);
        }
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

/// Returns the corners and the sizes of small boxes that cover a thin line.
fn boxes_along(from: Point, to: Point) -> impl Iterator<Item = (Point, Point)> {
    let gaps = ((to.0 - from.0).hypot(to.1 - from.1) / SQUARE).ceil().max(1.0);
    (0..=gaps as u32).map(move |index| {
        let along = |from: f32, to: f32| from + (to - from) * index as f32 / gaps - SQUARE / 2.0;
        ((along(from.0, to.0), along(from.1, to.1)), (SQUARE, SQUARE))
    })
}

impl Label {
    /// Puts a name in one of the [`DIRECTIONS`] from its dot, so many steps beyond the `gap`.
    fn beside(dot: Point, lines: &[String], turn: u8, gap: f32, step: u8) -> Self {
        let widest = lines.iter().map(|line| text_width(line)).fold(0.0, f32::max);
        let size = (widest + 6.0, lines.len() as f32 * TEXT_HEIGHT + 2.0);
        let (south, east) = (f32::from(turn) / 16.0 * TAU).sin_cos();
        let (outward, reach) = (east.abs().max(south.abs()), gap + f32::from(step) * STEP);
        let (east, south) = (east / outward, south / outward);
        // The point of the box's border that faces the dot lies `reach` from it.
        let along =
            |at: f32, by: f32, size: f32| (at + by * (reach + size / 2.0) - size / 2.0).round();
        let corner = (along(dot.0, east, size.0), along(dot.1, south, size.1));
        let border =
            (corner.0 + (1.0 - east) * size.0 / 2.0, corner.1 + (1.0 - south) * size.1 / 2.0);
        Self { lines: lines.to_vec(), corner, size, leader: (step > 0).then_some((dot, border)) }
    }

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
