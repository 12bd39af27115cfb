//! What Linux, macOS and Windows each answer differently about a file.

use std::io;
use std::path::{Component, Path, PathBuf};

pub(crate) use own::{identity, is_held_open};

/// What a file has in common with its other names, and with no other file.
pub(crate) struct Identity {
    pub key: [u64; 4],
    /// How many hard links it has.
    #[cfg_attr(not(feature = "vectors"), allow(dead_code))]
    pub links: u64,
}

/// Where the colons are that may come before a layer or a column, from the last to the first. On
/// Windows, that of a leading `C:` or `\\?\C:` is not one.
pub(crate) fn colons(source: &str) -> impl Iterator<Item = usize> {
    let drive_len = match cfg!(windows).then(|| Path::new(source).components().next()).flatten() {
        Some(Component::Prefix(prefix)) => prefix.as_os_str().len(),
        _ => 0,
    };
    source.rmatch_indices(':').map(|(at, _)| at).filter(move |&at| at >= drive_len)
}

/// The kind of an error. Windows has one more code for a pipe that nobody reads any longer.
pub(crate) fn error_kind(cause: &io::Error) -> io::ErrorKind {
    const ERROR_PIPE_NOT_CONNECTED: i32 = 233;
    let is_closed = cfg!(windows) && cause.raw_os_error() == Some(ERROR_PIPE_NOT_CONNECTED);
    if is_closed { io::ErrorKind::BrokenPipe } else { cause.kind() }
}

/// A path that leads to the file behind standard input, if the system has one.
pub(crate) fn stdin_path() -> Option<PathBuf> {
    // There `/dev/stdin` is no link, and counts as another file.
    #[cfg(target_vendor = "apple")]
    return rustix::fs::getpath(io::stdin()).ok()?.into_string().ok().map(PathBuf::from);
    #[cfg(not(target_vendor = "apple"))]
    cfg!(unix).then(|| "/dev/stdin".into())
}

/// Whether any descriptor of this process is for the file. Only Unix tells.
#[cfg(feature = "vectors")]
pub(crate) fn is_open_in_this_process(path: &Path) -> bool {
    // macOS may give these entries the device of `/dev`, so there only the inode is compared.
    let skipped = usize::from(cfg!(target_vendor = "apple"));
    let Some(file) = identity(path).filter(|_| cfg!(unix)) else { return false };
    let open = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    open.filter_map(|it| identity(&it.path())).any(|it| it.key[skipped..] == file.key[skipped..])
}

#[cfg(unix)]
mod own {
    use std::os::unix::fs::MetadataExt;

    use super::{Identity, Path};

    pub fn identity(path: &Path) -> Option<Identity> {
        let file = path.metadata().ok()?;
        Some(Identity { key: [file.dev(), file.ino(), 0, 0], links: file.nlink() })
    }

    pub fn is_held_open(_: &Path) -> bool {
        false
    }
}

#[cfg(windows)]
mod own {
    use std::fs::File;
    use std::os::windows::fs::OpenOptionsExt;

    use super::{Identity, Path};

    const DELETE: u32 = 0x1_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    pub fn identity(path: &Path) -> Option<Identity> {
        let handle = File::options().access_mode(0).open(path).ok()?;
        let file = winapi_util::file::information(&handle).ok()?;
        // Some network drives give every file the index 0.
        let index = Some(file.file_index()).filter(|&index| index != 0)?;
        let made = file.creation_time().unwrap_or(0);
        let key = [file.volume_serial_number(), index, made, file.file_size()];
        Some(Identity { key, links: file.number_of_links() })
    }

    /// Whether a program, such as Excel or QGIS, keeps the file from being replaced.
    pub fn is_held_open(path: &Path) -> bool {
        let opened = File::options().access_mode(DELETE).open(path);
        opened.is_err_and(|cause| cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION))
    }
}

#[cfg(not(any(unix, windows)))]
mod own {
    use super::{Identity, Path};

    pub fn identity(_: &Path) -> Option<Identity> {
        None
    }

    pub fn is_held_open(_: &Path) -> bool {
        false
    }
}
