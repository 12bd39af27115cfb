//! A solved field, of either type.

use numpy::{PyArray2, PyUntypedArray};
use pyo3::prelude::*;
use wayfield::{FieldQuery, Snapped};

use crate::memory::{self, LentMut};
use crate::route::Route;
use crate::{cells, interrupt};

#[pyclass(frozen, module = "wayfield._native")]
pub(crate) struct Field(pub Solved);

pub(crate) enum Solved {
    Whole(wayfield::Field<'static, u32, LentMut<u32>>),
    Real(wayfield::Field<'static, f64, LentMut<f64>>),
}

/// Evaluates `$body` with `$field` bound to the engine's field inside a [`Field`].
macro_rules! with_field {
    ($outer:expr, $field:ident => $body:expr) => {
        match &$outer.0 {
            $crate::field::Solved::Whole($field) => $body,
            $crate::field::Solved::Real($field) => $body,
        }
    };
}

impl Field {
    pub fn solve(query: FieldQuery<'static>, out: &Bound<'_, PyUntypedArray>) -> PyResult<Self> {
        let py = out.py();
        Ok(Self(if let Ok(out) = out.cast::<PyArray2<u32>>() {
            let out = LentMut::new(out)?;
            Solved::Whole(interrupt::run(py, || query.solve_into(out))?)
        } else {
            let out = LentMut::new(out.cast::<PyArray2<f64>>()?)?;
            Solved::Real(interrupt::run(py, || query.solve_into(out))?)
        }))
    }

    fn grid(&self) -> &wayfield::Grid<'static> {
        with_field!(self, field => field.grid())
    }
}

#[pymethods]
impl Field {
    fn direction<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let shape = this.get().grid().shape();
        memory::view(this, shape, |this| with_field!(this, field => field.direction()))
    }

    fn nearest<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray2<i32>>> {
        let shape = this.get().grid().shape();
        memory::view(this, shape, |this| with_field!(this, field => field.nearest()))
    }

    fn route(&self, py: Python<'_>, cell: (i64, i64)) -> PyResult<Option<Route>> {
        let cell = cells::one(cell, self.grid().shape())?;
        Ok(interrupt::run(py, || with_field!(self, field => field.route(cell)))?.map(Route))
    }

    fn snapped(&self) -> Vec<(usize, (usize, usize))> {
        let moved = |Snapped { index, to, .. }: &Snapped| (*index, (to.row, to.col));
        with_field!(self, field => field.snapped()).iter().map(moved).collect()
    }
}
