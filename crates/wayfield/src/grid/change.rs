//! Changing a grid's cells, while its clones and fields keep the map that they have.
//!
//! A grid that nothing else holds is edited in place. Otherwise the edit needs another copy. The
//! grid keeps its former copies, and one that has since been let go catches up by repeating the
//! edits that it missed. So a grid and its fields take turns on two copies, with no copying.

use std::sync::Arc;

use super::{Grid, Shared};
use crate::base::{Cell, Error, Result, collect};
use crate::graph::{Changes, Edit, Values};

/// New values for some cells of a grid, which are yet to be [applied](Self::apply).
///
/// Each layer takes one value for all the cells, or one for each. The layers are independent: a
/// cell is open only if none of them blocks it.
#[derive(Debug)]
#[must_use = "a change does nothing until it is applied"]
pub struct Change<'g, 'a> {
    grid: &'g mut Grid<'a>,
    edit: Edit,
    /// Why the cells or the values could not be gathered. Applying reports that.
    failure: Option<Error>,
}

impl<'a> Grid<'a> {
    /// Starts a change to `cells`. Clones that were taken before keep their map, and so do fields
    /// until they are [updated](crate::Field::update).
    ///
    /// ```
    /// use wayfield::{Grid, Layer};
    ///
    /// let mut corridor = Grid::builder().passable(Layer::new(1, 4, [true; 4])).build()?;
    /// let mut field = corridor.field_from([(0, 0)]).solve()?;
    /// corridor.set([(0, 2)]).cost(5.0).apply()?;
    /// assert_eq!(field.update(&corridor)?, 2);
    /// assert_eq!(field.distances(), [0.0, 1.0, 6.0, 7.0]);
    /// # Ok::<(), wayfield::Error>(())
    /// ```
    pub fn set(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Change<'_, 'a> {
        let mut change = Change { grid: self, edit: Edit::default(), failure: None };
        change.edit.cells = change.gather(cells.into_iter().map(Into::into));
        change
    }

    /// The same map in a copy that nothing else holds.
    fn unshared(&mut self) -> Result<&mut Shared<'a>> {
        if Arc::get_mut(&mut self.0).is_none() {
            let copy = self.caught_up_copy()?.unwrap_or_else(|| Arc::new(self.0.duplicate()));
            self.1.push(std::mem::replace(&mut self.0, copy));
        }
        Ok(Arc::get_mut(&mut self.0).expect("nothing else holds this copy"))
    }

    /// The latest of the former copies that nothing holds, brought up to date. The others that
    /// nothing holds are dropped.
    fn caught_up_copy(&mut self) -> Result<Option<Arc<Shared<'a>>>> {
        let Self(current, former) = self;
        former.retain(|copy| current.history.since(copy.history.version).is_some());
        let is_free = |copy: &mut Arc<Shared>| Arc::get_mut(copy).is_some();
        let Some(mut copy) = former.extract_if(.., is_free).last() else { return Ok(None) };
        let shared = Arc::get_mut(&mut copy).expect("nothing else holds this copy");
        for record in current.history.since(shared.history.version).into_iter().flatten() {
            shared.edit(&record.edit)?;
            shared.history.repeat(record.clone(), current.graph.shape.cells());
        }
        shared.indexes.landmarks = current.indexes.landmarks.clone();
        Ok(Some(copy))
    }
}

impl Shared<'_> {
    /// A copy, which shares each layer until it writes to it.
    fn duplicate(&self) -> Self {
        let (graph, history) = (self.graph.clone(), self.history.clone());
        let mut copy =
            Self { graph, history, indexes: Default::default(), searchers: self.searchers.clone() };
        copy.indexes.landmarks = self.indexes.landmarks.clone();
        copy
    }

    fn edit(&mut self, edit: &Edit) -> Result<Changes> {
        let changes = self.graph.edit(edit)?;
        self.indexes.update(&self.graph, &changes);
        Ok(changes)
    }
}

impl Change<'_, '_> {
    /// Opens or blocks the cells. They are no longer [unknown](crate::GridBuilder::unknown).
    pub fn passable(mut self, is_passable: bool) -> Self {
        self.edit.passable = Some(Values::Same(is_passable.into()));
        self
    }

    /// The same as [`passable`](Self::passable), with a value for each cell.
    pub fn passable_each(mut self, values: impl IntoIterator<Item = bool>) -> Self {
        self.edit.passable = Some(Values::Each(self.gather(values.into_iter().map(f64::from))));
        self
    }

    /// The cells' cost. Infinity and NaN block them.
    pub fn cost(mut self, cost: f64) -> Self {
        self.edit.cost = Some(Values::Same(cost));
        self
    }

    /// The same as [`cost`](Self::cost), with a value for each cell.
    pub fn cost_each(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.edit.cost = Some(Values::Each(self.gather(values)));
        self
    }

    /// The cells' height, on a grid that has heights. NaN blocks them.
    pub fn height(mut self, height: f64) -> Self {
        self.edit.height = Some(Values::Same(height));
        self
    }

    /// The same as [`height`](Self::height), with a value for each cell.
    pub fn height_each(mut self, values: impl IntoIterator<Item = f64>) -> Self {
        self.edit.height = Some(Values::Each(self.gather(values)));
        self
    }

    /// Changes the grid. After an error, it is as it was.
    ///
    /// The first change to a layer copies it, so a borrowed array is never written to. A layer whose
    /// type cannot hold a value becomes `f64`. Otherwise the time grows with the change alone.
    pub fn apply(self) -> Result<()> {
        let Self { grid, edit, failure } = self;
        failure.map_or(Ok(()), Err)?;
        grid.0.graph.check_edit(&edit)?;
        let shared = grid.unshared()?;
        let changes = shared.edit(&edit)?;
        shared.history.add(edit, changes, shared.graph.shape.cells());
        Ok(())
    }

    fn gather<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        collect(items).unwrap_or_else(|error| {
            self.failure = Some(error);
            Vec::new()
        })
    }
}
