//! The part of a volume that a brick covers, and copying values between the two.
//!
//! A row is read 16 values at a time even where the volume ends sooner, and its open cells are then
//! picked out. Rows with no open cell are not read at all.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::buffer::{Brick, PLANE, SIDE, members};
use super::row::Row;
use crate::base::vectorized;
use crate::graph::{Number, Reader, with_type};
use crate::tile::Lane;
use crate::volume::graph::Stepper;

#[derive(Default)]
pub(super) struct Window {
    /// How many planes, rows and columns lie on the volume.
    pub extent: [usize; 3],
    /// Along each axis, the places from the first open cell to the last.
    pub spans: [Range<usize>; 3],
    pub has_walls: bool,
    /// The open cells of each row, and the rows of each plane that have any.
    open: [[u16; SIDE]; SIDE],
    pub open_rows: [u16; SIDE],
    /// Where each plane starts in a layer, and each row in its plane.
    plane_starts: [usize; SIDE],
    row_starts: [usize; SIDE],
    first_col: usize,
    /// Whether the last column lies past a seam, and so is the volume's first.
    crosses_seam: bool,
}

impl Window {
    /// Moves to the brick with these `cells` along each axis.
    pub fn open(&mut self, stepper: &Stepper, cells: &[Range<usize>; 3]) {
        let (sides, extent) = (stepper.graph.lattice.sides, cells.each_ref().map(Range::len));
        let [first_plane, first_row, first_col] = cells.each_ref().map(|cells| cells.start);
        let wrapped = |at: usize, side: usize| if at < side { at } else { 0 };
        for at in 0..SIDE {
            self.plane_starts[at] = wrapped(first_plane + at, sides[0]) * sides[1] * sides[2];
            self.row_starts[at] = wrapped(first_row + at, sides[1]) * sides[2];
        }
        (self.extent, self.first_col, self.crosses_seam) =
            (extent, first_col, cells[2].end > sides[2]);

        let (whole_row, bits) = (u16::MAX >> (SIDE - extent[2]), stepper.open);
        let (mut places, mut common) = ([0; 3], whole_row);
        for plane in 0..extent[0] {
            let mut open = [0; SIDE];
            match stepper.graph.has_walls {
                true => {
                    bits.runs([first_plane + plane, first_row, first_col], &mut open[..extent[1]])
                }
                false => {
                    open = std::array::from_fn(|row| if row < extent[1] { u16::MAX } else { 0 })
                }
            }
            let open = open.map(|cells| cells & whole_row);
            let open_rows =
                (0..SIDE).fold(0, |rows, row| rows | if open[row] != 0 { 1 << row } else { 0 });
            places[2] = open.iter().fold(places[2], |any, cells| any | cells);
            common = (0..SIDE)
                .fold(common, |all, row| all & if row < extent[1] { open[row] } else { u16::MAX });
            (self.open[plane], self.open_rows[plane]) = (open, open_rows);
            (places[0], places[1]) =
                (places[0] | u16::from(open_rows != 0) << plane, places[1] | open_rows);
        }
        self.has_walls = common != whole_row;
        self.spans =
            places.map(|set| set.trailing_zeros() as usize..SIDE - set.leading_zeros() as usize);
    }

    /// The samples of a row, from a `plane` of a layer or a field, and what follows it.
    #[inline(always)]
    pub fn read_row<V: Copy>(&self, plane: &[V], row: usize) -> [V; SIDE] {
        let line = &plane[self.row_starts[row]..];
        match line[self.first_col..].first_chunk() {
            Some(run) if !self.crosses_seam => *run,
            _ => self.gather(line),
        }
    }

    #[inline(never)]
    fn gather<V: Copy>(&self, line: &[V]) -> [V; SIDE] {
        let mut run = [line[0]; SIDE];
        let len = self.extent[2] - usize::from(self.crosses_seam);
        run[..len].copy_from_slice(&line[self.first_col..][..len]);
        run
    }

    /// Writes back a row that [`Self::read_row`] gave, and in which only open cells were lowered.
    #[inline(always)]
    pub fn write_row<S: Simd, T: Lane>(&self, plane: &mut [T], row: usize, values: Row<S, T>) {
        let line = &mut plane[self.row_starts[row]..];
        match line[self.first_col..].first_chunk_mut() {
            Some(run) if !self.crosses_seam => values.store(run),
            _ => {
                let mut run = [T::NEVER; SIDE];
                values.store(&mut run);
                self.scatter(&run, line);
            }
        }
    }

    /// A brick covers a cell of a narrow periodic volume twice, and the lower value then wins.
    #[inline(never)]
    fn scatter<T: Lane>(&self, run: &[T; SIDE], line: &mut [T]) {
        let len = self.extent[2] - usize::from(self.crosses_seam);
        line[self.first_col..][..len].copy_from_slice(&run[..len]);
        if self.crosses_seam && run[len] < line[0] {
            line[0] = run[len];
        }
    }

    /// Copies a layer's values into the rows that have open cells.
    #[inline(never)]
    pub fn read_layer<T: Lane>(&self, level: Level, layer: &Reader, brick: &mut Brick<T>) {
        let Reader { view, scale } = *layer;
        vectorized!(
            level,
            with_type!(view, typed => for plane in self.spans[0].clone() {
                let samples = &typed.values[self.plane_starts[plane]..];
                for row in members(self.open_rows[plane]) {
                    let (samples, mut values) = (self.read_row(samples, row), [T::NEVER; SIDE]);
                    for at in 0..SIDE {
                        values[at] = T::from_f64(scale.apply(samples[at].to_f64()));
                    }
                    brick.0[plane * PLANE + row] = values;
                }
            })
        );
    }

    /// Sets each blocked cell to `blocked`, and each open one to `open` if that is given. Other values
    /// are kept from `least` up, so that a search ends even if a borrowed layer is changed under it.
    #[inline(never)]
    pub fn mask<T: Lane>(
        &self,
        level: Level,
        brick: &mut Brick<T>,
        open: Option<T>,
        [least, blocked]: [T; 2],
    ) {
        dispatch!(level, simd => {
            let (least, blocked) = (Row::splat(simd, least), Row::splat(simd, blocked));
            let (given, never) = (Row::splat(simd, open.unwrap_or(T::NEVER)), Row::splat(simd, T::NEVER));
            for plane in self.spans[0].clone() {
                for (values, &cells) in brick.plane_mut(plane).iter_mut().zip(&self.open[plane]) {
                    let row = if open.is_some() { given } else { Row::load(simd, values) };
                    let row = row.if_below(least, blocked, row.if_below(never, row, blocked));
                    row.only(simd, cells, blocked).store(values);
                }
            }
        });
    }

    /// Copies some planes of a field, which starts with the first of them.
    #[inline(never)]
    pub fn read_field<T: Lane>(
        &self,
        level: Level,
        planes: Range<usize>,
        field: &[T],
        brick: &mut Brick<T>,
    ) {
        dispatch!(level, simd => for plane in planes.clone() {
            let never = Row::splat(simd, T::NEVER);
            let (field, rows) = (&field[self.offset(planes.start, plane)..], brick.plane_mut(plane));
            if self.open_rows[plane] != u16::MAX {
                *rows = [[T::NEVER; SIDE]; SIDE];
            }
            for row in members(self.open_rows[plane]) {
                let values = Row::load(simd, &self.read_row(field, row));
                values.only(simd, self.open[plane][row], never).store(&mut rows[row]);
            }
        });
    }

    /// How far `plane` lies after `first` in memory. No seam may lie between them.
    #[inline(always)]
    pub fn offset(&self, first: usize, plane: usize) -> usize {
        self.plane_starts[plane] - self.plane_starts[first]
    }
}
