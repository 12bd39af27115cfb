//! Where a grid keeps its landmarks, and when it builds them again after an edit has spoilt them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock};

use super::landmarks::Landmarks;

#[derive(Default)]
pub(crate) struct LandmarkSlot {
    /// How many columns were asked for, which is 0 on a grid that is not prepared.
    columns: AtomicUsize,
    landmarks: RwLock<Option<Arc<Landmarks>>>,
    /// The work that searches have done without them, in cells of a field.
    work: AtomicUsize,
}

impl LandmarkSlot {
    /// The landmarks, if there are any. It never waits for another thread.
    #[inline]
    pub fn get(&self) -> Option<Arc<Landmarks>> {
        (self.columns.load(Relaxed) > 0).then(|| self.landmarks.try_read().ok()?.clone())?
    }

    pub fn set(&self, columns: usize, landmarks: Option<Arc<Landmarks>>) {
        *self.landmarks.write().unwrap_or_else(PoisonError::into_inner) = landmarks;
        self.columns.store(columns, Relaxed);
        self.work.store(0, Relaxed);
    }

    /// Counts the `work` of a search that had no landmarks. Once such work adds up to that of
    /// building them on so many `cells`, one caller is told how many columns to build.
    pub fn count_work(&self, work: usize, cells: usize) -> Option<usize> {
        let columns = Some(self.columns.load(Relaxed)).filter(|&columns| columns > 0)?;
        let due = cells.saturating_mul(columns);
        let is_due = self.work.fetch_add(work, Relaxed).saturating_add(work) >= due;
        (is_due && self.work.swap(0, Relaxed) >= due).then_some(columns)
    }

    /// Drops the landmarks, because some route may have become cheaper.
    pub fn spoil(&mut self) {
        *self = Self { columns: self.columns.load(Relaxed).into(), ..Self::default() };
    }
}

impl Clone for LandmarkSlot {
    fn clone(&self) -> Self {
        let [columns, work] = [&self.columns, &self.work].map(|it| it.load(Relaxed).into());
        Self { columns, landmarks: self.get().into(), work }
    }
}
