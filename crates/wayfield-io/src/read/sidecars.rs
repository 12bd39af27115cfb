//! Reads the files that GDAL looks for beside a raster, and names in a note those that it cannot.
//!
//! An `.aux.xml` file overrides what the raster says. A world file only places a raster that has no
//! transform. An `.msk` file is a TIFF that is 0 where the raster has no data.

use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use super::numbers::Numbers;
use super::raster::{Content, InputFormat, Raster};
use crate::coordinates::Crs;
use crate::encoding::Encoding;
use crate::input::{HAS_FILES, Input, extension, world_file_extensions};
use crate::text::Text;
use crate::{Coordinates, ErrorKind, Options, Result, memory, number};

/// What is known about one band besides its samples. A reader fills in what its own file says.
pub(super) struct Metadata<'a> {
    pub encoding: Encoding,
    pub transform: Option<[f64; 6]>,
    pub crs: Option<Crs>,
    pub notes: Vec<String>,
    /// The raster's path, unless it comes from standard input.
    path: Option<&'a Path>,
    /// The band's number, from 0.
    band: usize,
    options: &'a Options,
    /// Some of the files in the raster's folder, for finding one whose name is in another case.
    siblings: Vec<PathBuf>,
}

impl<'a> Metadata<'a> {
    pub fn new(path: Option<&'a Path>, band: usize, options: &'a Options) -> Self {
        let path = path.filter(|_| HAS_FILES);
        let siblings = path.map(|path| options.files.siblings(path)).unwrap_or_default();
        let (encoding, transform, crs, notes) = Default::default();
        Self { encoding, transform, crs, notes, path, band, options, siblings }
    }

    /// Reads the files beside a GeoTIFF or an image, but for its mask.
    pub fn read_sidecars(&mut self) -> Result<()> {
        if !HAS_FILES {
            return Ok(());
        }
        let is_placed = self.transform.is_some();
        self.read_aux_xml(true)?;
        if self.transform.is_none() {
            self.read_world_file()?;
        }
        if !is_placed || self.crs.is_none() {
            self.note_unread("tab", b"!table");
        }
        if self.transform.is_some() && self.crs.is_none() {
            self.note_unread("xml", b"");
            self.note_unread("prj", b"");
        }
        Ok(())
    }

    /// Reads the files beside an `.asc` grid. GDAL takes only a scale and a unit from its `.aux.xml`.
    pub fn read_asc_sidecars(&mut self) -> Result<()> {
        if !HAS_FILES {
            return Ok(());
        }
        self.crs = self.read_text("prj")?.map(|text| Crs::parse(text.as_str()));
        self.read_aux_xml(false)
    }

    /// Returns `numbers` with nodata wherever an `.msk` file says so.
    pub fn apply_mask_file(&mut self, numbers: Numbers) -> Result<Numbers> {
        if !HAS_FILES {
            return Ok(numbers);
        }
        let Some(input) = self.open(&self.added("msk"))? else { return Ok(numbers) };
        let name = input.name.clone();
        self.masked(input, &numbers).map_err(|error| error.in_file(&name))
    }

    #[cfg(feature = "gis")]
    fn masked(&self, mask: Input, numbers: &Numbers) -> Result<Numbers> {
        use super::tiff::{Band, damaged, open};
        let file = open(mask)?;
        let band = Band::new(&file, file.ifd(0).map_err(damaged)?, self.band, self.options)?;
        band.apply_as_mask(numbers, self.options)
    }

    #[cfg(not(feature = "gis"))]
    fn masked(&self, _: Input, _: &Numbers) -> Result<Numbers> {
        Err(crate::input::missing_feature("gis"))
    }

    /// Notes the nodata of an image that is read as a map, where only dark pixels are blocked.
    pub fn note_unused_nodata(&mut self) {
        self.note_unread(&self.added("msk"), b"");
        if let Some(nodata) = self.encoding.nodata.first() {
            self.notes
                .push(format!("its nodata value, {nodata}, does not count in a map of walls"));
        }
    }

    pub fn into_raster(self, format: InputFormat, content: Content) -> Result<Raster> {
        let Self { mut encoding, transform, crs, notes, .. } = self;
        let coordinates = transform.map(|it| Coordinates::with_crs(it, crs)).transpose()?;
        let vertical_unit = coordinates.as_ref().and_then(Coordinates::height_unit);
        encoding.vertical_unit = encoding.vertical_unit.or(vertical_unit);
        Ok(Raster { coordinates, encoding, notes, ..Raster::new(format, content) })
    }

    /// Reads GDAL's `.aux.xml` file. Unless it `overrides_all`, only its scale and unit count.
    fn read_aux_xml(&mut self, overrides_all: bool) -> Result<()> {
        let Some(text) = self.read_text(&self.added("aux.xml"))? else {
            self.note_unread("aux", b"EHFA");
            self.note_unread(&self.added("aux"), b"EHFA");
            return Ok(());
        };
        memory::check(64 * text.as_str().len())?;
        let document = Document::parse(text.as_str().trim_start()).map_err(|cause| {
            text.error(format!("this is not valid XML: {cause}")).help("correct it, or delete it")
        })?;
        let (root, number) = (document.root_element(), (self.band + 1).to_string());
        let is_own =
            |node: &Node| is(*node, "PAMRasterBand") && node.attribute("band") == Some(&number);
        let band = root.children().find(is_own);
        let wrong = |name: &str| text.error(format!("its {name} is not valid"));
        let number = |name| {
            let parse = |value| number::parse_any_mark(value).ok_or_else(|| wrong(name));
            band.and_then(|band| child_text(band, name)).map(parse).transpose()
        };
        if let (scale, offset) = (number("Scale")?, number("Offset")?)
            && scale.or(offset).is_some()
        {
            (self.encoding.scale, self.encoding.offset) =
                (scale.unwrap_or(1.0), offset.unwrap_or(0.0));
        }
        if let Some(unit) = band.and_then(|band| child_text(band, "UnitType")) {
            self.encoding.unit = Some(unit.into());
        }
        if !overrides_all {
            return Ok(());
        }
        if let Some(nodata) = number("NoDataValue")? {
            self.encoding.nodata = vec![nodata];
        }
        // ArcGIS keeps its reference system in a node of its own, which GDAL prefers.
        let esri = root.descendants().find(|node| is(*node, "SpatialReference"));
        if let Some(crs) = esri.and_then(|it| child_text(it, "WKT")).or(child_text(root, "SRS")) {
            (self.crs, self.encoding.vertical_unit) = (Some(Crs::parse(crs)), None);
        }
        if let Some(terms) = child_text(root, "GeoTransform") {
            let terms: Option<Vec<f64>> = terms.split(',').map(number::finite).collect();
            let Some(&[c, a, b, f, d, e]) = terms.as_deref() else {
                return Err(wrong("GeoTransform"));
            };
            self.transform = Some([a, b, c, d, e, f]);
        }
        if root.descendants().any(|node| is(node, "GCPList") || is(node, "SourceGCPs")) {
            self.notes.push(format!("the control points in {} were not used", text.name));
        }
        Ok(())
    }

    /// Reads a world file, such as `.tfw`, `.tifw` or `.wld`. It places the first cell's centre.
    fn read_world_file(&mut self) -> Result<()> {
        for extension in world_file_extensions(&self.path.map(extension).unwrap_or_default()) {
            let Some(text) = self.read_text(&extension)? else { continue };
            // A line may end in a remark, and remarks may follow the numbers.
            let words = text.lines().filter_map(|line| line.split_whitespace().next());
            let numbers = words.map(number::parse_any_mark).enumerate();
            let numbers = numbers.filter(|(line, number)| *line < 6 || number.is_some());
            let numbers: Option<Vec<f64>> = numbers.take(7).map(|(_, number)| number).collect();
            let Some(&[a, d, b, e, x, y]) = numbers.as_deref() else {
                return Err(text.error("a world file has six numbers, one to a line"));
            };
            // In GDAL's order, so that the corner is the same to the last bit.
            self.transform = Some([a, b, x - a / 2.0 - b / 2.0, d, e, y - d / 2.0 - e / 2.0]);
            break;
        }
        Ok(())
    }

    /// Notes a file that we do not read, if it is there and starts with this signature.
    fn note_unread(&mut self, extension: &str, signature: &[u8]) {
        let Ok(Some(Input { name, head, .. })) = self.open(extension) else { return };
        if head.trim_ascii_start().to_ascii_lowercase().starts_with(&signature.to_ascii_lowercase())
        {
            let help = "if it places the raster or gives its nodata, save both as one GeoTIFF";
            self.notes.push(format!("{name} was not read; {help}"));
        }
    }

    /// Returns the extension of a file that adds `suffix` to the raster's whole name.
    fn added(&self, suffix: &str) -> String {
        let own = self.path.and_then(Path::extension).map(|own| own.to_string_lossy());
        own.map_or(suffix.into(), |own| format!("{own}.{suffix}"))
    }

    fn read_text(&mut self, extension: &str) -> Result<Option<Text>> {
        self.open(extension)?.map(Input::into_text).transpose()
    }

    /// Opens the file that has the raster's name with this extension, in any letter case. Returns
    /// `None` if it is absent, or with a note if it is empty.
    fn open(&mut self, extension: &str) -> Result<Option<Input>> {
        let (Some(path), files) = (self.path, &self.options.files) else { return Ok(None) };
        let usual = [extension, &extension.to_uppercase()].map(|it| path.with_extension(it));
        let is_alike = |it: &&PathBuf| it.as_os_str().eq_ignore_ascii_case(&usual[0]);
        let found = usual.iter().find(|path| files.exists(path));
        let Some(found) = found.or(self.siblings.iter().find(is_alike)) else { return Ok(None) };
        match files.open(found) {
            Err(error) if error.kind() == ErrorKind::Invalid => {
                self.notes.push(format!("{} is empty", found.display()));
                Ok(None)
            }
            input => input.map(Some),
        }
    }
}

fn is(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

/// Returns the text of the child of this name, unless it is blank.
fn child_text<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let text = node.children().find(|child| is(*child, name))?.text()?.trim();
    (!text.is_empty()).then_some(text)
}
