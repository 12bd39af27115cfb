//! The locks inside handles, which let threads share them.
//!
//! A call that holds several takes them in this order: a route, a plan or a crowd; a field; a grid
//! or options.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::status::wayfield_status::WAYFIELD_INTERNAL;
use crate::status::{Failure, Result};

/// A lock that reports an earlier panic as a failure.
#[derive(Default)]
pub(crate) struct Shared<T>(RwLock<T>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    pub fn read(&self) -> Result<RwLockReadGuard<'_, T>> {
        self.0.read().map_err(|_| poisoned())
    }

    pub fn write(&self) -> Result<RwLockWriteGuard<'_, T>> {
        self.0.write().map_err(|_| poisoned())
    }
}

impl<T> Shared<Option<T>> {
    /// Replaces the result that it holds. After a failure it holds none.
    pub fn refill(&self, solve: impl FnOnce() -> Result<T>) -> Result {
        let mut result = self.write()?;
        // The old one goes first, since a field may be solved into the memory that it borrows.
        *result = None;
        *result = Some(solve()?);
        Ok(())
    }
}

fn poisoned() -> Failure {
    Failure::new(WAYFIELD_INTERNAL, "a bug in wayfield has left this handle unusable; free it")
}
