//! Routes with a cost for each turn, beside a textbook A* over cells and headings.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use wayfield::{Cell, Moves, STEPS};
use wayfield_benches::timing::{best_of, heading};
use wayfield_benches::workload::{Ground, Workload};

const SIDE: usize = 512;
const TURN: f64 = 3.0;

pub fn table() {
    let columns = ["grid", "ends at most this far apart", "wayfield", "textbook", "lead"];
    heading("Routes with a turn cost of 3 on 512², one thread, in µs for each", &columns);
    for name in ["open", "rooms", "scatter", "digits", "friction"] {
        for (span, count) in [(16, 200), (SIDE, 4)] {
            let [ours, theirs, lead] = crate::medians(|seed| contest(name, span, count, seed));
            println!("| {name} | {span} | {ours:.1} | {theirs:.1} | {lead:.1}× |");
        }
    }
}

fn contest(name: &str, span: usize, count: usize, seed: u64) -> [f64; 3] {
    let (work, rng) = (Workload::new(name, SIDE, seed), &mut Rng::with_seed(seed));
    let (grid, mut textbook) = (work.grid(), Textbook::new(&work));
    let pair = || {
        let corner = [0; 2].map(|_| rng.usize(..=SIDE - span));
        [0; 2].map(|_| Cell::new(corner[0] + rng.usize(..span), corner[1] + rng.usize(..span)))
    };
    let is_joined = |&[start, goal]: &[Cell; 2]| grid.route(start, goal).find().is_ok();
    let pairs: Vec<_> = std::iter::repeat_with(pair).filter(is_joined).take(count).collect();
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let route =
        |&[start, goal]: &[Cell; 2]| grid.route(start, goal).turn_cost(TURN).threads(1).find();
    let our_time = best_of(1, || ours = pairs.iter().map(|it| route(it).unwrap().cost()).collect());
    let their_time = best_of(1, || theirs = pairs.iter().map(|it| textbook.route(*it).0).collect());
    assert!(ours.iter().zip(&theirs).all(|(a, b): (&f64, &f64)| (a - b).abs() <= 1e-9 * b));
    let each = 1e6 / count as f64;
    [our_time * each, their_time * each, their_time / our_time]
}

/// A* with a binary heap and flat arrays, which are reused from one route to the next.
struct Textbook {
    /// Infinite where blocked.
    cost: Vec<f64>,
    least: f64,
    /// 8 moves pay the mean of two cells, on grids with no walls. 4 moves pay on entry.
    has_diagonals: bool,
    /// The cost and the parent of each state, which is a cell and the code of the step into it.
    states: Vec<(f64, u32)>,
    touched: Vec<u32>,
    heap: BinaryHeap<Reverse<(u64, Reverse<u64>, u32)>>,
}

impl Textbook {
    fn new(work: &Workload) -> Self {
        let cost: Vec<f64> = match &work.ground {
            Ground::Walls(open) => {
                open.iter().map(|&it| if it { 1.0 } else { f64::INFINITY }).collect()
            }
            Ground::Digits(costs) => costs.iter().map(|&it| it.into()).collect(),
            Ground::Costs(costs, _) => costs.iter().map(|&it| it.into()).collect(),
            _ => unreachable!("no grid with heights is timed"),
        };
        Self {
            least: cost.iter().copied().fold(f64::INFINITY, f64::min),
            has_diagonals: matches!(work.ground, Ground::Costs(_, Moves::Eight)),
            states: vec![(f64::INFINITY, 0); 8 * cost.len()],
            touched: Vec::new(),
            heap: BinaryHeap::new(),
            cost,
        }
    }

    /// The cost and the cells of the best route.
    fn route(&mut self, [start, goal]: [Cell; 2]) -> (f64, Vec<usize>) {
        self.touched.drain(..).for_each(|state| self.states[state as usize].0 = f64::INFINITY);
        self.heap.clear();
        let (least, has_diagonals) = (self.least, self.has_diagonals);
        let codes = || (0..8).step_by(if has_diagonals { 1 } else { 2 });
        let saving = if has_diagonals { 2.0 - 2_f64.sqrt() } else { 0.0 };
        let reach = |this: &mut Self, Cell { row, col }, code: usize, cost: f64, parent: u32| {
            let state = (row * SIDE + col) * 8 + code;
            if cost < this.states[state].0 {
                let (rows, cols) = (row.abs_diff(goal.row) as f64, col.abs_diff(goal.col) as f64);
                let total = cost + least * (rows + cols - saving * rows.min(cols));
                this.states[state] = (cost, parent);
                this.touched.push(state as u32);
                this.heap.push(Reverse((total.to_bits(), Reverse(cost.to_bits()), state as u32)));
            }
        };
        codes().for_each(|code| reach(self, start, code, 0.0, u32::MAX));
        while let Some(Reverse((_, Reverse(bits), state))) = self.heap.pop() {
            let (so_far, at, heading) =
                (f64::from_bits(bits), state as usize / 8, state as usize % 8);
            if so_far > self.states[state as usize].0 {
                continue;
            }
            if at == goal.row * SIDE + goal.col {
                let parent =
                    |&it: &u32| Some(self.states[it as usize].1).filter(|&it| it != u32::MAX);
                let states = std::iter::successors(Some(state), parent);
                return (so_far, states.map(|state| state as usize / 8).collect());
            }
            for code in codes() {
                let row = (at / SIDE).wrapping_add_signed(STEPS[code].0);
                let col = (at % SIDE).wrapping_add_signed(STEPS[code].1);
                if row < SIDE && col < SIDE {
                    let (here, there) = (self.cost[at], self.cost[row * SIDE + col]);
                    let length = if code % 2 == 1 { 2_f64.sqrt() } else { 1.0 };
                    let step = if has_diagonals { (here + there) / 2.0 * length } else { there };
                    let turn = if code == heading { 0.0 } else { TURN };
                    reach(self, Cell::new(row, col), code, so_far + step + turn, state);
                }
            }
        }
        (f64::INFINITY, Vec::new())
    }
}
