//! `wayfield field`: distances, and with them nearest sources and directions.

use std::borrow::Cow;

use wayfield_io::{Error, Kind, Place, Product, Result, Values};

use crate::Outcome;
use crate::args::FieldArgs;
use crate::job::{Job, sources};
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &FieldArgs, terminal: Terminal) -> Result<Outcome> {
    let mut to_distance = Outputs::main(Kind::Field, &args.job)?;
    let to_nearest = Outputs::files(Kind::Field, args.nearest.as_slice(), args.job.format)?;
    let to_direction =
        Outputs::files(Kind::Directions, args.direction.as_slice(), args.job.format)?;
    if to_nearest.is_printed() || to_direction.is_printed() {
        to_distance.yield_printing();
    }
    let mut job = Job::start(&args.job, terminal)?;
    let places = job.places(if args.to.is_empty() { &args.from } else { &args.to })?;
    check_open(&job, &places)?;
    job.announce(&[&to_distance, &to_nearest, &to_direction])?;

    let (grid, sources) = (job.map.grid(), sources(&places));
    let query = if args.to.is_empty() { grid.field_from(sources) } else { grid.field_to(sources) };
    let query = query.threads(job.threads).limit(args.limit.unwrap_or(f64::INFINITY));
    let field = terminal.with_progress("searching", |monitor| query.monitor(monitor).solve())?;
    let nearest = args
        .nearest
        .as_ref()
        .map(|_| field.nearest())
        .transpose()?
        .map(|nearest| labelled(nearest, &places));
    let direction = args.direction.as_ref().map(|_| field.direction()).transpose()?;
    let values = [
        Some((&to_distance, Values::Distance(field.distances()))),
        nearest.as_deref().map(|nearest| (&to_nearest, Values::Nearest(nearest))),
        direction.map(|direction| (&to_direction, Values::Direction(direction))),
    ];
    let products: Vec<_> = values
        .into_iter()
        .flatten()
        .map(|(to, values)| (to, Product::Field(values, &places)))
        .collect();
    Outputs::deliver(&products, &job.map, terminal, || job.summary(field.distances()))?;
    Ok(Outcome::Success)
}

/// Refuses a blocked source, and names it as the user did.
fn check_open(job: &Job, places: &[Place]) -> Result<()> {
    if let Some(place) = places.iter().find(|place| !place.is_area && job.is_blocked(place)) {
        return Err(Error::invalid(format!("the source {}", job.why_blocked(place)))
            .help(job.blocked_help(std::slice::from_ref(place))));
    }
    if places.iter().all(|place| job.is_blocked(place)) {
        return Err(Error::invalid("every cell of the sources is blocked"));
    }
    Ok(())
}

/// Replaces the index of each source that came from a mask with its value in that mask.
fn labelled<'a>(nearest: &'a [i32], places: &[Place]) -> Cow<'a, [i32]> {
    if places.iter().all(|place| place.value.is_none()) {
        return nearest.into();
    }
    let label = |&index: &i32| {
        usize::try_from(index).ok().and_then(|index| places[index].value).unwrap_or(index)
    };
    nearest.iter().map(label).collect()
}
