//! The engine's field, in whichever type its array holds.

use numpy::{PyArray2, PyUntypedArray};
use pyo3::prelude::*;
use wayfield::{FieldQuery, Shape};

use crate::interrupt;
use crate::memory::LentMut;

pub(crate) enum Solved {
    Whole(wayfield::Field<'static, u32, LentMut<u32>>),
    Single(wayfield::Field<'static, f32, LentMut<f32>>),
    Real(wayfield::Field<'static, f64, LentMut<f64>>),
}

/// Evaluates `$body` with `$field` bound to the engine's field inside a [`Solved`].
macro_rules! with_solved {
    ($solved:expr, $field:ident => $body:expr) => {
        match $solved {
            Solved::Whole($field) => $body,
            Solved::Single($field) => $body,
            Solved::Real($field) => $body,
        }
    };
}
pub(crate) use with_solved;

impl Solved {
    pub fn shape(&self) -> Shape {
        with_solved!(self, field => field.shape())
    }

    /// Solves the query into `out`.
    pub fn new(query: FieldQuery<'static>, out: &Bound<'_, PyUntypedArray>) -> PyResult<Self> {
        let py = out.py();
        if let Ok(out) = out.cast::<PyArray2<u32>>() {
            let out = LentMut::new(out)?;
            interrupt::run(py, || query.solve_into(out)).map(Self::Whole)
        } else if let Ok(out) = out.cast::<PyArray2<f32>>() {
            let out = LentMut::new(out)?;
            interrupt::run(py, || query.solve_into(out)).map(Self::Single)
        } else {
            let out = LentMut::new(out.cast::<PyArray2<f64>>()?)?;
            interrupt::run(py, || query.solve_into(out)).map(Self::Real)
        }
    }
}
