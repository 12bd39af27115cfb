//! The SIMD kernel: sweeping a tile until no distance in it falls.
//!
//! A queue search mispredicts a branch and misses the cache for nearly every cell. A sweep does
//! neither. It relaxes a whole row of vectors from the row before it:
//!
//! ```text
//! row r-1    a   b   c
//!              \ | /        d = min(d, a + planes[SE], b + planes[S], c + planes[SW])
//! row r          d
//! ```
//!
//! Sweeps run down and up, then right and left on the transposed tile. Each remembers which rows it
//! has yet to relax from, starts at the first of them, and stops when the rows stop changing. The
//! columns that it changes are the rows of the two sweeps at right angles to it.
//!
//! With 4 moves, each bend in a route would take a sweep of its own. So on ground where
//! routes bend all the time, a sweep also relaxes a *sidestep* along each row.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::update::{Layout, Plane, RowPlace, StepCosts, Update, WedgeVectors};
use crate::tile::{Lane, TileBuffer, transpose};

/// For each of the four sweeps, a bit for each row or column that it must relax from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dirty {
    /// For the sweeps down and up.
    pub rows: [u64; 2],
    /// For the sweeps right and left.
    pub cols: [u64; 2],
}

/// What [`relax`] did.
#[derive(Clone, Copy, Default)]
pub(crate) struct Relaxed {
    /// A bit for each row in which a distance fell.
    pub rows: u64,
    /// How many rows were swept, as a measure of the work.
    pub swept: u32,
}

/// Lowers the distances in `tile` until no step inside it improves any. `spare` is scratch space.
pub(crate) fn relax<T: Lane, const N: usize, C: StepCosts<T, N>>(
    level: Level,
    [tile, spare]: [&mut TileBuffer<T, N>; 2],
    planes: &mut C,
    mut update: impl Update<T, N, C>,
    dirty: Dirty,
) -> Relaxed {
    let (tiles, update) = ([tile.rows_mut(), spare.rows_mut()], &mut update);
    dispatch!(level, simd => rounds(simd, tiles, planes, update, dirty))
}

/// The steps of a sweep down, of which 4, 8 and 16 moves use the first 1, 3 and 5. Diagonals are in
/// the sweeps of both layouts, so that a route that mixes them with either straight step takes one
/// sweep.
const DOWNWARD: [(i8, i8); 5] = [(1, 0), (1, 1), (1, -1), (2, 1), (2, -1)];

/// The steps along a row.
const SIDEWAYS: [(i8, i8); 2] = [(0, 1), (0, -1)];

/// The rows and the columns that changed.
#[derive(Clone, Copy, Default)]
struct Changed {
    rows: u64,
    cols: u64,
}

/// Sweeps in all four directions until nothing changes.
#[inline(always)]
fn rounds<S: Simd, T: Lane, const N: usize, C: StepCosts<T, N>, U: Update<T, N, C>>(
    simd: S,
    tiles: [&mut [[T; N]; N]; 2],
    planes: &mut C,
    update: &mut U,
    dirty: Dirty,
) -> Relaxed {
    let mut relaxed = Relaxed::default();
    let [mut here, mut there] = tiles;
    let (mut due, mut due_there) = (dirty.rows, dirty.cols);
    let mut layout = Layout::Upright;
    // The part of `here` that has changed since it was last copied to `there`.
    let mut unshared = Changed { rows: u64::MAX, cols: u64::MAX };
    loop {
        let swept = &mut relaxed.swept;
        let down = sweep::<S, T, N, C, U, false>(simd, here, planes, update, layout, due[0], swept);
        // If the step straight back is the only one in the opposite sweep, it cannot improve the
        // cell that it came from.
        let may_return = U::STEP_COUNT > 1 || U::HAS_SIDESTEPS;
        due[1] |= if may_return { down.rows } else { 0 };
        let up = sweep::<S, T, N, C, U, true>(simd, here, planes, update, layout, due[1], swept);
        due = [if may_return { up.rows } else { 0 }, 0];
        planes.prefetch();

        let changed = Changed { rows: down.rows | up.rows, cols: down.cols | up.cols };
        due_there = due_there.map(|due| due | changed.cols);
        unshared =
            Changed { rows: unshared.rows | changed.rows, cols: unshared.cols | changed.cols };
        relaxed.rows |= if layout == Layout::Upright { changed.rows } else { changed.cols };
        if layout == Layout::Upright && due_there == [0; 2] {
            return relaxed;
        }
        transpose(simd, here, there, unshared.rows, unshared.cols);
        planes.prefetch();
        unshared = Changed::default();
        (here, there, due, due_there) = (there, here, due_there, due);
        layout = if layout == Layout::Upright { Layout::Transposed } else { Layout::Upright };
    }
}

/// The most vectors in a row of a tile.
const MOST_VECTORS: usize = 16;

/// One sweep, down or up, from the rows in `due`.
#[inline(always)]
fn sweep<
    S: Simd,
    T: Lane,
    const N: usize,
    C: StepCosts<T, N>,
    U: Update<T, N, C>,
    const UP: bool,
>(
    simd: S,
    tile: &mut [[T; N]; N],
    planes: &mut C,
    update: &mut U,
    layout: Layout,
    due: u64,
    swept: &mut u32,
) -> Changed {
    let lanes = T::Vector::<S>::LEN;
    let vectors = N / lanes;
    const { assert!(N / T::Vector::<S>::LEN <= MOST_VECTORS && N <= 64) };
    // Rows are numbered in the order of the sweep.
    let place = |row: usize| if UP { N - 1 - row } else { row };
    let due = if UP { due.reverse_bits() >> (64 - N) } else { due } & (u64::MAX >> (65 - N));
    if due == 0 {
        return Changed::default();
    }
    let step = |at: usize| (DOWNWARD[at].0 * if UP { -1 } else { 1 }, DOWNWARD[at].1);
    for at in 0..U::STEP_COUNT {
        planes.prepare_plane(layout, step(at));
    }
    if U::HAS_SIDESTEPS {
        SIDEWAYS.into_iter().for_each(|step| planes.prepare_plane(layout, step));
    }
    update.prepare(planes, layout);
    let planes = &*planes;
    let sideways =
        SIDEWAYS.map(|it| planes.plane(layout, if U::HAS_SIDESTEPS { it } else { step(0) }));
    // Written out, so that the compiler sees what the planes share and keeps them in registers.
    let mut costs = [planes.plane(layout, step(0)); DOWNWARD.len()];
    if U::STEP_COUNT > 1 {
        (costs[1], costs[2]) = (planes.plane(layout, step(1)), planes.plane(layout, step(2)));
    }
    if U::STEP_COUNT > 3 {
        (costs[3], costs[4]) = (planes.plane(layout, step(3)), planes.plane(layout, step(4)));
    }

    let never = T::Vector::<S>::splat(simd, T::NEVER);
    let first = due.trailing_zeros() as usize;
    let (mut last, mut before_last) = ([never; MOST_VECTORS], [never; MOST_VECTORS]);
    for (at, vector) in last[..vectors].iter_mut().enumerate() {
        *vector = load(simd, &tile[place(first)], at);
    }
    let mut kept = [never.simd_eq(never); MOST_VECTORS];
    // A bit for each row that changed, the latest lowest.
    let (mut history, mut row) = (0_u64, first);
    let (last_due, reach) = (due.ilog2() as usize, if U::STEP_COUNT > 3 { 2 } else { 1 });
    while row + 1 < N && (row < last_due + reach || history & ((1 << reach) - 1) != 0) {
        row += 1;
        let here = RowPlace { layout, is_up: UP, row: place(row) };
        let mut all_kept = never.simd_eq(never);
        // The rows before are replaced as this one goes by, so their old values are carried along.
        let mut passed = [never; 2];
        for at in 0..vectors {
            let old: T::Vector<S> = load(simd, &tile[place(row)], at);
            let mut best = old.min(T::plus(last[at], costs[0].vector(simd, here.row, at)));
            for pair in (0..U::STEP_COUNT / 2).rev() {
                let from = if pair == 0 { &last } else { &before_last };
                let left = shift_in_left(passed[pair], from[at]);
                let right =
                    from[at].slide::<1>(if at + 1 < vectors { from[at + 1] } else { never });
                let rightward = T::plus(left, costs[2 * pair + 1].vector(simd, here.row, at));
                let leftward = T::plus(right, costs[2 * pair + 2].vector(simd, here.row, at));
                best = best.min(rightward.min(leftward));
                if U::HAS_WEDGES {
                    let (row, col) = (place(row), at * lanes);
                    let (a, straight) =
                        (T::to_reals(last[at]), T::to_reals(costs[0].vector(simd, row, at)));
                    for (side, b) in [(0, left), (1, right)] {
                        let distances = [a, T::to_reals(b)];
                        let costs = [straight, T::to_reals(costs[1 + side].vector(simd, row, at))];
                        let wedge = WedgeVectors { simd, place: here, col, distances, costs };
                        best = T::from_reals(U::cross_wedge(planes, wedge, T::to_reals(best)));
                    }
                }
                passed[pair] = from[at];
            }
            (before_last[at], last[at]) = (last[at], best);
            if !U::HAS_SIDESTEPS && !U::HAS_ROWS {
                all_kept &= store(simd, best, &mut tile[place(row)], at, &mut kept[at]);
            }
        }
        if U::HAS_SIDESTEPS {
            sidestep(simd, &mut last[..vectors], sideways, here.row);
        }
        if U::HAS_ROWS {
            update.cross_row(simd, (planes, here), &tile[place(row - 1)], &mut last[..vectors]);
        }
        if U::HAS_SIDESTEPS || U::HAS_ROWS {
            let mut kept_cols = 0;
            for at in 0..vectors {
                let same = store(simd, last[at], &mut tile[place(row)], at, &mut kept[at]);
                all_kept &= same;
                kept_cols |= if U::HAS_ROWS { same.to_bitmask() << (at * lanes) } else { 0 };
            }
            update.note_fallen(here, !kept_cols & (u64::MAX >> (64 - N)));
        }
        history = 2 * history + u64::from(all_kept.any_false());
    }
    *swept += (row - first) as u32 * if U::HAS_SIDESTEPS { 2 } else { 1 };
    let mut kept_cols = 0;
    for (at, kept) in kept[..vectors].iter().enumerate() {
        kept_cols |= kept.to_bitmask() << (at * lanes);
    }
    let rows = if UP { history << (N - 1 - row) } else { history.reverse_bits() >> (63 - row) };
    Changed { rows, cols: !kept_cols & (u64::MAX >> (64 - N)) }
}

/// Relaxes one step to the right and one to the left, all along a row.
#[inline(always)]
fn sidestep<S: Simd, T: Lane>(
    simd: S,
    vectors: &mut [T::Vector<S>],
    [rightward, leftward]: [impl Plane<T>; 2],
    row: usize,
) {
    let never = T::Vector::<S>::splat(simd, T::NEVER);
    let mut passed = never;
    for at in 0..vectors.len() {
        let (here, next) = (vectors[at], vectors.get(at + 1).copied().unwrap_or(never));
        let from_left = T::plus(shift_in_left(passed, here), rightward.vector(simd, row, at));
        let from_right = T::plus(here.slide::<1>(next), leftward.vector(simd, row, at));
        (vectors[at], passed) = (here.min(from_left).min(from_right), here);
    }
}

/// Stores a vector in a row. It returns the lanes that stay as they were, and clears the others in
/// `kept`.
#[inline(always)]
fn store<S: Simd, V: SimdBase<S>, const N: usize>(
    simd: S,
    vector: V,
    row: &mut [V::Element; N],
    at: usize,
    kept: &mut V::Mask,
) -> V::Mask {
    let same = vector.simd_eq(load::<S, V, N>(simd, row, at));
    vector.store_slice(&mut row[at * V::LEN..][..V::LEN]);
    *kept &= same;
    same
}

#[inline(always)]
fn load<S: Simd, V: SimdBase<S>, const N: usize>(simd: S, row: &[V::Element; N], at: usize) -> V {
    V::from_slice(simd, &row[at * V::LEN..][..V::LEN])
}

/// Each lane's left neighbour, where `left` is the vector before `vector`.
#[inline(always)]
pub(crate) fn shift_in_left<S: Simd, V: SimdBase<S>>(left: V, vector: V) -> V {
    match V::LEN {
        2 => left.slide::<1>(vector),
        4 => left.slide::<3>(vector),
        8 => left.slide::<7>(vector),
        16 => left.slide::<15>(vector),
        32 => left.slide::<31>(vector),
        _ => unreachable!("vectors have 128 to 512 bits"),
    }
}
