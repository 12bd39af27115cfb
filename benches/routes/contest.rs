//! Timing queries, and checking their costs.

use wayfield::{Cell, Grid, Searcher};
use wayfield_benches::timing::best_of;

use crate::scenario::Pair;

/// The mean time of a query in microseconds, and what each gave.
pub struct Timed<T = f64> {
    pub micros: f64,
    pub answers: Vec<T>,
}

/// Times `solve` over all `pairs`, at the best of some runs.
pub fn time<T>(pairs: &[Pair], runs: usize, mut solve: impl FnMut(Cell, Cell) -> T) -> Timed<T> {
    let mut answers = Vec::with_capacity(pairs.len());
    let seconds = best_of(runs, || {
        answers.clear();
        answers.extend(pairs.iter().map(|&(start, goal)| solve(start, goal)));
    });
    Timed { micros: seconds * 1e6 / pairs.len() as f64, answers }
}

/// wayfield on one thread. Each query makes its whole route.
pub fn by_wayfield(grid: &Grid, pairs: &[Pair], runs: usize) -> Timed {
    let mut searcher = Searcher::new();
    time(pairs, runs, |start, goal| {
        let routed = grid.route(start, goal).threads(1).solve_with(&mut searcher).unwrap();
        std::hint::black_box(routed).map_or(f64::INFINITY, |route| route.cost())
    })
}

/// Panics unless the costs agree to 1e-9, relative.
#[track_caller]
pub fn check(found: &[f64], right: &[f64]) {
    assert_eq!(found.len(), right.len());
    for (at, (&found, &right)) in found.iter().zip(right).enumerate() {
        let is_close = found == right || (found - right).abs() <= 1e-9 * found.min(right);
        assert!(is_close, "query {at} costs {found}, not {right}");
    }
}
