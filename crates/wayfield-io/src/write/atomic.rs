//! Files that appear whole or not at all: written beside their place, then renamed into it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use crate::{Error, ErrorKind, Result};

/// Files that are written but not yet in place. Dropping this discards them.
#[derive(Default)]
#[must_use = "the files appear only on `commit`"]
pub struct Staged(Vec<Draft>);

struct Draft {
    file: File,
    /// Where it will be.
    target: PathBuf,
    /// Where it is. On Linux it has no name, so that even a killed process leaves nothing.
    temporary: Option<TempPath>,
}

impl Staged {
    /// Refuses a path that could not be written, without touching it.
    pub fn check(path: &Path) -> Result<()> {
        Draft::create(path).map(drop).map_err(|cause| cannot_write(path, &cause))
    }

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
            temporary
                .and_then(|path| Ok(path.persist(&target)?))
                .map_err(|cause| cannot_write(&target, &cause))
        })
    }
}

impl Draft {
    /// None for a device or a pipe, which must be written directly.
    fn create(path: &Path) -> io::Result<Option<Self>> {
        let existing = match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(metadata) if !metadata.is_file() => return Ok(None),
            Ok(metadata) if metadata.permissions().readonly() => {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            other => other.ok(),
        };
        // A link keeps pointing where it did.
        let target = if existing.is_some() { fs::canonicalize(path)? } else { path.into() };
        fs::metadata(folder(&target))?;
        let (file, temporary) = match unnamed::create(folder(&target)) {
            Ok(file) => (file, None),
            Err(_) => {
                let (file, path) =
                    hidden().make_in(folder(&target), |path| File::create_new(path))?.into_parts();
                (file, Some(path))
            }
        };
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

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Error::os("write", &path.display().to_string(), cause)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, TempPath, io};

    const OPEN_FILES: &str = "/proc/self/fd";

    pub fn create(folder: &Path) -> io::Result<File> {
        std::fs::metadata(OPEN_FILES)?;
        Ok(rustix::fs::open(
            folder,
            OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC,
            Mode::from(0o666),
        )?
        .into())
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
