//! `wayfield matrix`: the cost from each of some places to each of others.

use wayfield::Grid;
use wayfield_io::{Kind, Place, Product, Result};

use crate::Outcome;
use crate::args::MatrixArgs;
use crate::job::{Job, finite, sources};
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &MatrixArgs, terminal: Terminal) -> Result<Outcome> {
    let outputs = Outputs::main(Kind::Matrix, &args.job)?;
    let mut job = Job::start(&args.job, terminal)?;
    let (from, to) = (job.places(&args.from)?, job.places(&args.to)?);
    job.uses_starts = false;
    job.announce(&[&outputs])?;
    for places in [&from, &to] {
        job.note_blocked(places, "has no routes");
    }
    let to = if to.is_empty() { &from } else { &to };

    let turn_cost = job.amount(args.turn_cost, 0.0)?;
    let solve = |grid: &Grid<'static>| {
        let query =
            grid.matrix(sources(&from)?, sources(to)?).turn_cost(turn_cost).threads(job.threads);
        terminal.with_progress("searching", |monitor| query.monitor(monitor).solve())
    };
    let matrix = solve(job.map.grid())?;
    let joined = finite(matrix.costs());
    let open = |places: &[Place]| places.iter().filter(|place| !job.is_blocked(place)).count();
    if joined < open(&from) * open(to) {
        job.note_corners(|grid| Ok(finite(solve(grid)?.costs()) > joined));
    }
    let summary = || format!("{} places, with routes between {joined} pairs", matrix.shape());
    Outputs::deliver(
        &[(&outputs, Product::Matrix(matrix.costs(), &from, to))],
        &job.map,
        terminal,
        summary,
    )?;
    Ok(Outcome::Success)
}
