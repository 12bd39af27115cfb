//! `wayfield route`: the best route between places, or one from each start.

use wayfield::{NoRoute, Role, Routed};
use wayfield_io::{Error, Kind, Place, Product, Result, Trip, first_few};
use wayfield_request::{Query, Request};

use crate::Outcome;
use crate::args::RouteArgs;
use crate::job::Job;
use crate::outputs::Outputs;
use crate::terminal::Terminal;

pub fn run(args: &RouteArgs, terminal: Terminal) -> Result<Outcome> {
    let mut outputs = Outputs::main(Kind::Route, &args.job)?;
    let to_density = Outputs::files(Kind::Density, &args.density, args.job.format)?;
    if !args.density.is_empty() {
        outputs.yield_printing();
    }
    let mut job = Job::start(&args.job, terminal, |output| output.waypoints = args.waypoints)?;
    // No stop is skipped: a route that misses one is not the route that was asked for.
    let (from, via, to) =
        (job.places(&args.from)?, job.all_places(&args.via)?, job.places(&args.to)?);
    job.announce(&[&outputs, &to_density])?;
    if args.all_pairs {
        return all_pairs(&job, &from, &to, [&outputs, &to_density]);
    }

    let request = || {
        let mut request = job.request([&from, &via, &to])?;
        (request.each, request.closest) = (args.each, args.closest);
        (request.blocked_ends, request.ties) = (args.blocked_ends, args.ties.unwrap_or_default());
        (request.facing, request.arrive_facing) = (args.facing, args.arrive_facing);
        request.turn_cost = job.turn_cost(args.turn_cost.as_ref())?;
        job.set_amount(&mut request.limit, args.limit).map(|()| request)
    };
    let solve = |request| {
        job.search(request, |request| match args.each {
            true => Ok::<_, Error>(request.routes(job.map.grid())?.solve()?),
            false => Ok(vec![request.route(job.map.grid()).solve()?]),
        })
    };
    let mut found = solve(request()?)?;
    if found.contains(&Err(NoRoute::BeyondLimit)) {
        for (routed, unlimited) in found.iter_mut().zip(solve(request()?.without_limit())?) {
            if unlimited.is_err() && *routed == Err(NoRoute::BeyondLimit) {
                *routed = unlimited;
            }
        }
    }
    note_snapped(&job, &found);
    // Some options and rules refuse `closest`, so it is tried before it is suggested.
    let is_stuck = |routed: &Routed| routed.as_ref().is_err_and(|&it| it != NoRoute::BeyondLimit);
    let with_closest = match !args.closest && found.iter().any(is_stuck) {
        true => solve(Request { closest: true, ..request()? }).unwrap_or_default(),
        false => Vec::new(),
    };
    let is_apart = |routed: &Routed| matches!(routed, Err(NoRoute::NotConnected { .. }));
    let arrivals = found.iter().flatten().filter(|route| route.arrived()).count();
    let falls_short = found.iter().any(is_apart) || arrivals < found.iter().flatten().count();
    let query = if args.each { Query::Routes } else { Query::Route };
    let hint = if falls_short { job.corner_hint(request()?, query, arrivals) } else { None };
    // With one route the hint is its help. With several, it may not apply to each.
    let corner_hint = hint.as_deref().filter(|_| matches!(found[..], [Err(_)]));
    let mut told = None;
    for (index, routed) in found.iter().enumerate() {
        if let Err(cause) = routed {
            // A blocked stop or goal fails every start alike.
            let is_shared = matches!(cause, NoRoute::Blocked { role, .. } if *role != Role::Start);
            if is_shared && told.replace(cause) == Some(cause) {
                continue;
            }
            let from = if args.each { &from[index..=index] } else { &from };
            let offers_closest = with_closest.get(index).is_some_and(Routed::is_ok);
            job.explain(cause, [from, &via, &to], offers_closest, corner_hint);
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
    if !args.each && !args.blocked_ends {
        job.note_blocked(&from, "was left out");
    }
    if !args.closest && !args.blocked_ends && found.iter().any(Routed::is_ok) {
        job.note_blocked(&to, "was left out");
    }

    let ends = |(index, routed): (usize, &Routed)| {
        let route = routed.as_ref().ok();
        let start = route.filter(|_| !args.each).map_or(index, |route| route.start_index());
        let goal = route.map(|route| &to[route.goal_index()]);
        ((&from[start], from[start].label()), goal.map(|goal| (goal, goal.label())))
    };
    let names: Vec<_> = found.iter().enumerate().map(ends).collect();
    let trips = found.iter().zip(&names).map(|(routed, (from, to))| {
        let to = to.as_ref().map(|(place, name)| (*place, &**name));
        job.map.trip(routed.as_ref().ok(), (from.0, &from.1), to)
    });
    let line = |routed: &Routed| routed.as_ref().map_or(Ok(None), |route| job.map.line(route));
    let lines = found.iter().map(line).collect::<Result<Vec<_>>>()?;
    let mut trips: Vec<Trip> = trips.collect();
    for (trip, line) in trips.iter_mut().zip(&lines) {
        trip.line = line.as_deref();
        trip.shows_facing = args.facing.or(args.arrive_facing).is_some();
    }
    // The ends are named only if there were several to choose from.
    let is_named = args.each || from.len() > 1 || to.len() > 1;
    let summary = || trips.iter().map(|trip| trip.summary(is_named)).collect::<Vec<_>>().join("\n");
    let product = if args.each { Product::Routes(&trips) } else { Product::Route(trips[0]) };
    let is_printed = deliver(&job, [&outputs, &to_density], product, &trips, summary)?;
    if is_printed && is_named && !args.each {
        terminal.note(&format!("the best pair is {}", trips[0].ends()));
    }
    Ok(outcome)
}

/// Joins each start to each goal, or to each other start if there are no goals.
fn all_pairs(job: &Job, from: &[Place], to: &[Place], outputs: [&Outputs; 2]) -> Result<Outcome> {
    let goals = if to.is_empty() { from } else { to };
    let (pairs, found) = job.search(job.request([from, &[], to])?, |request| {
        let query = request.all_routes(job.map.grid());
        (query.pairs(), query.solve())
    });
    let found = found?;
    note_snapped(job, &found);
    if found.is_empty() {
        return Err(Error::invalid("--all-pairs needs two places, or --to"));
    }
    let [from_names, to_names] =
        [from, goals].map(|places| places.iter().map(Place::label).collect::<Vec<_>>());
    let named = |((start, goal), route): ((usize, usize), _)| {
        job.map.trip(
            route,
            (&from[start], &from_names[start]),
            Some((&goals[goal], &to_names[goal])),
        )
    };
    let routes = found.iter().map(|routed| routed.as_ref().ok());
    let trips: Vec<Trip> = pairs.zip(routes).map(named).collect();
    let missing = trips.iter().filter(|trip| trip.route.is_none());
    let count = missing.clone().count();
    if count > 0 {
        job.note_blocked(&[from, to].concat(), "has no routes");
        let which = first_few(count, missing.map(Trip::ends));
        let why = format!("{count} of the {} pairs are not connected: {which}", trips.len());
        job.terminal.no_route(&why, None);
    }
    let summary = || format!("{} routes", trips.len() - count);
    deliver(job, outputs, Product::Routes(&trips), &trips, summary)?;
    Ok(if count == 0 { Outcome::Success } else { Outcome::NotFound })
}

fn note_snapped(job: &Job, found: &[Routed]) {
    job.note_snapped(found.iter().flatten().flat_map(|route| route.snapped()).map(|it| &it.1));
}

/// Writes the routes and their density, and tells whether either was printed. If not, their
/// summary is.
fn deliver(
    job: &Job,
    [outputs, to_density]: [&Outputs; 2],
    routes: Product,
    trips: &[Trip],
    summary: impl Fn() -> String,
) -> Result<bool> {
    job.deliver_or_summarise(&[(outputs, routes), (to_density, Product::Density(trips))], summary)
}
