//! Makes files appear whole or not at all. Each is written as a temporary file in the same folder,
//! and then renamed.

use std::fs::{self, File};
use std::io;
use std::io::ErrorKind::{AlreadyExists, IsADirectory, NotFound, PermissionDenied};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::paths::{hidden, resolved};
use crate::input::folder;
use crate::{Error, ErrorKind, Result, system};

/// A file that is not yet in place. Dropping it discards it.
pub(super) struct Draft {
    file: File,
    /// The path that it will have. A symbolic link stays, and its target is replaced.
    target: PathBuf,
    /// Its temporary path. On Linux it has none, so that even a killed process leaves nothing.
    temporary: Option<TempPath>,
}

impl Draft {
    /// Creates the temporary file. Returns `None` for a device or a pipe, which is written directly.
    pub fn create(path: &Path) -> io::Result<Option<Self>> {
        let existing = match fs::metadata(path) {
            Ok(it) if it.is_dir() => return Err(IsADirectory.into()),
            Ok(it) if !it.is_file() => return Ok(None),
            Ok(it) if it.permissions().readonly() => return Err(PermissionDenied.into()),
            Err(cause) if cause.kind() != NotFound => return Err(cause),
            other => other.ok(),
        };
        let target = if path.is_symlink() { resolved(path) } else { path.into() };
        let folder = folder(&target);
        fs::metadata(folder)?;
        let (file, temporary) = unnamed::create(folder).map(|file| (file, None)).or_else(|_| {
            let (file, path) = hidden().make_in(folder, |it| File::create_new(it))?.into_parts();
            io::Result::Ok((file, Some(path)))
        })?;
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Some(Self { file, target, temporary }))
    }

    /// Has `write` fill the draft for `path`, or else the device or the pipe itself.
    pub fn write(path: &Path, write: impl FnOnce(&File) -> Result<()>) -> Result<Option<Self>> {
        let failed = |cause| cannot_write(path, &cause);
        let draft = Self::create(path).map_err(failed)?;
        let written = match &draft {
            Some(draft) => write(&draft.file),
            None => write(&File::create(path).map_err(failed)?),
        };
        written.map(|()| draft).map_err(|error| in_output(error, path))
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Gives the draft a temporary name, which may fail on a full disk.
    pub fn link(&mut self) -> Result<()> {
        self.temporary = Some(self.take_name()?);
        Ok(())
    }

    /// Puts the file in place, over any that is there.
    pub fn replace(mut self) -> Result<()> {
        let name = self.take_name()?;
        drop(self.file);
        rename(name, &self.target).map_err(|cause| cannot_write(&self.target, &cause))
    }

    /// Puts the file in place unless one is there, and tells whether it did.
    pub fn place_if_new(mut self) -> Result<bool> {
        let name = self.take_name()?;
        drop(self.file);
        let placed = match name.persist_noclobber(&self.target) {
            Err(failure) if failure.error.kind() == AlreadyExists => return Ok(false),
            // Some file systems can rename only over whatever is there.
            Err(failure) => rename(failure.path, &self.target),
            Ok(()) => Ok(()),
        };
        placed.map(|()| true).map_err(|cause| cannot_write(&self.target, &cause))
    }

    fn take_name(&mut self) -> Result<TempPath> {
        let link = || unnamed::link(&self.file, folder(&self.target));
        let name = self.temporary.take().map_or_else(link, Ok);
        name.map_err(|cause| cannot_write(&self.target, &cause))
    }
}

/// Names the output in an error that the system gave.
pub(super) fn in_output(error: Error, path: &Path) -> Error {
    match error.kind() {
        ErrorKind::Os(_) => error.in_file(&path.display().to_string()),
        _ => error,
    }
}

/// Unlike `TempPath::persist`, this takes long paths on Windows, and replaces a file that is being read.
fn rename(mut name: TempPath, target: &Path) -> io::Result<()> {
    fs::rename(&name, target).map(|()| name.disable_cleanup(true))
}

/// Refuses a file that another program keeps from being replaced.
pub(super) fn check_not_held(path: &Path) -> Result<()> {
    if path.is_file() && system::is_held_open(path) { Err(in_use(path)) } else { Ok(()) }
}

pub(super) fn in_use(path: &Path) -> Error {
    let why = format!("cannot write {}: it is in use", path.display());
    Error::new(ErrorKind::Os(io::ErrorKind::ResourceBusy), why)
        .help("close it where it is open, or choose another name")
}

pub(super) fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::os("write", &path.display().to_string(), cause)
}

/// Files that have no name until they are linked into a folder, which only Linux offers.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, TempPath, io};

    const OPEN_FILES: &str = "/proc/self/fd";

    pub fn create(folder: &Path) -> io::Result<File> {
        std::fs::metadata(OPEN_FILES)?;
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        Ok(rustix::fs::open(folder, flags, Mode::from(0o666))?.into())
    }

    pub fn link(file: &File, folder: &Path) -> io::Result<TempPath> {
        let open = format!("{OPEN_FILES}/{}", file.as_raw_fd());
        let link =
            |path: &Path| Ok(rustix::fs::linkat(CWD, &open, CWD, path, AtFlags::SYMLINK_FOLLOW)?);
        Ok(super::hidden().make_in(folder, link)?.into_temp_path())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, TempPath, io};

    pub fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<TempPath> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
