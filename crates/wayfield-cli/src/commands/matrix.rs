//! `wayfield matrix`: the cost from each of some places to each of others.

use wayfield_io::{Kind, Place, Product, Result};
use wayfield_request::{Query, Request};

use crate::Outcome;
use crate::args::MatrixArgs;
use crate::job::{Job, finite};
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &MatrixArgs, terminal: Terminal) -> Result<Outcome> {
    let outputs = Outputs::main(Kind::Matrix, &args.job)?;
    let mut job = Job::start(&args.job, terminal, |_| {})?;
    let from = job.places(&args.from)?;
    // The same places are read once, so that each note on them is printed once.
    let to = if args.to == args.from { Vec::new() } else { job.places(&args.to)? };
    job.uses_starts = false;
    job.announce(&[&outputs])?;
    for places in [&from, &to] {
        job.note_blocked(places, "has no routes");
    }
    let to = if to.is_empty() { &from } else { &to };

    let turn_cost = job.turn_cost(args.turn_cost.as_ref())?;
    let request = || {
        let mut request = Request { turn_cost, ..job.request([&from, &[], to])? };
        job.set_amount(&mut request.limit, args.limit).map(|()| request)
    };
    let matrix = job.search(request()?, |request| request.matrix(job.map.grid()).solve())?;
    job.note_snapped(matrix.snapped().iter().map(|it| &it.1));
    let joined = finite(matrix.costs());
    let open = |places: &[Place]| places.iter().filter(|place| !job.is_blocked(place)).count();
    if args.limit.is_none() && joined < open(&from) * open(to) {
        job.note_corners(request()?, Query::Matrix, joined);
    }
    let summary = || format!("{} places, with routes between {joined} pairs", matrix.shape());
    job.deliver(&[(&outputs, Product::Matrix(matrix.costs(), &from, to))], summary)?;
    Ok(Outcome::Success)
}
