//! A table of costs between places, labelled by their names.

use std::io::Write;

use wayfield::Shape;

use super::plain::push_row;
use super::{Format, csv_text, json_list, json_number, json_text, npy};
use crate::{Error, Place, Result, printable, rounded};

pub(super) fn write(
    costs: &[f64],
    from: &[Place],
    to: &[Place],
    format: Format,
    out: &mut dyn Write,
) -> Result<()> {
    let shape = Shape { rows: from.len(), cols: to.len() };
    if costs.len() != shape.rows * shape.cols || costs.is_empty() {
        return Err(Error::invalid(format!(
            "{} costs do not fit {} × {} places",
            costs.len(),
            shape.rows,
            shape.cols
        )));
    }
    let rows = from.iter().zip(costs.chunks(shape.cols));
    match format {
        Format::Npy => npy::floats(shape, costs, out)?,
        Format::Csv => {
            let names: Vec<String> = to.iter().map(|place| csv_text(&place.label())).collect();
            writeln!(out, "from,{}", names.join(","))?;
            for (place, costs) in rows {
                let mut line = csv_text(&place.label()) + ",";
                push_row(&mut line, costs, ',', "inf");
                writeln!(out, "{line}")?;
            }
        }
        Format::Json => {
            let names = |places: &[Place]| {
                json_list(places.iter().map(|place| json_text(Some(&place.label()))), ", ")
            };
            let rows = json_list(
                rows.map(|(_, costs)| json_list(costs.iter().copied().map(json_number), ", ")),
                ",\n  ",
            );
            writeln!(
                out,
                "{{\"from\": {},\n \"to\": {},\n \"cost\": {rows}}}",
                names(from),
                names(to)
            )?;
        }
        _ => {
            let name = |place: &Place| printable(&place.label());
            let shown = |&cost: &f64| if cost.is_finite() { rounded(cost) } else { ".".into() };
            let header = std::iter::once(String::new()).chain(to.iter().map(name)).collect();
            let body = rows.map(|(place, costs)| {
                std::iter::once(name(place)).chain(costs.iter().map(shown)).collect()
            });
            aligned(&std::iter::once(header).chain(body).collect::<Vec<_>>(), out)?;
        }
    }
    Ok(())
}

/// The first column to the left, and the others to the right.
fn aligned(table: &[Vec<String>], out: &mut dyn Write) -> Result<()> {
    let width = |col: usize| table.iter().map(|row| row[col].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..table[0].len()).map(width).collect();
    for row in table {
        let padding = |col: usize| " ".repeat(widths[col] - row[col].chars().count());
        write!(out, "{}{}", row[0], padding(0))?;
        for (col, text) in row.iter().enumerate().skip(1) {
            write!(out, "  {}{text}", padding(col))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
