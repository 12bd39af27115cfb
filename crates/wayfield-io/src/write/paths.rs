//! What an output's path stands for: a layer of a GeoPackage, the target of a link, or a file that
//! also has another name.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::Builder;

use crate::input::folder;
use crate::system::identity;

/// The most symbolic links that are followed, as on Linux.
const MOST_LINKS: usize = 40;

/// Splits `FILE.gpkg:LAYER`. The layer's name may hold any character, even a colon or a slash.
pub(super) fn split_layer(path: &Path) -> (&Path, Option<&str>) {
    const ENDING: &str = ".gpkg:";
    let split = |text: &str| {
        let lower = text.to_ascii_lowercase();
        // A file or a folder that exists may have such a name itself.
        let existing = || path.ancestors().find(|it| it.exists()).map(|it| it.as_os_str().len());
        let mut colons = lower.match_indices(ENDING).map(|(at, _)| at + ENDING.len() - 1);
        colons.find(|&colon| existing().is_none_or(|length| colon >= length))
    };
    match path.to_str().and_then(|text| Some((text, split(text)?))) {
        Some((text, colon)) => (Path::new(&text[..colon]), Some(&text[colon + 1..])),
        None => (path, None),
    }
}

/// The canonical path of a file, which need not exist yet, even at the end of a link.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let follow = |path: &PathBuf| Some(folder(path).join(fs::read_link(path).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    let last = chain.take(MOST_LINKS).last().unwrap_or_default();
    let by_folder = || Some(fs::canonicalize(folder(&last)).ok()?.join(last.file_name()?));
    fs::canonicalize(path).ok().or_else(by_folder).unwrap_or(last)
}

/// Whether two paths name one file, through links of either kind. It need not exist yet.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    if let (Some(one), Some(other)) = (identity(one), identity(other)) {
        return one.key == other.key;
    }
    let (one, other) = (resolved(one), resolved(other));
    let name = |path: &Path| path.file_name().map(|it| it.to_string_lossy().to_lowercase());
    let differ_in_case = one.parent() == other.parent() && name(&one) == name(&other);
    one == other || (differ_in_case && ignores_case(folder(&one)))
}

/// Whether `a.csv` and `A.csv` are one file in this folder, as is usual on Windows and macOS.
fn ignores_case(folder: &Path) -> bool {
    hidden().tempfile_in(folder).is_ok_and(|trial| {
        trial.path().file_name().is_some_and(|it| folder.join(it.to_ascii_uppercase()).exists())
    })
}

/// Makes temporary files.
pub(super) fn hidden() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".wayfield-");
    builder
}
