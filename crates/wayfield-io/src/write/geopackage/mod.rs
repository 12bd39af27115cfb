//! Writes layers of features to a GeoPackage, which is an SQLite database.
//!
//! A new one is built in memory, and written like any other output. One that exists is changed in
//! place, in one transaction, since it may be large and other programs may have it open.

mod layer;
mod replace;
mod systems;
mod update;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use rusqlite::{Connection, MAIN_DB};

pub(super) use self::layer::Layer;
pub(super) use self::update::Update;
use super::atomic::Draft;
use crate::vector::geopackage::journals;
use crate::{Progress, Result};

/// Writes a new GeoPackage.
pub(super) fn write(layers: &[Layer], progress: &Progress, mut out: impl Write) -> Result<()> {
    let mut database = Connection::open_in_memory()?;
    database.execute_batch("BEGIN")?;
    layer::create_tables(&database)?;
    layers.iter().try_for_each(|layer| layer.insert(&database, &layer.name.text, progress))?;
    database.execute_batch("COMMIT")?;
    Ok(out.write_all(&database.serialize(MAIN_DB)?)?)
}

/// Layers that are on the disk, but not yet part of their GeoPackage.
pub(super) struct Prepared<'a> {
    path: &'a Path,
    layers: &'a [Layer],
    progress: &'a Progress,
    pending: Pending,
}

enum Pending {
    Update(Update),
    /// A new file. A device or a pipe has no draft, and is written already.
    New(Option<Draft>),
}

impl<'a> Prepared<'a> {
    pub fn new(path: &'a Path, layers: &'a [Layer], progress: &'a Progress) -> Result<Self> {
        let pending = match path.is_file() {
            true => Pending::Update(Update::prepare(path, layers, progress)?),
            false => Pending::New(Draft::write(path, |file: &File| write(layers, progress, file))?),
        };
        Ok(Self { path, layers, progress, pending })
    }

    pub fn commit(self) -> Result<()> {
        let draft = match self.pending {
            Pending::Update(update) => return update.commit(),
            Pending::New(None) => return Ok(()),
            Pending::New(Some(draft)) => draft,
        };
        // SQLite would play the journal of a deleted database into the new one.
        for journal in journals(draft.target()).iter().filter(|_| !self.path.exists()) {
            fs::remove_file(journal)?;
        }
        match draft.place_if_new()? {
            true => Ok(()),
            // Another run has made the file meanwhile.
            false => Update::prepare(self.path, self.layers, self.progress)?.commit(),
        }
    }
}
