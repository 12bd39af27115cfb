//! `wayfield corridor`: for every cell, the cost of the best route through it.

use wayfield_io::{Kind, Place, Product, Result};

use crate::Outcome;
use crate::args::CorridorArgs;
use crate::job::{Job, sources};
use crate::no_route::Request;
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &CorridorArgs, terminal: Terminal) -> Result<Outcome> {
    let outputs = Outputs::main(Kind::Corridor, &args.job)?;
    let mut job = Job::with_output(&args.job, terminal, |output| output.within = args.within)?;
    let (from, to) = (job.places(&args.from)?, job.places(&args.to)?);
    Place::check_corridor(&from, &to)?;
    job.announce(&[&outputs])?;

    let query = job.map.grid().corridor(sources(&from)?, sources(&to)?).threads(job.threads);
    let corridor =
        match terminal.with_progress("searching", |monitor| query.monitor(monitor).solve())? {
            Ok(corridor) => corridor,
            Err(cause) => {
                let hint = job.corner_hint(|grid| {
                    Ok(grid.best_route(sources(&from)?, sources(&to)?).solve()?.is_ok())
                });
                let (from, to, corner_hint) = (&from, &to, hint.as_deref());
                Request { from, via: &[], to, offers_closest: false, corner_hint }
                    .explain(&job, &cause);
                return Ok(Outcome::NotFound);
            }
        };
    let places = [from, to].concat();
    job.note_blocked(&places, "was left out");
    let product = Product::Corridor(corridor.costs(), &places);
    Outputs::deliver(&[(&outputs, product)], &job.map, terminal, || job.summary(corridor.costs()))?;
    Ok(Outcome::Success)
}
