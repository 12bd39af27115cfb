//! A plan: where each unit is at each tick.

use std::fmt;

use crate::base::{Cell, Error, Result, Shape, brief_debug, collect, try_collect};

/// A path for each unit, on which no two are ever in one cell, swap cells or cross on diagonals.
#[derive(Clone, PartialEq, Eq)]
pub struct Plan {
    shape: Shape,
    /// The index of each unit's cell at each tick, up to its arrival.
    paths: Vec<Vec<u32>>,
    ticks: usize,
    lower_bound: u64,
}

impl Plan {
    pub(super) fn new(shape: Shape, paths: Vec<Vec<u32>>, lower_bound: u64) -> Self {
        let ticks = paths.iter().map(|path| path.len() - 1).max().unwrap_or(0);
        Self { shape, paths, ticks, lower_bound }
    }

    /// A plan that was stored as its units' [paths](Self::path), for the front ends.
    #[doc(hidden)]
    pub fn from_paths<P: IntoIterator<Item = Cell>>(
        shape: Shape,
        paths: impl IntoIterator<Item = P>,
        lower_bound: u64,
    ) -> Result<Self> {
        let index = |cell| match shape.contains(cell) {
            true => Ok(shape.index(cell) as u32),
            false => Err(Error::Outside { cell, shape }),
        };
        let paths = collect(paths)?.into_iter().enumerate().map(|(unit, path)| {
            let path = try_collect(path.into_iter().map(index))?;
            let missing = || Error::BadUnit { unit, problem: "has no path".into() };
            if path.is_empty() { Err(missing()) } else { Ok(path) }
        });
        Ok(Self::new(shape, try_collect(paths)?, lower_bound))
    }

    /// The shape of its grid.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// How many units there are.
    pub fn units(&self) -> usize {
        self.paths.len()
    }

    /// The tick at which the last unit arrives. The units are on their starts at tick 0.
    pub fn ticks(&self) -> usize {
        self.ticks
    }

    /// Where `unit` is at `tick`. It panics if there is no such unit.
    pub fn cell(&self, unit: usize, tick: usize) -> Cell {
        let path = &self.paths[unit];
        self.shape.cell(path[tick.min(path.len() - 1)] as usize)
    }

    /// The unit's cell at each tick, from its start to its arrival. It panics if there is no such unit.
    pub fn path(&self, unit: usize) -> impl ExactSizeIterator<Item = Cell> {
        self.paths[unit].iter().map(|&index| self.shape.cell(index as usize))
    }

    /// For each unit, the tick from which it stays on its goal.
    pub fn arrivals(&self) -> impl ExactSizeIterator<Item = usize> {
        self.paths.iter().map(|path| path.len() - 1)
    }

    /// The sum of the arrivals.
    pub fn cost(&self) -> u64 {
        self.arrivals().map(|tick| tick as u64).sum()
    }

    /// The sum of the fewest ticks that each unit would take alone. No plan costs less.
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound
    }
}

/// Its figures in one line: `2 units, 4 ticks, cost 7, lower bound 4`.
impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (count, what) in [(self.units(), "unit"), (self.ticks, "tick")] {
            write!(f, "{count} {what}{}, ", if count == 1 { "" } else { "s" })?;
        }
        write!(f, "cost {}, lower bound {}", self.cost(), self.lower_bound)
    }
}

brief_debug!(Plan, |it| units: it.units(), ticks: it.ticks, cost: it.cost());
