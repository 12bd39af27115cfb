//! Landmarks: lower bounds on the cost of a route, from fields that were solved ahead of it
//! (Goldberg and Harrelson, 2005).
//!
//! A route from a landmark to the goal costs no more than one by way of any cell. So the way from
//! that cell to the goal costs at least the difference of their two distances from the landmark, and
//! likewise of their distances to it. That stays true when costs rise or cells are blocked.
//!
//! Each field is a *column* of 16-bit levels. A cell's levels lie together in memory.

use std::sync::Arc;

use fearless_simd::Level;

use crate::base::{Buffer, Cell, Result, Shape};
use crate::graph::{Orientation, Seed};
use crate::tile::{prefetch, whole_part};

/// Columns come in groups of this many, which fill a vector.
pub(crate) const GROUP: usize = 8;
pub(crate) const MOST_COLUMNS: usize = 64;
/// While the table is filled, each block of so many cells holds one column after another.
const BLOCK: usize = 256;

pub(crate) struct Landmarks {
    shape: Shape,
    levels: Buffer<u16>,
    /// For each column, whether it has the distances from its landmark and those to it. It has
    /// both where steps cost the same both ways.
    kinds: Vec<[bool; 2]>,
    scale: Levels,
}

/// How distances are rounded down to levels. All those past the highest level share it.
#[derive(Clone, Copy)]
pub(crate) struct Levels {
    pub unit: f64,
    /// Whether every distance is a whole number of units.
    pub is_exact: bool,
}

impl Levels {
    #[inline(always)]
    pub fn of(self, distance: f64) -> u16 {
        whole_part((distance / self.unit).min(u16::MAX.into())) as u16
    }
}

/// A table of landmarks that is being filled.
pub(crate) struct LandmarksBuilder(Landmarks, usize);

impl LandmarksBuilder {
    /// Room for so many `columns`, which make whole groups.
    pub fn new(shape: Shape, columns: usize, scale: Levels) -> Result<Self> {
        let levels = Buffer::zeroed(shape.cells().saturating_mul(columns))?;
        Ok(Self(Landmarks { shape, levels, kinds: Vec::new(), scale }, columns))
    }

    /// Adds a column, which has the distances `[from, to]` its landmark.
    pub fn add(&mut self, levels: &[u16], kind: [bool; 2]) {
        let Self(table, columns) = self;
        for (block, levels) in table.levels.chunks_mut(BLOCK * *columns).zip(levels.chunks(BLOCK)) {
            block[table.kinds.len() * levels.len()..][..levels.len()].copy_from_slice(levels);
        }
        table.kinds.push(kind);
    }

    /// The table, once it has all its columns.
    pub fn finish(self) -> Landmarks {
        let Self(mut table, columns) = self;
        let mut by_column = vec![[0; BLOCK]; columns];
        for block in table.levels.chunks_mut(BLOCK * columns) {
            let cells = block.len() / columns;
            for (column, levels) in by_column.iter_mut().zip(block.chunks(cells)) {
                column[..cells].copy_from_slice(levels);
            }
            for (cell, row) in (0..BLOCK).zip(block.chunks_mut(columns)) {
                for (group, columns) in
                    row.as_chunks_mut().0.iter_mut().zip(by_column.as_chunks::<GROUP>().0)
                {
                    *group = columns.each_ref().map(|column| column[cell]);
                }
            }
        }
        table
    }
}

impl Landmarks {
    #[inline(always)]
    fn row(&self, cell: Cell) -> &[u16] {
        &self.levels[self.shape.index(cell) * self.kinds.len()..][..self.kinds.len()]
    }
}

/// The lower bound that landmarks give on the cost between any cell and some goals.
pub(crate) struct LandmarkBound {
    landmarks: Arc<Landmarks>,
    /// For each column, the goals' least level where a lower level of a cell is a bound, or 0.
    least: [u16; MOST_COLUMNS],
    /// And their greatest level where a higher level of a cell is a bound, or the highest of all.
    most: [u16; MOST_COLUMNS],
    /// The levels that rounding may have added to a difference.
    slack: u16,
    /// What a level is sure to cost, whatever sums have rounded.
    unit: f64,
}

impl LandmarkBound {
    /// The bound for a search that runs this way. There is at least one goal.
    pub fn new(landmarks: Arc<Landmarks>, goals: &[Seed], orientation: Orientation) -> Self {
        let (mut least, mut most) = ([u16::MAX; MOST_COLUMNS], [0; MOST_COLUMNS]);
        for goal in goals {
            for ((least, most), &level) in
                least.iter_mut().zip(&mut most).zip(landmarks.row(goal.cell))
            {
                (*least, *most) = (level.min(*least), level.max(*most));
            }
        }
        for ((least, most), &[from, to]) in least.iter_mut().zip(&mut most).zip(&landmarks.kinds) {
            let (rises, falls) =
                if orientation == Orientation::Forward { (from, to) } else { (to, from) };
            (*least, *most) =
                (if rises { *least } else { 0 }, if falls { *most } else { u16::MAX });
        }
        let Levels { unit, is_exact } = landmarks.scale;
        Self { landmarks, least, most, slack: (!is_exact).into(), unit: unit * (1.0 - 1e-6) }
    }

    /// Asks for the levels that [`Self::at`] will read.
    #[inline(always)]
    pub fn prefetch(&self, level: Level, cell: Cell) {
        prefetch(level, self.landmarks.row(cell));
    }

    /// A lower bound on the cost from `cell` to a goal. One step may change it by a level more than
    /// the step costs, so a search must be ready to open a cell again.
    #[inline(always)]
    pub fn at(&self, cell: Cell) -> f64 {
        let mut gaps = [0; GROUP];
        let goals = self.least.as_chunks::<GROUP>().0.iter().zip(self.most.as_chunks::<GROUP>().0);
        for (levels, (least, most)) in
            self.landmarks.row(cell).as_chunks::<GROUP>().0.iter().zip(goals)
        {
            for at in 0..GROUP {
                // At most one of the two is above 0.
                let gap =
                    least[at].saturating_sub(levels[at]) | levels[at].saturating_sub(most[at]);
                gaps[at] = gap.max(gaps[at]);
            }
        }
        f64::from(gaps.into_iter().fold(0, u16::max).saturating_sub(self.slack)) * self.unit
    }
}
