//! Writes a plan as CSV, as JSON, or as text.

use std::collections::HashSet;
use std::io::Write;

use serde::Serialize;
use wayfield::{Cell, Plan};

use super::format::Format;
use super::json;
use super::plain::csv_text;
use crate::{Error, Map, Result, memory, printable};

/// Writes a plan whose units have these `names`, or else go by their numbers.
pub(super) fn write(
    map: &Map,
    plan: &Plan,
    names: &[String],
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    if plan.shape() != map.grid().shape() || ![0, plan.units()].contains(&names.len()) {
        return Err(Error::invalid("the plan does not fit the map, or its names"));
    }
    let are_distinct = HashSet::<&String>::from_iter(names).len() == names.len();
    let label = |unit: usize| match names.get(unit) {
        Some(name) if are_distinct => name.clone(),
        Some(name) => format!("{name} ({unit})"),
        None => unit.to_string(),
    };
    match format {
        #[cfg(feature = "pictures")]
        Format::Png => return crate::picture::plan(map, plan, out),
        Format::Csv => writeln!(out, "unit,tick,row,col,x,y")?,
        Format::Json => {
            let (ticks, cost, bound) = (plan.ticks(), plan.cost(), plan.lower_bound());
            write!(
                out,
                r#"{{"ticks": {ticks}, "cost": {cost}, "lower_bound": {bound}, "units": ["#
            )?;
        }
        _ => writeln!(out, "{plan}")?,
    }
    for (unit, arrival) in plan.arrivals().enumerate() {
        map.options.progress.written(unit, plan.units())?;
        let cells = (0..plan.ticks() + 1).map(|tick| plan.cell(unit, tick));
        match format {
            Format::Csv => csv_rows(map, &csv_text(&label(unit)), cells, out)?,
            Format::Json => {
                write!(out, "{}\n ", if unit == 0 { "" } else { "," })?;
                json::write(&JsonUnit::new(map, names.get(unit), arrival, cells)?, out)?;
            }
            _ => {
                write!(out, "{}:", printable(&label(unit)))?;
                plan.path(unit).try_for_each(|Cell { row, col }| write!(out, " {row},{col}"))?;
                writeln!(out)?;
            }
        }
    }
    if format == Format::Json {
        writeln!(out, "]}}")?;
    }
    Ok(())
}

fn csv_rows(
    map: &Map,
    label: &str,
    cells: impl Iterator<Item = Cell>,
    out: &mut dyn Write,
) -> Result<()> {
    for (tick, cell) in cells.enumerate() {
        let xy = map.coordinates().map_or(",".into(), |it| it.xy_text(cell));
        writeln!(out, "{label},{tick},{},{},{xy}", cell.row, cell.col)?;
    }
    Ok(())
}

#[derive(Serialize)]
struct JsonUnit<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a String>,
    arrival: usize,
    cells: Vec<[usize; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    xy: Option<Vec<[f64; 2]>>,
}

impl<'a> JsonUnit<'a> {
    fn new(
        map: &Map,
        name: Option<&'a String>,
        arrival: usize,
        cells: impl Iterator<Item = Cell> + Clone,
    ) -> Result<Self> {
        let xy = map
            .coordinates()
            .map(|it| cells.clone().map(|cell| super::routes::xy(it, cell.into())));
        let xy = xy.map(memory::collect).transpose()?;
        Ok(Self { name, arrival, cells: memory::collect(cells.map(|it| [it.row, it.col]))?, xy })
    }
}
