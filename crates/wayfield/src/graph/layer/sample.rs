//! The types that a layer may hold, and the one place that tells them apart.

use super::rank::Ranked;

/// A type that a [`Layer`](crate::Layer) may hold: `bool`, any integer of 8 to 64 bits, `f32` or
/// `f64`.
pub trait Sample: Viewable {}

/// Makes samples readable. It cannot be named outside the crate, which seals [`Sample`].
pub trait Viewable: Copy + PartialOrd + Default + Send + Sync + 'static {
    fn view(values: &[Self], nodata: Option<f64>) -> View<'_>;
}

/// The operations that the engine needs on a sample.
pub trait Number: Ranked + Viewable + bytemuck::Pod {
    const INTEGER: bool;
    const ONE: Self;
    const LOWEST: Self;
    const HIGHEST: Self;

    fn typed(values: &[Self], nodata: Option<f64>) -> Typed<'_, Self>;
    /// The nearest sample.
    fn from_f64(value: f64) -> Self;
    fn to_f64(self) -> f64;
    /// The low 16 bits of an integer.
    fn to_u16(self) -> u16;
}

/// A layer's samples in their own type.
#[derive(Clone, Copy)]
pub struct Typed<'a, S> {
    pub(crate) values: &'a [S],
    nodata: S,
    has_nodata: bool,
}

impl<'a, S: Number> Typed<'a, S> {
    pub(super) fn nodata(&self) -> Option<S> {
        self.has_nodata.then_some(self.nodata)
    }

    #[inline(always)]
    pub(crate) fn is_nodata(&self, sample: S) -> bool {
        self.has_nodata & (sample == self.nodata)
    }

    /// Whether `sample`, in a `passable` layer, is an open cell.
    #[inline(always)]
    pub(crate) fn is_true(&self, sample: S) -> bool {
        (sample == S::ONE) & !self.is_nodata(S::ONE)
    }

    /// `sample` as a number before scaling, which is NaN at nodata.
    #[inline(always)]
    pub(crate) fn raw(&self, sample: S) -> f64 {
        if self.is_nodata(sample) { f64::NAN } else { sample.to_f64() }
    }
}

macro_rules! samples {
    ($($variant:ident $type:ty: $integer:literal;)*) => {
        /// A layer's samples, whatever their type. `with_type!` opens it.
        #[derive(Clone, Copy)]
        pub enum View<'a> {
            $($variant(Typed<'a, $type>),)*
        }

        $(impl Sample for $type {}

        #[allow(clippy::unnecessary_cast, reason = "one text serves every type")]
        impl Number for $type {
            const INTEGER: bool = $integer;
            const ONE: Self = 1 as $type;
            const LOWEST: Self = f64::NEG_INFINITY as $type;
            const HIGHEST: Self = f64::INFINITY as $type;

            fn typed(values: &[Self], nodata: Option<f64>) -> Typed<'_, Self> {
                // A nodata value is rounded to a float type, but must fit an integer type exactly.
                let stored = nodata.unwrap_or(0.0) as $type;
                let fits = |value: f64| if $integer { stored as f64 == value } else { !value.is_nan() };
                Typed { values, nodata: stored, has_nodata: nodata.is_some_and(fits) }
            }

            fn from_f64(value: f64) -> Self {
                (if $integer { value.round() } else { value }) as $type
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }

            #[inline(always)]
            fn to_u16(self) -> u16 {
                self as u16
            }
        }

        impl Viewable for $type {
            fn view(values: &[Self], nodata: Option<f64>) -> View<'_> {
                View::$variant(Self::typed(values, nodata))
            }
        })*
    };
}

samples! {
    U8 u8: true;
    I8 i8: true;
    U16 u16: true;
    I16 i16: true;
    U32 u32: true;
    I32 i32: true;
    U64 u64: true;
    I64 i64: true;
    F32 f32: false;
    F64 f64: false;
}

impl View<'_> {
    /// The JavaScript package takes no arrays of 64-bit integers, so it leaves out the code for them.
    pub(crate) const HAS_WIDE_INTEGERS: bool =
        cfg!(not(all(target_family = "wasm", feature = "packed-routes")));
}

impl Sample for bool {}

/// Booleans are read as the bytes that they are.
impl Viewable for bool {
    fn view(values: &[Self], nodata: Option<f64>) -> View<'_> {
        u8::view(bytemuck::cast_slice(values), nodata)
    }
}

/// Evaluates `$body` with `$typed` bound to the [`Typed`] inside a [`View`].
macro_rules! with_type {
    ($view:expr, $typed:ident => $body:expr) => {{
        use $crate::graph::View;
        match $view {
            View::U64(_) | View::I64(_) if !View::HAS_WIDE_INTEGERS => unreachable!(),
            View::U8($typed) => $body,
            View::I8($typed) => $body,
            View::U16($typed) => $body,
            View::I16($typed) => $body,
            View::U32($typed) => $body,
            View::I32($typed) => $body,
            View::U64($typed) => $body,
            View::I64($typed) => $body,
            View::F32($typed) => $body,
            View::F64($typed) => $body,
        }
    }};
}
pub(crate) use with_type;
