//! Reads the sheets of an OpenDocument workbook from its `content.xml`.
//!
//! calamine reads this format only into whole ranges, which takes gigabytes for one far-away cell,
//! and it does not tell which numbers are percentages.

use super::sheet::{Budget, Sheet, Value};
use crate::error::{Result, quoted};
use crate::text::Text;
use crate::xml::{Element, Node, Xml};
use crate::{memory, number};

/// Returns every sheet. Only those that are wanted have their cells.
pub(super) fn read(
    file: &str,
    content: Vec<u8>,
    is_wanted: impl Fn(&str) -> bool,
    budget: &mut Budget,
) -> Result<Vec<Sheet>> {
    let text = Text::decode_xml(format!("{file}/content.xml"), content)?;
    Xml::read(&text, |xml, root| {
        let mut inside = |parent: &Element, name: &str| {
            while let Some(child) = xml.child(parent)? {
                if child.name() == name {
                    return Ok(child);
                }
            }
            Err(text.error("this document is no spreadsheet"))
        };
        let body = inside(root, "body")?;
        let (book, mut sheets) = (inside(&body, "spreadsheet")?, Vec::new());
        while let Some(table) = xml.child(&book)? {
            let name = table.attribute("table:name")?.filter(|_| table.name() == "table");
            let Some(name) = name else { continue };
            let sheet = Sheet { name, ..Sheet::default() };
            let mut reader = SheetReader { sheet, row: 0, budget };
            if is_wanted(&reader.sheet.name) {
                reader.rows(xml, &table)?;
            }
            memory::push(&mut sheets, reader.sheet)?;
        }
        Ok(sheets)
    })
}

struct SheetReader<'b> {
    sheet: Sheet,
    /// The next row.
    row: u32,
    budget: &'b mut Budget,
}

impl SheetReader<'_> {
    /// Reads the rows of a table, or of a group of its rows.
    fn rows(&mut self, xml: &mut Xml, parent: &Element) -> Result<()> {
        while let Some(child) = xml.child(parent)? {
            match child.name() {
                "table-row" => self.row(xml, &child)?,
                "table-rows" | "table-row-group" | "table-header-rows" => self.rows(xml, &child)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn row(&mut self, xml: &mut Xml, row: &Element) -> Result<()> {
        let rows = self.row..end(row, "table:number-rows-repeated", self.row)?;
        let mut columns = 0..0;
        while let Some(cell) = xml.child(row)? {
            if !["table-cell", "covered-table-cell"].contains(&cell.name()) {
                continue;
            }
            columns = columns.end..end(&cell, "table:number-columns-repeated", columns.end)?;
            // A merged cell hides whatever those under it hold.
            let value = if cell.name() == "table-cell" { value(xml, &cell)? } else { continue };
            if value.is_empty() {
                continue;
            }
            self.budget.spend_on(rows.len().saturating_mul(columns.len()), &value)?;
            let places = rows.clone().flat_map(|row| columns.clone().map(move |col| (row, col)));
            memory::extend(&mut self.sheet.cells, places.map(|at| (at, value.clone())))?;
            let last_row = end(&cell, "table:number-rows-spanned", rows.start)? - 1;
            if last_row > rows.start {
                self.sheet.merged.insert((rows.start, columns.start), last_row);
            }
        }
        self.row = rows.end;
        Ok(())
    }
}

/// Returns the row or the column after those that an attribute counts from `start`.
fn end(element: &Element, attribute: &str, start: u32) -> Result<u32> {
    let count = element.attribute(attribute)?.map_or(Some(1), |count| count.trim().parse().ok());
    let end = count.filter(|&count| count > 0).and_then(|count| start.checked_add(count));
    end.ok_or_else(|| element.error(format!("its {attribute} is out of range")))
}

fn value(xml: &mut Xml, cell: &Element) -> Result<Value> {
    let mut paragraphs = String::new();
    while let Some(child) = xml.child(cell)? {
        // Its other children are comments and drawings.
        if child.name() == "p" {
            paragraphs.push('\n');
            append_text(xml, &child, &mut paragraphs)?;
        }
    }
    let shown = paragraphs.trim();
    let stated = |name: &str| {
        cell.attribute(name)?.ok_or_else(|| cell.error(format!("the cell has no {name}")))
    };
    let parsed = |name: &str, parse: fn(&str) -> Option<f64>| {
        let text = stated(name)?;
        parse(&text)
            .ok_or_else(|| cell.error(format!("its {name}, {}, is not valid", quoted(&text))))
    };
    let (kind, is_formula) =
        (cell.attribute("office:value-type")?, cell.attribute("table:formula")?.is_some());
    if cell.attribute("calcext:value-type")?.as_deref() == Some("error") {
        return Ok(Value::error(shown));
    }
    Ok(match kind.as_deref() {
        // A result that is empty text has no type either, but it has a paragraph.
        None if is_formula && paragraphs.is_empty() => Value::uncalculated(),
        Some("float" | "currency") => {
            Value::number(parsed("office:value", number::finite)?, number::split_unit(shown).1)
        }
        Some("percentage") => Value::percent(parsed("office:value", number::finite)?),
        Some("time") => Value::duration(parsed("office:time-value", seconds)?),
        Some("date") => Value::text(stated("office:date-value")?.trim_end_matches("T00:00:00")),
        Some("boolean") => Value::text(&stated("office:boolean-value")?.to_lowercase()),
        _ => Value::text(cell.attribute("office:string-value")?.as_deref().unwrap_or(shown)),
    })
}

fn append_text(xml: &mut Xml, element: &Element, text: &mut String) -> Result<()> {
    while let Some(node) = xml.node(element)? {
        match node {
            Node::Text(part) => text.push_str(&part),
            Node::Element(inner) => match inner.name() {
                "s" => {
                    // A longer run of spaces would change no value, and could fill the memory.
                    let count = end(&inner, "text:c", 0)?.min(16);
                    text.extend(std::iter::repeat_n(' ', count as usize));
                }
                "tab" => text.push('\t'),
                "line-break" => text.push('\n'),
                _ => append_text(xml, &inner, text)?,
            },
        }
    }
    Ok(())
}

/// Reads a duration of ISO 8601, such as `PT01H30M00S`.
fn seconds(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let text = text.strip_prefix('P')?;
    let (days, mut time) = text.split_once('T').unwrap_or((text, ""));
    let mut total =
        if days.is_empty() { 0.0 } else { 86_400.0 * number::finite(days.strip_suffix('D')?)? };
    for (letter, size) in [('H', 3600.0), ('M', 60.0), ('S', 1.0)] {
        if let Some((count, rest)) = time.split_once(letter) {
            (total, time) = (total + size * number::finite(count)?, rest);
        }
    }
    time.is_empty().then_some(sign * total)
}
