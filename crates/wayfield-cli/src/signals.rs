//! Keeps signals from ending the command at a bad moment. Handlers cannot be taken back, so each is
//! installed once for the process. If that fails, the signal acts as it does on any other command.

use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use wayfield_io::Result;

/// The number of the signal that is held back, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
/// Whether signals end the process at once. Its first use installs the handlers.
static ENDS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let ends_at_once = Arc::new(AtomicBool::new(true));
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_conditional_default(signal, Arc::clone(&ends_at_once))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize));
    }
    ends_at_once
});

/// Makes a write past `ulimit -f` an error, like any other on a full disk. By default it kills.
pub fn survive_file_size_limit() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::new(false)));
    });
}

/// Whether a signal is held back, so that the work should stop.
pub fn is_caught() -> bool {
    CAUGHT.load(SeqCst) != 0
}

/// Runs `work`, which asks [`is_caught`] and then undoes its changes. Only then does the signal end
/// the process.
pub fn cancelling(work: impl FnOnce() -> Result<()>) -> Result<()> {
    let ended_at_once = ENDS_AT_ONCE.swap(false, SeqCst);
    let result = work();
    ENDS_AT_ONCE.store(ended_at_once, SeqCst);
    if let signal @ 1.. = CAUGHT.load(SeqCst) {
        low_level::emulate_default_handler(signal as i32)?;
    }
    result
}

/// Runs `work`, which writes `files`. Only on Linux does an unfinished file vanish with the process,
/// so elsewhere Ctrl-C lets `work` remove it, unless a pipe or a device might hold that up for ever.
pub fn writing<'p>(
    mut files: impl Iterator<Item = &'p Path>,
    work: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let may_block = |path: &Path| path.metadata().is_ok_and(|it| !it.is_file());
    if cfg!(target_os = "linux") || files.any(may_block) { work() } else { cancelling(work) }
}
