//! Reads zip archives, within a bound on what they may unpack to.

use std::fmt::Display;
use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use zip::ZipArchive;

use crate::error::{Error, Result, quoted};
use crate::input::{Files, Input, extension};
use crate::layer_choice::choose;
use crate::memory;
use crate::message::listed;

/// Any archive may unpack to this many bytes. An SRTM tile of open sea packs 26 MB into 25 kB.
const ALWAYS_ALLOWED: u64 = 128 << 20;
/// A large archive may unpack to this many times its size. Deflate can reach 1032.
const MAX_RATIO: u64 = 100;

/// Where the name starts in the header before a file, and in its record in the directory.
const NAME_IN_HEADER: usize = 30;
const NAME_IN_RECORD: usize = 46;

pub(crate) struct Archive<'b> {
    zip: ZipArchive<Cursor<&'b [u8]>>,
    /// The path of each entry, with `/` between its folders.
    names: Vec<String>,
    limit: u64,
    unpacked: u64,
}

impl<'b> Archive<'b> {
    pub fn new(bytes: &'b [u8]) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        // The directory has no checksum. Damage to it could hide a file, such as a Shapefile's `.cpg`.
        let (mut names, mut last_record) = (Vec::new(), 0);
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index).map_err(damaged)?;
            let header = bytes.get(file.header_start() as usize..).unwrap_or_default();
            if !header.get(NAME_IN_HEADER..).is_some_and(|it| it.starts_with(file.name_raw())) {
                return Err(damaged("its directory does not match its files"));
            }
            last_record = last_record.max(file.central_header_start() as usize);
            memory::push(&mut names, file.name().map_err(damaged)?.replace('\\', "/"))?;
        }
        if is_followed_by_record(&bytes[last_record..]) {
            return Err(damaged("its directory has more files than it says"));
        }
        let limit = ALWAYS_ALLOWED.max(MAX_RATIO * bytes.len() as u64);
        Ok(Self { zip, names, limit, unpacked: 0 })
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    /// Tells whether this is an `.xlsx` or `.ods` file, or another document of their suites.
    pub fn is_office_document(&self) -> bool {
        self.has("[Content_Types].xml") || self.has("content.xml")
    }

    /// Unpacks the file of this name, if there is one.
    pub fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        let index = self.names.iter().position(|own| own == name);
        index.map(|index| self.read_at(index)).transpose()
    }

    /// Checks the size and the checksum of every file, before another library unpacks them.
    pub fn verify(&mut self) -> Result<()> {
        (0..self.names.len()).try_for_each(|index| self.unpack(index, |_| Ok(io::sink())).map(drop))
    }

    /// Opens the one file that has one of `extensions`, or else the one that `wanted` names, as
    /// `NAME` or `NAME:LAYER`. Returns it with the layer that is left to choose.
    pub fn open<'w>(
        &mut self,
        archive: &str,
        extensions: &[&str],
        wanted: Option<&'w str>,
    ) -> Result<(Input, Option<&'w str>)> {
        let (name, (chosen, layer)) =
            match self.main_kml(archive).filter(|_| extensions.contains(&"kml")) {
                Some(main) => (archive.into(), (main.into(), wanted)),
                None => {
                    let choice = self.choose(archive, extensions, wanted)?;
                    (format!("{archive}:{}", choice.0), choice)
                }
            };
        let (stem, ending) = chosen.rsplit_once('.').unwrap_or((&chosen, ""));
        let stem = format!("{}.", stem.to_lowercase());
        let mut files = Vec::new();
        for index in 0..self.names.len() {
            let name = self.names[index].to_lowercase();
            // One KML file may link to any other.
            let may_be_linked = ending.eq_ignore_ascii_case("kml") && name.ends_with(".kml");
            if name.starts_with(&stem) || may_be_linked {
                files.push((format!("{archive}/{}", self.names[index]), self.read_at(index)?));
            }
        }
        let files = Files::in_memory(files);
        let input = files.open(format!("{archive}/{chosen}").as_ref())?;
        Ok((Input { name, unpacked: Some(files), ..input }, layer))
    }

    /// Lists the files with one of these extensions, but not those that macOS adds.
    fn files_with(&self, extensions: &[&str]) -> Vec<&str> {
        self.files().filter(|name| extensions.contains(&&*extension(name.as_ref()))).collect()
    }

    fn files(&self) -> impl Iterator<Item = &str> {
        let is_litter = |part: &str| part == "__MACOSX" || part.starts_with("._");
        let names = self.names.iter().map(String::as_str);
        names.filter(move |name| !name.ends_with('/') && !name.split('/').any(is_litter))
    }

    /// A KMZ file stands for its `doc.kml`, or else for its first KML file.
    fn main_kml(&self, archive: &str) -> Option<&str> {
        let found = self.files_with(&["kml"]);
        let first = found.first().filter(|_| extension(archive.as_ref()) == "kmz");
        found.iter().find(|name| **name == "doc.kml").or(first).copied()
    }

    fn choose<'w>(
        &self,
        archive: &str,
        extensions: &[&str],
        wanted: Option<&'w str>,
    ) -> Result<(String, Option<&'w str>)> {
        let found = self.files_with(extensions);
        let has_layers = |name: &str| matches!(&*extension(name.as_ref()), "gpkg" | "kml" | "gpx");
        if found.is_empty() {
            let (kinds, names) = (extensions.join(", ."), listed(self.files()));
            let why = format!("the archive has no file of the kinds .{kinds}; it has {names}");
            return Err(Error::invalid(why).help("unpack it, and give the file itself"));
        }
        let (name, layer) = match wanted.and_then(|wanted| wanted.split_once(':')) {
            Some((name, layer)) => (Some(name), Some(layer)),
            None => (wanted, None),
        };
        // A file goes by its path, by its name, or by either without the extension.
        let is_called = |own: &str, name: &str| {
            let (own, name) = (own.to_lowercase(), name.to_lowercase());
            [Path::new(&own), &Path::new(&own).with_extension("")]
                .iter()
                .any(|it| it.ends_with(&name))
        };
        let called =
            Vec::from_iter(found.iter().filter(|own| name.is_some_and(|it| is_called(own, it))));
        match (&called[..], &found[..]) {
            ([only], _) => Ok(((**only).into(), layer)),
            ([], [only]) if has_layers(only) => Ok(((*only).into(), wanted)),
            _ => choose(archive, "file", &found, name).map(|index| (found[index].into(), layer)),
        }
    }

    fn read_at(&mut self, index: usize) -> Result<Vec<u8>> {
        self.unpack(index, |size| {
            // Its reader takes a copy.
            memory::check(size.saturating_mul(2))?;
            Ok(memory::with_capacity(size)?)
        })
    }

    /// Writes a file to what `start` makes, once the size that it claims is known to be allowed.
    fn unpack<W: Write>(&mut self, index: usize, start: impl Fn(usize) -> Result<W>) -> Result<W> {
        let name = quoted(&self.names[index]);
        if self.zip.by_index_raw(index).map_err(damaged)?.encrypted() {
            return Err(Error::invalid(format!("{name} needs a password")).help("unpack it first"));
        }
        let file = self.zip.by_index(index).map_err(|cause| {
            Error::invalid(format!("cannot unpack {name}: {cause}")).help("unpack it first")
        })?;
        let size = file.size();
        self.unpacked = self.unpacked.saturating_add(size);
        if self.unpacked > self.limit {
            let (size, limit) = (self.unpacked >> 20, self.limit >> 20);
            let why = format!("it would unpack to {size} MB or more, over the limit of {limit} MB");
            return Err(Error::invalid(why).help("if that is right, unpack it, or save it as CSV"));
        }
        let mut out = start(size.try_into().unwrap_or(usize::MAX))?;
        // The checksum is tested on reading past the end.
        match io::copy(&mut file.take(size + 1), &mut out) {
            Ok(copied) if copied == size => Ok(out),
            Ok(_) => Err(damaged(format!("{name} is not of the size that it claims"))),
            Err(cause) => Err(damaged(format!("{name}: {cause}"))),
        }
    }
}

/// Tells whether another record of the directory follows the one that starts these bytes.
fn is_followed_by_record(record: &[u8]) -> bool {
    // The lengths of its name, its extra field and its comment.
    let lengths = record.get(28..34).unwrap_or_default().as_chunks().0;
    let length: usize = lengths.iter().map(|&it| usize::from(u16::from_le_bytes(it))).sum();
    record.get(NAME_IN_RECORD + length..).is_some_and(|next| next.starts_with(b"PK\x01\x02"))
}

fn damaged(cause: impl Display) -> Error {
    Error::invalid(format!("the file is damaged or cut short: {cause}"))
}
