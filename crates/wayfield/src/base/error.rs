//! The errors of the engine. Each message names the cell or the rule at fault, and what to do.

use super::blockage::Blockage;
use super::cell::{Cell, Shape};
use super::no_route::NoRoute;
use super::point::Point;
use super::volume_error::VolumeError;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a grid cannot be built, or a query cannot be answered.
///
/// Layers and rules are named as in the builder: `"cost"`, `"max_climb"`.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant and fields")]
// After a tag of one byte, each `?` would copy the rest in unaligned pieces, which takes much code.
#[cfg_attr(target_family = "wasm", repr(u32))]
pub enum Error {
    #[error("a grid needs a layer: give passable, cost or height")]
    NoLayer,

    #[error("a grid needs from 1 to 4294967295 rows and columns, but this one is {shape}")]
    #[non_exhaustive]
    BadShape { shape: Shape },

    #[error("{layer} has {len} values, but the grid is {shape}")]
    #[non_exhaustive]
    WrongLength { layer: &'static str, shape: Shape, len: usize },

    #[error("{first} is {first_shape}, but {second} is {second_shape}; layers need one shape")]
    #[non_exhaustive]
    ShapeMismatch {
        first: &'static str,
        first_shape: Shape,
        second: &'static str,
        second_shape: Shape,
    },

    #[error(
        "passable is {value} at {cell}, but must be true or false (1 or 0); \
         give other numbers as cost"
    )]
    #[non_exhaustive]
    NotBoolean { cell: Cell, value: f64 },

    #[error(
        "the cost at {cell} is negative ({value}); if that marks a blocked cell, \
         declare it as nodata or make it infinite"
    )]
    #[non_exhaustive]
    NegativeCost { cell: Cell, value: f64 },

    #[error("the height at {cell} is infinite; mark a blocked cell with NaN or nodata")]
    #[non_exhaustive]
    InfiniteHeight { cell: Cell },

    /// `layer` is one other than `passable`, `cost` and `height`, such as `"step E"`.
    #[error("{layer} is {value:?} at {cell}, but must be {wanted}")]
    #[non_exhaustive]
    BadValue { layer: String, cell: Cell, value: f64, wanted: &'static str },

    #[error("{rule} {problem}")]
    #[non_exhaustive]
    BadRule { rule: &'static str, problem: String },

    /// `index` counts the links as they were given.
    #[error("link {index}, from {from} to {to}, {problem}")]
    #[non_exhaustive]
    BadLink { index: usize, from: Cell, to: Cell, problem: String },

    #[error("{rule} needs heights: add a height layer, or leave {rule} out")]
    #[non_exhaustive]
    NeedsHeight { rule: &'static str },

    #[error("no rule uses the heights: add max_climb, max_drop, max_slope or walk")]
    UnusedHeight,

    #[error("{cell} is outside the grid, which has {} rows and {} columns", shape.rows, shape.cols)]
    #[non_exhaustive]
    Outside { cell: Cell, shape: Shape },

    #[error("the point ({}, {}) is outside the grid, which is {shape}", point.row, point.col)]
    #[non_exhaustive]
    PointOutside { point: Point, shape: Shape },

    /// `index` counts the sources as they were given.
    #[error("the source at {cell} is {blockage}; move it, or let snap find an open cell nearby")]
    #[non_exhaustive]
    BlockedSource { cell: Cell, index: usize, blockage: Blockage },

    #[error("the source at {cell} starts at {start}, but a start must be a finite number")]
    #[non_exhaustive]
    BadStart { cell: Cell, start: f64 },

    #[error("these distances do not fit whole numbers, because {reason}; ask for 64-bit floats")]
    #[non_exhaustive]
    NotWhole { reason: &'static str },

    #[error(
        "this field cannot be solved in 32-bit floats, because {reason}; ask for 64-bit floats"
    )]
    #[non_exhaustive]
    NotSingle { reason: &'static str },

    #[error("the distance at {cell} is too large for {output}; {advice}")]
    #[non_exhaustive]
    Overflow { cell: Cell, output: &'static str, advice: &'static str },

    #[error("there is not enough memory for {bytes} more bytes")]
    #[non_exhaustive]
    OutOfMemory { bytes: usize },

    /// `unit` counts the units from 0.
    #[error("unit {unit} {problem}")]
    #[non_exhaustive]
    BadUnit { unit: usize, problem: String },

    #[error(
        "no plan was found in {seconds} s, nor a proof that there is none; \
         allow a longer timeout, or give the units more room"
    )]
    #[non_exhaustive]
    TimedOut { seconds: f64 },

    #[error("the search was cancelled")]
    Cancelled,

    #[error(
        "the layers no longer match the field at {cell}; leave borrowed layers unchanged, and \
         search again after an edit"
    )]
    #[non_exhaustive]
    LayersChanged { cell: Cell },

    #[error("this route is out of date: its grid has changed, so search again after an edit")]
    GridChanged,

    #[error("this route was found on another grid; use that one")]
    OtherGrid,

    /// Only [`RouteQuery::find`](crate::RouteQuery::find) reports a missing route as an error.
    #[error(transparent)]
    NoRoute(#[from] NoRoute),

    #[error(transparent)]
    Volume(#[from] VolumeError),
}

impl Error {
    /// The error for an allocation of so many `bytes` that failed, for crates that build on this one.
    pub fn out_of_memory(bytes: usize) -> Self {
        Self::OutOfMemory { bytes }
    }

    pub(crate) fn bad_rule(rule: &'static str, problem: impl Into<String>) -> Self {
        Self::BadRule { rule, problem: problem.into() }
    }

    pub(crate) fn no_memory_for<T>(len: usize) -> Self {
        Self::out_of_memory(len.saturating_mul(size_of::<T>()))
    }
}
