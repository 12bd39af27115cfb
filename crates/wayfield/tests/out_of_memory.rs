//! Every allocation that grows with the input fails cleanly. Making allocations fail takes over the
//! allocator, so this is a program of its own. One that is not handled aborts it.

#![allow(unsafe_code, reason = "an allocator can be written in no other way")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use wayfield::{Cell, Error, Grid, Layer, Moves, Point, Result, Rules, Source};

/// Allocations of fixed sizes are all smaller than this.
const LARGE: usize = 24 << 10;
const SIDE: usize = 160;

/// How many more large allocations succeed.
static ALLOWED: AtomicUsize = AtomicUsize::new(usize::MAX);

fn is_granted(size: usize) -> bool {
    size < LARGE || ALLOWED.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok()
}

struct Scarce;

// SAFETY: it passes every call on to the system's allocator, or reports failure.
unsafe impl GlobalAlloc for Scarce {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if is_granted(layout.size()) {
            unsafe { System.alloc(layout) }
        } else {
            std::ptr::null_mut()
        }
    }

    /// Memory that shrinks needs no more.
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match size <= layout.size() || is_granted(size) {
            true => unsafe { System.realloc(pointer, layout, size) },
            false => std::ptr::null_mut(),
        }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Scarce = Scarce;

/// Runs `query` on a new grid with ever more memory, until it succeeds.
#[track_caller]
fn assert_fails_cleanly<T>(costs: &[f32], query: impl Fn(&Grid) -> Result<T>) {
    for allowed in 0.. {
        ALLOWED.store(allowed, Relaxed);
        let builder = Grid::builder().cost(Layer::new(SIDE, SIDE, costs));
        let grid = builder.rules(Rules::new().moves(Moves::Eight).clearance(1.0)).build();
        let outcome = grid.and_then(|grid| query(&grid).map(drop));
        ALLOWED.store(usize::MAX, Relaxed);
        match outcome {
            Err(Error::OutOfMemory { .. }) => {}
            other => return assert!(other.is_ok() && allowed > 0, "{other:?}"),
        }
    }
}

#[test]
fn running_out_of_memory_is_an_error() {
    let cell = |at: usize| Cell::new(at / SIDE, at % SIDE);
    let is_wall = |at: usize| cell(at).col == SIDE - 20 || cell(at).row >= SIDE - 30;
    let walls = || (0..SIDE * SIDE).filter(|&at| is_wall(at)).step_by(3).map(cell);
    let floor = || (0..SIDE * SIDE).filter(|&at| !is_wall(at)).step_by(5).map(cell);
    let beyond = || floor().filter(|cell| cell.col > SIDE - 20);
    for palette in [[1.0, 1.0], [0.0, 1.5]] {
        let cost = |at| if is_wall(at) { f32::INFINITY } else { palette[at / 7 % 2] };
        let costs = &(0..SIDE * SIDE).map(cost).collect::<Vec<_>>();
        assert_fails_cleanly(costs, |grid| {
            let field = grid.field_to(walls().map(Point::from)).snap(99.0).threads(1).solve()?;
            field.nearest()?;
            field.route((0, 0))
        });
        assert_fails_cleanly(costs, |grid| grid.route(Source::area(floor()), (0, 0)).solve());
        assert_fails_cleanly(costs, |grid| {
            grid.best_route([(0, 0)], walls()).closest(true).solve()
        });
        assert_fails_cleanly(costs, |grid| {
            grid.route((0, 0), (0, 0)).via(floor().map(|_| (1, 1))).solve()
        });
        assert_fails_cleanly(costs, |grid| grid.routes(floor().zip(floor())).threads(1).solve());
        assert_fails_cleanly(costs, |grid| {
            let query = grid.route_each(floor().step_by(8), beyond()).via([(60, 60)]);
            query.closest(true).threads(1).solve()
        });
        assert_fails_cleanly(costs, |grid| grid.matrix(walls(), [(0, 0)]).snap(9.0).solve());
        assert_fails_cleanly(costs, |grid| {
            let query = grid.best_route(walls(), [(0, 0)]).blocked_ends(true);
            query.turn_cost(2.0).solve()
        });
        assert_fails_cleanly(costs, |grid| {
            let links = floor().zip(beyond().cycle()).map(|(from, to)| (from, to, 0.0));
            let builder = Grid::builder().cost(grid.cost().unwrap().clone()).links(links);
            builder.build()?.field_from([(0, 0)]).threads(1).solve()?.nearest().map(drop)
        });
        assert_fails_cleanly(costs, |grid| grid.corridor(walls(), floor()).snap(99.0).solve());
        assert_fails_cleanly(costs, |grid| {
            let network = grid.network(floor().step_by(997)).threads(1).solve()?;
            network.mosaic().threads(1).solve()
        });
        let [starts, goals] = [2, 90].map(|row| (2..10).map(move |col| (row, col)));
        assert_fails_cleanly(costs, |grid| {
            grid.plan(starts.clone(), goals.clone()).improve(1e-3).threads(1).solve()
        });
        assert_fails_cleanly(costs, |grid| grid.crowd(floor(), [(0, 0)])?.step(grid));
    }
}
