//! A band of numbers, kept in the type that its file has, so that it takes no more memory.

use std::ops::Range;
use std::sync::Arc;

use wayfield::{Buffer, Cell, Layer, Sample, Shape};

use crate::encoding::{Encoding, is_within};
use crate::{Options, Result};

/// How many samples are converted to `f64` at a time. Asking a [`Layer`] for each is much slower.
const BATCH: usize = 4096;

pub(crate) struct Numbers {
    /// The stored samples, with their nodata value.
    raw: Layer<'static>,
    /// Converts a range of the same samples to `f64`, with NaN for nodata.
    widened: Box<dyn Fn(Range<usize>) -> Vec<f64>>,
    pub dtype: &'static str,
    /// Whether the file has them as true and false.
    pub is_boolean: bool,
    /// A value is `sample * scale + offset`.
    scale: f64,
    offset: f64,
}

/// A type that samples are stored in.
pub(crate) trait Number: bytemuck::Pod + Sample {
    const NAME: &str;
    /// Returns the sample that a nodata value stands for, if the type has one.
    fn from_nodata(value: f64) -> Option<Self>;
    fn as_f64(self) -> f64;
}

struct Shared<T>(Arc<Buffer<T>>);

impl<T: Number> AsRef<[T]> for Shared<T> {
    fn as_ref(&self) -> &[T] {
        &self.0
    }
}

macro_rules! numbers {
    ($($type:ty: $name:literal),*) => {$(
        impl Number for $type {
            const NAME: &str = $name;
            fn from_nodata(value: f64) -> Option<Self> {
                (value as Self as f64 == value || $name.starts_with("float")).then_some(value as Self)
            }
            fn as_f64(self) -> f64 {
                self as f64
            }
        }
    )*};
}
numbers!(u8: "uint8", i8: "int8", u16: "uint16", i16: "int16", u32: "uint32", i32: "int32",
    u64: "uint64", i64: "int64", f32: "float32", f64: "float64");

/// Calls a generic function with the type of a NumPy kind (`u`, `i`, `f`) and a size in bytes.
macro_rules! with_number_type {
    (@each $kind:expr, $size:expr, $function:ident $arguments:tt, $($type:ty)*) => {
        $(if <$type>::NAME.starts_with($kind) && size_of::<$type>() == $size {
            Some($function::<$type> $arguments)
        } else)* { None }
    };
    ($kind:expr, $size:expr, $function:ident $arguments:tt) => {
        with_number_type!(@each $kind, $size, $function $arguments, u8 i8 u16 i16 u32 i32 u64 i64 f32 f64)
    };
}
pub(crate) use with_number_type;

impl Numbers {
    /// Allocates the samples and has `fill` write them. Both the file's `nodata` and the user's mark missing cells.
    pub fn build<T: Number>(
        shape: Shape,
        nodata: Option<f64>,
        options: &Options,
        fill: impl FnOnce(&mut [T]) -> Result<()>,
    ) -> Result<Self> {
        let mut samples = Buffer::<T>::zeroed(shape.cells())?;
        fill(&mut samples)?;
        let typed = |value: f64| Some((value, T::from_nodata(value).filter(|_| !value.is_nan())?));
        let (own, added) = (nodata.and_then(typed), options.nodata.and_then(typed));
        if let (Some((_, own)), Some((_, added))) = (own, added) {
            samples.iter_mut().filter(|sample| **sample == added).for_each(|sample| *sample = own);
        }
        let (samples, nodata) = (Arc::new(samples), own.or(added));
        let mut raw = Layer::new(shape.rows, shape.cols, Shared(Arc::clone(&samples)));
        if let Some((value, _)) = nodata {
            raw = raw.nodata(value);
        }
        let widen = move |&sample: &T| match nodata {
            Some((_, missing)) if sample == missing => f64::NAN,
            _ => sample.as_f64(),
        };
        let widened = Box::new(move |part: Range<usize>| samples[part].iter().map(widen).collect());
        Ok(Self { raw, widened, dtype: T::NAME, is_boolean: false, scale: 1.0, offset: 0.0 })
    }

    /// Does the same as [`Self::build`], for samples whose nodata, scale and offset a file declares.
    pub fn encoded<T: Number>(
        shape: Shape,
        encoding: &Encoding,
        options: &Options,
        fill: impl FnOnce(&mut [T]) -> Result<()>,
    ) -> Result<Self> {
        // A layer has one nodata value, so every sample that counts as nodata is set to that one.
        let ranges = encoding.nodata_ranges(T::NAME);
        let marker = ranges.first().and_then(|range| T::from_nodata(range.0));
        let numbers = Self::build(shape, marker.map(T::as_f64), options, |samples: &mut [T]| {
            fill(samples)?;
            let Some(marker) = marker else { return Ok(()) };
            // A range of one number holds only the marker, unless `f64` has rounded it.
            for &range in ranges.iter().filter(|it| it.0 != it.1 || it.0.abs() > 9e15) {
                let mark = |it: T| if is_within(&[range], it.as_f64()) { marker } else { it };
                samples.iter_mut().for_each(|sample| *sample = mark(*sample));
            }
            Ok(())
        })?;
        Ok(numbers.scaled(encoding))
    }

    /// Returns the same samples with the scale and the offset of `encoding`.
    pub fn scaled(self, encoding: &Encoding) -> Self {
        Self { scale: encoding.scale, offset: encoding.offset, ..self }
    }

    /// Does the same as [`Self::build`], with samples in row-major order.
    pub fn collect<T: Number>(
        shape: Shape,
        nodata: Option<f64>,
        options: &Options,
        samples: impl Iterator<Item = T>,
    ) -> Result<Self> {
        Self::build(shape, nodata, options, |out| {
            // Unlike `zip`, this lets a nested iterator run as nested loops.
            samples.enumerate().for_each(|(index, sample)| out[index] = sample);
            Ok(())
        })
    }

    pub fn shape(&self) -> Shape {
        self.raw.shape()
    }

    /// Returns the same values, with nodata where `valid` is false.
    pub fn only_where(&self, valid: impl Iterator<Item = bool>) -> Result<Self> {
        let values = self.values().zip(valid).map(|(it, valid)| if valid { it } else { f64::NAN });
        let kept = Self::collect(self.shape(), None, &Options::default(), values)?;
        Ok(Self { dtype: self.dtype, ..kept })
    }

    /// Returns a layer of the values times `factor`.
    pub fn layer(&self, factor: f64) -> Layer<'static> {
        match (self.scale * factor, self.offset * factor) {
            (1.0, 0.0) => self.raw.clone(),
            (scale, offset) => self.raw.clone().scaled(scale, offset),
        }
    }

    /// Returns every value in row-major order, NaN where there is none.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        let (len, scale, offset) = (self.raw.shape().cells(), self.scale, self.offset);
        let batch = move |start: usize| (self.widened)(start..len.min(start + BATCH));
        (0..len).step_by(BATCH).flat_map(batch).map(move |sample| sample * scale + offset)
    }

    /// Rounds a value that the user typed as this band would store it: float32 cannot hold 0.1.
    pub fn as_stored(&self, value: f64) -> f64 {
        if self.dtype == f32::NAME && self.scale == 1.0 { f64::from(value as f32) } else { value }
    }
}

/// Makes a band that is 1 where a cell is open, from one answer for each cell in row-major order.
pub(crate) fn open_cells(shape: Shape, open: impl Iterator<Item = bool>) -> Result<Numbers> {
    Numbers::collect(shape, None, &Options::default(), open.map(u8::from))
}

/// Returns every cell, in row-major order.
pub(crate) fn cells(shape: Shape) -> impl Iterator<Item = Cell> + Clone {
    (0..shape.rows).flat_map(move |row| (0..shape.cols).map(move |col| Cell::new(row, col)))
}
