//! A map's output options, once they are checked against it and their files are read.

use std::path::Path;
use std::sync::Arc;

use super::Map;
use crate::error::{Error, Result};
use crate::message::message;
use crate::number;
use crate::output_options::{Margin, OutputOptions};
use crate::unit::{Amount, Dimension, Measure, Unit};
use crate::vector::{self, Shapes};

const NO_METRES: &str = "lengths are in metres only on a map with a reference system";

/// What the writers need besides the options themselves.
#[derive(Clone, Default)]
pub(crate) struct Presentation {
    /// The upper ends of the bands, in the unit of the outputs.
    pub bands: Vec<f64>,
    /// The limit of the field's search, in the grid's own unit.
    limit: Option<f64>,
    /// Whether the last band ends at that limit, and so holds every distance beyond the others.
    ends_at_limit: bool,
    /// The name and the shapes of each overlay.
    pub overlays: Arc<[(String, Shapes)]>,
}

impl Presentation {
    /// The number of the band that holds a distance in the unit of the outputs. Beyond the last
    /// band, that is the number of bands.
    #[inline]
    pub fn band(&self, distance: f64) -> usize {
        let ends = &self.bands[..self.bands.len() - usize::from(self.ends_at_limit)];
        ends.partition_point(|&end| end < distance)
    }
}

impl Map<'_> {
    /// How results are written.
    pub fn output(&self) -> &OutputOptions {
        &self.options.output
    }

    /// The same map, with its results written in another way. Any new overlays are read.
    pub fn with_output(mut self, output: OutputOptions) -> Result<Self> {
        let has_new_overlays = output.overlays != self.options.output.overlays
            || output.overlays.len() != self.presentation.overlays.len();
        self.options.output = output;
        self.output().unit.map(|unit| self.check_unit(unit.measure())).transpose()?;
        if let Some(unit) = self.output().length_unit.filter(|it| it.is_time() || !self.in_metres) {
            let (own, asked) = (self.length_unit(), unit.name());
            let cause =
                format!("lengths on this map are in {own}, which cannot be given in {asked}");
            return Err(Error::invalid(cause).help(NO_METRES));
        }
        if let Some(Margin::Distance(margin)) = self.output().within {
            self.in_output_unit(margin)?;
        }
        let bands = self.output().bands.iter().map(|&end| self.in_output_unit(end));
        let bands = bands.collect::<Result<Vec<_>>>()?;
        if !bands.iter().all(|end| end.is_finite() && *end >= 0.0)
            || !bands.is_sorted_by(|low, high| low < high)
        {
            return Err(Error::invalid(message!([bands], " must be finite, from 0, and rising")));
        }
        self.presentation.bands = bands;
        self.end_bands_at_limit();
        if has_new_overlays {
            let sources = self.output().overlays.clone();
            self.presentation.overlays =
                sources.iter().map(|source| self.overlay(source)).collect::<Result<_>>()?;
        }
        Ok(self)
    }

    /// The same map, for the results of a field that was searched up to `limit`, in the grid's own
    /// unit. No band then ends beyond the limit, and with no bands, the limit is the only one.
    pub fn with_limit(mut self, limit: f64) -> Result<Self> {
        self.presentation.limit = Some(limit).filter(|limit| limit.is_finite());
        let output = self.output().clone();
        self.with_output(output)
    }

    fn end_bands_at_limit(&mut self) {
        let size = self.output_unit_size();
        let Presentation { bands, limit, ends_at_limit, .. } = &mut self.presentation;
        let end = limit.map(|limit| number::without_noise(limit / size));
        let end = end.filter(|end| bands.last().is_none_or(|last| last >= end));
        *ends_at_limit = end.is_some();
        bands.retain(|&own| end.is_none_or(|end| own < end));
        bands.extend(end);
    }

    fn overlay(&mut self, source: &str) -> Result<(String, Shapes)> {
        let features = vector::read(source, self.coordinates(), &self.options)?;
        let (mut all, shape) = (Shapes::default(), self.grid.shape());
        let notes =
            vector::each_in_cells(&features, self.coordinates(), shape, None, |_, shapes| {
                let is_on_map = shapes.meets(shape);
                all.append(shapes)?;
                Ok(is_on_map)
            })?;
        self.notes.extend(features.notes.into_iter().chain(notes));
        let (path, layer) = self.options.files.split(Path::new(source));
        let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok((layer.map_or_else(stem, str::to_owned), all))
    }

    /// The unit of the distances that are written, such as `minutes`.
    pub fn output_unit(&self) -> String {
        match (self.output().unit, self.unit()) {
            (None, own) => own,
            (Some(unit), own) if own.starts_with("cost") => format!("cost × {}", unit.name()),
            (Some(unit), _) => unit.name().into(),
        }
    }

    /// How many of the grid's own units of distance make one unit of the outputs.
    pub fn output_unit_size(&self) -> f64 {
        self.output().unit.map_or(1.0, Unit::size)
    }

    /// Converts a distance that a user gave, such as a limit, to the grid's own unit.
    pub fn distance(&self, amount: Amount) -> Result<f64> {
        amount.unit.map(|unit| self.check_unit(unit)).transpose()?;
        Ok(amount.number * amount.unit.map_or(self.output_unit_size(), |unit| unit.size))
    }

    /// Converts the length called `name`, such as that of a snap, to the map's own unit.
    pub fn length(&self, name: &str, amount: Amount) -> Result<f64> {
        amount.length(name, self.in_metres)
    }

    /// The same as [`Self::distance`] for one that is part of the data, such as a start, which is called `name`.
    /// A bare one may have been written for the grid or for the outputs, so those must agree.
    pub(crate) fn stated_distance(&self, name: &str, amount: Amount) -> Result<f64> {
        let is_in_doubt = amount.unit.is_none() && amount.number != 0.0;
        let Some(unit) = self.output().unit.filter(|unit| is_in_doubt && unit.size() != 1.0) else {
            return self.distance(amount);
        };
        self.check_unit(unit.measure())?;
        let (own, asked) = (self.unit(), self.output_unit());
        let cause = message!(
            "the {name} has no unit: it could be in {own}, as the grid is, or in {asked}, by ",
            [unit = unit]
        );
        let help = format!("give each value its unit, as in 15{unit}, or call its column");
        Err(Error::invalid(cause).help(format!("{help} '{name} ({unit})' or {name}_{unit}")))
    }

    /// The greatest cost within the margin of a corridor whose least cost is given. Both are in
    /// the unit of the outputs. Like other thresholds, it has some slack for rounding.
    pub(crate) fn corridor_limit(&self, least: f64) -> Result<f64> {
        let limit = match self.output().within {
            None => f64::INFINITY,
            Some(Margin::Percent(percent)) => least + least.abs() * percent / 100.0,
            Some(Margin::Distance(margin)) => least + self.in_output_unit(margin)?,
        };
        Ok(limit + 1e-9 * limit.abs())
    }

    fn in_output_unit(&self, amount: Amount) -> Result<f64> {
        match amount.unit {
            None => Ok(amount.number),
            Some(_) => Ok(self.distance(amount)? / self.output_unit_size()),
        }
    }

    fn check_unit(&self, unit: Measure) -> Result<()> {
        let help = match (unit.dimension == Dimension::Time, self.measures_time()) {
            (true, true) => return Ok(()),
            (false, false) if self.in_metres => return Ok(()),
            (true, false) if self.grid.height().is_some() => {
                message!(
                    "for times, add ",
                    [walk],
                    " or ",
                    [speed],
                    ", or a ",
                    [legend],
                    " of speeds"
                )
            }
            (true, false) => {
                message!("for times, add ", [speed], ", or a ", [legend], " of speeds")
            }
            (false, true) => {
                let both = format!("h,{}", unit.symbol());
                message!("use s, min or h; for the lengths of routes too, give ", [unit = both])
            }
            (false, false) => message!("{NO_METRES}"),
        };
        Err(Error::invalid(format!(
            "distances on this map are in {}, which cannot be given in {}",
            self.unit(),
            unit.name()
        ))
        .help(help))
    }
}
