//! `native-field NAME SIDE` times a field on one of the benchmark grids, on one thread, and hands
//! the grid to `fields.js`: a line of JSON, and then each cell's cost as an `f32`, infinite for a wall.

use std::error::Error;
use std::io::Write;

use wayfield::{Cell, Grid};
use wayfield_benches::timing::best_of;
use wayfield_benches::workload::{Ground, Workload};

/// The least seconds of a field in a buffer that is reused, and the sum of its distances.
fn timed<D: wayfield::Distance + Into<f64>>(grid: &Grid, source: Cell) -> (f64, f64) {
    let mut out = vec![D::UNREACHED; grid.shape().cells()];
    let seconds = best_of(5, || {
        grid.field_from([source]).threads(1).solve_into(&mut out[..]).expect("the source is open");
    });
    (seconds, out.into_iter().filter(|&it| it != D::UNREACHED).map(Into::into).sum())
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, name, side] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: native-field NAME SIDE".into());
    };
    let workload = Workload::new(name, side.parse()?, 1);
    let (grid, source) = (workload.grid(), workload.sources[0]);
    let (kind, costs): (_, Vec<f32>) = match &workload.ground {
        Ground::Walls(open) => {
            ("walls", open.iter().map(|&open| if open { 1.0 } else { f32::INFINITY }).collect())
        }
        Ground::Digits(costs) => ("digits", costs.iter().copied().map(f32::from).collect()),
        Ground::Costs(costs, _) => ("costs", costs.clone()),
        _ => return Err("grids of heights are not handed over".into()),
    };
    let (seconds, sum) =
        if workload.is_whole() { timed::<u32>(&grid, source) } else { timed::<f64>(&grid, source) };

    let (mut out, Cell { row, col }) = (std::io::stdout().lock(), source);
    writeln!(out, r#"{{"kind":"{kind}","source":[{row},{col}],"seconds":{seconds},"sum":{sum}}}"#)?;
    Ok(out.write_all(&costs.into_iter().flat_map(f32::to_ne_bytes).collect::<Vec<_>>())?)
}
