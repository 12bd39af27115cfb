//! The files beside a raster that is written. Readers obey them, so those of an earlier raster must
//! go with it. But `NAME.prj` or `NAME.wld` stays if it may serve another file of that name,
//! or if there was no earlier raster.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::format::Format;
use super::paths::{is_same_file, resolved};
use crate::input::{Files, extension, world_file_extensions};
use crate::read::table::may_have_column;
use crate::text::Text;
use crate::vector::wkt_table;
use crate::{Coordinates, Error, Map, Result};

/// What GDAL adds to a raster's whole name for its metadata, its mask and its overviews.
const SUFFIXES: [&str; 7] =
    ["aux.xml", "aux", "msk", "msk.aux.xml", "msk.ovr", "ovr", "ovr.aux.xml"];
/// The usual extensions of rasters that may have a world file, or Erdas overviews in `NAME.aux`.
const IMAGES: [&str; 9] = ["tif", "tiff", "png", "jpg", "jpeg", "jp2", "gif", "bmp", "pgm"];
/// The extensions of files that have neither. A file with any other extension may be a raster.
const NO_IMAGES: &str = "asc aux cpg csv dbf geojson gpkg json npy pgw prj shp shx tfw txt yaml";
/// The extensions of files that keep their reference system in `NAME.prj`.
const PRJ_USERS: [&str; 9] = ["asc", "shp", "bil", "bip", "bsq", "flt", "grd", "sdat", "xyz"];
/// The first bytes of an Erdas `.aux` file. Other programs use that extension too.
const ERDAS: &[u8] = b"EHFA";

/// What writing a file does beside it.
#[derive(Default)]
pub(super) struct Sidecars {
    /// The `.prj` files to write, each with its text.
    pub written: Vec<(PathBuf, String)>,
    /// The files to remove.
    pub stale: Vec<PathBuf>,
}

impl Sidecars {
    /// Refuses an output that would be misread through, or would change, another file's sidecar.
    pub fn of(map: &Map, path: &Path, format: Format) -> Result<Self> {
        let mut sidecars = Self::default();
        let is_raster = matches!(format, Format::Tif | Format::Asc | Format::Png);
        if is_raster && (path.is_file() || !path.exists()) {
            // Readers look beside the name that they open, which is a link or its target.
            let target = path.is_symlink().then(|| resolved(path));
            for name in [path].into_iter().chain(target.as_deref()) {
                sidecars.add(map, &Namesakes::of(name), format)?;
            }
        }
        Ok(sidecars)
    }

    fn add(&mut self, map: &Map, beside: &Namesakes, format: Format) -> Result<()> {
        let own = beside.raster.extension().unwrap_or_default().to_string_lossy();
        for suffix in SUFFIXES {
            let ending = if own.is_empty() { suffix.into() } else { format!("{own}.{suffix}") };
            // Only a raster whose name differs in letter case can have a claim to these.
            let has_twin = beside.other_file(&[&own]).is_some();
            let exact = beside.raster.with_extension(&ending);
            self.stale.extend(beside.find(&ending).filter(|it| !has_twin || *it == exact));
        }
        if beside.raster.exists() && beside.other_image(|_| true).is_none() {
            let is_erdas = |path: &PathBuf| {
                Files::default().open(path).is_ok_and(|input| input.head.starts_with(ERDAS))
            };
            self.stale.extend(beside.find("aux").filter(is_erdas));
        }
        match format {
            Format::Asc if Format::of_path(beside.raster) == Some(format) => {
                self.add_prj(map, beside)
            }
            Format::Asc => Ok(()),
            _ => self.add_world_files(beside, format == Format::Tif && map.coordinates().is_some()),
        }
    }

    /// A raster that `is_placed` by its own transform is read without any world file.
    fn add_world_files(&mut self, beside: &Namesakes, is_placed: bool) -> Result<()> {
        for ending in world_file_extensions(&extension(beside.raster)) {
            let user = beside.other_image(|it| world_file_extensions(it).any(|it| it == ending));
            for world_file in beside.find(&ending) {
                if user.is_none() && beside.raster.exists() {
                    self.stale.push(world_file);
                } else if !is_placed {
                    return Err(shared(&world_file, user, beside.raster));
                }
            }
        }
        Ok(())
    }

    fn add_prj(&mut self, map: &Map, beside: &Namesakes) -> Result<()> {
        let prj = beside.raster.with_extension("prj");
        let crs = map.coordinates().and_then(Coordinates::reference_system);
        let text = crs.and_then(|crs| crs.wkt()).map(|wkt| wkt + "\n");
        let old = Vec::from_iter(beside.find("prj"));
        let differs = |path: &&PathBuf| text.is_none() || fs::read_to_string(path).ok() != text;
        let is_new = text.is_some() && old.is_empty();
        if let Some(changed) = old.iter().find(differs).or(is_new.then_some(&prj)) {
            let user = beside.other_file(&PRJ_USERS).or_else(|| beside.placed_text());
            if user.is_some() || !(is_new || beside.raster.exists()) {
                return Err(shared(changed, user, beside.raster));
            }
        }
        let is_rewritten = |path: &Path| text.is_some() && is_same_file(path, &prj);
        self.stale.extend(old.iter().filter(|path| differs(path) && !is_rewritten(path)).cloned());
        if !self.written.iter().any(|(path, _)| is_same_file(path, &prj)) {
            self.written.extend(text.map(|text| (prj, text)));
        }
        Ok(())
    }
}

fn shared(sidecar: &Path, user: Option<PathBuf>, raster: &Path) -> Error {
    let help = if user.is_some() { "" } else { ", or delete the sidecar if no file needs it" };
    let user = user.map_or("whatever it was written for".into(), |it| it.display().to_string());
    let (sidecar, raster) = (sidecar.display(), raster.display());
    Error::invalid(format!("{raster} would have to share {sidecar} with {user}"))
        .help(format!("choose another name{help}"))
}

/// The files in a raster's folder whose names start as its own does, in any letter case.
struct Namesakes<'p> {
    raster: &'p Path,
    listed: Vec<PathBuf>,
}

impl<'p> Namesakes<'p> {
    fn of(raster: &'p Path) -> Self {
        let prefix = |path: &Path| path.file_prefix().map(OsStr::to_ascii_lowercase);
        let mut listed = Files::default().siblings(raster);
        listed.retain(|path| prefix(path) == prefix(raster));
        Self { raster, listed }
    }

    /// The files that have the raster's name with this extension.
    fn find(&self, ending: &str) -> impl Iterator<Item = PathBuf> + use<> {
        // A very large folder is not listed in full, so the usual spellings are tried too.
        let usual = [ending, &ending.to_uppercase()].map(|it| self.raster.with_extension(it));
        let is_alike = |it: &&PathBuf| it.as_os_str().eq_ignore_ascii_case(&usual[0]);
        let mut found = Vec::from_iter(self.listed.iter().filter(is_alike).cloned());
        for path in usual {
            // Where letter case is ignored, each spelling leads to the same file.
            if path.is_file() && !found.iter().any(|it| is_same_file(it, &path)) {
                found.push(path);
            }
        }
        found.sort();
        found.into_iter().filter(|path| path.is_file())
    }

    /// Another file of this name that may be a raster, with an extension that `is_wanted`.
    fn other_image(&self, is_wanted: impl Fn(&str) -> bool) -> Option<PathBuf> {
        let listed = self.listed.iter().filter(|path| path.file_stem() == self.raster.file_stem());
        let own = Vec::from_iter(world_file_extensions(&extension(self.raster)));
        let endings = listed.map(|path| extension(path)).chain(IMAGES.map(String::from));
        endings
            .filter(|it| {
                is_wanted(it) && !own.contains(it) && NO_IMAGES.split(' ').all(|no| no != it)
            })
            .find_map(|ending| self.other_file(&[&ending]))
    }

    /// A text of this name that is in the system of `NAME.prj`: a table of WKT, or an Esri grid.
    fn placed_text(&self) -> Option<PathBuf> {
        let is_placed =
            |name: &str| wkt_table::COLUMNS.contains(&name) || name.starts_with("ncols");
        ["csv", "tsv", "txt", "wkt"].into_iter().flat_map(|it| self.find(it)).find(|path| {
            let start = Files::default().open(path).and_then(|it| Text::decode(it.name, it.head));
            start.is_ok_and(|it| may_have_column(&it, is_placed))
        })
    }

    /// A file other than the raster that has its name with one of these extensions.
    fn other_file(&self, endings: &[&str]) -> Option<PathBuf> {
        let mut found = endings.iter().flat_map(|ending| self.find(ending));
        found.find(|path| !is_same_file(path, self.raster))
    }
}
