//! The recent edits of a grid, by which fields and older copies of the grid catch up with it.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::base::Version;
use crate::graph::{Changes, Edit};

/// What a record counts for besides its cells.
const RECORD_WEIGHT: usize = 16;
/// The weight of records that even the smallest grid keeps.
const LEAST_ROOM: usize = 1 << 12;
/// A grid keeps a weight of 1 for every so many of its cells. After more changes than that,
/// catching up is slower than starting afresh.
const CELLS_PER_WEIGHT: usize = 64;

/// One edit, which led from the version `before` to `after`.
pub(crate) struct Record {
    before: Version,
    after: Version,
    pub edit: Edit,
    pub changes: Changes,
}

impl Record {
    fn weight(&self) -> usize {
        RECORD_WEIGHT + self.edit.cells.len().max(self.changes.cells.len())
    }
}

#[derive(Clone, Default)]
pub(crate) struct History {
    pub version: Version,
    records: VecDeque<Arc<Record>>,
    weight: usize,
}

impl History {
    /// That of a copy which is never edited.
    pub fn at(version: Version) -> Self {
        Self { version, records: VecDeque::new(), weight: 0 }
    }

    /// Adds a new edit of a grid with so many `cells`.
    pub fn add(&mut self, edit: Edit, changes: Changes, cells: usize) {
        let (before, after) = (self.version, self.version.edited());
        self.repeat(Arc::new(Record { before, after, edit, changes }), cells);
    }

    /// Adds an edit that another copy of the grid has made already.
    pub fn repeat(&mut self, record: Arc<Record>, cells: usize) {
        (self.version, self.weight) = (record.after, self.weight + record.weight());
        self.records.push_back(record);
        while self.weight > LEAST_ROOM.max(cells / CELLS_PER_WEIGHT)
            && let Some(oldest) = self.records.pop_front()
        {
            self.weight -= oldest.weight();
        }
    }

    /// The edits that lead here from `version`, if they are all known.
    pub fn since(&self, version: Version) -> Option<impl Iterator<Item = &Arc<Record>>> {
        // Versions rise along the records.
        let found = self.records.binary_search_by_key(&version, |record| record.before).ok();
        let first = found.or((version == self.version).then_some(self.records.len()))?;
        Some(self.records.range(first..))
    }
}
