//! `wayfield corridor`: the field from the starts, plus the field to the goals.

use wayfield_io::{Kind, Product, Result, Values};

use crate::Outcome;
use crate::args::CorridorArgs;
use crate::job::{Job, Way};
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &CorridorArgs, terminal: Terminal) -> Result<Outcome> {
    let outputs = Outputs::main(Kind::Field, &args.job)?;
    let mut job = Job::start(&args.job, terminal)?;
    let (from, to) = (job.places(&args.ends.from)?, job.places(&args.ends.to)?);
    job.announce(&[&outputs])?;

    let mut costs = job.field(Way::From, &from, None)?.into_buffer();
    let onward = job.field(Way::To, &to, None)?;
    costs.iter_mut().zip(onward.distances()).for_each(|(cost, onward)| *cost += onward);
    drop(onward);
    if costs.iter().all(|cost| cost.is_infinite()) {
        terminal.no_route("the starts and the goals are not connected", None);
        return Ok(Outcome::NotFound);
    }
    let places = [from, to].concat();
    let product = Product::Field(Values::Distance(&costs), &places);
    Outputs::deliver(&[(&outputs, product)], &job.map, terminal, || job.summary(&costs))?;
    Ok(Outcome::Success)
}
