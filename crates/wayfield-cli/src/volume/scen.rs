//! `wayfield scen` on a `.3dscen` file.

use std::time::Instant;

use wayfield_io::{Error, Result, RuleValue, VolumeMap, VolumeOptions, VolumeScenario};

use crate::Outcome;
use crate::args::ScenArgs;
use crate::commands::scen::{BATCH, Differing, report};
use crate::terminal::Terminal;

pub fn run(args: &ScenArgs, terminal: Terminal) -> Result<Outcome> {
    let VolumeScenario { map, queries, .. } = VolumeScenario::read(&args.file)?;
    let mut options = VolumeOptions::default();
    options.map = Some(args.map.clone().unwrap_or(map));
    options.rules =
        vec![("moves".into(), RuleValue::Number(26.0)), ("spacing".into(), RuleValue::Number(1.0))];
    let map = terminal.while_busy("reading", || VolumeMap::read(&options))?;
    let shape @ [i, j, k] = map.volume().shape();
    let is_outside = |cell: [usize; 3]| (0..3).any(|axis| cell[axis] >= shape[axis]);
    if let Some(query) =
        queries.iter().find(|query| is_outside(query.start) || is_outside(query.goal))
    {
        let why =
            format!("line {} has a cell outside the map, which is {i} × {j} × {k}", query.line);
        return Err(Error::invalid(why).in_file(&args.file.display().to_string()));
    }

    let (started, mut costs) = (Instant::now(), Vec::new());
    terminal.with_progress("searching", |monitor| {
        for batch in queries.chunks(BATCH) {
            let query = map.volume().routes(batch.iter().map(|query| (query.start, query.goal)));
            let found = query.threads(args.threads.get()).solve()?;
            costs.extend(found.into_iter().map(|route| route.map(|route| route.cost())));
            let _ = monitor.progress(costs.len() as f64 / queries.len() as f64);
        }
        Ok::<_, Error>(())
    })?;
    let place = |[i, j, k]: [usize; 3]| format!("({i}, {j}, {k})");
    let differing = queries.iter().zip(costs).filter(|(query, cost)| !query.matches(*cost));
    let differing = differing.map(|(query, found)| Differing {
        line: query.line,
        ends: [query.start, query.goal].map(place),
        listed: query.length,
        found,
    });
    report(queries.len(), &Vec::from_iter(differing), started.elapsed(), args.format)
}
