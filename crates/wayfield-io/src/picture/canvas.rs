//! An image in memory, on which anti-aliased dots, lines and text can be drawn.

use std::io::Write;

use image::ExtendedColorType::Rgb8;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageEncoder, ImageError};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::{Error, Result, memory};

/// Red, green and blue, from 0 to 255.
pub(super) type Colour = [f32; 3];
/// Pixels right and down from the top left corner.
pub(super) type Point = (f32, f32);

pub(super) const WHITE: Colour = [255.0; 3];
pub(super) const INK: Colour = [25.0, 28.0, 34.0];

const BODY: Font = Font::of(RasterHeight::Size16);
pub(super) const TITLE: Font = Font::of(RasterHeight::Size24);
pub(super) const TEXT_HEIGHT: f32 = BODY.height as f32;

/// A size of the one typeface, in which all letters are equally wide.
pub(super) struct Font {
    size: RasterHeight,
    pub width: usize,
    pub height: usize,
}

impl Font {
    const fn of(size: RasterHeight) -> Self {
        Self { size, width: get_raster_width(FontWeight::Regular, size), height: size.val() }
    }
}

pub(super) fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    std::array::from_fn(|i| from[i] + (to[i] - from[i]) * share)
}

pub(super) fn text_width(text: &str) -> f32 {
    (text.chars().count() * BODY.width) as f32
}

/// Breaks text into lines of at most so many letters, between words where it can.
pub(super) fn wrapped(text: &str, letters: f32) -> Vec<String> {
    let (letters, mut lines) = ((letters as usize).max(1), Vec::<String>::new());
    for word in text.split_whitespace() {
        for piece in word.chars().collect::<Vec<_>>().chunks(letters) {
            match lines.last_mut().filter(|line| line.chars().count() + piece.len() < letters) {
                Some(line) => line.extend([' '].iter().chain(piece)),
                None => lines.push(piece.iter().collect()),
            }
        }
    }
    lines
}

/// Replaces the dashes and quotation marks that word processors make, which the typeface lacks.
fn plain_form(letter: char) -> char {
    match letter {
        '\u{2010}'..='\u{2015}' => '-',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ => letter,
    }
}

pub(super) struct Canvas {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Result<Self> {
        memory::check(3 * width * height)?;
        Ok(Self { width, height, pixels: vec![[255; 3]; width * height] })
    }

    /// Paints the box from `low` to `high`. `cover` gives the opacity at each pixel's centre.
    fn paint(&mut self, low: Point, high: Point, colour: Colour, cover: impl Fn(Point) -> f32) {
        for y in low.1 as usize..self.height.min(high.1.ceil() as usize) {
            for x in low.0 as usize..self.width.min(high.0.ceil() as usize) {
                let pixel = &mut self.pixels[y * self.width + x];
                let share = cover((x as f32 + 0.5, y as f32 + 0.5)).clamp(0.0, 1.0);
                *pixel = mix(pixel.map(f32::from), colour, share).map(|level| level.round() as u8);
            }
        }
    }

    pub fn rectangle(&mut self, corner: Point, size: Point, colour: Colour, opacity: f32) {
        self.paint(corner, (corner.0 + size.0, corner.1 + size.1), colour, |_| opacity);
    }

    pub fn dot(&mut self, centre: Point, radius: f32, colour: Colour) {
        self.line(centre, centre, radius, colour);
    }

    /// Draws a dot with a white ring and a dark edge, which shows on any ground.
    pub fn ringed_dot(&mut self, centre: Point, radius: f32, colour: Colour) {
        self.dot(centre, radius * 1.3 + 1.0, INK);
        self.dot(centre, radius * 1.3, WHITE);
        self.dot(centre, radius, colour);
    }

    /// Draws a line with round ends, which extends `radius` to each side.
    pub fn line(&mut self, from: Point, to: Point, radius: f32, colour: Colour) {
        // A long line is drawn in pieces, since all of the box around each piece is visited.
        let pieces = ((to.0 - from.0).hypot(to.1 - from.1) / 32.0).ceil().max(1.0);
        let at = |piece: f32| {
            (from.0 + (to.0 - from.0) * piece / pieces, from.1 + (to.1 - from.1) * piece / pieces)
        };
        (0..pieces as u32)
            .map(|piece| piece as f32)
            .for_each(|piece| self.short_line(at(piece), at(piece + 1.0), radius, colour));
    }

    /// Draws an arrow that reaches from `centre` by `half` to its tip, and as far back to its tail.
    pub fn arrow(&mut self, centre: Point, half: Point, colour: Colour) {
        let at = |along: f32, aside: f32| {
            (centre.0 + along * half.0 - aside * half.1, centre.1 + along * half.1 + aside * half.0)
        };
        let radius = (half.0.hypot(half.1) / 11.0).max(0.5);
        for end in [at(-1.0, 0.0), at(0.3, 0.5), at(0.3, -0.5)] {
            self.line(end, at(1.0, 0.0), radius, colour);
        }
    }

    fn short_line(&mut self, from: Point, to: Point, radius: f32, colour: Colour) {
        let (step, reach) = ((to.0 - from.0, to.1 - from.1), radius + 1.0);
        let low = (from.0.min(to.0) - reach, from.1.min(to.1) - reach);
        let high = (from.0.max(to.0) + reach, from.1.max(to.1) + reach);
        self.paint(low, high, colour, |(x, y)| {
            let (x, y) = (x - from.0, y - from.1);
            let along = ((x * step.0 + y * step.1) / (step.0 * step.0 + step.1 * step.1).max(1e-9))
                .clamp(0.0, 1.0);
            radius + 0.5 - (x - along * step.0).hypot(y - along * step.1)
        });
    }

    /// Draws one line of text from its top left corner. Letters beyond Latin become `?`.
    pub fn text(&mut self, corner: Point, text: &str) {
        self.text_in(&BODY, corner, text);
    }

    pub fn text_in(&mut self, font: &Font, (x, y): Point, text: &str) {
        let glyph = |c| get_raster(plain_form(c), FontWeight::Regular, font.size);
        for (index, letter) in text.chars().filter_map(|c| glyph(c).or(glyph('?'))).enumerate() {
            let (left, top) = (x.round() + (index * font.width) as f32, y.round());
            let ink = |(x, y): Point| letter.pixel((x - left) as usize, (y - top) as usize);
            let end = (left + font.width as f32, top + font.height as f32);
            self.paint((left, top), end, INK, |at| f32::from(ink(at).unwrap_or(0)) / 200.0);
        }
    }

    pub fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        let png = PngEncoder::new_with_quality(out, CompressionType::Default, FilterType::Adaptive);
        let (width, height) = (self.width as u32, self.height as u32);
        let written = png.write_image(self.pixels.as_flattened(), width, height, Rgb8);
        written.map_err(|cause| match cause {
            ImageError::IoError(cause) => cause.into(),
            other => Error::invalid(format!("cannot write the PNG: {other}")),
        })
    }
}
