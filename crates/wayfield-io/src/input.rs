//! A file, or standard input, opened far enough to tell its format.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use crate::text::Text;
use crate::{Error, ErrorKind, Result};

/// Enough of a file for every signature that we know.
const HEAD: u64 = 32;

pub(crate) struct Input {
    /// What messages call it.
    pub name: String,
    /// None for standard input.
    pub path: Option<PathBuf>,
    pub len: u64,
    /// All of the content, or only its start if `rest` holds the remainder.
    head: Vec<u8>,
    rest: Option<File>,
}

impl Input {
    /// Opens a file; `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            let mut head = Vec::new();
            let name = "standard input";
            io::stdin().read_to_end(&mut head).map_err(|e| Error::os("read", name, &e))?;
            return Self::checked(name.into(), None, head.len() as u64, head, None);
        }
        let name = path.display().to_string();
        let failed = |e| Error::os("read", &name, &e);
        let file = File::open(path).map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        // A pipe has no length and cannot be read twice, so it is taken whole.
        let wanted = if metadata.is_file() { HEAD } else { u64::MAX };
        let mut head = Vec::new();
        (&file).take(wanted).read_to_end(&mut head).map_err(failed)?;
        let len = metadata.len().max(head.len() as u64);
        Self::checked(name, Some(path.into()), len, head, metadata.is_file().then_some(file))
    }

    fn checked(
        name: String,
        path: Option<PathBuf>,
        len: u64,
        head: Vec<u8>,
        rest: Option<File>,
    ) -> Result<Self> {
        if head.is_empty() {
            return Err(Error::invalid(format!("{name} is empty")));
        }
        Ok(Self { name, path, len, head, rest })
    }

    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// The extension in lower case, or nothing.
    pub fn extension(&self) -> String {
        self.path.as_deref().map(extension).unwrap_or_default()
    }

    /// The path, if it can be opened again and read at any offset.
    pub fn seekable_path(&self) -> Option<&Path> {
        self.rest.as_ref().and(self.path.as_deref())
    }

    pub fn into_reader(self) -> Box<dyn Read> {
        let head = Cursor::new(self.head);
        match self.rest {
            Some(rest) => Box::new(head.chain(rest)),
            None => Box::new(head),
        }
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        if let Some(mut rest) = self.rest {
            rest.read_to_end(&mut self.head).map_err(|e| Error::os("read", &self.name, &e))?;
        }
        Ok(self.head)
    }

    pub fn into_text(self) -> Result<Text> {
        Text::decode(self.name.clone(), self.into_bytes()?)
    }
}

/// A path's extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The text of a file that belongs with `path`, such as a `.prj`, if there is one.
pub(crate) fn sidecar(path: &Path, extension: &str) -> Result<Option<(PathBuf, Text)>> {
    for extension in [extension.to_owned(), extension.to_uppercase()] {
        let path = path.with_extension(extension);
        match Input::open(&path) {
            Ok(input) => return Ok(Some((path, input.into_text()?))),
            // It is absent, or empty.
            Err(e)
                if matches!(
                    e.kind(),
                    ErrorKind::Os(io::ErrorKind::NotFound) | ErrorKind::Invalid
                ) => {}
            Err(e) => return Err(e),
        }
    }
    Ok(None)
}
