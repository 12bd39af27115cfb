//! Opens a file, standard input or bytes in memory, and reads enough to tell the format.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use wayfield::Layer;

use crate::coordinates::Coordinates;
use crate::input_log::InputLog;
use crate::text::Text;
use crate::{Error, Result, system};

/// This many bytes hold the signature of every format that we know, and the header of a table.
const HEAD: u64 = 16 << 10;

/// Bare WebAssembly has no files, and the readers of XML and of encodings would bloat its module.
pub(crate) const HAS_FILES: bool = cfg!(not(target_os = "unknown"));

/// Where files are read from. The default is the file system.
///
/// ```
/// use wayfield_io::{Files, Map, Options};
///
/// let mut options = Options::default();
/// options.files = Files::in_memory([("level.txt", b"S.#\n...\n")]);
/// options.map = Some("level.txt".into());
/// assert_eq!(Map::read(&options)?.grid().shape().cols, 3);
/// # Ok::<(), wayfield_io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// The only files that there are, if they are all in memory.
    memory: Option<Arc<HashMap<PathBuf, Vec<u8>>>>,
    /// Objects of a language binding, which go by names as files do.
    pub(crate) supplied: Arc<HashMap<PathBuf, Supplied>>,
    /// What has been read from the file system.
    pub(crate) log: InputLog,
}

/// An object that a language binding gives in place of a file.
#[derive(Debug)]
#[cfg_attr(not(feature = "bindings"), allow(dead_code))]
pub enum Supplied {
    /// The content of a file.
    Bytes(Vec<u8>),
    /// A raster that is decoded already.
    Raster {
        /// Its values.
        layer: Layer<'static>,
        /// Where it lies.
        coordinates: Option<Coordinates>,
        /// Whether it holds true and false.
        is_mask: bool,
        /// Whether its values are known to be in metres.
        in_metres: bool,
    },
}

impl Files {
    /// Makes these named contents the only files that are read. A file that goes with another, such
    /// as a `.prj` file or the image of a ROS map, is looked for among them too.
    pub fn in_memory(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Vec<u8>>)>,
    ) -> Self {
        let files = files.into_iter().map(|(name, bytes)| (key(name.as_ref()), bytes.into()));
        Self { memory: Some(Arc::new(files.collect())), ..Self::default() }
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.supplied.contains_key(path)
            || self
                .memory
                .as_ref()
                .map_or_else(|| path.exists(), |files| files.contains_key(&key(path)))
    }

    /// Splits `FILE:LAYER`, unless all of it is the name of a file.
    pub(crate) fn split<'s>(&self, source: &'s Path) -> (&'s Path, Option<&'s str>) {
        let text = source.to_str().filter(|_| !self.exists(source)).unwrap_or_default();
        let mut splits =
            system::colons(text).map(|at| (Path::new(&text[..at]), Some(&text[at + 1..])));
        splits.find(|(path, _)| self.exists(path)).unwrap_or((source, None))
    }

    /// Opens a file. On the file system, `-` is standard input.
    pub(crate) fn open(&self, path: &Path) -> Result<Input> {
        let is_stdin = self.memory.is_none() && path == Path::new("-");
        let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
        let mut head = Vec::new();
        let mut read = || match (&self.memory, self.supplied.get(path)) {
            (_, Some(Supplied::Bytes(bytes))) => {
                Ok(((&bytes[..]).read_to_end(&mut head)? as u64, None))
            }
            _ if is_stdin => {
                // The shell may have opened a file for it.
                system::stdin_path().inspect(|path| self.log.add(path, None));
                io::stdin().read_to_end(&mut head).map(|len| (len as u64, None))
            }
            (Some(files), _) => {
                let mut bytes = &files.get(&key(path)).ok_or(io::ErrorKind::NotFound)?[..];
                Ok((bytes.read_to_end(&mut head)? as u64, None))
            }
            (None, _) => {
                let file = File::open(path)?;
                self.log.add(path, None);
                let metadata = file.metadata()?;
                // A pipe has no length and cannot be read twice, so it is taken whole.
                let wanted = if metadata.is_file() { HEAD } else { u64::MAX };
                let len = (&file).take(wanted).read_to_end(&mut head)? as u64;
                Ok((len.max(metadata.len()), metadata.is_file().then_some(file)))
            }
        };
        let (len, rest) = read().map_err(|cause| Error::os("read", &name, &cause))?;
        if head.is_empty() {
            return Err(Error::invalid(format!("{name} is empty")));
        }
        let (path, log) = ((!is_stdin).then(|| path.into()), self.log.clone());
        Ok(Input { name, path, len, head, rest, log, unpacked: None })
    }

    /// Lists files in the folder of `path`. As in GDAL, a very large folder is not listed in full.
    pub(crate) fn siblings(&self, path: &Path) -> Vec<PathBuf> {
        const MOST: usize = 1000;
        if let Some(files) = &self.memory {
            return files.keys().take(MOST).cloned().collect();
        }
        let entries = folder(path).read_dir().into_iter().flatten().take(MOST).flatten();
        entries.map(|entry| path.with_file_name(entry.file_name())).collect()
    }
}

/// Returns a path without any leading `./`, so that each file in memory has one name.
fn key(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).into()
}

/// An open file, of which at least the start has been read.
pub(crate) struct Input {
    /// The name that messages use.
    pub name: String,
    /// The path, unless this is standard input.
    pub path: Option<PathBuf>,
    pub len: u64,
    /// All of the content, or only its start if `rest` holds the remainder.
    pub head: Vec<u8>,
    pub rest: Option<File>,
    /// Where a reader adds the layer that it takes from the file.
    pub log: InputLog,
    /// The files that go with it, if it was taken out of an archive.
    pub unpacked: Option<Files>,
}

impl Input {
    /// Content that has no files beside it.
    pub fn of_bytes(name: String, head: Vec<u8>) -> Self {
        let (path, rest, log, unpacked) = Default::default();
        Self { name, path, len: head.len() as u64, head, rest, log, unpacked }
    }

    /// Its extension, as [`extension`] gives it.
    pub fn extension(&self) -> String {
        self.path.as_deref().map(extension).unwrap_or_default()
    }

    /// Tells whether it is a zip archive, as workbooks are too, or is a damaged one.
    pub fn is_zip(&self) -> bool {
        matches!(self.head[..], [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
            || (matches!(&*self.extension(), "zip" | "kmz" | "xlsx" | "ods")
                && self.is_binary()
                && !self.is_old_workbook())
    }

    /// Tells whether it is in the container of Excel 97, which also holds encrypted workbooks.
    pub fn is_old_workbook(&self) -> bool {
        self.head.starts_with(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
    }

    /// Tells whether its start has bytes that no text has, even in UTF-16.
    pub fn is_binary(&self) -> bool {
        let is_code = |pair: &[u8]| matches!(pair, [1..=8 | 14..=25, _] | [0, 0]);
        !matches!(self.head[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
            && self.start().windows(2).any(is_code)
    }

    /// The ASCII characters at its start, whatever its encoding, from the first that is not blank.
    pub fn ascii_start(&self) -> String {
        let ascii = self.start().iter().filter(|byte| (1..128).contains(*byte));
        ascii.skip_while(|byte| byte.is_ascii_whitespace()).map(|&byte| char::from(byte)).collect()
    }

    /// The name of its outermost element, without any prefix, if it starts as XML does.
    pub fn xml_root(&self) -> Option<String> {
        let start = self.ascii_start();
        let mut tag = start.strip_prefix('<')?;
        while tag.starts_with(['?', '!']) {
            let end = if tag.starts_with("!--") { "-->" } else { ">" };
            tag = tag.split_once(end)?.1.trim_start().strip_prefix('<')?;
        }
        let (name, _) = tag.split_once(|c: char| c.is_whitespace() || c == '>' || c == '/')?;
        name.rsplit(':').next().map(Into::into)
    }

    fn start(&self) -> &[u8] {
        &self.head[..self.head.len().min(HEAD as usize)]
    }

    pub fn into_reader(self) -> Box<dyn Read> {
        let head = Cursor::new(self.head);
        if let Some(rest) = self.rest { Box::new(head.chain(rest)) } else { Box::new(head) }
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

/// Returns a path's extension in lower case, which is empty if it has none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Returns the extensions that GDAL tries for a raster's world file: for `tif`, they are `tfw`, `tifw`
/// and `wld`.
pub(crate) fn world_file_extensions(own: &str) -> impl Iterator<Item = String> + use<> {
    let short = String::from_iter(own.chars().take(1).chain(own.chars().last()).chain(['w']));
    let jpeg = own.starts_with("jp").then(|| "jpw".into());
    [short, format!("{own}w")].into_iter().chain(jpeg).chain(["wld".into()])
}

/// Returns the folder that a file is in.
pub(crate) fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Returns the error for a job whose cargo feature is off.
pub(crate) fn missing_feature(feature: &str) -> Error {
    Error::invalid(format!("this needs the cargo feature '{feature}' of wayfield-io"))
}
