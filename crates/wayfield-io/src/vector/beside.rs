//! Reads the files that go with a vector file, and differ from it only in their extension.

use std::path::Path;

use crate::error::{ErrorKind, Result};
use crate::input::{Files, Input};

/// Opens the file beside `path` that has this extension, if there is one.
pub(super) fn open_beside(path: &Path, extension: &str, files: &Files) -> Result<Option<Input>> {
    let paths = [extension, &extension.to_uppercase()].map(|it| path.with_extension(it));
    paths.iter().find(|path| files.exists(path)).map(|path| files.open(path)).transpose()
}

/// Does the same for a short text. An empty file says as little as a missing one.
pub(super) fn text_beside(path: &Path, extension: &str, files: &Files) -> Result<Option<String>> {
    match open_beside(path, extension, files) {
        Err(error) if error.kind() == ErrorKind::Invalid => Ok(None),
        Ok(Some(input)) if input.head.trim_ascii().is_empty() => Ok(None),
        input => input?.map(|input| Ok(input.into_text()?.as_str().trim().into())).transpose(),
    }
}
