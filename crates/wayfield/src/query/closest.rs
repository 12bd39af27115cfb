//! Routes that end as near as possible to goals that cannot be reached.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use super::leg;
use crate::base::{Cell, Monitor, Result, on_axis, push, report};
use crate::graph::{Endpoints, Graph, Orientation, Seed};
use crate::solve::{Goals, LegEnds, Router};

/// Squared lengths within this ratio tie: they differ only by rounding.
const TIE: f64 = 1.0 + 1e-12;

/// Some neighbouring columns of one row.
type Span = Range<usize>;

/// The cheapest leg to a reachable cell that is nearest to one of `goals`.
pub(super) fn closest_leg(
    router: &mut Router,
    starts: &[Seed],
    goals: &Endpoints,
) -> Result<Option<LegEnds>> {
    let (graph, monitor) = (router.stepper.graph, router.monitor);
    let goals = spans_of(goals)?;
    let regions = router.regions()?;
    let mut labels = Vec::new();
    regions.labels_of(starts, &mut labels)?;
    let ties = nearest(graph, &goals, monitor, |row| {
        let runs = regions.row(row).iter().filter(|run| labels.binary_search(&run.label).is_ok());
        runs.map(|run| run.first as usize..run.end as usize).collect()
    })?;
    if let Some(ends) = leg::find(router, starts, &ties)? {
        return Ok(Some(ends));
    }

    // One-way steps lead to only part of a region, and it takes a field to tell which.
    router.solve_field(Orientation::Forward, starts, Goals::Everywhere, None)?;
    let ties = nearest(graph, &goals, monitor, |row| {
        let mut spans = Vec::<Span>::new();
        for col in
            (0..graph.shape.cols).filter(|&col| router.distance(Cell::new(row, col)).is_finite())
        {
            match spans.last_mut() {
                Some(span) if span.end == col => span.end += 1,
                _ => spans.push(col..col + 1),
            }
        }
        spans
    })?;
    leg::read_best(router, Orientation::Forward, starts, &ties)
}

/// Cells of one goal that lie side by side.
struct GoalSpan {
    row: usize,
    cols: Span,
    source: usize,
}

fn spans_of(goals: &Endpoints) -> Result<Vec<GoalSpan>> {
    let mut cells = Vec::new();
    let mut seeds = goals.open.iter().chain(&goals.blocked);
    seeds.try_for_each(|seed| push(&mut cells, (seed.source, seed.cell)))?;
    cells.sort_unstable();
    let mut spans = Vec::<GoalSpan>::new();
    for (source, Cell { row, col }) in cells {
        match spans.last_mut() {
            Some(last) if (last.source, last.row) == (source, row) && col <= last.cols.end => {
                last.cols.end = col + 1;
            }
            _ => push(&mut spans, GoalSpan { row, cols: col..col + 1, source })?,
        }
    }
    Ok(spans)
}

/// The cells nearest to any goal, sorted, among those that `spans_in` gives for each row.
///
/// It looks at rows ever further above and below the goals, until the gap in rows alone is too
/// long.
fn nearest(
    graph: &Graph,
    goals: &[GoalSpan],
    monitor: Option<&dyn Monitor>,
    spans_in: impl Fn(usize) -> Vec<Span>,
) -> Result<Vec<Seed>> {
    let (shape, wrap) = (graph.shape, graph.wrap);
    let (mut rows, mut ties, mut least) = (HashMap::new(), Vec::new(), f64::INFINITY);
    let mut work = 0_usize;
    for down in 0..=if wrap.y() { shape.rows / 2 } else { shape.rows - 1 } {
        let work_before = work;
        for goal in goals {
            let (row_step, col_step) = graph.cell_size(goal.row);
            let y = down as f64 * row_step;
            if y * y > least * TIE {
                continue;
            }
            work += 1;
            if work.is_multiple_of(1 << 14) {
                report(monitor, 0.0)?;
            }
            // At a pole, all columns are equally near.
            let cols = if col_step == 0.0 { 0..shape.cols } else { goal.cols.clone() };
            let sides = [goal.row as isize - down as isize, (goal.row + down) as isize];
            for row in sides.into_iter().filter_map(|row| on_axis(row, shape.rows, wrap.y())) {
                let spans = match rows.entry(row) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(unknown) => unknown.insert(spans_in(row)),
                };
                for (gap, found) in around(spans, &cols, wrap.x().then_some(shape.cols)) {
                    let squared = y * y + (gap as f64 * col_step).powi(2);
                    if squared * TIE < least {
                        least = squared;
                        ties.clear();
                    }
                    if squared <= least * TIE {
                        push(&mut ties, (row, found, goal.source))?;
                    }
                }
            }
        }
        if work == work_before {
            break;
        }
    }
    let mut seeds = Vec::new();
    for (row, cols, source) in ties {
        let mut cells = cols.map(|col| Cell::new(row, col));
        cells.try_for_each(|cell| push(&mut seeds, Seed { cell, start: 0.0, source }))?;
    }
    seeds.sort_unstable_by_key(|seed| (seed.cell, seed.source));
    seeds.dedup_by_key(|seed| seed.cell);
    Ok(seeds)
}

/// The parts of `spans` within `cols`, and the next cell on either side, each with its gap in
/// columns. `around` is the row's length, if it wraps.
fn around(
    spans: &[Span],
    cols: &Span,
    around: Option<usize>,
) -> impl Iterator<Item = (usize, Span)> {
    let first = spans.partition_point(|span| span.end <= cols.start);
    let end = spans.partition_point(|span| span.start < cols.end);
    let left = spans[..first].last().map(|span| (0, span)).or(around.zip(spans.last()));
    let right = spans.get(end).map(|span| (0, span)).or(around.zip(spans.first()));
    let left = left.map(|(seam, span)| (cols.start + seam + 1 - span.end, span.end - 1..span.end));
    let right =
        right.map(|(seam, span)| (span.start + seam + 1 - cols.end, span.start..span.start + 1));
    let within = |span: &Span| (0, span.start.max(cols.start)..span.end.min(cols.end));
    spans[first..end].iter().map(within).chain(left).chain(right)
}
