//! `wayfield field`: distances, and with them nearest sources and directions.

use std::borrow::Cow;

use wayfield_io::{Error, Format, Kind, Place, Product, Result, Values};
use wayfield_request::{Query, Request, is_mostly_unreached};

use crate::Outcome;
use crate::args::FieldArgs;
use crate::job::{Job, finite};
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &FieldArgs, terminal: Terminal) -> Result<Outcome> {
    let mut to_distance = Outputs::main(Kind::Field, &args.job)?;
    let to_nearest = Outputs::files(Kind::Nearest, &args.nearest, args.job.format)?;
    let to_direction = Outputs::files(Kind::Directions, &args.direction, args.job.format)?;
    let to_table = Outputs::files(Kind::Coverage, args.table.as_slice(), Some(Format::Csv))?;
    if to_nearest.is_printed() || to_direction.is_printed() || args.table.is_some() {
        to_distance.yield_printing();
    }
    let mut job = Job::start(&args.job, terminal, |output| output.bands.clone_from(&args.bands))?;
    let limit = args.limit.map_or(Ok(f64::INFINITY), |limit| job.map.distance(limit))?;
    job.map = job.map.with_limit(limit)?;
    let mut places = job.places(if args.to.is_empty() { &args.from } else { &args.to })?;
    let request = Request { limit, ..job.request([&places, &[], &[]])? };
    check_open(&job, &request, &places)?;
    let census = args
        .table
        .as_ref()
        .map(|_| job.census(args.population.as_deref(), args.zones.as_deref()))
        .transpose()?;
    job.announce(&[&to_distance, &to_nearest, &to_direction, &to_table])?;
    job.note_blocked(&places, "was left out");

    let (grid, to) = (job.map.grid(), !args.to.is_empty());
    let field = job.search(request, |request| request.field(grid, to).solve())?;
    job.note_snapped(field.snapped());
    field.snapped().iter().for_each(|moved| places[moved.index].cells[0] = moved.to);
    let distances = field.distances();
    if args.limit.is_none() && is_mostly_unreached(grid, |index| distances[index].is_finite()) {
        job.note_corners(job.request([&places, &[], &[]])?, Query::Field { to }, finite(distances));
    }
    let count =
        |census| job.map.coverage(census, Values::Distance(distances), field.nearest()?, &places);
    let coverage =
        census.map(|census| terminal.while_busy("counting", || count(census))).transpose()?;
    coverage.iter().flat_map(|coverage| &coverage.notes).for_each(|note| terminal.note(note));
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
        .chain(coverage.iter().map(|coverage| (&to_table, Product::Coverage(coverage))))
        .collect();
    job.deliver(&products, || job.summary(field.distances()))?;
    Ok(Outcome::Success)
}

/// Refuses blocked sources, and names them as the user did.
fn check_open(job: &Job, request: &Request, places: &[Place]) -> Result<()> {
    let name = |index: usize| job.describe(&places[index]);
    if let Some((blocked, why)) = request.blocked_sources(job.map.grid(), &name)? {
        let help = job.blocked_help(&places[blocked[0]..][..1]);
        let or_skip =
            if blocked.len() < places.len() { "; --skip-blocked leaves it out" } else { "" };
        return Err(Error::invalid(why).help(help + or_skip));
    }
    if places.iter().all(|place| job.is_blocked(place)) {
        return Err(Error::invalid("every cell of the sources is blocked"));
    }
    Ok(())
}

/// Replaces the index of each source with its [value](Place::value), if it has one.
fn labelled<'a>(nearest: &'a [i32], places: &[Place]) -> Result<Cow<'a, [i32]>> {
    if places.iter().all(|place| place.value.is_none()) {
        return Ok(nearest.into());
    }
    let label = |&index: &i32| {
        usize::try_from(index).map_or(index, |index| places[index].number(index) as i32)
    };
    Ok(wayfield::support::collect(nearest.iter().map(label))?.into())
}
