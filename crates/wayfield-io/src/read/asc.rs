//! Reads an ESRI ASCII grid: `key value` lines in any case and order, then the rows from the north.

use std::path::Path;

use wayfield::Shape;

use super::numbers::Numbers;
use super::raster::{Content, InputFormat, Raster, claimed_shape};
use super::sidecars::Metadata;
use crate::encoding::{Encoding, is_within};
use crate::error::quoted;
use crate::number::{self, Decimal};
use crate::text::{Text, end_of};
use crate::{Options, Result, parallel};

const KEYS: &str =
    "ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value nodata";

/// The nodata value of a file that declares none, by Esri's definition.
const DEFAULT_NODATA: f64 = -9999.0;

/// Tells whether a word is one of the header's keys.
pub(super) fn is_key(word: &str) -> bool {
    KEYS.split(' ').any(|key| key.eq_ignore_ascii_case(word))
}

struct AscHeader<'a> {
    text: &'a Text,
    decimal: Decimal,
    entries: Vec<(&'a str, &'a str)>,
}

impl AscHeader<'_> {
    fn word(&self, key: &str) -> Option<&str> {
        self.entries.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|entry| entry.1)
    }

    /// Returns the value of `key` if `check` accepts it. An error says that it must be `what`.
    fn get<T>(&self, key: &str, what: &str, check: fn(f64) -> Option<T>) -> Result<T> {
        let missing = || self.text.error(format!("the .asc header has no '{key}'"));
        let word = self.word(key).ok_or_else(missing)?;
        let why = format!("{key} must be {what}, not {}", quoted(word));
        self.decimal.parse(word).and_then(check).ok_or_else(|| self.text.error_at(word, why))
    }

    /// Returns the cell size along an axis, and the coordinate of the grid's lower edge.
    fn axis(&self, axis: char) -> Result<(f64, f64)> {
        let own_size = format!("d{axis}");
        let size_key = if self.word(&own_size).is_some() { &own_size } else { "cellsize" };
        let size =
            self.get(size_key, "above 0", |size| (size > 0.0 && size.is_finite()).then_some(size))?;
        let (centre, corner) = (format!("{axis}llcenter"), format!("{axis}llcorner"));
        let (key, inset) =
            if self.word(&centre).is_some() { (centre, size / 2.0) } else { (corner, 0.0) };
        Ok((size, self.get(&key, "a number", |edge| edge.is_finite().then_some(edge))? - inset))
    }
}

pub(super) fn read(text: &Text, path: Option<&Path>, options: &Options) -> Result<Raster> {
    let mut entries: Vec<(&str, &str)> = Vec::new();
    let mut body = text.as_str();
    for line in text.lines().map(str::trim) {
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, end_of(line)));
        if !is_key(key) {
            break;
        }
        if entries.iter().any(|(known, _)| known.eq_ignore_ascii_case(key)) {
            return Err(text.error_at(key, format!("the header has {} twice", quoted(key))));
        }
        entries.push((key, value.trim_start()));
        body = text.after(line);
    }
    // The format has no thousands marks, so a comma is a decimal one, from a program's locale.
    let decimal = if text.as_str().contains(',') { Decimal::Comma } else { Decimal::Point };
    let header = AscHeader { text, decimal, entries };
    let count = |key| header.get(key, "a whole number", number::whole);
    let shape = claimed_shape(count("nrows")?, count("ncols")?, options)?;
    let ((width, west), (height, south)) = (header.axis('x')?, header.axis('y')?);
    let nodata_key = ["nodata_value", "nodata"].into_iter().find(|key| header.word(key).is_some());
    let nodata = nodata_key.map(|key| header.get(key, "a number", Some)).transpose()?;

    if body.len() / 2 < shape.rows * shape.cols {
        return Err(wrong_count(text, body, shape));
    }
    let mut metadata = Metadata::new(path, 0, options);
    metadata.encoding.nodata = vec![nodata.unwrap_or(DEFAULT_NODATA)];
    metadata.transform = Some([width, 0.0, west, 0.0, -height, south + height * shape.rows as f64]);
    metadata.read_asc_sidecars()?;
    let mut missing = 0;
    let numbers = Numbers::build(shape, None, options, |out| {
        // Rows may break anywhere. If each has a line of its own, they are read in parallel.
        let mut lines = text.lines().skip(header.entries.len());
        let threads = parallel::affordable(parallel::threads(options.threads, out.len()), 0)?;
        let has_line_per_row = lines.clone().count() == shape.rows;
        let rows = out.chunks_mut(shape.cols).map(|out| (lines.next().unwrap_or_default(), out));
        let by_line = has_line_per_row
            && parallel::for_each(threads, rows, |(line, out)| {
                let whole_row = parse_values(text, line, decimal, out)?;
                if whole_row { Ok(()) } else { Err(text.error("a row spans lines")) }
            })
            .is_ok();
        if !by_line && !parse_values(text, body, decimal, out)? {
            return Err(wrong_count(text, body, shape));
        }
        let has_fractions = decimal == Decimal::Comma || body.contains('.');
        missing = mark_nodata(out, &metadata.encoding, has_fractions);
        Ok(())
    })?;
    if nodata.is_none() && missing == 0 {
        metadata.encoding.nodata.clear();
    } else if nodata.is_none() {
        let note = "the header has no NODATA_value, so -9999 is nodata, as Esri defines";
        metadata.notes.push(note.into());
    }
    let numbers = metadata.apply_mask_file(numbers.scaled(&metadata.encoding))?;
    metadata.into_raster(InputFormat::Asc, Content::Numbers(numbers))
}

/// Sets the values that are nodata to NaN, and counts them.
///
/// Most files with fractions were written from float32, and round the header and the cells
/// differently. So they are compared as float32, as GDAL does, although the values keep every digit.
fn mark_nodata(values: &mut [f64], encoding: &Encoding, has_fractions: bool) -> usize {
    let (nodata, max) = (encoding.nodata[0], f64::from(f32::MAX));
    let dtype = match nodata.abs() {
        size if size > max * 1.000_001 => "float64",
        _ if has_fractions || f64::from(nodata as i32) != nodata => "float32",
        _ => "int32",
    };
    let (ranges, is_float32) = (encoding.nodata_ranges(dtype), dtype == "float32");
    let stored = |it: f64| {
        if is_float32 && it.is_finite() { (it.clamp(-max, max) as f32).into() } else { it }
    };
    let mut count = 0;
    for value in values.iter_mut().filter(|value| is_within(&ranges, stored(**value))) {
        (*value, count) = (f64::NAN, count + 1);
    }
    count
}

/// Fills `out`, and tells whether `values` had exactly that many.
fn parse_values(text: &Text, values: &str, decimal: Decimal, out: &mut [f64]) -> Result<bool> {
    let mut words = values.split_ascii_whitespace();
    for out in out {
        let Some(word) = words.next() else { return Ok(false) };
        *out = decimal.parse(word).ok_or_else(|| text.not_a_number(word))?;
    }
    Ok(words.next().is_none())
}

fn wrong_count(text: &Text, body: &str, Shape { rows, cols }: Shape) -> crate::Error {
    let mut words = body.split_ascii_whitespace();
    let count = words.clone().count();
    let message = format!("the header says {rows} × {cols} cells, but there are {count} values");
    text.error_at(words.nth(rows * cols).unwrap_or(end_of(body.trim_end())), message)
}
