//! Resamples rasters onto the cells of another.

use std::convert::identity;

use wayfield::Layer;
use wayfield_gis::{Class, Method, Resampled, Warp, Work, majority, resample};

use super::classes::Classifier;
use crate::coordinates::Footprint;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::read::{Content, Numbers, Raster};

impl Raster {
    /// Where its cells lie, or an error if it does not say.
    pub(crate) fn footprint(&self) -> Result<Footprint<'_>> {
        let lacking = || {
            Error::invalid(format!(
                "{} has no coordinates, so it cannot be aligned with other cells",
                self.name
            ))
        };
        Ok(Footprint {
            coordinates: self.coordinates.as_ref().ok_or_else(lacking)?,
            shape: self.shape,
        })
    }

    /// Notes that it and the target are taken to share a reference system, if only one names any.
    pub(crate) fn assumed_system(&self, target: Footprint) -> Option<String> {
        let (own, theirs) = (self.coordinates.as_ref()?.crs(), target.coordinates.crs());
        (own.is_some() != theirs.is_some()).then(|| {
            format!(
                "only one of {} and the map has a reference system; both are taken to have it",
                self.name
            )
        })
    }

    /// Resamples it onto other cells, unless it has them already. Cells that it does not cover
    /// become nodata, and a note counts them. If it holds `classes`, and is finer than those cells,
    /// each gets the one that covers most of it.
    pub(crate) fn align(
        &mut self,
        target: Footprint,
        (method, classes): (Method, Option<&Classifier>),
        options: &Options,
    ) -> Result<()> {
        if self.check_covers("", target.shape, Some(target.coordinates)).is_ok() {
            return Ok(());
        }
        let (source, shape) = (self.footprint()?, target.shape);
        let (Content::Open(numbers) | Content::Numbers(numbers)) = &self.content else {
            return Err(Error::invalid(format!("{} is text, and cannot be aligned", self.name)));
        };
        // 32-bit floats hold these types exactly, unless they are scaled. Heights may be rounded.
        let is_narrow = matches!(numbers.dtype, "uint8" | "int8" | "uint16" | "int16" | "float32");
        let is_narrow = is_narrow
            && (method == Method::Bilinear
                || (self.encoding.scale, self.encoding.offset) == (1.0, 0.0));
        let layer: Layer = numbers.layer(1.0);
        let resampled = source.onto(target, |warp| {
            options.progress.step("aligning", options.threads, |work| {
                let mut counts = Resampled::default();
                let classes = classes.filter(|_| warp.source_is_finer());
                let classify = classes.map(|classes| |value| classes.of(value));
                let classify = classify.as_ref().map(|it| it as &Classify);
                let (job, plain) = ((&layer, warp, method, classify), &Options::default());
                let numbers = match is_narrow {
                    true => Numbers::build(shape, None, plain, |out| {
                        Ok(fill(job, |value| value as f32, out, work).map(|it| counts = it)?)
                    }),
                    false => Numbers::build(shape, None, plain, |out| {
                        Ok(fill(job, identity, out, work).map(|it| counts = it)?)
                    }),
                };
                Ok((numbers?, counts))
            })
        });
        let (numbers, Resampled { uncovered, opened }) =
            resampled.map_err(|error| error.in_file(&self.name))?;
        if uncovered == shape.cells() {
            let (own, map) =
                (source.coordinates.describe(self.shape), target.coordinates.describe(shape));
            return Err(Error::invalid(format!(
                "{} {own}, which is nowhere on the map: that {map}",
                self.name
            )));
        }
        self.notes.extend(self.assumed_system(target));
        if uncovered > 0 {
            self.notes.push(format!(
                "{} does not reach {uncovered} of the map's {} cells",
                self.name,
                shape.cells()
            ));
        }
        if opened > 0 {
            self.notes.push(format!(
                "{} is finer than the map: {opened} cells that held some wall are open, since each \
                 takes the class that covers most of it",
                self.name
            ));
        }
        self.content = match self.content {
            Content::Open(_) => Content::Open(numbers),
            _ => Content::Numbers(numbers),
        };
        self.unknown = None;
        (self.shape, self.coordinates) = (shape, Some(target.coordinates.clone()));
        Ok(())
    }
}

type Classify<'c> = dyn Fn(f64) -> Class + Sync + 'c;

/// Fills `out` with the majority of the classes that `classify` gives, or else by the `method`.
fn fill<T: Send>(
    (layer, warp, method, classify): (&Layer, &Warp, Method, Option<&Classify>),
    store: fn(f64) -> T,
    out: &mut [T],
    work: Work,
) -> wayfield::Result<Resampled> {
    let Some(classify) = classify else {
        let uncovered = resample(layer, warp, method, store, out, work)?;
        return Ok(Resampled { uncovered, ..Resampled::default() });
    };
    majority(layer, warp, classify, store, out, work)
}
