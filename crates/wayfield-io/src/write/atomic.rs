//! Makes files appear whole or not at all. Each is written as a temporary file in the same folder,
//! and then renamed.

use std::fs::{self, File};
use std::io;
use std::io::ErrorKind::{IsADirectory, NotFound, PermissionDenied};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use crate::input::folder;
use crate::{Error, ErrorKind, Result};

/// Files that are written but not yet in place. Dropping this discards them.
#[derive(Default)]
#[must_use = "the files appear only on `commit`"]
pub struct Staged(Vec<Draft>);

struct Draft {
    file: File,
    /// The path that it will have.
    target: PathBuf,
    /// Its temporary path. On Linux it has none, so that even a killed process leaves nothing.
    temporary: Option<TempPath>,
}

impl Staged {
    /// Refuses a path that could not be written, without touching it.
    pub fn check(path: &Path) -> Result<()> {
        Draft::create(path).map(drop).map_err(|cause| cannot_write(path, &cause))
    }

    /// Has `write` fill a file that will be committed to `path`.
    pub(super) fn add(
        &mut self,
        path: &Path,
        write: impl FnOnce(&File) -> Result<()>,
    ) -> Result<()> {
        let failed = |cause| cannot_write(path, &cause);
        let written = match Draft::create(path).map_err(failed)? {
            Some(draft) => write(&draft.file).map(|()| self.0.push(draft)),
            None => write(&File::create(path).map_err(failed)?),
        };
        written.map_err(|error| match error.kind() {
            ErrorKind::Os(_) => error.in_file(&path.display().to_string()),
            _ => error,
        })
    }

    /// Puts the files in place, over any that are there.
    pub fn commit(self) -> Result<()> {
        self.0.into_iter().try_for_each(|Draft { file, target, temporary }| {
            let temporary = temporary.map_or_else(|| unnamed::link(&file, folder(&target)), Ok);
            drop(file);
            let renamed = temporary.and_then(|path| Ok(path.persist(&target)?));
            renamed.map_err(|cause| cannot_write(&target, &cause))
        })
    }
}

impl Draft {
    /// Creates the temporary file. Returns `None` for a device or a pipe, which is written directly.
    fn create(path: &Path) -> io::Result<Option<Self>> {
        let existing = match fs::metadata(path) {
            Ok(it) if it.is_dir() => return Err(IsADirectory.into()),
            Ok(it) if !it.is_file() => return Ok(None),
            Ok(it) if it.permissions().readonly() => return Err(PermissionDenied.into()),
            Err(cause) if cause.kind() != NotFound => return Err(cause),
            other => other.ok(),
        };
        // If the path is a symbolic link, replace the file that it points to.
        let target = if existing.is_some() { fs::canonicalize(path)? } else { path.into() };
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
}

fn hidden() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".wayfield-");
    builder
}

fn cannot_write(path: &Path, cause: &io::Error) -> Error {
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
