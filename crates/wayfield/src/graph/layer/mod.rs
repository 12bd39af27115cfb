//! Layers: one number for each cell, kept in the type that the user has.

mod per_cell;
mod rank;
mod sample;
mod write;

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

pub use per_cell::PerCell;
pub(crate) use per_cell::PerCellReader;
pub use sample::Sample;
pub(crate) use sample::{Number, Typed, View, with_type};

use crate::base::{Cell, Shape, brief_debug};

/// One value for each cell of a grid, row after row. It is not converted or copied unless its
/// grid is [changed](crate::Grid::set), and cloning it is cheap.
///
/// ```
/// use wayfield::{Cell, Layer};
///
/// let decimetres = Layer::new(1, 3, vec![10_i16, -9999, 25]).nodata(-9999.0).scaled(0.1, 0.0);
/// assert_eq!(decimetres.value(Cell::new(0, 2)), 2.5);
/// assert!(decimetres.value(Cell::new(0, 1)).is_nan());
/// ```
#[derive(Clone)]
pub struct Layer<'a> {
    pub(super) shape: Shape,
    samples: Arc<dyn Samples + 'a>,
    pub(super) nodata: Option<f64>,
    pub(super) scale: Scale,
    /// Whether the samples are of the type `bool`.
    is_boolean: bool,
}

impl<'a> Layer<'a> {
    /// A layer over `values`: a slice, a `Vec`, an `Arc<[T]>`, a [`Buffer`](crate::Buffer) or
    /// anything else that lends a slice. Its length is checked when the grid is built.
    pub fn new<T: Sample>(
        rows: usize,
        cols: usize,
        values: impl AsRef<[T]> + Send + Sync + 'a,
    ) -> Self {
        let samples = Arc::new(Held(values, PhantomData));
        let (shape, is_boolean) =
            (Shape::new(rows, cols), TypeId::of::<T>() == TypeId::of::<bool>());
        Self { shape, samples, nodata: None, scale: Scale::IDENTITY, is_boolean }
    }

    /// Blocks the cells that hold `value`. It is compared in the samples' own type, before
    /// scaling.
    #[must_use]
    pub fn nodata(mut self, value: f64) -> Self {
        self.nodata = Some(value);
        self
    }

    /// Reads each sample as `sample × scale + offset`.
    #[must_use]
    pub fn scaled(mut self, scale: f64, offset: f64) -> Self {
        self.scale = Scale { factor: scale, offset };
        self
    }

    /// The layer's extent.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The scaled value at `cell`, which is NaN at nodata and outside the layer.
    pub fn value(&self, cell: Cell) -> f64 {
        let inside = self.shape.contains(cell) && self.len() == self.shape.cells();
        if inside { self.reader().value(self.shape.index(cell)) } else { f64::NAN }
    }

    /// The [value](Self::value) of every cell, row after row. This is faster than asking for each.
    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        let reader = (self.len() == self.shape.cells()).then(|| self.reader());
        (0..self.shape.cells()).map(move |at| reader.as_ref().map_or(f64::NAN, |it| it.value(at)))
    }

    /// A layer of one row, which borrows the samples at some indexes.
    pub(super) fn part(&self, indexes: Range<usize>) -> Layer<'_> {
        let part = with_type!(self.reader().view, typed => Layer::new(1, indexes.len(), &typed.values[indexes]));
        Layer { nodata: self.nodata, scale: self.scale, ..part }
    }

    pub(crate) fn len(&self) -> usize {
        with_type!(self.reader().view, typed => typed.values.len())
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader { view: self.samples.view(self.nodata), scale: self.scale }
    }
}

brief_debug!(Layer<'_>, |it| shape: it.shape, nodata: it.nodata);

/// The owner of some samples, with its type erased.
trait Samples: Send + Sync {
    fn view(&self, nodata: Option<f64>) -> View<'_>;

    /// Whether the engine allocated them, and so may write to them.
    fn is_owned(&self) -> bool {
        false
    }

    /// Stores a value in samples that are owned, and whose type can hold it.
    fn write(&mut self, _index: usize, _value: f64, _nodata: Option<f64>, _: Scale) {}
}

struct Held<V, T>(V, PhantomData<T>);

impl<T: Sample, V: AsRef<[T]> + Send + Sync> Samples for Held<V, T> {
    fn view(&self, nodata: Option<f64>) -> View<'_> {
        T::view(self.0.as_ref(), nodata)
    }
}

/// The linear function from samples to values.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Scale {
    pub factor: f64,
    pub offset: f64,
}

impl Scale {
    pub const IDENTITY: Self = Self { factor: 1.0, offset: 0.0 };

    #[inline(always)]
    pub fn apply(self, raw: f64) -> f64 {
        raw * self.factor + self.offset
    }
}

/// A layer's samples and scale, for reading many cells without a virtual call for each.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub view: View<'a>,
    pub scale: Scale,
}

impl Reader<'_> {
    /// The scaled value at `index`, which is NaN at nodata.
    #[inline(always)]
    pub fn value(&self, index: usize) -> f64 {
        self.scale.apply(with_type!(&self.view, typed => typed.raw(typed.values[index])))
    }

    /// Whether a `passable` layer is open at `index`.
    #[inline(always)]
    pub fn is_true(&self, index: usize) -> bool {
        with_type!(&self.view, typed => typed.is_true(typed.values[index]))
    }
}
