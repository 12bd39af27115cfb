//! Keeps signals from ending the command at a bad moment. Handlers cannot be taken back, so each is
//! installed once for the process. If that fails, the signal acts as it does on any other command.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use wayfield_io::{Progress, Result};

/// The number of the signal that is held back, or 0, and whether signals end the process at once.
static STATE: LazyLock<(Arc<AtomicUsize>, Arc<AtomicBool>)> = LazyLock::new(|| {
    let (caught, ends_at_once) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(true)));
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_conditional_default(signal, Arc::clone(&ends_at_once))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&caught), signal as usize));
    }
    (caught, ends_at_once)
});

/// Makes a write past `ulimit -f` an error, like any other on a full disk. By default it kills.
pub fn survive_file_size_limit() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::new(false)));
    });
}

/// Runs `work`, which Ctrl-C cancels so that it can undo its changes. Only then does the signal end
/// the process.
pub fn cancelling(work: impl FnOnce(&Progress) -> Result<()>) -> Result<()> {
    let (caught, ends_at_once) = &*STATE;
    ends_at_once.store(false, SeqCst);
    let result = work(&Progress::new(|_, _| match caught.load(SeqCst) {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    }));
    ends_at_once.store(true, SeqCst);
    if let signal @ 1.. = caught.load(SeqCst) {
        low_level::emulate_default_handler(signal as i32)?;
    }
    result
}
