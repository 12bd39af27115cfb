//! The same fields by the `pathfinding` crate.

use pathfinding::prelude::dijkstra_all;
use wayfield_benches::textbook::{Step, can_climb, mean_step, neighbours};
use wayfield_benches::timing::seconds;
use wayfield_benches::workload::{Ground, Workload};

use crate::contest::Output;

/// The crate needs costs that are `Ord`, so they are counted in these parts of 1.
const PARTS: f64 = (1_u64 << 32) as f64;

/// Nanoseconds for each cell, once its field has been checked against `right`.
pub fn time(work: &Workload, right: &Output) -> f64 {
    match &work.ground {
        Ground::Walls(open) => run::<4>(work, right, |_, to, _| open[to].then_some(1.0)),
        Ground::Climb(heights) => {
            run::<4>(work, right, |from, to, _| can_climb(heights, from, to).then_some(1.0))
        }
        Ground::Digits(costs) => run::<4>(work, right, |_, to, _| Some(costs[to].into())),
        Ground::Costs(costs, _) => {
            run::<8>(work, right, |from, to, step| Some(mean_step(costs, from, to, step)))
        }
        Ground::Hike(..) => panic!("only the common grids are compared"),
    }
}

fn run<const MOVES: usize>(
    work: &Workload,
    right: &Output,
    cost: impl Fn(usize, usize, Step) -> Option<f64>,
) -> f64 {
    let source = work.shape.index(work.sources[0]) as u32;
    let successors = |&from: &u32| {
        let (mut found, mut count) = ([(0, 0); MOVES], 0);
        neighbours::<MOVES>(work.shape, from, |to, step| {
            if let Some(cost) = cost(from as usize, to, step) {
                found[count] = (to as u32, (cost * PARTS) as i64);
                count += 1;
            }
        });
        found.into_iter().take(count)
    };
    let mut reached = None;
    let time = seconds(|| reached = Some(dijkstra_all(&source, successors)));
    let mut field = vec![f64::INFINITY; work.shape.cells()];
    for (at, (_, distance)) in reached.into_iter().flatten() {
        field[at as usize] = distance as f64 / PARTS;
    }
    field[source as usize] = 0.0;
    right.check(work, 1e-9, |at| field[at]);
    time * 1e9 / work.shape.cells() as f64
}
