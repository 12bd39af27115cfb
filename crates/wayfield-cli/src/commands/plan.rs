//! `wayfield plan`: brings each of many units to its own goal, without collisions.

use wayfield_io::{Error, Kind, Place, Product, Result};

use crate::Outcome;
use crate::args::PlanArgs;
use crate::job::Job;
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &PlanArgs, terminal: Terminal) -> Result<Outcome> {
    let outputs = Outputs::main(Kind::Plan, &args.job)?;
    let others = [
        ("--avoid", !args.job.avoid.is_empty()),
        ("--stop-at", !args.job.stop_at.is_empty()),
        ("--unit", args.job.presentation.options().unit.is_some()),
        ("--dtype", args.job.presentation.options().float32),
    ];
    if let Some((flag, _)) = others.iter().find(|(_, is_given)| *is_given) {
        return Err(Error::invalid(format!("{flag} does not go with a plan")));
    }
    let job = Job::start(&args.job, terminal, |_| {})?;
    let mut units = job.map.units(&args.units)?;
    args.count.map_or(Ok(()), |count| units.keep(count.get()))?;
    job.snap(&mut units.starts)?;
    job.snap(&mut units.goals)?;
    job.skip_blocked_units(&mut units)?;
    job.announce(&[&outputs])?;

    let cell = |place: &Place| place.cells[0];
    let query = job.map.grid().plan(units.starts.iter().map(cell), units.goals.iter().map(cell));
    let query = query.improve(args.improve).timeout(args.timeout).seed(args.seed);
    let query = query.threads(job.map.options().threads.unwrap_or(0));
    let why = match terminal.with_progress("planning", |monitor| query.monitor(monitor).solve()) {
        Ok(Some(plan)) => {
            let product = Product::Plan(&plan, &units.names);
            job.deliver_or_summarise(&[(&outputs, product)], || plan.to_string())?;
            return Ok(Outcome::Success);
        }
        Ok(None) => "the units block each other, however they move".into(),
        Err(error @ wayfield::Error::TimedOut { .. }) => error.to_string(),
        Err(error) => return Err(units.locate(error)),
    };
    terminal.no_route(&why, None);
    Ok(Outcome::NotFound)
}
