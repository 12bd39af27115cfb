//! `wayfield route`: the best route between places, or one from each start.

use std::io::{self, Write};

use wayfield::Routed;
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

    let request = Request { from: &from, via: &via, to: &to, offers_closest: !args.closest };
    let found = search(&job, &request, args)?;
    for (index, routed) in found.iter().enumerate() {
        if let Err(cause) = routed {
            let from = if args.each { &from[index..=index] } else { &from };
            Request { from, ..request }.explain(&job, cause);
        }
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

fn search(job: &Job, request: &Request, args: &RouteArgs) -> wayfield::Result<Vec<Routed>> {
    let grid = job.map.grid();
    let [from, via, to] = [request.from, request.via, request.to].map(sources);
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
