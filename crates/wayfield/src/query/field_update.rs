//! Bringing a field up to date with a grid that has changed.

use std::sync::Arc;

use super::field::{Derived, Field, FieldInputs};
use crate::base::{Buffer, Cell, Error, Monitor, Result, push};
use crate::grid::Grid;
use crate::kernel::Distance;
use crate::trace::{Directions, SolvedField, repair_directions};

impl<D: Distance, B: AsRef<[D]>> Field<'_, D, B> {
    /// Whether the field is that of `grid` as it is now.
    pub fn is_up_to_date(&self, grid: &Grid) -> bool {
        self.grid().0.history.version == grid.0.history.version
    }

    /// Replaces the monitor that its query was given, for what is worked out later.
    pub fn set_monitor(&mut self, monitor: Option<Arc<dyn Monitor>>) {
        self.inputs.options.monitor = monitor;
    }
}

impl<'a, D: Distance, B: AsRef<[D]> + AsMut<[D]>> Field<'a, D, B> {
    /// Brings the field up to date with `grid`, in place, and returns how many distances changed.
    /// It is then just what a fresh query would give, with its sources resolved and snapped anew.
    /// After an error, it is as it was, and still belongs to the map that it had.
    ///
    /// If `grid` came from the field's grid by [`Grid::set`], the time grows with the number of
    /// distances that change. Where those are many, or for any other grid of the same shape, the
    /// field is solved afresh.
    pub fn update(&mut self, grid: &Grid<'a>) -> Result<usize> {
        if self.is_up_to_date(grid) {
            return Ok(0);
        }
        if grid.shape() != self.shape() {
            let (first_shape, second_shape) = (self.shape(), grid.shape());
            return Err(Error::ShapeMismatch {
                first: "the field",
                first_shape,
                second: "the grid",
                second_shape,
            });
        }
        let inputs = self.inputs.on(grid)?;
        // A source that is snapped elsewhere may change the stops too.
        let [old, new] = [&self.inputs, &inputs].map(|it| it.searched().0.graph.overlay());
        let edited = if old == new { edited_cells(&self.inputs, grid)? } else { None };
        let (search, distances) = (inputs.limited_search(), self.buffer.as_mut());
        let repaired = match &edited {
            Some(edited) => {
                search.repair(&self.inputs.search(), edited, D::either_mut(distances))?
            }
            None => None,
        };
        let count = match &repaired {
            Some((_, count)) => *count,
            None => search.solve_again(D::either_mut(distances))?,
        };
        let (before, derived) =
            (std::mem::replace(&mut self.inputs, inputs), std::mem::take(&mut self.derived));
        if let (Some(edited), Some((changed, _))) = (edited, repaired) {
            // Whatever cannot be repaired is worked out again when it is next asked for.
            let repaired =
                repair_derived(&self.solved(), [&before, &self.inputs], derived, edited, changed);
            self.derived = repaired.unwrap_or_default();
        }
        Ok(count)
    }
}

/// The cells that have been edited since a field was solved, if they are known.
fn edited_cells(solved: &FieldInputs, grid: &Grid) -> Result<Option<Vec<Cell>>> {
    let Some(records) = grid.0.history.since(solved.grid.0.history.version) else {
        return Ok(None);
    };
    let mut cells = Vec::new();
    records
        .flat_map(|record| &record.changes.cells)
        .try_for_each(|&cell| push(&mut cells, cell))?;
    Ok(Some(cells))
}

fn repair_derived(
    field: &SolvedField,
    [before, after]: [&FieldInputs; 2],
    derived: Derived,
    edited: Vec<Cell>,
    mut changed: Vec<Cell>,
) -> Result<Derived> {
    let Derived { mut direction, mut nearest, .. } = derived;
    let Some(directions) = direction.get_mut() else { return Ok(Derived::default()) };
    for cell in edited {
        let links = before.searched().0.graph.links.at(cell, before.orientation);
        links
            .iter()
            .map(|link| link.to)
            .chain([cell])
            .try_for_each(|cell| push(&mut changed, cell))?;
    }
    // A source that is snapped to another's cell, or away from it, may change that cell's label.
    for snapped in before.sources.snapped.iter().chain(&after.sources.snapped) {
        push(&mut changed, snapped.to)?;
    }
    let directions = unshared(directions, Directions::try_clone)?;
    let labels = nearest.get_mut().map(|labels| unshared(labels, Buffer::try_clone)).transpose()?;
    let labels = labels.map(|labels| &mut labels[..]);
    let is_repaired = repair_directions(field, &changed, directions, labels)?;
    Ok(if is_repaired {
        Derived { direction, nearest, ..Derived::default() }
    } else {
        Derived::default()
    })
}

/// What `Arc::make_mut` does, with a `copy` that may fail.
fn unshared<T>(value: &mut Arc<T>, copy: impl Fn(&T) -> Result<T>) -> Result<&mut T> {
    if Arc::get_mut(value).is_none() {
        *value = Arc::new(copy(value)?);
    }
    Ok(Arc::get_mut(value).expect("nothing else holds this copy"))
}
