//! Volumes: against their oracle, under the laws, and with bad input.

mod errors;
mod fields;
mod laws;
mod routes;

use wayfield::{Order, VolumeRoute, VolumeSource, Voxel};
use wayfield_testkit::{Rng, VolumeOracle, VolumeWorld, pick};

fn random_order(rng: &mut Rng) -> Order {
    pick(rng, &[Order::C, Order::Fortran])
}

/// An open cell, unless a few tries find none.
fn open_cell(world: &VolumeWorld, oracle: &VolumeOracle, rng: &mut Rng) -> Option<Voxel> {
    (0..50).map(|_| world.random_cell(rng)).find(|&cell| oracle.open[world.index(cell)])
}

/// An open cell, or an area of any cells; and its cells.
fn random_place(
    world: &VolumeWorld,
    oracle: &VolumeOracle,
    rng: &mut Rng,
) -> (VolumeSource, Vec<Voxel>) {
    if let Some(cell) = open_cell(world, oracle, rng).filter(|_| rng.u8(..4) > 0) {
        return (cell.into(), vec![cell]);
    }
    let cells: Vec<_> = (0..rng.usize(..6)).map(|_| world.random_cell(rng)).collect();
    (VolumeSource::area(cells.clone()), cells)
}

fn is_close(a: f64, b: f64, tolerance: f64) -> bool {
    a == b || (a - b).abs() <= tolerance * a.abs().min(b.abs())
}

/// Panics unless each step of a route is allowed, and costs what the route says.
fn check_steps(route: &VolumeRoute, oracle: &VolumeOracle, seed: u64) {
    assert_eq!((route.costs().len(), route.costs()[0]), (route.cells().len(), 0.0), "seed {seed}");
    for (cells, costs) in route.cells().windows(2).zip(route.costs().windows(2)) {
        let step = oracle
            .step(cells[0], cells[1])
            .unwrap_or_else(|| panic!("seed {seed}: no step {cells:?}"));
        assert!(is_close(costs[0] + step, costs[1], 1e-6), "seed {seed}: {cells:?} cost {costs:?}");
    }
}
