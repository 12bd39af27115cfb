//! `wayfield._native`, the private half of the Python package.
//!
//! `python/wayfield` turns whatever users pass into plain C-order arrays, and holds the public
//! classes. This crate lends those arrays to the engine, and runs it without the GIL.

mod cells;
mod errors;
mod field;
mod grid;
mod interrupt;
mod layer;
mod memory;
mod route;
mod rules;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("STEPS", pyo3::types::PyTuple::new(module.py(), wayfield::STEPS)?)?;
    module.add("AT_SOURCE", wayfield::AT_SOURCE)?;
    module.add("UNREACHED", wayfield::UNREACHED)?;
    module.add_class::<field::Field>()?;
    module.add_class::<grid::Grid>()?;
    module.add_class::<route::Route>()?;
    Ok(())
}
