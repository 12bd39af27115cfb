//! Draws a volume as three slices through one cell, side by side and to one scale.

use std::io::Write;

use wayfield::{Volume, Voxel};

use super::canvas::{Canvas, Colour, INK, Point, TEXT_HEIGHT, TITLE, WHITE, text_width};
use super::ground::{BLUE, GROUND, RED, UNREACHED};
use super::scale::{self, Scale};
use crate::Result;

/// The pixels along the volume's longest side.
const SIDE: f64 = 360.0;
const MARGIN: f32 = 16.0;
/// Where the slices start, under the title and their captions.
const TOP: f32 = 2.0 * MARGIN + TITLE.height as f32 + TEXT_HEIGHT;
/// For each slice: the axis that it cuts, and those that run down and across it.
const AXES: [[usize; 3]; 3] = [[0, 1, 2], [1, 0, 2], [2, 0, 1]];
const NAMES: [char; 3] = ['i', 'j', 'k'];

pub(crate) struct Slices<'s> {
    volume: &'s Volume<'s>,
    through: Voxel,
    /// The pixels along each axis.
    pixels: [usize; 3],
    /// Where each slice starts, and then the picture's width.
    lefts: [f32; 4],
}

impl<'s> Slices<'s> {
    pub fn new(volume: &'s Volume<'s>, through: Voxel) -> Self {
        let (shape, spacing) = (volume.shape(), volume.rules().spacing);
        let lengths = [0, 1, 2].map(|axis| shape[axis] as f64 * spacing[axis]);
        let longest = lengths.into_iter().fold(0.0, f64::max);
        let pixels = lengths.map(|length| (SIDE * length / longest).round().max(2.0) as usize);
        let through = [0, 1, 2].map(|axis| through[axis].min(shape[axis] - 1));
        let mut slices = Self { volume, through, pixels, lefts: [MARGIN; 4] };
        for (slice, [.., across]) in AXES.into_iter().enumerate() {
            let width = text_width(&slices.caption(slice)).max(pixels[across] as f32);
            slices.lefts[slice + 1] = slices.lefts[slice] + width + MARGIN;
        }
        slices
    }

    /// Draws each cell's `distance`, and marks the cell that the slices pass through.
    pub fn field(
        &self,
        distance: &dyn Fn(Voxel) -> f64,
        unit: Option<&str>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let shown = || self.cells().map(|(_, cell)| distance(cell)).filter(|it| it.is_finite());
        let range = shown().fold(None, |range, it| {
            range.or(Some((it, it))).map(|(a, b): (f64, f64)| (a.min(it), b.max(it)))
        });
        let scale = Scale::new(
            "distance",
            unit.unwrap_or(""),
            false,
            range.unwrap_or_default(),
            (colorous::VIRIDIS, 1.0, 0.15),
        )
        .fitted_to(shown());
        let colour = |cell| {
            Some(distance(cell))
                .filter(|it| it.is_finite())
                .map_or(UNREACHED, |it| scale.colour(it))
        };
        let [i, j, k] = self.through;
        let mut canvas =
            self.draw(&format!("Slices through ({i}, {j}, {k})"), scale::HEIGHT, colour)?;
        (0..3).for_each(|slice| canvas.ringed_dot(self.centre(slice, self.through), 3.0, RED));
        let corner = (MARGIN, (canvas.height - scale::HEIGHT) as f32 - MARGIN / 2.0);
        scale.draw(&mut canvas, corner, (self.lefts[3] - 2.0 * MARGIN).min(480.0));
        canvas.write_png(out)
    }

    /// Draws all of a route over each slice, as it is seen along the axis that is cut.
    pub fn route(&self, cells: &[Voxel], title: &str, out: &mut dyn Write) -> Result<()> {
        let mut canvas = self.draw(title, 0, |_| GROUND)?;
        for slice in 0..3 {
            let is_no_seam =
                |step: &&[Voxel]| (0..3).all(|axis| step[0][axis].abs_diff(step[1][axis]) <= 1);
            for (radius, colour) in [(2.2, WHITE), (1.3, RED)] {
                for step in cells.windows(2).filter(is_no_seam) {
                    canvas.line(
                        self.centre(slice, step[0]),
                        self.centre(slice, step[1]),
                        radius,
                        colour,
                    );
                }
            }
            canvas.ringed_dot(self.centre(slice, cells[0]), 3.5, BLUE);
            canvas.ringed_dot(self.centre(slice, cells[cells.len() - 1]), 3.5, RED);
        }
        canvas.write_png(out)
    }

    /// The slices with their walls, and so many pixels of `room` below them.
    fn draw(&self, title: &str, room: usize, colour: impl Fn(Voxel) -> Colour) -> Result<Canvas> {
        let width =
            (self.lefts[3] as usize).max(title.chars().count() * TITLE.width + 2 * MARGIN as usize);
        let height = (TOP + MARGIN) as usize + self.pixels[0].max(self.pixels[1]) + room;
        let mut canvas = Canvas::new(width, height)?;
        canvas.text_in(&TITLE, (MARGIN, MARGIN), title);
        (0..3).for_each(|slice| {
            canvas.text((self.lefts[slice], TOP - TEXT_HEIGHT - 4.0), &self.caption(slice))
        });
        for ([x, y], cell) in self.cells() {
            let colour = if self.volume.is_open(cell) { colour(cell) } else { INK };
            canvas.pixels[y * width + x] = colour.map(|level| level as u8);
        }
        Ok(canvas)
    }

    fn caption(&self, slice: usize) -> String {
        let [cut, down, across] = AXES[slice].map(|axis| NAMES[axis]);
        format!("{cut} = {}: {down} down, {across} across", self.through[slice])
    }

    /// Each pixel of the slices, with the cell that it shows.
    fn cells(&self) -> impl Iterator<Item = ([usize; 2], Voxel)> {
        AXES.into_iter().zip(self.lefts).flat_map(move |([_, down, across], left)| {
            (0..self.pixels[down] * self.pixels[across]).map(move |at| {
                let (y, x, mut cell) =
                    (at / self.pixels[across], at % self.pixels[across], self.through);
                for (axis, pixel) in [(down, y), (across, x)] {
                    cell[axis] =
                        (2 * pixel + 1) * self.volume.shape()[axis] / (2 * self.pixels[axis]);
                }
                ([left as usize + x, TOP as usize + y], cell)
            })
        })
    }

    fn centre(&self, slice: usize, cell: Voxel) -> Point {
        let [_, down, across] = AXES[slice];
        let along = |axis: usize| {
            (cell[axis] as f32 + 0.5) / self.volume.shape()[axis] as f32 * self.pixels[axis] as f32
        };
        (self.lefts[slice] + along(across), TOP + along(down))
    }
}
