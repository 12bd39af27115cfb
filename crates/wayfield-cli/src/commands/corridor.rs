//! `wayfield corridor`: for every cell, the cost of the best route through it.

use wayfield::Role;
use wayfield_io::{Kind, Place, Product, Result};
use wayfield_request::Query;

use crate::Outcome;
use crate::args::CorridorArgs;
use crate::job::Job;
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &CorridorArgs, terminal: Terminal) -> Result<Outcome> {
    let outputs = Outputs::main(Kind::Corridor, &args.job)?;
    let mut job = Job::start(&args.job, terminal, |output| output.within = args.within)?;
    let (from, to) = (job.places(&args.from)?, job.places(&args.to)?);
    Place::check_corridor(&from, &to)?;
    job.announce(&[&outputs])?;

    let ends: [&[Place]; 3] = [&from, &[], &to];
    let corridor = match job.search(job.request(ends)?, |it| it.corridor(job.map.grid()).solve())? {
        Ok(corridor) => corridor,
        Err(cause) => {
            let hint = job.corner_hint(job.request(ends)?, Query::Route, 0);
            job.explain(&cause, ends, false, hint.as_deref());
            return Ok(Outcome::NotFound);
        }
    };
    job.note_snapped(corridor.snapped().iter().map(|it| &it.1));
    let (starts, mut places) = (from.len(), [from, to].concat());
    for (role, moved) in corridor.snapped() {
        places[moved.index + if *role == Role::Start { 0 } else { starts }].cells[0] = moved.to;
    }
    job.note_blocked(&places, "was left out");
    let product = Product::Corridor(corridor.costs(), &places);
    job.deliver(&[(&outputs, product)], || job.summary(corridor.costs()))?;
    Ok(Outcome::Success)
}
