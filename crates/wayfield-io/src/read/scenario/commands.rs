//! Scenarios of version 2, whose map starts open and is changed by patches between the queries.
//!
//! ```text
//! version 2
//! height 2
//! width 5
//! cost 1 octile
//! patch walls.patch
//! commands
//! P 0 0 1 0           bucket, patch, x, y
//! Q 0 0 0 4 0 -1      bucket, start x, start y, goal x, goal y, length
//! ```

use std::path::Path;
use std::sync::Arc;

use wayfield::{Cell, Grid, Shape};

use super::patches::{self, Pattern};
use super::{Query, index};
use crate::error::quoted;
use crate::text::Text;
use crate::{Files, Result, memory};

/// A rectangle of a scenario's map that is drawn anew.
#[derive(Clone, Debug)]
pub struct Patch {
    pattern: Arc<Pattern>,
    corner: Cell,
}

impl Patch {
    /// Opens and blocks its cells on `grid`.
    pub fn apply(&self, grid: &mut Grid) -> Result<()> {
        let (Pattern { shape, open }, Cell { row, col }) = (&*self.pattern, self.corner);
        let cells = (0..open.len()).map(|at| (row + at / shape.cols, col + at % shape.cols));
        Ok(grid.set(cells).passable_each(open.iter().copied()).apply()?)
    }
}

/// The line that ends the header.
pub(super) const COMMANDS: &str = "commands";

/// Reads the queries from the `lines` of the file at `path`, each with the patches before it.
pub(super) fn read<'t>(
    (text, path): (&'t Text, &Path),
    mut lines: impl Iterator<Item = (usize, &'t str)>,
) -> Result<Vec<Query>> {
    let (mut rows, mut cols, mut patterns) = (None, None, Vec::new());
    for (_, line) in lines.by_ref().take_while(|(_, line)| *line != COMMANDS) {
        let (key, value) =
            line.split_once(char::is_whitespace).unwrap_or((line, &line[line.len()..]));
        match (key, value.trim()) {
            ("height", value) => rows = Some(index(text, value, usize::MAX)?),
            ("width", value) => cols = Some(index(text, value, usize::MAX)?),
            ("patch", name) => {
                let path = path.parent().unwrap_or(Path::new("")).join(name);
                patterns = patches::read(&Files::default().open(&path)?.into_text()?)?;
            }
            ("cost", value) if value.split_whitespace().eq(["1", "octile"]) => {}
            ("cost", value) => {
                return Err(text.error_at(value, "only the cost \"1 octile\" can be run"));
            }
            _ => {
                let why = format!("{} is not height, width, cost or patch", quoted(key));
                return Err(text.error_at(key, why));
            }
        }
    }
    let shape = rows.zip(cols).map(|(rows, cols)| Shape::new(rows, cols));
    let shape = shape.ok_or_else(|| text.error("the header needs a height and a width"))?;

    let (mut queries, mut patches) = (Vec::new(), Vec::new());
    for (number, line) in lines {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["Q", _bucket, start_x, start_y, goal_x, goal_y, length] => {
                let query =
                    Query::new(text, number, shape, [start_x, start_y, goal_x, goal_y, length])?;
                memory::push(
                    &mut queries,
                    Query { patches: std::mem::take(&mut patches), ..query },
                )?;
            }
            ["P", _bucket, id, x, y] => {
                let pattern = id.parse().ok().and_then(|id: usize| patterns.get(id)).cloned();
                let no_patch = || text.error_at(id, format!("there is no patch {}", quoted(id)));
                let pattern = pattern.ok_or_else(no_patch)?;
                let corner = Cell::new(index(text, y, shape.rows)?, index(text, x, shape.cols)?);
                if pattern.shape.rows > shape.rows - corner.row
                    || pattern.shape.cols > shape.cols - corner.col
                {
                    let why =
                        format!("a patch of {} cells does not fit on the map here", pattern.shape);
                    return Err(text.error_at(x, why));
                }
                memory::push(&mut patches, Patch { pattern, corner })?;
            }
            _ => {
                let help = "write Q, bucket, start x, start y, goal x, goal y, length; or P, bucket, patch, x, y";
                return Err(text.error_at(line, "this is neither a query nor a patch").help(help));
            }
        }
    }
    Ok(queries)
}
