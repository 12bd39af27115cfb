//! The locks inside handles, which let threads share them.
//!
//! A call that holds several takes them in this order: a route, a plan or a crowd; a field; a grid
//! or options.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::status::wayfield_status::WAYFIELD_INTERNAL;
use crate::status::{Failure, Result, no_route};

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
    /// Replaces the field that it holds. After a failure it holds none.
    pub fn refill(&self, solve: impl FnOnce() -> Result<T>) -> Result {
        let mut result = self.write()?;
        // The old one goes first, since the new may be solved into the memory that it borrows.
        *result = None;
        *result = Some(solve()?);
        Ok(())
    }
}

/// Holds a route or a plan, or else why the last query found none.
pub(crate) struct Answer<T>(Shared<Option<Result<T>>>);

impl<T> Default for Answer<T> {
    fn default() -> Self {
        Self(Shared::new(None))
    }
}

impl<T> Answer<T> {
    /// Replaces what it holds. After a fault it holds nothing.
    pub fn refill(&self, solve: impl FnOnce() -> Result<T>) -> Result {
        let mut held = self.0.write()?;
        *held = None;
        let answer = match solve() {
            Err(fault) if !fault.is_no_route() => return Err(fault),
            answer => held.insert(answer),
        };
        answer.as_ref().map(drop).map_err(Failure::clone)
    }

    pub fn set(&self, answer: Option<Result<T>>) -> Result {
        self.0.write().map(|mut held| *held = answer)
    }

    /// Reads the route or the plan, which is `what` it holds.
    pub fn read(&self, what: &'static str, read: impl FnOnce(&T) -> Result) -> Result {
        match &*self.0.read()? {
            Some(answer) => read(answer.as_ref().map_err(Failure::clone)?),
            None => Err(no_route(move || format!("no {what} has been found"))),
        }
    }
}

fn poisoned() -> Failure {
    Failure::new(WAYFIELD_INTERNAL, "a bug in wayfield has left this handle unusable; free it")
}
