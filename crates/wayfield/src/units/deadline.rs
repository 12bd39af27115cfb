//! The time that a search has, and the monitor that may cancel it.

use std::sync::OnceLock;
use std::time::Instant;

use crate::base::{Error, HAS_OS, Monitor, Result, report};

/// The moves or labels between two looks at the clock. They take under a millisecond.
const WORK_PER_LOOK: usize = 1 << 11;

/// Gives the seconds since some fixed moment.
pub(super) type Clock = fn() -> f64;

/// The system's clock, where there is one.
pub(super) fn system_clock() -> Option<Clock> {
    static ORIGIN: OnceLock<Instant> = OnceLock::new();
    HAS_OS.then_some(|| ORIGIN.get_or_init(Instant::now).elapsed().as_secs_f64())
}

#[derive(Clone, Copy)]
pub(super) struct Deadline<'m> {
    clock: Clock,
    monitor: Option<&'m dyn Monitor>,
    began: f64,
    seconds: f64,
    work: usize,
}

impl<'m> Deadline<'m> {
    /// The deadline so many `seconds` from now.
    pub fn new(clock: Clock, seconds: f64, monitor: Option<&'m dyn Monitor>) -> Self {
        Self { clock, monitor, began: clock(), seconds, work: 0 }
    }

    /// Counts some work, and now and then does what [`Self::look`] does.
    #[inline]
    pub fn check(&mut self, work: usize) -> Result<()> {
        self.work += work + 1;
        if self.work < WORK_PER_LOOK {
            return Ok(());
        }
        self.work = 0;
        self.look()
    }

    /// Fails if the time is up, or if the monitor cancels.
    pub fn look(&self) -> Result<()> {
        report(self.monitor, self.check_time()?)
    }

    /// The share of the time that is spent. It fails if that is all.
    pub fn check_time(&self) -> Result<f64> {
        let (spent, seconds) = ((self.clock)() - self.began, self.seconds);
        if spent < seconds { Ok(spent / seconds) } else { Err(Error::TimedOut { seconds }) }
    }
}
