//! `wayfield field`: distances, and with them nearest sources and directions.

use std::borrow::Cow;

use wayfield::Grid;
use wayfield_io::{Error, Kind, Place, Product, Result, Values};

use crate::Outcome;
use crate::args::FieldArgs;
use crate::job::{Job, finite, sources};
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &FieldArgs, terminal: Terminal) -> Result<Outcome> {
    let mut to_distance = Outputs::main(Kind::Field, &args.job)?;
    let to_nearest = Outputs::files(Kind::Field, &args.nearest, args.job.format)?;
    let to_direction = Outputs::files(Kind::Directions, &args.direction, args.job.format)?;
    if to_nearest.is_printed() || to_direction.is_printed() {
        to_distance.yield_printing();
    }
    let mut job = Job::start(&args.job, terminal)?;
    let places = job.places(if args.to.is_empty() { &args.from } else { &args.to })?;
    check_open(&job, &places)?;
    job.announce(&[&to_distance, &to_nearest, &to_direction])?;
    job.note_blocked(&places, "was left out");

    let solve = |grid: &Grid<'static>| {
        let sources = sources(&places)?;
        let query =
            if args.to.is_empty() { grid.field_from(sources) } else { grid.field_to(sources) };
        let query = query.threads(job.threads).limit(args.limit.unwrap_or(f64::INFINITY));
        terminal.with_progress("searching", |monitor| query.monitor(monitor).solve())
    };
    let field = solve(job.map.grid())?;
    let distances = field.distances();
    if args.limit.is_none() && job.map.is_mostly_unreached(|index| distances[index].is_finite()) {
        // A few more cells, such as those of a ragged coast, are not worth a note.
        let reached = finite(distances);
        job.note_corners(|grid| Ok(finite(solve(grid)?.distances()) > reached + reached / 10));
    }
    let nearest = args.nearest.first().map(|_| labelled(field.nearest()?, &places)).transpose()?;
    let direction = args.direction.first().map(|_| field.direction()).transpose()?;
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

/// Refuses blocked sources, and names them as the user did.
fn check_open(job: &Job, places: &[Place]) -> Result<()> {
    let mut points = places.iter().filter(|place| !place.is_area);
    let (count, which) = job.which_blocked(points.clone());
    if let Some(first) = points.find(|place| job.is_blocked(place)) {
        let why = match count {
            1 => format!("the source {which}"),
            _ => format!("{count} sources are blocked: {which}"),
        };
        return Err(Error::invalid(why).help(job.blocked_help(std::slice::from_ref(first))));
    }
    if places.iter().all(|place| job.is_blocked(place)) {
        return Err(Error::invalid("every cell of the sources is blocked"));
    }
    Ok(())
}

/// Replaces the index of each source that came from a mask with its value in that mask.
fn labelled<'a>(nearest: &'a [i32], places: &[Place]) -> Result<Cow<'a, [i32]>> {
    if places.iter().all(|place| place.value.is_none()) {
        return Ok(nearest.into());
    }
    let label = |&index: &i32| {
        usize::try_from(index).ok().and_then(|index| places[index].value).unwrap_or(index)
    };
    let mut labels = Vec::new();
    let no_memory = |_| wayfield::Error::out_of_memory(size_of_val(nearest));
    labels.try_reserve_exact(nearest.len()).map_err(no_memory)?;
    labels.extend(nearest.iter().map(label));
    Ok(labels.into())
}
