//! Changes a GeoPackage in place, in one transaction, under SQLite's own locks.

use std::fs;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::layer::{self, Layer};
use super::replace::{OldLayer, unregister};
use crate::system::{identity, is_open_in_this_process};
use crate::vector::geopackage::journals;
use crate::write::atomic::{cannot_write, in_output, in_use};
use crate::write::layer_name::LayerName;
use crate::write::paths::resolved;
use crate::{Error, Progress, Result};

/// How long another program may keep the file locked, as in GDAL.
const PATIENCE: Duration = Duration::from_secs(5);
/// How long each try for the lock takes, and so how long cancelling may take.
const ONE_TRY: Duration = Duration::from_millis(20);

/// With foreign keys on, dropping a table would delete rows of others. The cache never spills, so
/// that the file is not touched until the whole change is known to fit.
const BEGIN: &str = "PRAGMA foreign_keys = OFF; PRAGMA cache_spill = 2000000000; BEGIN EXCLUSIVE";

/// An open transaction. Dropping it leaves the file as it was.
pub(in crate::write) struct Update {
    database: Connection,
    /// The name that messages use.
    file: String,
}

impl Update {
    /// Refuses a file that could not take this layer, and changes nothing.
    pub fn check(path: &Path, layer: &LayerName, progress: &Progress) -> Result<()> {
        let Self { database, file } = Self::begin(path, progress)?;
        OldLayer::find(&database, layer, &file).map(drop)
    }

    /// Adds or replaces the layers, and writes them to the disk.
    pub fn prepare(path: &Path, layers: &[Layer], progress: &Progress) -> Result<Self> {
        let update = Self::begin(path, progress)?;
        let database = &update.database;
        let write = || {
            for layer in layers {
                let insert = |table: &str| {
                    unregister(database, table)?;
                    layer.insert(database, table, progress)
                };
                match OldLayer::find(database, &layer.name, &update.file)? {
                    Some(old) => old.replace(database, &update.file, insert)?,
                    None => insert(&layer.name.text)?,
                }
            }
            let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
            check_size(database.query_row(size, [], |row| row.get::<_, i64>(0))? as u64)?;
            Ok(database.cache_flush()?)
        };
        write().map_err(|error| in_output(error, path))?;
        Ok(update)
    }

    pub fn commit(self) -> Result<()> {
        self.database
            .execute_batch("COMMIT")
            .map_err(|cause| Error::from(cause).in_file(&self.file))
    }

    /// Locks the file, and makes sure that it has the tables for layers of features.
    fn begin(path: &Path, progress: &Progress) -> Result<Self> {
        let file = path.display().to_string();
        let metadata = fs::metadata(path).map_err(|cause| cannot_write(path, &cause))?;
        if metadata.permissions().readonly() {
            return Err(cannot_write(path, &io::ErrorKind::PermissionDenied.into()));
        }
        check_size(metadata.len()).map_err(|cause| cannot_write(path, &cause))?;
        let not_one = || {
            Error::invalid(format!("{file} is not a GeoPackage, so it cannot take a layer"))
                .help("delete it, or choose another name")
        };
        let deadline = Instant::now() + PATIENCE;
        let database = loop {
            match lock(&resolved(path)) {
                Ok(Some(database)) => break database,
                Ok(None) if Instant::now() < deadline => progress.written(0, 1)?,
                Ok(None) => return Err(in_use(path)),
                Err(cause) if cause.sqlite_error_code() == Some(ErrorCode::NotADatabase) => {
                    return Err(not_one());
                }
                Err(cause) => return Err(Error::from(cause).in_file(&file)),
            }
        };
        let has_tables = || {
            // SQLite takes a file of one byte for an empty database.
            let is_blank = metadata.len() != 1 && layer::is_blank(&database)?;
            let is_geopackage = is_blank || database.table_exists(None, "gpkg_contents")?;
            is_geopackage.then(|| layer::create_tables(&database)).transpose()
        };
        has_tables().map_err(|error| error.in_file(&file))?.ok_or_else(not_one)?;
        Ok(Self { database, file })
    }
}

/// Begins a transaction. Returns `None` if the file is in use.
fn lock(path: &Path) -> rusqlite::Result<Option<Connection>> {
    // On Unix, locks belong to a process. So ours would not keep out another copy of SQLite in it, such
    // as Python's or GDAL's, and each would take the other's journal for an abandoned one.
    if journals(path).iter().any(|journal| is_open_in_this_process(journal)) {
        std::thread::sleep(ONE_TRY);
        return Ok(None);
    }
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    database.busy_timeout(ONE_TRY)?;
    // Each hard link has a journal of its own, so no other program may have such a file open.
    let mode = if identity(path).is_some_and(|it| it.links > 1) { "EXCLUSIVE" } else { "NORMAL" };
    match database.execute_batch(&format!("PRAGMA locking_mode = {mode}; {BEGIN}")) {
        Err(cause) if cause.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => Ok(None),
        begun => begun.map(|()| Some(database)),
    }
}

/// Refuses a size past `ulimit -f`. There even rolling back would fail.
fn check_size(bytes: u64) -> io::Result<()> {
    #[cfg(unix)]
    let limit = rustix::process::getrlimit(rustix::process::Resource::Fsize).current;
    #[cfg(not(unix))]
    let limit = None;
    match limit.is_some_and(|limit: u64| bytes > limit) {
        true => Err(io::ErrorKind::FileTooLarge.into()),
        false => Ok(()),
    }
}
