//! The outputs of one run, which are all written before any is put in place.

use std::fs::{self, File};
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};

use super::atomic::{Draft, cannot_write, check_not_held};
#[cfg(feature = "vectors")]
use super::geopackage::{Layer, Prepared};
use super::paths::{is_same_file, split_layer};
use crate::input::extension;
use crate::{Error, Progress, Result};

/// Files that are written but not yet in place. Dropping this discards them.
///
/// Collect several into one to commit them together, with one transaction for each GeoPackage.
#[derive(Default)]
#[must_use = "the files appear only on `commit`"]
pub struct Staged {
    drafts: Vec<Draft>,
    /// The sidecars of the rasters that are replaced.
    pub(super) stale: Vec<PathBuf>,
    /// Each GeoPackage, with its new layers.
    #[cfg(feature = "vectors")]
    packages: Vec<(PathBuf, Vec<Layer>)>,
}

impl Staged {
    /// Refuses a path that could not be written, without touching it.
    pub fn check(path: &Path) -> Result<()> {
        let path = split_layer(path).0;
        Draft::create(path).map_err(|cause| cannot_write(path, &cause))?;
        // A GeoPackage is changed in place, so others may have it open.
        if extension(path) == "gpkg" { Ok(()) } else { check_not_held(path) }
    }

    /// Has `write` fill a file that will be committed to `path`.
    pub(crate) fn add(
        &mut self,
        path: &Path,
        write: impl FnOnce(&File) -> Result<()>,
    ) -> Result<()> {
        self.drafts.extend(Draft::write(path, write)?);
        Ok(())
    }

    /// Adds layers that will be committed to the GeoPackage at `path`.
    #[cfg(feature = "vectors")]
    pub(super) fn add_layers(&mut self, path: &Path, mut layers: Vec<Layer>) {
        match self.packages.iter_mut().find(|(other, _)| is_same_file(path, other)) {
            Some((_, earlier)) => earlier.append(&mut layers),
            None => self.packages.push((path.into(), layers)),
        }
    }

    /// Puts the files in place, over any that are there. A GeoPackage keeps its other layers.
    pub fn commit(self) -> Result<()> {
        self.commit_with(&Progress::default())
    }

    /// The same, unless `progress` cancels it, which leaves every file as it was.
    pub fn commit_with(mut self, progress: &Progress) -> Result<()> {
        // Whatever needs room on the disk comes before the first change.
        #[cfg(feature = "vectors")]
        let packages = self.packages.iter().map(|it| Prepared::new(&it.0, &it.1, progress));
        #[cfg(feature = "vectors")]
        let packages = packages.collect::<Result<Vec<_>>>()?;
        self.drafts.iter_mut().try_for_each(Draft::link)?;
        let replaced = self.drafts.iter().map(Draft::target);
        replaced.chain(self.stale.iter().map(PathBuf::as_path)).try_for_each(check_not_held)?;
        progress.written(1, 1)?;

        #[cfg(feature = "vectors")]
        packages.into_iter().try_for_each(Prepared::commit)?;
        self.drafts.into_iter().try_for_each(Draft::replace)?;
        self.stale.iter().try_for_each(|path| match fs::remove_file(path) {
            Err(cause) if cause.kind() != NotFound => {
                Err(Error::os("remove", &path.display().to_string(), &cause))
            }
            _ => Ok(()),
        })
    }
}

impl FromIterator<Self> for Staged {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.drafts.extend(part.drafts);
            all.stale.extend(part.stale);
            #[cfg(feature = "vectors")]
            part.packages.into_iter().for_each(|(path, layers)| all.add_layers(&path, layers));
        }
        all
    }
}
