//! `field`, `route`, `matrix` and `info` on a volume.

use std::io::{self, Write};

use serde_json::json;
use wayfield::VolumeSource;
use wayfield::support::collect;
use wayfield_io::{Error, Kind, Result, VolumeInfo, VolumePlace, VolumeProduct, rounded};
use wayfield_request::{Message, Wording, why_no_volume_route};

use super::job::{Job, limit};
use crate::Outcome;
use crate::args::{FieldArgs, InfoArgs, MatrixArgs, RouteArgs};
use crate::commands::info::print_facts;
use crate::terminal::Terminal;

pub fn field(args: &FieldArgs, terminal: Terminal) -> Result<Outcome> {
    let (limit, job) = (limit(args.limit)?, Job::start(&args.job, Kind::Field, terminal)?);
    let (volume, places) =
        (job.map.volume(), job.places(if args.to.is_empty() { &args.from } else { &args.to })?);
    job.announce(Kind::Field, &args.nearest)?;
    let sources = places.iter().map(VolumePlace::source);
    let query =
        if args.to.is_empty() { volume.field_from(sources) } else { volume.field_to(sources) };
    let (field, nearest) = terminal.with_progress("searching", |monitor| {
        let field = query.limit(limit).threads(job.threads).monitor(monitor).solve()?;
        let label = |&index: &i32| {
            usize::try_from(index).ok().and_then(|at| places[at].value).unwrap_or(index)
        };
        let nearest = if args.nearest.is_empty() {
            Vec::new()
        } else {
            collect(field.nearest()?.iter().map(label))?
        };
        Ok::<_, Error>((field, nearest))
    })?;
    let open = places.iter().find(|place| !job.is_blocked(place));
    let open = open.ok_or_else(|| Error::invalid("every cell of the sources is blocked"))?;
    note_blocked(&job, &places, "was left out", terminal);

    let (distances, through) = (field.distances(), open.cells[open.cells.len() / 2]);
    let is_rounded = args.job.presentation.options().float32;
    let singles = is_rounded.then(|| collect(distances.iter().map(|&it| it as f32))).transpose()?;
    let product = singles.as_deref().map_or(VolumeProduct::Field(distances, through), |it| {
        VolumeProduct::SingleField(it, through)
    });
    job.deliver(
        product,
        &Vec::from_iter(
            args.nearest.iter().map(|path| (&**path, VolumeProduct::Nearest(&nearest))),
        ),
    )?;
    if args.job.output.is_empty() {
        let ([i, j, k], count) =
            (volume.shape(), distances.iter().filter(|it| it.is_finite()).count());
        let farthest = field
            .farthest()
            .map(|([i, j, k], it)| format!(", the farthest at {} in ({i}, {j}, {k})", rounded(it)));
        writeln!(
            io::stdout(),
            "{i} × {j} × {k} cells, {count} reached{}",
            farthest.unwrap_or_default()
        )?;
    }
    Ok(Outcome::Success)
}

pub fn route(args: &RouteArgs, terminal: Terminal) -> Result<Outcome> {
    let (limit, job) = (limit(args.limit)?, Job::start(&args.job, Kind::Route, terminal)?);
    let ends = [job.places(&args.from)?, job.places(&args.to)?];
    job.announce(Kind::Route, &[])?;
    let [start, goal] = ends
        .each_ref()
        .map(|places| VolumeSource::area(places.iter().flat_map(|it| it.cells.iter().copied())));
    let query = job.map.volume().route(start, goal).limit(limit).threads(job.threads);
    if let Some(route) =
        terminal.with_progress("searching", |monitor| query.monitor(monitor).solve())?
    {
        job.deliver(VolumeProduct::Route(&route), &[])?;
        return Ok(Outcome::Success);
    }
    let is_blocked = ends.each_ref().map(|places| places.iter().all(|place| job.is_blocked(place)));
    let [from, to] = [&args.from, &args.to].map(|places| places.join(" or "));
    let ends = [(&*from, is_blocked[0]), (&*to, is_blocked[1])];
    let (why, help) = why_no_volume_route(ends, limit, job.map.volume().rules().clearance);
    let worded = |message: Message| message.worded(Wording::default());
    terminal.no_route(&worded(why), help.map(worded).as_deref());
    Ok(Outcome::NotFound)
}

pub fn matrix(args: &MatrixArgs, terminal: Terminal) -> Result<Outcome> {
    let (limit, job) = (limit(args.limit)?, Job::start(&args.job, Kind::Matrix, terminal)?);
    let (from, to) = (job.places(&args.from)?, job.places(&args.to)?);
    job.announce(Kind::Matrix, &[])?;
    for places in [&from, &to] {
        note_blocked(&job, places, "has no routes", terminal);
    }
    let to = if to.is_empty() { &from } else { &to };
    let query = job
        .map
        .volume()
        .matrix(from.iter().map(VolumePlace::source), to.iter().map(VolumePlace::source));
    let costs = terminal.with_progress("searching", |monitor| {
        query.limit(limit).threads(job.threads).monitor(monitor).solve()
    })?;
    job.deliver(VolumeProduct::Matrix(&costs, &from, to), &[])?;
    Ok(Outcome::Success)
}

fn note_blocked(job: &Job, places: &[VolumePlace], outcome: &str, terminal: Terminal) {
    let blocked = Vec::from_iter(places.iter().filter(|place| job.is_blocked(place)));
    if !blocked.is_empty() {
        let labels = wayfield_io::first_few(
            blocked.len(),
            blocked.iter().map(|place| format!("'{}'", place.label())),
        );
        terminal.note(&format!("each blocked place {outcome}: {labels}"));
    }
}

pub fn info(args: &InfoArgs) -> Result<Outcome> {
    let info = VolumeInfo::read(&args.file, &args.read.options())?;
    let shortest = |size: f32| size.to_string().parse::<f64>().ok();
    let facts = [
        ("format", json!(info.format)),
        ("shape", json!(info.shape)),
        ("dtype", json!(info.dtype)),
        ("min", json!(info.range.map(|range| range.0))),
        ("max", json!(info.range.map(|range| range.1))),
        ("blocked", json!(info.blocked)),
        ("cell", json!(info.spacing.map(|sizes| sizes.map(shortest)))),
        ("unit", json!(info.unit)),
    ];
    print_facts(&facts, info.dtype, args.format)
}
