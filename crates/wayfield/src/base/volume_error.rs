//! The errors that name a cell of a volume.

/// Why a volume cannot be built, or a query on it cannot be answered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its variant and fields")]
pub enum VolumeError {
    #[error("a volume needs a layer: give passable, cost or image")]
    NoLayer,

    #[error("each side of a volume needs from 1 to {most} cells, but this one is {}", sides(shape))]
    BadShape { shape: [usize; 3], most: usize },

    #[error("{layer} has {len} values, but the volume is {}", sides(shape))]
    WrongLength { layer: &'static str, shape: [usize; 3], len: usize },

    #[error("{layer} is {value:?} at {}, but must be {wanted}", place(cell))]
    BadValue { layer: &'static str, cell: [usize; 3], value: f64, wanted: &'static str },

    #[error("{} is outside the volume, which is {}", place(cell), sides(shape))]
    Outside { cell: [usize; 3], shape: [usize; 3] },

    /// `index` counts the sources as they were given.
    #[error("the source at {} is blocked; move it to an open cell", place(cell))]
    BlockedSource { cell: [usize; 3], index: usize },

    #[error("the distances are too large for {output}; {advice}")]
    Overflow { output: &'static str, advice: &'static str },

    #[error(
        "the layers no longer match the field at {}; leave borrowed layers unchanged",
        place(cell)
    )]
    LayersChanged { cell: [usize; 3] },
}

fn place([i, j, k]: &[usize; 3]) -> String {
    format!("({i}, {j}, {k})")
}

fn sides([i, j, k]: &[usize; 3]) -> String {
    format!("{i} × {j} × {k}")
}
