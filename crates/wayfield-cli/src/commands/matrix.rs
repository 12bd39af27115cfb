//! `wayfield matrix`: the cost from each of some places to each of others.

use wayfield_io::{Kind, Product, Result};

use crate::Outcome;
use crate::args::MatrixArgs;
use crate::job::{Job, sources};
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &MatrixArgs, terminal: Terminal) -> Result<Outcome> {
    let outputs = Outputs::main(Kind::Matrix, &args.job)?;
    let mut job = Job::start(&args.job, terminal)?;
    let (from, to) = (job.places(&args.from)?, job.places(&args.to)?);
    job.announce(&[&outputs])?;
    for places in [&from, &to] {
        job.note_blocked(places, "has no routes");
    }
    let to = if to.is_empty() { &from } else { &to };

    let query = job.map.grid().matrix(sources(&from), sources(to)).threads(job.threads);
    let matrix = terminal.with_progress("searching", |monitor| query.monitor(monitor).solve())?;
    let joined = || matrix.costs().iter().filter(|cost| cost.is_finite()).count();
    let summary = || format!("{} places, with routes between {} pairs", matrix.shape(), joined());
    Outputs::deliver(
        &[(&outputs, Product::Matrix(matrix.costs(), &from, to))],
        &job.map,
        terminal,
        summary,
    )?;
    Ok(Outcome::Success)
}
