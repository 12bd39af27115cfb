//! `wayfield route`: the best route between places, or one from each start.

use std::io::{self, Write};

use wayfield::{Grid, NoRoute, Routed};
use wayfield_io::{Kind, Place, Product, Result, Trip};

use crate::Outcome;
use crate::args::RouteArgs;
use crate::job::{Job, sources};
use crate::no_route::Request;
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &RouteArgs, terminal: Terminal) -> Result<Outcome> {
    let outputs = Outputs::main(Kind::Route, &args.job)?;
    let mut job = Job::start(&args.job, terminal)?;
    let (from, via, to) =
        (job.places(&args.ends.from)?, job.places(&args.via)?, job.places(&args.ends.to)?);
    job.announce(&[&outputs])?;

    let search = |grid: &Grid<'static>| search(&job, grid, [&from, &via, &to], args);
    let found = search(job.map.grid())?;
    let is_apart = |routed: &Routed| matches!(routed, Err(NoRoute::NotConnected { .. }));
    let arrivals =
        |found: &[Routed]| found.iter().flatten().filter(|route| route.arrived()).count();
    let hint = (found.iter().any(is_apart) || found.iter().flatten().any(|route| !route.arrived()))
        .then(|| job.corner_hint(|grid| Ok(arrivals(&search(grid)?) > arrivals(&found))))
        .flatten();
    // With one route the hint is its help. With several, it may not apply to each.
    let corner_hint = hint.as_deref().filter(|_| matches!(found[..], [Err(_)]));
    let request =
        Request { from: &from, via: &via, to: &to, offers_closest: !args.closest, corner_hint };
    for (index, routed) in found.iter().enumerate() {
        if let Err(cause) = routed {
            let from = if args.each { &from[index..=index] } else { &from };
            Request { from, ..request }.explain(&job, cause);
        }
    }
    hint.iter().filter(|_| corner_hint.is_none()).for_each(|hint| terminal.note(hint));
    let in_place =
        found.iter().flatten().filter(|it| it.arrived() && it.cells().len() == 1).count();
    if args.each && in_place > 0 {
        terminal.note(&format!(
            "{in_place} of the {} starts are also goals, so their routes have length 0; \
             `wayfield matrix` gives the costs between places",
            from.len()
        ));
    }
    let outcome =
        if found.iter().all(Routed::is_ok) { Outcome::Success } else { Outcome::NotFound };
    if found.iter().all(Routed::is_err) && !args.each {
        return Ok(outcome);
    }
    if !args.each {
        job.note_blocked(&from, "was left out");
    }
    if !args.closest && found.iter().any(Routed::is_ok) {
        job.note_blocked(&to, "was left out");
    }

    let ends = |(index, routed): (usize, &Routed)| {
        let route = routed.as_ref().ok();
        let start = route.filter(|_| !args.each).map_or(index, |route| route.start_index());
        (from[start].label(), route.map(|route| &to[route.goal_index()]).map(Place::label))
    };
    let names: Vec<_> = found.iter().enumerate().map(ends).collect();
    let trips = found.iter().zip(&names).map(|(routed, (from, to))| {
        let mut trip = routed.as_ref().map_or_else(|_| Trip::default(), Trip::from);
        (trip.from, trip.to) = (Some(from.as_str()), to.as_deref());
        trip
    });
    let trips: Vec<Trip> = trips.collect();
    // The ends are named only if there were several to choose from.
    let is_named = args.each || from.len() > 1 || to.len() > 1;
    let summary = || trips.iter().map(|trip| trip.summary(is_named)).collect::<Vec<_>>().join("\n");
    let product = if args.each { Product::Routes(&trips) } else { Product::Route(trips[0]) };
    Outputs::deliver(&[(&outputs, product)], &job.map, terminal, summary)?;
    if !outputs.is_printed() {
        writeln!(io::stdout(), "{}", summary())?;
    } else if is_named && !args.each {
        terminal.note(&format!("the best pair is {}", trips[0].ends()));
    }
    Ok(outcome)
}

/// Finds the routes on `grid`, given the starts, the stops and the goals.
fn search(
    job: &Job,
    grid: &Grid,
    places: [&[Place]; 3],
    args: &RouteArgs,
) -> wayfield::Result<Vec<Routed>> {
    let [from, via, to] = places.map(sources);
    let (from, via, to) = (from?, via?, to?);
    job.terminal.with_progress("searching", |monitor| {
        if args.each {
            let query = grid.route_each(from, to).via(via).closest(args.closest);
            query.threads(job.threads).monitor(monitor).solve()
        } else {
            let query = grid.best_route(from, to).via(via).closest(args.closest);
            Ok(vec![query.threads(job.threads).monitor(monitor).solve()?])
        }
    })
}
