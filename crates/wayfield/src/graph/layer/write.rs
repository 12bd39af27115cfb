//! Writing to a layer. The samples that a layer was given are never written to: it takes a copy.

use std::sync::Arc;

use super::{Layer, Number, Samples, Scale, Typed, View, with_type};
use crate::base::{Buffer, Result, Shape};

/// Samples that the engine allocated.
struct Owned<S>(Buffer<S>);

impl<S: Number> Samples for Owned<S> {
    fn view(&self, nodata: Option<f64>) -> View<'_> {
        S::view(&self.0, nodata)
    }

    fn write(&mut self, index: usize, value: f64, nodata: Option<f64>, scale: Scale) {
        if let Some(sample) = S::typed(&[], nodata).sample_for(value, scale) {
            self.0[index] = sample;
        }
    }

    fn is_owned(&self) -> bool {
        true
    }
}

impl<S: Number> Typed<'_, S> {
    /// The sample that reads as `value`, if there is one. Nodata stands in for NaN and infinity,
    /// since all three block a cell.
    fn sample_for(&self, value: f64, scale: Scale) -> Option<S> {
        let sample = S::from_f64((value - scale.offset) / scale.factor);
        let read = scale.apply(self.raw(sample));
        if read == value || (read.is_nan() && value.is_nan()) {
            return Some(sample);
        }
        self.nodata().filter(|_| !value.is_finite())
    }
}

impl Layer<'_> {
    /// A layer over `samples` that can be written to without a copy.
    pub(crate) fn owning<S: Number>(shape: Shape, samples: Buffer<S>) -> Self {
        let samples = Arc::new(Owned(samples));
        Self { shape, samples, nodata: None, scale: Scale::IDENTITY, is_boolean: false }
    }

    /// A layer of ones, which is what a missing `passable` or `cost` layer means.
    pub(crate) fn ones(shape: Shape) -> Result<Self> {
        let mut ones = Buffer::<u8>::zeroed(shape.cells())?;
        ones.fill(1);
        Ok(Self::owning(shape, ones))
    }

    /// Makes [`Self::write`] possible for all `values`. It copies samples that are borrowed or
    /// shared, and turns them into `f64` if their type cannot hold some value.
    pub(crate) fn make_room_for(&mut self, mut values: impl Iterator<Item = f64>) -> Result<()> {
        let is_writable = Arc::get_mut(&mut self.samples).is_some_and(|it| it.is_owned());
        let (shape, reader) = (self.shape, self.reader());
        with_type!(reader.view, typed => {
            if !values.all(|value| typed.sample_for(value, reader.scale).is_some()) {
                let mut reals = Buffer::<f64>::zeroed(shape.cells())?;
                for (real, &sample) in reals.iter_mut().zip(typed.values) {
                    *real = reader.scale.apply(typed.raw(sample));
                }
                *self = Self::owning(shape, reals).nodata(f64::NAN);
            } else if !is_writable {
                let mut copy = Buffer::zeroed(shape.cells())?;
                copy.copy_from_slice(typed.values);
                self.samples = Arc::new(Owned(copy));
            }
        });
        Ok(())
    }

    /// Stores a value that [room was made for](Self::make_room_for), or that the layer held before.
    pub(crate) fn write(&mut self, index: usize, value: f64) {
        let samples = Arc::get_mut(&mut self.samples).expect("room was made for the value");
        samples.write(index, value, self.nodata, self.scale);
    }
}
