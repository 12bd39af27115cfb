//! Maps a range of values to colours, and draws the labelled bar that explains them.

use colorous::Gradient;

use super::canvas::{Canvas, Colour, INK, Point, text_width};
use crate::rounded;

const BAR_HEIGHT: f32 = 12.0;
/// The room that the title, the bar and its labels take.
pub(super) const HEIGHT: usize = 60;

/// A gradient, and the part of it to use: where the least and the greatest value lie, from 0 to 1.
pub(super) type Ramp = (Gradient, f64, f64);

pub(super) struct Scale {
    title: String,
    colours: Vec<Colour>,
    range: (f64, f64),
    /// The size of the unit that the labels are in.
    unit: f64,
    /// The values between one label and the next.
    pub step: f64,
}

pub(super) fn colour(colour: colorous::Color) -> Colour {
    colour.as_array().map(f32::from)
}

impl Scale {
    /// Makes a scale. Long times and lengths are labelled in minutes, hours or kilometres.
    pub fn new(what: &str, unit: &str, range: (f64, f64), (gradient, from, to): Ramp) -> Self {
        let (name, unit) = match (unit, range.1.max(-range.0)) {
            ("seconds", 10_800.0..) => ("hours", 3600.0),
            ("seconds", 300.0..) => ("minutes", 60.0),
            ("metres", 5000.0..) => ("kilometres", 1000.0),
            _ => (unit, 1.0),
        };
        let title = if name.is_empty() { what.into() } else { format!("{what} ({name})") };
        let shade = |i: u8| gradient.eval_continuous(from + (to - from) * f64::from(i) / 255.0);
        let step = round_step((range.1 - range.0) / unit / 10.0) * unit;
        Self { title, colours: (0..=255).map(shade).map(colour).collect(), range, unit, step }
    }

    pub fn colour(&self, value: f64) -> Colour {
        self.colours[((self.share(value) * 256.0) as usize).min(255)]
    }

    fn share(&self, value: f64) -> f64 {
        (value - self.range.0) / (self.range.1 - self.range.0).max(f64::MIN_POSITIVE)
    }

    pub fn draw(&self, canvas: &mut Canvas, (left, top): Point, width: f32) {
        canvas.text((left, top), &self.title);
        let bar = top + 20.0;
        for x in 0..width as usize {
            let colour = self.colours[x * 256 / width as usize];
            canvas.rectangle((left + x as f32, bar), (1.0, BAR_HEIGHT), colour, 1.0);
        }
        let first = (self.range.0 / self.step).ceil();
        let ticks = (0..=20).map(|i| (first + f64::from(i)) * self.step);
        let mut free_from = 0.0;
        for value in ticks.filter(|&value| value <= self.range.1) {
            let x = (left + self.share(value) as f32 * (width - 1.0)).floor();
            let label = rounded(value / self.unit);
            let room = text_width(&label);
            let start = (x - room / 2.0).min(canvas.width as f32 - room - 2.0).max(2.0);
            canvas.rectangle((x, bar), (1.0, BAR_HEIGHT + 4.0), INK, 0.8);
            if start >= free_from {
                canvas.text((start, bar + BAR_HEIGHT + 5.0), &label);
                free_from = start + room + 8.0;
            }
        }
    }
}

/// Returns the first of 1, 2 or 5 times a power of ten that is at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    if !least.is_normal() {
        return 1.0;
    }
    let power = 10f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
    steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * power)
}
