//! A bit for each cell, which is set where it is open.
//!
//! A border one cell thick lies all round. It is blocked, or repeats the far side of a seam. So the
//! cells around any cell, and any row of a brick, are read with no test of bounds.

use super::lattice::{Lattice, Position, Steps};
use crate::base::{Buffer, Result};

pub(crate) struct OpenCells {
    bytes: Buffer<u8>,
    row_bytes: usize,
    plane_bytes: usize,
}

impl OpenCells {
    /// All cells are blocked at first.
    pub(super) fn new(lattice: &Lattice) -> Result<Self> {
        let [planes, rows, cols] = lattice.sides.map(|side| side + 2);
        let row_bytes = cols.div_ceil(8);
        let plane_bytes = rows * row_bytes;
        let bytes = Buffer::zeroed(planes * plane_bytes + size_of::<u32>())?;
        Ok(Self { bytes, row_bytes, plane_bytes })
    }

    /// Room for the 0 or 1 of each cell in a row, from index 1 on, as [`Self::set_row`] takes them.
    pub(super) fn flags_len(&self) -> usize {
        8 * self.row_bytes
    }

    #[inline(always)]
    pub(super) fn set_row(
        &mut self,
        lattice: &Lattice,
        [plane, row]: [usize; 2],
        flags: &mut [u8],
    ) {
        if let (true, cols) = (lattice.wraps[2], lattice.sides[2]) {
            (flags[0], flags[cols + 1]) = (flags[cols], flags[1]);
        }
        let start = self.start([plane + 1, row + 1]);
        for (byte, flags) in self.bytes[start..].iter_mut().zip(flags.as_chunks().0) {
            // The product gathers the lowest bit of each byte in its highest byte.
            *byte = (u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        }
    }

    /// Fills the rows and planes beyond the seams, once all others are set.
    pub(super) fn join_seams(&mut self, lattice: &Lattice) {
        let join = |bytes: &mut [u8], count: usize, len: usize| {
            bytes.copy_within(count * len..(count + 1) * len, 0);
            bytes.copy_within(len..2 * len, (count + 1) * len);
        };
        let [planes, rows, _] = lattice.sides;
        if lattice.wraps[1] {
            let planes = self.bytes.chunks_exact_mut(self.plane_bytes).take(planes + 1);
            planes.for_each(|plane| join(plane, rows, self.row_bytes));
        }
        if lattice.wraps[0] {
            join(&mut self.bytes, planes, self.plane_bytes);
        }
    }

    /// Where a row starts. Its plane and row count from the border.
    #[inline(always)]
    fn start(&self, [plane, row]: [usize; 2]) -> usize {
        plane * self.plane_bytes + row * self.row_bytes
    }

    #[inline(always)]
    pub fn reader(&self) -> OpenBits<'_> {
        OpenBits { bytes: &self.bytes, row_bytes: self.row_bytes, plane_bytes: self.plane_bytes }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct OpenBits<'o> {
    bytes: &'o [u8],
    row_bytes: usize,
    plane_bytes: usize,
}

impl OpenBits<'_> {
    #[inline(always)]
    fn word(self, start: usize) -> u32 {
        u32::from_le_bytes(self.bytes[start..start + 4].try_into().expect("a word has four bytes"))
    }

    /// 16 cells along a row, the first lowest. Those past the border are arbitrary.
    #[inline(always)]
    pub fn run(self, first: [usize; 3]) -> u16 {
        let mut run = [0];
        self.runs(first, &mut run);
        run[0]
    }

    /// Fills `runs` with the [run](Self::run) from a cell, and those of the rows after it.
    #[inline(always)]
    pub fn runs(self, [plane, row, col]: [usize; 3], runs: &mut [u16]) {
        let mut start = (plane + 1) * self.plane_bytes + (row + 1) * self.row_bytes + (col + 1) / 8;
        for run in runs {
            *run = (self.word(start) >> ((col + 1) % 8)) as u16;
            start += self.row_bytes;
        }
    }

    #[inline(always)]
    pub fn has(self, position: Position) -> bool {
        self.run(position.parts()) & 1 == 1
    }

    /// The open cells among the 27 around `position`.
    #[inline(always)]
    pub fn around(self, position: Position) -> Steps {
        let [plane, row, col] = position.parts();
        let (first, apart) =
            (plane * self.plane_bytes + row * self.row_bytes + col / 8, self.row_bytes);
        // Each row's word is masked in place, so that all nine are shifted down at once.
        let (cells, mut open) = (7 << (col % 8), 0);
        for plane in 0..3 {
            let rows = &self.bytes[first + plane * self.plane_bytes..][..2 * apart + 2];
            for row in 0..3 {
                let word = u16::from_le_bytes([rows[row * apart], rows[row * apart + 1]]);
                open |= (u64::from(word) & cells) << (9 * plane + 3 * row);
            }
        }
        let open = (open >> (col % 8)) as u32;
        Steps(open)
    }
}
