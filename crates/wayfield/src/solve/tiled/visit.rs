//! One visit to a tile: load it, relax it, merge it back, and queue the neighbours that it changed.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::tiles::{links_in, relax_tile};
use crate::base::{Cell, Result, push, vectorized};
use crate::graph::{Orientation, Planes, Scheme};
use crate::index::LandmarkBound;
use crate::kernel::{
    Dirty, Distance, PendingTile, SharedField, Sides, Tile, Tiling, Visit, VisitResults,
};
use crate::solve::ceiling::Ceiling;
use crate::solve::search::FieldSearch;
use crate::tile::{Lane, TileBuffer, Window};

/// A visitor with the field that it works on.
pub(crate) struct FieldVisitor<'g, D, T, const N: usize>(
    pub Visitor<'g, T, N>,
    pub &'g SharedField<'g, D>,
);

impl<D: Distance, T: Lane, const N: usize> Visit for FieldVisitor<'_, D, T, N> {
    fn visit(&mut self, tiles: (PendingTile, Option<Tile>), limit: f64, out: &mut VisitResults) {
        self.0.visit(self.1, tiles, limit, out);
    }
}

/// One thread's scratch space.
pub(crate) struct Visitor<'g, T, const N: usize> {
    planes: Planes<'g, T, N>,
    orientation: Orientation,
    tiling: Tiling,
    landmarks: Option<&'g LandmarkBound>,
    ceiling: Option<Ceiling<'g>>,
    level: Level,
    /// Whether other threads' visits may have to be [combined](Self::wake_if_overtaken) with these.
    has_rivals: bool,
    /// The tile that the prefetcher was last given.
    prefetched: Option<Tile>,
    /// The tile as loaded, and then only the distances that fell.
    fallen: TileBuffer<T, N>,
    tile: TileBuffer<T, N>,
    spare: TileBuffer<T, N>,
}

impl<'g, T: Lane, const N: usize> Visitor<'g, T, N> {
    pub fn new(search: &FieldSearch<'g>, tiling: Tiling) -> Self {
        let FieldSearch { graph, orientation, landmarks, ceiling, .. } = *search;
        let [fallen, tile, spare] = [const { TileBuffer::new() }; 3];
        let (planes, level) = (Planes::new(graph, orientation), graph.tuning.level);
        Self {
            planes,
            orientation,
            tiling,
            landmarks,
            ceiling,
            level,
            has_rivals: search.threads > 1 && graph.properties.any_angle.is_some(),
            prefetched: None,
            fallen,
            tile,
            spare,
        }
    }

    /// Visits a tile, leaving out distances past `limit`.
    pub fn visit<D: Distance>(
        &mut self,
        field: &SharedField<D>,
        (pending, next): (PendingTile, Option<Tile>),
        limit: f64,
        out: &mut VisitResults,
    ) {
        let graph = self.planes.graph();
        let window = self.tiling.window(pending.tile);
        let base = if T::WHOLE { pending.key } else { 0.0 };
        self.load(field, pending.tile, &window, D::from_f64(base));
        self.planes.open(&window);
        if let Some(next) = next.filter(|&next| self.prefetched.replace(next) != Some(next)) {
            self.planes.prefetcher.open(&self.tiling.window(next), field.address);
        }
        self.planes.prefetcher.advance();
        if let Some(bound) = self.landmarks {
            self.prefetch_sides(bound, &window);
        }
        let dirty = self.dirty(pending.sides, &window);
        let relaxed = relax_tile([&mut self.tile, &mut self.spare], &mut self.planes, dirty);
        out.rows += 2 * N + relaxed.swept as usize;

        // `u16` lanes have a limited range: from `far` on, a sum may have saturated. Such cells are
        // relaxed in a later visit, counted from a higher base. The `top` value stands for every
        // higher distance too, and a free step passes it on, so it is never stored.
        let top = T::NEVER.into() - 1.0;
        let far = if T::WHOLE { top - graph.properties.max_step_cost } else { 0.0 };
        // A distance within the limit may rest on one past it, which routes must find as it was.
        let limit =
            if graph.properties.any_angle == Some(Scheme::Sampled) { f64::MAX } else { limit };
        let highest =
            T::from_f64(if T::WHOLE { (limit - base).floor().min(top - 1.0) } else { limit });
        let (tile, fallen) = (self.tile.rows(), self.fallen.rows_mut());
        let changes = dispatch!(self.level, simd => collect_changes(simd, tile, fallen, highest, T::from_f64(far)));
        out.reached += changes.reached;
        self.planes.prefetcher.advance();
        if relaxed.rows != 0 {
            self.merge(field, pending.tile, &window, D::from_f64(base), relaxed.rows);
            self.planes.prefetcher.advance();
            self.wake_neighbours(pending.tile, &window, base, &changes.by_col, &mut out.woken);
            if self.has_rivals {
                self.wake_if_overtaken(field, pending.tile, &window, &mut out.woken);
            }
        }
        if changes.has_far {
            let distances = window.cells().map(|cell| field.get(cell).to_f64());
            let key = distances.filter(|&d| d >= base + far).fold(f64::INFINITY, f64::min);
            let again = PendingTile::anywhere(pending.tile, key);
            out.woken.extend(key.is_finite().then_some(again));
        }
        if !graph.links.is_empty()
            && let Err(error) = self.take_links(field, pending.tile, limit, out)
        {
            out.failure = Some(error);
        }
    }

    /// Queues the tile again if another thread has lowered it during this visit. A line through a wedge
    /// may need a distance from each of the two visits, and neither has tried that.
    fn wake_if_overtaken<D: Distance>(
        &mut self,
        field: &SharedField<D>,
        tile: Tile,
        window: &Window,
        woken: &mut Vec<PendingTile>,
    ) {
        std::mem::swap(&mut self.tile, &mut self.spare);
        self.load(field, tile, window, D::from_f64(0.0));
        let lower =
            self.tile.cells().iter().zip(self.spare.cells()).filter(|(stored, own)| stored < own);
        let least = lower.map(|(&stored, _)| stored.into()).reduce(f64::min);
        woken.extend(least.map(|key| PendingTile::anywhere(tile, key)));
    }

    /// Lowers the cells that the links out of `tile` lead to, and queues their tiles.
    fn take_links<D: Distance>(
        &self,
        field: &SharedField<D>,
        tile: Tile,
        limit: f64,
        out: &mut VisitResults,
    ) -> Result<()> {
        for link in links_in(self.planes.graph(), &self.tiling, tile, self.orientation) {
            let key = D::PRECISION.sum(field.get(link.from).to_f64(), link.cost);
            if key <= limit
                && self
                    .ceiling
                    .is_none_or(|it| it.admits(self.planes.graph().shape.index(link.to), key))
                && let old = field.lower(link.to, D::from_f64(key)).to_f64()
                && key < old
            {
                out.reached += usize::from(old == f64::INFINITY);
                for tile in self.tiling.holding(link.to) {
                    push(&mut out.woken, PendingTile::anywhere(tile, key))?;
                }
            }
        }
        Ok(())
    }

    /// Copies a tile's distances into scratch space. `u16` lanes hold offsets from `base`. A lower
    /// distance is read as `base`, which is safe: it cannot fall, and whatever is summed from it is
    /// no less than the cost of a real route.
    fn load<D: Distance>(&mut self, field: &SharedField<D>, tile: Tile, window: &Window, base: D) {
        let (rows, copy) = (self.tile.rows_mut(), self.fallen.rows_mut());
        let convert = move |stored: D, _| match T::WHOLE {
            true => T::from(stored.above(base)),
            false if stored.to_f64() > -D::MOST => T::from_f64(stored.to_f64()),
            // Only a write from outside leaves NaN or -∞ here, and sweeps would never settle it.
            false => T::from_f64(-D::MOST),
        };
        vectorized!(self.level, {
            field.for_parts(
                tile,
                window.rows.clone(),
                #[inline(always)]
                |part, field| window.read_rows(field, &mut rows[part], convert),
            );
            window.pad(rows, T::NEVER);
            *copy = *rows;
        });
    }

    /// Lowers the field to the distances that fell, in the rows whose bits are set in `rows`.
    fn merge<D: Distance>(
        &self,
        field: &SharedField<D>,
        tile: Tile,
        window: &Window,
        base: D,
        rows: u64,
    ) {
        let fallen = self.fallen.rows();
        let lower = move |lane: T, stored: D| {
            let new = if T::WHOLE { base.plus(lane.to_offset()) } else { D::from_f64(lane.into()) };
            stored.lesser(new)
        };
        vectorized!(self.level, {
            field.for_parts(
                tile,
                rows.trailing_zeros() as usize..rows.ilog2() as usize + 1,
                #[inline(always)]
                |part, field| window.lower_rows(field, &fallen[part], lower),
            );
        });
    }

    /// The rows and columns that each sweep must start from, and those that have fallen.
    ///
    /// The neighbour that changed a border
    /// has relaxed the steps along it, so only those that lead inward are left. A knight's step or
    /// a wedge may lead inward in any sweep.
    fn dirty(&self, sides: Sides, window: &Window) -> (Dirty, [u64; 2]) {
        let (rows, cols) = (window.rows.end, window.cols.end);
        let shared = self.tiling.shared;
        let line =
            |side, first: usize| if sides.has(side) { ((1 << shared) - 1) << first } else { 0 };
        let mut lines = [
            [line(Sides::TOP, 0), line(Sides::BOTTOM, rows - shared)],
            [line(Sides::LEFT, 0), line(Sides::RIGHT, cols - shared)],
        ];
        let all = [rows, cols].map(|count| [u64::MAX >> (64 - count); 2]);
        lines = if sides.has(Sides::ANYWHERE) { all } else { lines };
        let has_wedges = self.planes.graph().properties.any_angle.is_some();
        let [rows, cols] = if shared > 1 || has_wedges { all } else { lines };
        (Dirty { rows, cols }, lines.map(|[first, last]| first | last))
    }

    /// Asks for the landmarks' levels down both sides of a tile, which lie far apart in memory. They
    /// arrive while it is swept.
    fn prefetch_sides(&self, bound: &LandmarkBound, window: &Window) {
        for row in window.rows.clone() {
            for col in [window.cols.start, window.cols.end - 1] {
                bound.prefetch(self.level, window.cell(row, col));
            }
        }
    }

    /// The cells whose distances fell, with those distances, among the cells that this tile shares
    /// with the one so many tiles `down` and `across`.
    #[inline(always)]
    fn fallen_on_side(
        &self,
        window: &Window,
        (down, across): (isize, isize),
    ) -> impl Iterator<Item = (Cell, f64)> {
        let part = |side: isize, len: usize| match side {
            0 => 0..len,
            ..0 => 0..self.tiling.shared,
            1.. => len - self.tiling.shared..len,
        };
        let (cols, fallen) = (part(across, window.cols.end), self.fallen.rows());
        let cells = part(down, window.rows.end)
            .flat_map(move |row| cols.clone().map(move |col| (row, col)));
        cells
            .filter(|&(row, col)| fallen[row][col] < T::NEVER)
            .map(|(row, col)| (window.cell(row, col), fallen[row][col].into()))
    }

    /// The least sum of such a distance and the bound on the rest of the way.
    fn least_total(&self, bound: &LandmarkBound, window: &Window, side: (isize, isize)) -> f64 {
        let totals = self.fallen_on_side(window, side).map(|(cell, it)| it + bound.at(cell));
        totals.fold(f64::INFINITY, f64::min)
    }

    /// Whether any such distance, counted from `base`, is under the `ceiling`.
    fn is_any_under(
        &self,
        ceiling: Ceiling,
        window: &Window,
        side: (isize, isize),
        base: f64,
    ) -> bool {
        let shape = self.planes.graph().shape;
        self.fallen_on_side(window, side)
            .any(|(cell, it)| ceiling.admits(shape.index(cell), base + it))
    }

    /// Lists the tiles that share a border cell whose distance fell. `by_col` is the least such
    /// distance in each column.
    fn wake_neighbours(
        &self,
        tile: Tile,
        window: &Window,
        base: f64,
        by_col: &[T; N],
        woken: &mut Vec<PendingTile>,
    ) {
        let (fallen, shared) = (self.fallen.rows(), self.tiling.shared);
        let mut wake = |rows, cols, least: T, sides| {
            if least < T::NEVER
                && let Some(tile) = self.tiling.beside(tile, rows, cols)
                && self.ceiling.is_none_or(|it| self.is_any_under(it, window, (rows, cols), base))
            {
                let key = base + least.into();
                let rank = self
                    .landmarks
                    .map_or(key, |it| base + self.least_total(it, window, (rows, cols)));
                woken.push(PendingTile { tile, key, sides, rank });
            }
        };
        let (last_row, last_col) = (window.rows.end - shared, window.cols.end - shared);
        // A side of this tile is the opposite side of its neighbour.
        let flanks = [(-1, 0, Sides::RIGHT), (1, last_col, Sides::LEFT)];
        for (across, col, side) in flanks {
            wake(0, across, least(&by_col[col..][..shared]), side);
        }
        for (down, row, side) in [(-1, 0, Sides::BOTTOM), (1, last_row, Sides::TOP)] {
            let mut border = fallen[row];
            if shared > 1 {
                border = std::array::from_fn(|col| least(&[border[col], fallen[row + 1][col]]));
            }
            wake(down, 0, dispatch!(self.level, simd => least_of_row(simd, &border)), side);
            // With 4 moves, every step out of a corner lies in a tile that is woken already.
            if self.planes.graph().steps.has_diagonals() {
                for (across, col, _) in flanks {
                    wake(down, across, least(&border[col..][..shared]), side);
                }
            }
        }
    }
}

#[inline(always)]
fn least<T: Lane>(values: &[T]) -> T {
    values.iter().fold(T::NEVER, |least, &value| if value < least { value } else { least })
}

#[inline(always)]
fn least_of_row<S: Simd, T: Lane, const N: usize>(simd: S, row: &[T; N]) -> T {
    let mut least = T::Vector::<S>::splat(simd, T::NEVER);
    for values in row.chunks_exact(T::Vector::<S>::LEN) {
        least = least.min(T::Vector::<S>::from_slice(simd, values));
    }
    least.reduce_min()
}

/// A summary of the distances that fell in a tile.
struct Changes<T, const N: usize> {
    /// The least distance that fell in each column.
    by_col: [T; N],
    reached: usize,
    /// Whether `u16` lanes hold a distance of `far` or more.
    has_far: bool,
}

/// Replaces the distances as loaded by those that have fallen to within `limit`, or by `NEVER`.
#[inline(always)]
fn collect_changes<S: Simd, T: Lane, const N: usize>(
    simd: S,
    relaxed: &[[T; N]; N],
    loaded: &mut [[T; N]; N],
    limit: T,
    far: T,
) -> Changes<T, N> {
    let lanes = T::Vector::<S>::LEN;
    let never = T::Vector::<S>::splat(simd, T::NEVER);
    let (zero, one) =
        (T::Vector::<S>::splat(simd, T::from(0)), T::Vector::<S>::splat(simd, T::from(1)));
    let (mut by_col, mut reached, mut highest) = ([T::NEVER; N], zero, zero);
    for left in (0..N).step_by(lanes) {
        let mut least = never;
        for (relaxed, loaded) in relaxed.iter().zip(loaded.iter_mut()) {
            let new = T::Vector::<S>::from_slice(simd, &relaxed[left..][..lanes]);
            let old = T::Vector::<S>::from_slice(simd, &loaded[left..][..lanes]);
            let has_fallen = new.simd_lt(old) & new.simd_le(limit);
            let fallen = has_fallen.select(new, never);
            fallen.store_slice(&mut loaded[left..][..lanes]);
            least = least.min(fallen);
            reached += (has_fallen & old.simd_eq(never)).select(one, zero);
            // Adding one wraps `NEVER` round to 0.
            highest = if T::WHOLE { highest.max(new + one) } else { highest };
        }
        least.store_slice(&mut by_col[left..][..lanes]);
    }
    let reached = Into::<f64>::into(reached.reduce_sum()) as usize;
    Changes { by_col, reached, has_far: T::WHOLE && highest.reduce_max() > far }
}
