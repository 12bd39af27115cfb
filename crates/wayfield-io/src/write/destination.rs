//! Where an output goes, and what it may replace there.

use std::path::Path;

use super::format::{Format, Kind};
use super::layer_name::LayerName;
use super::paths::{is_same_file, split_layer};
use super::sidecars::Sidecars;
use super::staged::Staged;
use crate::{Error, Map, Result};

/// A file with its sidecars, or a layer of a GeoPackage.
pub(super) struct Destination<'p> {
    pub file: &'p Path,
    pub layer: Option<LayerName>,
    pub sidecars: Sidecars,
}

/// A whole file, or one layer of it.
type Part<'a> = (&'a Path, Option<&'a str>);

impl Map<'_> {
    /// Refuses outputs that cannot be written, that do not suit the map, or that would replace each
    /// other or anything that the map has read.
    pub fn check_outputs<'p>(
        &self,
        outputs: impl IntoIterator<Item = (&'p Path, Kind, Format)>,
    ) -> Result<()> {
        let mut earlier: Vec<Destination> = Vec::new();
        for (path, kind, format) in outputs {
            let new = Destination::new(self, path, kind, format)?;
            for part in new.written() {
                Staged::check(part.0)?;
                if earlier.iter().flat_map(Destination::changed).any(|it| overlap(it, part)) {
                    return Err(overwrites(part, "another output"));
                }
            }
            let is_removed = |&part: &Part| new.changed().any(|it| overlap(it, part));
            if let Some(part) = earlier.iter().flat_map(Destination::written).find(is_removed) {
                return Err(overwrites(part, "a file that goes with another output"));
            }
            #[cfg(feature = "vectors")]
            if let Some(layer) = new.layer.as_ref().filter(|_| new.file.is_file()) {
                super::geopackage::Update::check(new.file, layer, &self.options.progress)?;
            }
            earlier.push(new);
        }
        Ok(())
    }
}

impl<'p> Destination<'p> {
    /// Refuses a format that does not suit the map, and a path that would replace one of its inputs.
    pub fn new(map: &Map, path: &'p Path, kind: Kind, format: Format) -> Result<Self> {
        map.check_format(kind, format)?;
        let (file, layer) = match split_layer(path) {
            (file, given) if format == Format::Gpkg => (file, Some(LayerName::new(given, kind)?)),
            _ => (path, None),
        };
        let new = Self { file, layer, sidecars: Sidecars::of(map, file, format)? };
        let is_input = |&(file, layer): &Part| {
            // A GeoPackage is in the log twice: as a file, and with the layer that was read.
            let is_hit =
                |read: Part| layer.is_some() == read.1.is_some() && overlap((file, layer), read);
            file.is_file() && map.options.files.log.any(|file, layer| is_hit((file, layer)))
        };
        let refusal = new.changed().find(is_input).map(|part| overwrites(part, "an input"));
        refusal.map_or(Ok(new), Err)
    }

    fn written(&self) -> impl Iterator<Item = Part<'_>> {
        let own = (self.file, self.layer.as_ref().map(|layer| &*layer.text));
        [own].into_iter().chain(self.sidecars.written.iter().map(|(path, _)| (&**path, None)))
    }

    /// What is written or removed.
    fn changed(&self) -> impl Iterator<Item = Part<'_>> {
        self.written().chain(self.sidecars.stale.iter().map(|path| (&**path, None)))
    }
}

fn overlap(one: Part, other: Part) -> bool {
    let layers = one.1.zip(other.1);
    layers.is_none_or(|(one, other)| one.eq_ignore_ascii_case(other))
        && is_same_file(one.0, other.0)
}

fn overwrites((file, layer): Part, what: &str) -> Error {
    let file = file.display();
    let (name, help) = match layer {
        Some(layer) => {
            (format!("{file}:{layer}"), format!("name another layer, as in {file}:NAME"))
        }
        None => (file.to_string(), "choose another name".into()),
    };
    Error::invalid(format!("writing {name} would overwrite {what}")).help(help)
}
