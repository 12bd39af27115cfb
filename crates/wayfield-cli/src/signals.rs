//! Keeps signals from ending the command at a bad moment.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use wayfield_io::{Progress, Result};

/// Makes a write past `ulimit -f` an error, like any other on a full disk. By default it kills.
pub fn survive_file_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::new(false)))?;
    Ok(())
}

/// Runs `work`, which Ctrl-C cancels so that it can undo its changes. Only then does the signal end
/// the process.
pub fn cancelling(work: impl FnOnce(&Progress) -> Result<()>) -> Result<()> {
    let (caught, is_over) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
        flag::register_conditional_default(signal, Arc::clone(&is_over))?;
    }
    let seen = Arc::clone(&caught);
    let result = work(&Progress::new(move |_, _| match seen.load(SeqCst) {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    }));
    is_over.store(true, SeqCst);
    if let signal @ 1.. = caught.load(SeqCst) {
        low_level::emulate_default_handler(signal as i32)?;
    }
    result
}
