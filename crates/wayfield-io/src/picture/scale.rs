//! Maps values to colours: smoothly, with a labelled bar that explains them, or by classes.

use colorous::Gradient;
use wayfield::{Cell, Shape};

use super::canvas::{Canvas, Colour, INK, Point, text_width};
use crate::rounded;

const BAR_HEIGHT: f32 = 12.0;
/// The room that the title, the bar and its labels take.
pub(super) const HEIGHT: usize = 60;
/// About how many cells are looked at to choose a kind of scale.
const SAMPLES: usize = 1 << 17;
/// A scale is logarithmic if its values span this factor, and if on a linear one half of them would
/// lie within this share of the bar.
const LEAST_RATIO: f64 = 100.0;
const CROWDED_SHARE: f64 = 0.05;

/// A gradient, and the part of it to use: where the least and the greatest value lie, from 0 to 1.
pub(super) type Ramp = (Gradient, f64, f64);

pub(super) struct Scale {
    title: String,
    colours: Vec<Colour>,
    range: (f64, f64),
    /// The size of the unit that the labels are in.
    unit: f64,
    ticks: Ticks,
}

enum Ticks {
    /// A linear scale, with so much between one label and the next.
    Every(f64),
    /// A logarithmic scale, and whether some values lie below its first label.
    At(Vec<f64>, bool),
}

/// Returns cells from all over a grid, for [`Scale::fitted_to`].
pub(super) fn sample(Shape { rows, cols }: Shape) -> impl Iterator<Item = Cell> {
    let stride = (rows * cols).div_ceil(SAMPLES) | 1;
    (0..rows * cols).step_by(stride).map(move |index| Cell::new(index / cols, index % cols))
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
        let ticks = Ticks::Every(round_step((range.1 - range.0) / unit / 10.0) * unit);
        Self { title, colours: (0..=255).map(shade).map(colour).collect(), range, unit, ticks }
    }

    /// Makes a scale for whole numbers from 1.
    pub fn of_counts(what: &str, most: f64, ramp: Ramp) -> Self {
        let ticks = Ticks::Every(round_step((most - 1.0) / 10.0).max(1.0));
        Self { ticks, ..Self::new(what, "", false, (1.0, most), ramp) }
    }

    /// Makes the scale logarithmic if a linear one would give most of these values one colour.
    pub fn fitted_to(self, values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = self.range;
        let mut values: Vec<f64> = values.filter(|it| it.is_normal() && *it > 0.0).collect();
        if least < 0.0 || values.is_empty() {
            return self;
        }
        let mut percentile = |percent: usize| {
            let index = values.len() * percent / 100;
            *values.select_nth_unstable_by(index, f64::total_cmp).1
        };
        // Distances start at 0, so their scale leaves out the few cells next to the sources. That
        // of costs starts at the least, as of a road, unless that is far below all the others.
        let (low, median) = (percentile(2), percentile(50));
        let low = if least > 0.0 { least.max(low / 1000.0) } else { low };
        if most < LEAST_RATIO * low || self.share(median) > CROWDED_SHARE {
            return self;
        }
        let ticks = logarithmic_ticks(low / self.unit, most / self.unit);
        let ticks: Vec<f64> = ticks.into_iter().map(|tick| tick * self.unit).collect();
        let Some(&first) = ticks.first() else { return self };
        let title = format!("{}, on a logarithmic scale", self.title);
        Self { title, range: (first, most), ticks: Ticks::At(ticks, least < first), ..self }
    }

    /// Returns a number that changes at each label, where a contour line belongs.
    pub fn interval(&self, value: f64) -> f64 {
        match &self.ticks {
            Ticks::Every(step) => (value / step).floor(),
            Ticks::At(ticks, _) => ticks.partition_point(|&tick| tick <= value) as f64,
        }
    }

    pub fn colour(&self, value: f64) -> Colour {
        self.colours[((self.share(value) * 256.0) as usize).min(255)]
    }

    fn share(&self, value: f64) -> f64 {
        let (least, most) = self.range;
        match self.ticks {
            Ticks::Every(_) => (value - least) / (most - least).max(f64::MIN_POSITIVE),
            Ticks::At(..) => (value.max(least).ln() - least.ln()) / (most.ln() - least.ln()),
        }
    }

    /// Returns each value that is marked on the bar, with its label.
    fn labels(&self) -> Vec<(f64, String)> {
        match &self.ticks {
            Ticks::Every(step) => {
                let first = (self.range.0 / step).ceil();
                let ticks = (0..=20).map(|i| (first + f64::from(i)) * step);
                let ticks = ticks.filter(|&value| value <= self.range.1);
                ticks.map(|value| (value, rounded(value / self.unit))).collect()
            }
            Ticks::At(ticks, has_lower) => {
                let label = |(index, &value): (usize, &f64)| {
                    let below = if *has_lower && index == 0 { "<" } else { "" };
                    match three_digits(value / self.unit) {
                        shown @ 1e-4..=1e6 => (value, format!("{below}{shown}")),
                        shown => (value, format!("{below}{shown:e}")),
                    }
                };
                ticks.iter().enumerate().map(label).collect()
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, (left, top): Point, width: f32) {
        canvas.text((left, top), &self.title);
        let bar = top + 20.0;
        for x in 0..width as usize {
            let colour = self.colours[x * 256 / width as usize];
            canvas.rectangle((left + x as f32, bar), (1.0, BAR_HEIGHT), colour, 1.0);
        }
        let mut free_from = 0.0;
        for (value, label) in self.labels() {
            let x = (left + self.share(value) as f32 * (width - 1.0)).floor();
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

/// Returns round values from the last that is at most `low`, up to `high`: 1, 2 and 5 times each
/// power of ten, or only some powers if there are many.
fn logarithmic_ticks(low: f64, high: f64) -> Vec<f64> {
    let decades = high.log10() - low.log10();
    let digits: &[u8] = if decades <= 4.0 { &[1, 2, 5] } else { &[1] };
    let powers = low.log10().floor() as i32..=high.log10().ceil() as i32;
    let powers = powers.step_by((decades / 8.0).ceil().max(1.0) as usize);
    // Parsing gives the nearest float, which a product may miss.
    let ticks = powers.flat_map(|power| digits.iter().map(move |digit| format!("{digit}e{power}")));
    let ticks = ticks.filter_map(|tick| tick.parse().ok()).filter(|&tick| tick <= high);
    let mut ticks: Vec<f64> = ticks.collect();
    ticks.drain(..ticks.partition_point(|&tick| tick <= low).saturating_sub(1));
    ticks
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
