//! `wayfield scen`: runs a Moving AI scenario file, and checks every length in it.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use serde_json::json;
use wayfield::{Buffer, Grid, Layer, Moves, Rules, Shape};
use wayfield_io::{Error, Format, Map, Options, Query, Result, Scenario, rounded};

use crate::Outcome;
use crate::args::ScenArgs;
use crate::terminal::Terminal;

/// Routes are kept only this many at a time: those of one maze would fill a gigabyte.
pub const BATCH: usize = 128;
/// The rows that differ are listed up to this many.
const LISTED: usize = 20;

pub fn run(args: &ScenArgs, terminal: Terminal) -> Result<Outcome> {
    let scenario = Scenario::read(&args.file)?;
    let queries = scenario.queries();
    let (mut costs, mut spent) = (Vec::new(), Duration::ZERO);
    terminal.with_progress("searching", |monitor| {
        for same_map in queries.chunk_by(|a, b| a.map == b.map && a.shape == b.shape) {
            let mut grid = first_grid(args, &scenario, &same_map[0])?;
            let unchanged = same_map.chunk_by(|_, next| next.patches.is_empty());
            for batch in unchanged.flat_map(|queries| queries.chunks(BATCH)) {
                let started = Instant::now();
                batch[0].patches.iter().try_for_each(|patch| patch.apply(&mut grid))?;
                let query = grid.routes(batch.iter().map(|query| (query.start, query.goal)));
                let found = query.threads(args.threads.get()).solve()?;
                spent += started.elapsed();
                costs.extend(found.into_iter().map(|routed| routed.ok().map(|route| route.cost())));
                let _ = monitor.progress(costs.len() as f64 / queries.len() as f64);
            }
        }
        Ok::<_, Error>(())
    })?;

    let differing = queries.iter().zip(costs).filter(|(query, cost)| !query.matches(*cost));
    let differing = differing.map(|(query, found)| {
        let ends = [query.start, query.goal].map(|cell| cell.to_string());
        Differing { line: query.line, ends, listed: query.length, found }
    });
    report(queries.len(), &Vec::from_iter(differing), spent, args.format)
}

/// A row whose length is not the one that was found.
pub struct Differing {
    pub line: usize,
    pub ends: [String; 2],
    pub listed: f64,
    pub found: Option<f64>,
}

/// Prints how a run of so many `rows` went.
pub fn report(
    rows: usize,
    differing: &[Differing],
    spent: Duration,
    format: Option<Format>,
) -> Result<Outcome> {
    let each = spent.as_secs_f64() / rows as f64;
    let mut out = io::stdout().lock();
    if format == Some(Format::Json) {
        let row = |it: &Differing| json!({"line": it.line, "listed": it.listed, "found": it.found});
        let differing: Vec<_> = differing.iter().map(row).collect();
        let report = json!({"rows": rows, "differing": differing, "seconds_per_query": each});
        writeln!(out, "{report}")?;
    } else {
        for Differing { line, ends: [start, goal], listed, found } in differing.iter().take(LISTED)
        {
            let found = found.map_or("no route".into(), rounded);
            writeln!(out, "line {line}: {start} to {goal} is listed as {listed}, but is {found}")?;
        }
        let (count, micros) = (differing.len(), each * 1e6);
        writeln!(out, "{rows} rows run, {count} differ, {micros:.1} µs per query")?;
    }
    Ok(if differing.is_empty() { Outcome::Success } else { Outcome::NotFound })
}

/// The grid of `query`, before any patch.
fn first_grid(args: &ScenArgs, scenario: &Scenario, query: &Query) -> Result<Grid<'static>> {
    if scenario.starts_open() && args.map.is_none() {
        let Shape { rows, cols } = query.shape;
        let mut open = Buffer::<u8>::zeroed(rows.saturating_mul(cols))?;
        open.fill(1);
        let builder = Grid::builder().passable(Layer::new(rows, cols, open));
        return Ok(builder.rules(Rules::new().moves(Moves::Eight)).build()?);
    }
    let path = args.map.clone().map_or_else(|| scenario.find_map(query), Ok)?;
    let name = path.display().to_string();
    let mut options = Options::default();
    (options.map, options.moves) = (Some(path), Some(Moves::Eight));
    let map = Map::read(&options)?;
    let (Query { line, shape, .. }, found) = (query, map.grid().shape());
    if found != *shape {
        let message = format!("line {line} is for a map of {shape} cells, but {name} has {found}");
        return Err(Error::invalid(message).in_file(&args.file.display().to_string()));
    }
    Ok(map.grid().clone())
}
