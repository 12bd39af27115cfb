//! Fields under the rules that change the costs of steps, on the friction grid.

use fastrand::Rng;
use wayfield::{Charge, Compass, Grid, GridBuilder, Hex, Layer, Moves, Rules};
use wayfield_benches::noise::fractal;
use wayfield_benches::textbook::{Step, dijkstra, mean_step};
use wayfield_benches::timing::heading;
use wayfield_benches::workload::{Ground, Workload};

use crate::Options;
use crate::contest::{Output, per_cell};

/// The speed of the craft. Each part of the current is at most half of it.
const SPEED: f64 = 2.0;

pub fn table(options: &Options) {
    let side = options.size.unwrap_or(2048);
    let columns = ["rule", "wayfield", "against plain", "textbook", "lead"];
    heading(&format!("Movement, {side}² friction, one thread"), &columns);
    let (work, rng) =
        (Workload::new("friction", side, options.seed), &mut Rng::with_seed(!options.seed));
    let Ground::Costs(costs, _) = &work.ground else { unreachable!("friction has costs") };
    let mut noise = |low: f32, high: f32| -> Vec<f32> {
        fractal(side, 1.8, rng).into_iter().map(|level| low + (high - low) * level).collect()
    };
    let (factors, [east, north]) =
        ([0; 8].map(|_| noise(1.0, 2.0)), [0; 2].map(|_| noise(-1.0, 1.0)));
    let layer = |values| Layer::new::<f32>(side, side, values);
    let grid = |rules: Rules| Grid::builder().cost(layer(costs)).rules(rules.charge(Charge::Mean));
    let eight = || Rules::new().moves(Moves::Eight);
    let mut contest = Contest { work: &work, plain: None };

    contest.row("8 moves", grid(eight()), |from, to, step| mean_step(costs, from, to, step));

    let named = Compass::ALL.into_iter().zip(&factors);
    let by_steps = named.fold(grid(eight()), |grid, (name, factor)| grid.step(name, layer(factor)));
    contest.row("`steps`, 8 layers", by_steps, |from, to, step @ (down, across, _)| {
        let code = [[5, 6, 7], [4, 0, 0], [3, 2, 1]][(down + 1) as usize][(across + 1) as usize];
        mean_step(costs, from, to, step) * f64::from(factors[code][from])
    });

    contest.row(
        "`hex`, odd-r",
        grid(Rules::new().hex(Hex::OddR)),
        |from, to, (down, across, _)| {
            let is_missing = down != 0 && across == [1, -1][from / side % 2];
            if is_missing { f64::INFINITY } else { mean_step(costs, from, to, (down, across, 1.0)) }
        },
    );

    let afloat = grid(eight().speed(SPEED)).current(layer(&east), layer(&north));
    contest.row("`current`", afloat, |from, to, step @ (down, across, length)| {
        let mean = |part: &[f32]| (f64::from(part[from]) + f64::from(part[to])) / 2.0;
        let (x, y) = (across as f64 / length, -down as f64 / length);
        let (along, aside) =
            (mean(&east) * x + mean(&north) * y, mean(&east) * y - mean(&north) * x);
        mean_step(costs, from, to, step) / (along + (SPEED * SPEED - aside * aside).sqrt())
    });
}

struct Contest<'w> {
    work: &'w Workload,
    /// wayfield's time in the first row.
    plain: Option<f64>,
}

impl Contest<'_> {
    /// Times a grid against the textbook search with this step `cost`, and checks that they agree.
    fn row(&mut self, name: &str, grid: GridBuilder, cost: impl Fn(usize, usize, Step) -> f64) {
        let (work, grid) = (self.work, grid.build().unwrap());
        let (mut field, mut right) = (Output::new(work), vec![0.0; work.shape.cells()]);
        let ours = per_cell(work, 4, || field.by_wayfield(work, &grid, 1));
        let theirs = per_cell(work, 2, || dijkstra::<8>(work, &mut right, &cost));
        field.check(work, 1e-12, |at| right[at]);
        let (ratio, lead) = (ours / *self.plain.get_or_insert(ours), theirs / ours);
        println!("| {name} | {ours:.1} | {ratio:.2}× | {theirs:.0} | {lead:.1}× |");
    }
}
