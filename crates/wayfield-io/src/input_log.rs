//! Remembers which files and layers were read, so that no output replaces one.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A file's canonical path, and the layer that was read from it if it is a GeoPackage.
type Entry = (PathBuf, Option<String>);

/// The inputs so far. Clones add to the same log.
#[derive(Clone, Debug, Default)]
pub(crate) struct InputLog(Arc<Mutex<HashSet<Entry>>>);

impl InputLog {
    /// Adds a file, if it is on disk. Its path is resolved now, as the working folder may change.
    pub fn add(&self, path: &Path, layer: Option<&str>) {
        if let Ok(path) = fs::canonicalize(path) {
            self.entries().insert((path, layer.map(str::to_owned)));
        }
    }

    /// Whether any file and layer passes a test.
    pub fn any(&self, test: impl Fn(&Path, Option<&str>) -> bool) -> bool {
        self.entries().iter().any(|(path, layer)| test(path, layer.as_deref()))
    }

    /// A log that starts with the same inputs, and grows apart from this one.
    #[cfg(feature = "bindings")]
    pub fn detached(&self) -> Self {
        Self(Arc::new(Mutex::new(self.entries().clone())))
    }

    fn entries(&self) -> MutexGuard<'_, HashSet<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
