//! Checking a layer and finding its range, in one pass. A faulty layer is read a second time, to
//! find the cell at fault.

use fearless_simd::Level;

use super::layer::{Layer, Number, PerCell, Scale, Typed, with_type};
use crate::base::{Cell, Error, Result, vectorized};

/// What a cost layer holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Costs {
    /// The range of the open cells' costs.
    pub least: f64,
    pub most: f64,
    /// Whether every open cell's cost is a whole number.
    pub whole: bool,
    pub has_blocked: bool,
}

impl Costs {
    /// How many times the dearest cell costs what the cheapest does.
    pub fn spread(self) -> f64 {
        if self.most > self.least { self.most / self.least } else { 1.0 }
    }

    /// The costs of a grid with no cost layer.
    pub const UNIT: Self = Self { least: 1.0, most: 1.0, whole: true, has_blocked: false };

    /// The same, with a range of 0 to 0 if no cell is open.
    pub fn or_zero(self) -> Self {
        if self.least <= self.most { self } else { Self { least: 0.0, most: 0.0, ..self } }
    }
}

/// Checks a `passable` layer, and tells whether it blocks any cell.
pub(super) fn passable(layer: &Layer, level: Level) -> Result<bool> {
    let reader = layer.reader();
    if reader.scale != Scale::IDENTITY {
        return Err(Error::bad_rule("passable", "cannot be scaled: it holds true or false"));
    }
    let range = Range::of(layer, level);
    let nan_is_nodata = layer.nodata.is_some_and(f64::is_nan);
    let plainly_boolean = range.integers && range.least >= 0.0 && range.most <= 1.0;
    let fault = with_type!(reader.view, typed => {
        let is_faulty = |&sample| {
            let value = Number::to_f64(sample);
            let missing = typed.is_nodata(sample) || (value.is_nan() && nan_is_nodata);
            !missing && value != 0.0 && value != 1.0
        };
        if plainly_boolean { None } else { typed.values.iter().position(is_faulty) }
    });
    match fault {
        Some(at) => Err(Error::NotBoolean { cell: layer.shape.cell(at), value: reader.value(at) }),
        None => Ok(range.has_gaps || range.least < 1.0),
    }
}

/// Checks a cost layer.
pub(crate) fn cost(layer: &Layer, level: Level) -> Result<Costs> {
    check_scale(layer, "cost")?;
    let range = Range::of(layer, level);
    if (range.least < 0.0 || range.has_minus_infinity)
        && let Some((cell, value)) = first(layer, |value| value < 0.0)
    {
        return Err(Error::NegativeCost { cell, value });
    }
    let is_whole = |value: f64| value == value.floor();
    let Scale { factor, offset } = layer.scale;
    let whole = (range.integers && is_whole(factor) && is_whole(offset))
        || with_type!(layer.reader().view, typed => all_whole(typed, layer.scale, level));
    let Range { least, most, .. } = range;
    Ok(Costs { least, most, whole, has_blocked: range.has_gaps || range.has_infinity })
}

/// Checks a layer of true and false other than `passable`.
pub(super) fn mask(layer: &Layer, name: &'static str, level: Level) -> Result<()> {
    passable(layer, level).map(|_| ()).map_err(|error| match error {
        Error::NotBoolean { cell, value } => {
            Error::BadValue { layer: name.into(), cell, value, wanted: "true or false" }
        }
        _ => Error::bad_rule(name, "cannot be scaled: it holds true or false"),
    })
}

/// Checks the factor on a step as it would a cost. It gives nothing if the step is never allowed.
pub(crate) fn factor(factor: &PerCell, level: Level) -> Result<Option<Costs>> {
    let layer = as_layer(factor);
    check_scale(&layer, "steps")?;
    Ok(Some(cost(&layer, level)?).filter(|costs| costs.least <= costs.most))
}

/// Checks one part of a current. It gives the greatest size of a value, and whether any is missing.
pub(super) fn current(part: &PerCell, level: Level) -> Result<(f64, bool)> {
    let layer = as_layer(part);
    check_scale(&layer, "current")?;
    let range = Range::of(&layer, level);
    let most = if range.least <= range.most { range.most.max(-range.least) } else { 0.0 };
    let has_infinity = range.has_infinity || range.has_minus_infinity;
    if has_infinity || most > 1e100 || (range.has_gaps && part.layer().is_none()) {
        let wanted = "finite; mark a blocked cell with NaN or nodata";
        return Err(match part.layer().and_then(|it| first(it, |value| value.abs() > 1e100)) {
            Some((cell, value)) => Error::BadValue { layer: "current".into(), cell, value, wanted },
            None => Error::bad_rule(
                "current",
                format!("must be finite, not {:?}", layer.value(Cell::new(0, 0))),
            ),
        });
    }
    Ok((most, range.has_gaps))
}

/// The layer of a quantity, which has a single cell if it is uniform.
fn as_layer<'a>(quantity: &PerCell<'a>) -> Layer<'a> {
    match quantity {
        PerCell::Uniform(value) => Layer::new(1, 1, [*value]),
        PerCell::Layer(layer) => layer.clone(),
    }
}

/// Checks a height layer, and tells whether it blocks any cell.
pub(super) fn height(layer: &Layer, level: Level) -> Result<bool> {
    check_scale(layer, "height")?;
    let range = Range::of(layer, level);
    if (range.has_infinity
        || range.has_minus_infinity
        || range.least == f64::NEG_INFINITY
        || range.most == f64::INFINITY)
        && let Some((cell, _)) = first(layer, f64::is_infinite)
    {
        return Err(Error::InfiniteHeight { cell });
    }
    Ok(range.has_gaps)
}

fn check_scale(layer: &Layer, name: &'static str) -> Result<()> {
    let Scale { factor, offset } = layer.scale;
    if factor.is_finite() && offset.is_finite() {
        return Ok(());
    }
    let problem = format!("needs a finite scale and offset, not {factor} and {offset}");
    Err(Error::bad_rule(name, problem))
}

/// The first cell whose value is faulty, with that value.
fn first(layer: &Layer, is_faulty: fn(f64) -> bool) -> Option<(Cell, f64)> {
    let reader = layer.reader();
    let at = (0..layer.shape.cells()).find(|&at| is_faulty(reader.value(at)))?;
    Some((layer.shape.cell(at), reader.value(at)))
}

fn all_whole<S: Number>(typed: Typed<S>, scale: Scale, level: Level) -> bool {
    vectorized!(level, {
        for chunk in typed.values.chunks(1024) {
            let mut fraction = false;
            for &sample in chunk {
                let value = scale.apply(typed.raw(sample));
                fraction |= value > value.floor();
            }
            if fraction {
                return false;
            }
        }
        true
    })
}

/// The extremes of a layer's values, leaving out nodata, NaN and infinite samples. With no value
/// left, `least` is above `most`.
struct Range {
    least: f64,
    most: f64,
    has_gaps: bool,
    /// Whether any infinite sample stands for +∞, and whether any stands for −∞.
    has_infinity: bool,
    has_minus_infinity: bool,
    integers: bool,
}

impl Range {
    fn of(layer: &Layer, level: Level) -> Self {
        let mut raw = with_type!(layer.reader().view, typed => Self::of_samples(typed, level));
        if layer.scale.factor < 0.0 {
            std::mem::swap(&mut raw.has_infinity, &mut raw.has_minus_infinity);
        }
        // An infinite sample times 0 is NaN.
        raw.has_gaps |= layer.scale.factor == 0.0 && (raw.has_infinity || raw.has_minus_infinity);
        if raw.least > raw.most {
            return Self { least: f64::INFINITY, most: f64::NEG_INFINITY, ..raw };
        }
        let (a, b) = (layer.scale.apply(raw.least), layer.scale.apply(raw.most));
        Self { least: a.min(b), most: a.max(b), ..raw }
    }

    fn of_samples<S: Number>(typed: Typed<S>, level: Level) -> Self {
        let (lowest, highest) = (S::LOWEST.rank(), S::HIGHEST.rank());
        let (bottom, least, most, top, has_gaps) = vectorized!(level, {
            let (mut least, mut most, mut top, mut has_gaps) = (highest, lowest, lowest, false);
            let mut bottom = highest;
            for &sample in typed.values {
                let (rank, is_number) = (sample.rank(), sample >= S::LOWEST);
                let is_gap = typed.is_nodata(sample) | !is_number;
                let high = if is_gap { lowest } else { rank };
                let low = if is_gap { highest } else { rank };
                least = least.min(if !S::INTEGER && low == lowest { highest } else { low });
                bottom = bottom.min(low);
                most = most.max(if !S::INTEGER && high == highest { lowest } else { high });
                top = top.max(high);
                has_gaps |= is_gap;
            }
            (bottom, least, most, top, has_gaps)
        });
        Self {
            least: S::of_rank(least).to_f64(),
            most: S::of_rank(most).to_f64(),
            has_gaps,
            has_infinity: top != most,
            has_minus_infinity: bottom != least,
            integers: S::INTEGER,
        }
    }
}
