//! Writes a table of the costs between places, labelled by their names.

use std::io::Write;

use wayfield::Shape;

use super::format::Format;
use super::plain::{csv_text, push_row};
use super::{json, npy};
use crate::{Error, Place, Result, memory, printable, rounded};

/// Writes the costs from some places to others, in a unit of `unit_size`.
pub(crate) fn write(
    costs: &[f64],
    unit_size: f64,
    [from, to]: [&[Place]; 2],
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    let converted =
        (unit_size != 1.0).then(|| memory::collect(costs.iter().map(|it| it / unit_size)));
    let converted = converted.transpose()?;
    let costs = converted.as_deref().unwrap_or(costs);
    let (count, rows, cols) = (costs.len(), from.len(), to.len());
    if count != rows * cols || count == 0 {
        return Err(Error::invalid(format!("{count} costs do not fit {rows} × {cols} places")));
    }
    // The labels, and one line of text at a time, are held in memory.
    let names = from.iter().chain(to).flat_map(|place| &place.name);
    memory::check(256 * (rows + cols) + 8 * names.map(String::len).sum::<usize>())?;
    let [from, to] = [from, to].map(|places| places.iter().map(Place::label).collect::<Vec<_>>());
    match format {
        Format::Npy => npy::floats(Shape { rows, cols }, costs, out),
        Format::Csv => csv(costs, &from, &to, out),
        Format::Json => json(costs, &from, &to, out),
        _ => aligned(costs, &from, &to, out),
    }
}

fn csv(costs: &[f64], from: &[String], to: &[String], out: &mut dyn Write) -> Result<()> {
    writeln!(out, "from,{}", to.iter().map(|name| csv_text(name)).collect::<Vec<_>>().join(","))?;
    from.iter().zip(costs.chunks(to.len())).try_for_each(|(name, costs)| {
        let mut line = csv_text(name) + ",";
        push_row(&mut line, costs, ",", "inf");
        Ok(writeln!(out, "{line}")?)
    })
}

fn json(costs: &[f64], from: &[String], to: &[String], out: &mut dyn Write) -> Result<()> {
    for (before, names) in [("{\"from\": ", from), (",\n \"to\": ", to)] {
        write!(out, "{before}")?;
        json::write(&names, out)?;
    }
    for (row, costs) in costs.chunks(to.len()).enumerate() {
        let mut line = String::from(if row == 0 { ",\n \"cost\": [[" } else { ",\n  [" });
        push_row(&mut line, costs, ", ", "null");
        write!(out, "{line}]")?;
    }
    Ok(writeln!(out, "]}}")?)
}

/// Writes columns of text. The first is aligned to the left, and the others to the right.
fn aligned(costs: &[f64], from: &[String], to: &[String], out: &mut dyn Write) -> Result<()> {
    let text = |row: usize, col: usize| match (row, col) {
        (0, 0) => String::new(),
        (0, _) => printable(&to[col - 1]),
        (_, 0) => printable(&from[row - 1]),
        _ => match costs[(row - 1) * to.len() + col - 1] {
            cost if cost.is_finite() => rounded(cost),
            _ => ".".into(),
        },
    };
    let width = |col| (0..=from.len()).map(|row| text(row, col).chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..=to.len()).map(width).collect();
    for row in 0..=from.len() {
        for (col, width) in widths.iter().enumerate() {
            let text = text(row, col);
            let gap = " ".repeat(width - text.chars().count());
            if col == 0 { write!(out, "{text}{gap}") } else { write!(out, "  {gap}{text}") }?;
        }
        writeln!(out)?;
    }
    Ok(())
}
