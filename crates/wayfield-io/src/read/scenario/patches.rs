//! Reads a Moving AI `.patch` file: small maps, numbered from 0.

use std::sync::Arc;

use wayfield::Shape;

use super::index;
use crate::text::{Text, end_of};
use crate::{Result, memory};

/// One of a patch file's maps.
#[derive(Debug)]
pub(super) struct Pattern {
    pub shape: Shape,
    pub open: Vec<bool>,
}

pub(super) fn read(text: &Text) -> Result<Vec<Arc<Pattern>>> {
    memory::check(8 * text.as_str().len())?;
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut next = || {
        lines.next().ok_or_else(|| text.error_at(end_of(text.as_str()), "the file is cut short"))
    };
    let after = |key: &str, line| {
        let value = str::strip_prefix(line, key).map(str::trim);
        value.ok_or_else(|| text.error_at(line, format!("this line should start with \"{key}\"")))
    };
    after("type", next()?)?;
    let mut patterns = Vec::new();
    for number in 0..index(text, after("patches", next()?)?, usize::MAX)? {
        let given = after("patch", next()?)?;
        if given.parse() != Ok(number) {
            return Err(text.error_at(given, format!("this should be patch {number}")));
        }
        let rows = index(text, after("height", next()?)?, usize::MAX)?;
        let cols = index(text, after("width", next()?)?, usize::MAX)?;
        after("map", next()?)?;
        let mut open = Vec::new();
        for _ in 0..rows {
            let row = next()?;
            if let Some(at) = row.find(|it| !".GS@OTW".contains(it)) {
                return Err(text.error_at(&row[at..], "a patch holds only the characters .GS@OTW"));
            }
            if row.len() != cols {
                return Err(
                    text.error_at(row, format!("this row has {} cells, not {cols}", row.len()))
                );
            }
            open.extend(row.chars().map(|it| ".GS".contains(it)));
        }
        patterns.push(Arc::new(Pattern { shape: Shape::new(rows, cols), open }));
    }
    let extra =
        |line| Err(text.error_at(line, "this follows the last patch that the header counts"));
    lines.next().map_or(Ok(patterns), extra)
}
