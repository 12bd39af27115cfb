//! Reads the placemarks of KML, with those of the files that it links to inside a KMZ archive.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::features::{Attribute, Features};
use super::kml_geometry::geometry;
use super::xml_features::{Values, XmlFeatures};
use crate::error::{Result, quoted};
use crate::input::{Files, Input};
use crate::layer_choice::{choose, is_called};
use crate::text::Text;
use crate::xml::{Element, Xml};
use crate::{memory, number};

/// How many files deep links are followed. It bounds the recursion.
const MAX_LINK_DEPTH: usize = 3;

/// Reads the placemarks in the folders of this name, or else all of them.
pub(super) fn read(input: Input, folder: Option<&str>) -> Result<Features> {
    let name = input.name.clone();
    let mut reader = KmlReader { archive: input.unpacked.clone(), ..KmlReader::default() };
    reader.file(input)?;
    let KmlReader { features, mut folders, notes, .. } = reader;
    folders.retain(|(name, rows)| !name.is_empty() && !rows.is_empty());
    let mut seen = HashSet::new();
    let layers =
        Vec::from_iter(folders.iter().map(|it| it.0.clone()).filter(|it| seen.insert(it.clone())));
    let mut features = Features { notes, ..features.finish() };
    let Some(wanted) = folder else { return Ok(Features { folders: layers, ..features }) };
    choose(&name, "folder", &layers, folder)?;
    let mut is_kept = memory::filled(false, features.rows.len())?;
    for (_, rows) in folders.into_iter().filter(|(name, _)| is_called(name, wanted)) {
        is_kept[rows].fill(true);
    }
    let mut is_kept = is_kept.into_iter();
    features.rows.retain(|_| is_kept.next() == Some(true));
    Ok(features)
}

#[derive(Default)]
struct KmlReader {
    features: XmlFeatures,
    /// The name of each folder, document and link, and the features in it.
    folders: Vec<(String, Range<usize>)>,
    /// The type that a schema gives to each field.
    types: HashMap<String, String>,
    notes: Vec<String>,
    /// The files that links may lead to, those that were read, and those that are being read.
    archive: Option<Files>,
    visited: HashSet<PathBuf>,
    open: Vec<PathBuf>,
}

impl KmlReader {
    fn file(&mut self, input: Input) -> Result<()> {
        let path = input.path.clone().unwrap_or_else(|| input.name.as_str().into());
        self.visited.insert(path.clone());
        self.open.push(path);
        let text = Text::decode_xml(input.name.clone(), input.into_bytes()?)?;
        Xml::read(&text, |xml, root| match root.name() {
            "kml" | "Document" | "Folder" | "Placemark" => self.item(xml, root),
            _ => Err(root.error("this is not KML")),
        })?;
        self.open.pop();
        Ok(())
    }

    fn item(&mut self, xml: &mut Xml, item: &Element) -> Result<()> {
        match item.name() {
            "Placemark" => self.placemark(xml, item)?,
            "kml" | "Document" | "Folder" | "NetworkLink" | "Link" | "Url" | "Schema" => {
                let (index, first) = (self.folders.len(), self.features.count);
                memory::push(&mut self.folders, Default::default())?;
                while let Some(child) = xml.child(item)? {
                    match child.name() {
                        "name" => self.folders[index].0 = xml.text(&child)?,
                        _ => self.item(xml, &child)?,
                    }
                }
                self.folders[index].1 = first..self.features.count;
            }
            "SimpleField" => {
                self.types.extend(item.attribute("name")?.zip(item.attribute("type")?))
            }
            "href" => self.follow(&xml.text(item)?, item)?,
            _ => {}
        }
        Ok(())
    }

    /// Reads the file that a link names, if it is in the same archive. Nothing else is ever opened.
    fn follow(&mut self, href: &str, link: &Element) -> Result<()> {
        let own = self.open.last().map_or(Path::new(""), PathBuf::as_path);
        let path = own.with_file_name(href);
        match self.archive.clone().filter(|archive| archive.exists(&path)) {
            Some(_) if self.visited.contains(&path) => Ok(()),
            Some(_) if self.open.len() > MAX_LINK_DEPTH => {
                Err(link.error(format!("the links are nested over {MAX_LINK_DEPTH} deep")))
            }
            Some(archive) => self.file(archive.open(&path)?),
            None => {
                let note =
                    format!("{}: its link to {} was not followed", own.display(), quoted(href));
                memory::push(&mut self.notes, note)
            }
        }
    }

    fn placemark(&mut self, xml: &mut Xml, placemark: &Element) -> Result<()> {
        let (mut shape, mut values) = (None, Values::new());
        while let Some(child) = xml.child(placemark)? {
            match child.name() {
                name @ ("name" | "description" | "address") => {
                    values.push((name.into(), Attribute::Text(xml.text(&child)?)));
                }
                "ExtendedData" => self.add_data(xml, &child, &mut values)?,
                _ => {
                    if let Some(found) = geometry(xml, &child)?
                        && shape.replace(found).is_some()
                    {
                        let help = "put them in a MultiGeometry";
                        return Err(child.error("the placemark has two geometries").help(help));
                    }
                }
            }
        }
        self.features.push(shape, values)
    }

    /// Adds the values in `ExtendedData`: with a schema, without one, or in elements of their own.
    fn add_data(&self, xml: &mut Xml, parent: &Element, values: &mut Values) -> Result<()> {
        while let Some(child) = xml.child(parent)? {
            let named = |it: &Element| {
                it.attribute("name")?.ok_or_else(|| it.error("this value has no name"))
            };
            let name = match child.name() {
                "SchemaData" | "Data" => {
                    self.add_data(xml, &child, values)?;
                    continue;
                }
                "displayName" | "SimpleArrayData" => continue,
                "SimpleData" => named(&child)?,
                "value" if parent.name() == "Data" => named(parent)?,
                own => own.into(),
            };
            let text = xml.text(&child)?;
            let typed = match self.types.get(&name).map(String::as_str) {
                Some("int" | "uint" | "short" | "ushort") => {
                    text.parse().ok().map(Attribute::Integer)
                }
                Some("float" | "double") => number::finite(&text).map(Attribute::Real),
                Some("bool") if ["1", "true"].contains(&&*text) => Some(Attribute::Bool(true)),
                Some("bool") if ["0", "false"].contains(&&*text) => Some(Attribute::Bool(false)),
                _ => None,
            };
            memory::push(values, (name, typed.unwrap_or(Attribute::Text(text))))?;
        }
        Ok(())
    }
}
