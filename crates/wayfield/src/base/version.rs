//! Telling the states of a grid apart, as it is edited.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Names one state of one map. No two in a process have the same, and later ones are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version {
    state: u64,
    /// The state that the map was built in.
    built: u64,
}

/// The version of a new map.
impl Default for Version {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let state = NEXT.fetch_add(1, Relaxed);
        Self { state, built: state }
    }
}

impl Version {
    /// Whether both are states of one map.
    pub fn is_same_map(self, other: Self) -> bool {
        self.built == other.built
    }

    /// The version after an edit.
    pub fn edited(self) -> Self {
        Self { built: self.built, ..Self::default() }
    }
}

/// The version that a result was found on, if that is known. It plays no part in comparing results.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FoundOn(pub Option<Version>);

impl FoundOn {
    /// Whether `now` is another state of the same map.
    pub fn is_outdated_by(self, now: Version) -> bool {
        self.0.is_some_and(|then| then.is_same_map(now) && then != now)
    }

    /// Whether `now` is a state of another map.
    pub fn is_other_map(self, now: Version) -> bool {
        self.0.is_some_and(|then| !then.is_same_map(now))
    }
}

impl PartialEq for FoundOn {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
