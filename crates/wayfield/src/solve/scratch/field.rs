//! The field that the tiled search solves for routes, kept from one search to the next.
//!
//! A search that stops at its goal writes only a patch around its seeds. Clearing that patch, and
//! not the whole field, keeps the next search's set-up from growing with the grid.

use fearless_simd::Level;

use super::blocks::Blocks;
use crate::base::{Buffer, Cell, Result, Shape, filled, on_axis, push, vectorized};
use crate::graph::STEPS;

/// The most rows or columns that a step spans.
const LONGEST_STEP: usize = 2;
/// Once this share of the blocks is marked, one pass over the whole field is as quick.
const MOST_MARKED: usize = 6;

/// Is given a block, and all the field's distances.
pub(crate) type ReadBlock<'r> = dyn FnMut(Cell, &[f64]) -> Result<()> + 'r;

pub(crate) struct ScratchField {
    pub distances: Buffer<f64>,
    /// Whether every distance is infinite, apart from patches that touch the `marked` blocks.
    is_known: bool,
    /// Whether each patch is joined by single steps. Any-angle distances may leap further.
    is_stepwise: bool,
    blocks: Blocks,
    level: Level,
    marked: Vec<Cell>,
    is_marked: Vec<bool>,
}

impl ScratchField {
    pub fn new(shape: Shape, level: Level) -> Result<Self> {
        let blocks = Blocks::of(shape);
        let (distances, is_marked) =
            (Buffer::zeroed(shape.cells())?, filled(false, blocks.count.cells())?);
        Ok(Self {
            distances,
            is_known: false,
            is_stepwise: false,
            blocks,
            level,
            marked: Vec::new(),
            is_marked,
        })
    }

    pub fn shape(&self) -> Shape {
        self.blocks.grid
    }

    /// Makes ready for a search that may start from or jump to `cells`, and tells whether every
    /// distance is now infinite. If that search fails, this field must be dropped.
    pub fn prepare(
        &mut self,
        cells: impl Iterator<Item = Cell>,
        is_stepwise: bool,
    ) -> Result<bool> {
        let most = 16 + self.blocks.count.cells() / MOST_MARKED;
        let is_clear = std::mem::replace(&mut self.is_known, true) && self.wipe(most, None)?;
        self.is_stepwise = is_stepwise;
        self.unmark();
        for cell in cells {
            self.mark(self.blocks.holding(cell))?;
        }
        Ok(is_clear)
    }

    /// Clears the field, and first lets `read` see each block that the last search may have written.
    /// If that fails, this field must be dropped.
    pub fn drain(&mut self, read: &mut ReadBlock) -> Result<()> {
        self.wipe(usize::MAX, Some(read)).map(|_| self.unmark())
    }

    /// Clears the blocks that the last search wrote, unless they are over `most`, and tells whether it
    /// did. The cells with a distance are connected to the seeds, so spreading from the seeds'
    /// blocks, across any seam, misses none.
    fn wipe(&mut self, most: usize, mut read: Option<&mut ReadBlock>) -> Result<bool> {
        let blocks = self.blocks.count;
        let mut wiped = 0;
        while let Some(&block) = self.marked.get(wiped) {
            if self.marked.len() > most {
                return Ok(false);
            }
            wiped += 1;
            read.as_mut().map_or(Ok(()), |read| read(block, &self.distances))?;
            let this = &mut *self;
            let [by_row, by_col] = vectorized!(this.level, this.clear_block(block));
            let may_lead =
                |it: &&(isize, isize)| by_row[(it.0 + 1) as usize] && by_col[(it.1 + 1) as usize];
            for (down, across) in STEPS[..8].iter().filter(may_lead) {
                let beside =
                    |at: usize, by, count| on_axis(at as isize + by, count, true).unwrap_or(at);
                let row = beside(block.row, down, blocks.rows);
                self.mark(Cell::new(row, beside(block.col, across, blocks.cols)))?;
            }
        }
        Ok(true)
    }

    /// Clears one block. For rows and then for columns, it tells whether a distance lay near the first
    /// side, anywhere, and near the last side.
    #[inline(always)]
    fn clear_block(&mut self, block: Cell) -> [[bool; 3]; 2] {
        let (rows, cols) = self.blocks.span(block);
        let rim = if self.is_stepwise { LONGEST_STEP } else { usize::MAX };
        let (mut by_row, mut by_col) = ([false; 3], [false; 3]);
        for row in rows.clone() {
            let distances = &mut self.distances[row * self.blocks.grid.cols..][cols.clone()];
            if has_any(distances) {
                let (len, near) = (distances.len(), rim.min(distances.len()));
                by_row = [
                    by_row[0] | (row - rows.start < rim),
                    true,
                    by_row[2] | (rows.end - row <= rim),
                ];
                by_col = [
                    by_col[0] || has_any(&distances[..near]),
                    true,
                    by_col[2] || has_any(&distances[len - near..]),
                ];
                distances.fill(f64::INFINITY);
            }
        }
        [by_row, by_col]
    }

    fn unmark(&mut self) {
        let count = self.blocks.count;
        self.marked.drain(..).for_each(|block| self.is_marked[count.index(block)] = false);
    }

    fn mark(&mut self, block: Cell) -> Result<()> {
        match std::mem::replace(&mut self.is_marked[self.blocks.count.index(block)], true) {
            true => Ok(()),
            false => push(&mut self.marked, block),
        }
    }
}

/// Whether any of `distances` is finite.
#[inline(always)]
fn has_any(distances: &[f64]) -> bool {
    distances.iter().fold(false, |any, &it| any | (it < f64::INFINITY))
}
