//! Maps values to colours: smoothly, with a labelled bar that explains them, or by classes.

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
    /// Makes a scale. With `may_convert`, long times and lengths are labelled in minutes, hours or
    /// kilometres.
    pub fn new(
        what: &str,
        unit: &str,
        may_convert: bool,
        range: (f64, f64),
        (gradient, from, to): Ramp,
    ) -> Self {
        let (name, unit) = match (unit, range.1.max(-range.0)) {
            _ if !may_convert => (unit, 1.0),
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

    /// Makes a scale for whole numbers from 1.
    pub fn of_counts(what: &str, most: f64, ramp: Ramp) -> Self {
        let scale = Self::new(what, "", false, (1.0, most), ramp);
        Self { step: scale.step.max(1.0), ..scale }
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

/// Rounds to three significant digits.
pub(super) fn three_digits(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// Ranges of values that each have one colour.
pub(super) struct Classes {
    pub title: String,
    /// The upper end, the colour and the label of each class.
    classes: Vec<(f64, Colour, String)>,
    /// The label of what lies beyond the last class.
    beyond: String,
}

impl Classes {
    /// Makes classes with these rising `ends`, which are labelled as `shown` with a suffix.
    pub fn new(title: String, ends: &[f64], shown: &[f64], suffix: &str) -> Self {
        let label = |index: Option<usize>| index.map_or("0".into(), |index| rounded(shown[index]));
        let class = |(index, &end): (usize, &f64)| {
            let share = index as f64 / (ends.len().max(3) - 1) as f64;
            let range =
                format!("{} to {}{suffix}", label(index.checked_sub(1)), label(Some(index)));
            (end, colour(colorous::VIRIDIS.eval_continuous(1.0 - 0.68 * share)), range)
        };
        let beyond = format!("over {}{suffix}", label(ends.len().checked_sub(1)));
        Self { title, classes: ends.iter().enumerate().map(class).collect(), beyond }
    }

    /// Returns the colour of a value, unless it lies beyond the last class.
    pub fn colour(&self, value: f64) -> Option<Colour> {
        self.classes.get(self.classes.partition_point(|class| class.0 < value)).map(|class| class.1)
    }

    /// Returns each class's colour and label, and `beyond` if the `greatest` value is in none.
    pub fn entries(&self, greatest: f64, beyond: Colour) -> impl Iterator<Item = (Colour, String)> {
        let beyond = self.colour(greatest).is_none().then(|| (beyond, self.beyond.clone()));
        self.classes.iter().map(|(_, colour, label)| (*colour, label.clone())).chain(beyond)
    }
}
