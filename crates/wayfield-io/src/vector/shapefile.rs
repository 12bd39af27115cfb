//! Reads an Esri Shapefile, with the attributes and the reference system in the files beside it.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use geo_types::{
    Coord, Geometry, Line, LineString, MultiLineString, MultiPoint, MultiPolygon, Point, Polygon,
    Rect,
};
use shapefile::dbase::encoding::DynEncoding;
use shapefile::dbase::{self, CodePageMark, FieldIndex, FieldType, FieldValue};
use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, Shape, ShapeReader};

use super::features::{Attribute, Feature, Features};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::input::{Files, Input};
use crate::memory;
use crate::text::Text;

/// Where a `.dbf` file's header has the mark of its code page.
const CODE_PAGE_AT: usize = 29;

type Table = dbase::File<Cursor<Vec<u8>>>;

pub(super) fn read(input: Input, files: &Files) -> Result<Features> {
    let (name, path) = (input.name.clone(), input.path.clone().unwrap_or_default());
    let mut features = Features::default();
    let mut beside = |extension: &str| -> Result<Option<Vec<u8>>> {
        let Some(path) = find(files, &path, extension) else { return Ok(None) };
        features.files.push(path.clone());
        files.open(&path)?.into_bytes().map(Some)
    };
    let (index, table) = (beside("shx")?, beside("dbf")?);
    let mut text_beside = |extension| match beside(extension) {
        // An empty file says as little as a missing one.
        Err(error) if error.kind() == ErrorKind::Invalid => Ok(None),
        bytes => bytes?
            .map(|bytes| {
                Ok::<_, Error>(Text::decode(name.clone(), bytes)?.as_str().trim().to_owned())
            })
            .transpose(),
    };
    let (crs, label) = (text_beside("prj")?, text_beside("cpg")?);
    features.crs = crs;

    let mut table = table.map(|bytes| open_table(bytes, label.as_deref())).transpose()?;
    features.columns =
        table.iter().flat_map(Table::fields).map(|field| field.name().to_owned()).collect();
    if table.is_none() {
        features.notes.push(format!("{name} has no .dbf file beside it, and so no attributes"));
    }
    features.rows = rows(&name, input.into_bytes()?, index, table.as_mut())?;
    Ok(features)
}

fn find(files: &Files, path: &Path, extension: &str) -> Option<PathBuf> {
    let paths =
        [extension, &extension.to_uppercase()].map(|extension| path.with_extension(extension));
    paths.into_iter().find(|path| files.exists(path))
}

/// Opens the attributes, in the encoding that the `.cpg` file names, or else their own header.
fn open_table(bytes: Vec<u8>, label: Option<&str>) -> Result<Table> {
    let encoding = match (label, bytes.get(CODE_PAGE_AT).copied().unwrap_or(0)) {
        (Some(label), _) => [label, &format!("windows-{}", label.trim_start_matches("ANSI "))]
            .into_iter()
            .find_map(|label| encoding_rs::Encoding::for_label(label.as_bytes()))
            .map(|encoding| dbase::encoding::EncodingRs::from(encoding).into())
            .or_else(|| DynEncoding::from_name(label))
            .ok_or_else(|| {
                Error::invalid(format!(
                    "its .cpg file names the unknown encoding {}",
                    quoted(label)
                ))
            })?,
        (None, 0) => dbase::UnicodeLossy.into(),
        (None, mark) => CodePageMark::from(mark)
            .to_encoding()
            .filter(|_| CodePageMark::from(mark) != CodePageMark::Invalid)
            .unwrap_or_else(|| dbase::encoding::EncodingRs::from(encoding_rs::WINDOWS_1252).into()),
    };
    Table::open_with_encoding(Cursor::new(bytes), encoding).map_err(damaged_table)
}

fn damaged_table(cause: dbase::Error) -> Error {
    Error::invalid(format!("its .dbf file is damaged: {}", cause.kind()))
}

fn rows(
    name: &str,
    shapes: Vec<u8>,
    index: Option<Vec<u8>>,
    mut table: Option<&mut Table>,
) -> Result<Vec<Feature>> {
    // No feature takes more than a few times the memory of its bytes.
    memory::check(4 * shapes.len())?;
    let damaged = |cause| Error::invalid(format!("the Shapefile is damaged or cut short: {cause}"));
    let mut reader = match &index {
        Some(index) => ShapeReader::with_shx(Cursor::new(shapes), &index[..]),
        None => ShapeReader::new(Cursor::new(shapes)),
    }
    .map_err(damaged)?;
    // An edited file may hold its shapes in any order, so they are found by the index if possible.
    let shapes: Box<dyn Iterator<Item = _>> = match reader.shape_count() {
        Ok(count) => Box::new((0..count).map_while(|row| reader.read_nth_shape(row))),
        Err(_) => Box::new(reader.iter_shapes()),
    };
    let mut rows = Vec::new();
    for (row, shape) in shapes.enumerate() {
        let values =
            table.as_deref_mut().map_or(Ok(Some(Vec::new())), |table| attributes(table, row));
        let feature = values.and_then(|values| Ok((geometry(shape.map_err(damaged)?)?, values)));
        if let (geometry, Some(values)) =
            feature.map_err(|error| error.in_file(&format!("{name}, feature {row}")))?
        {
            memory::push(&mut rows, Feature::new(geometry, values.into_iter().enumerate()))?;
        }
    }
    Ok(rows)
}

/// The attributes of a row, or `None` if it is marked as deleted.
fn attributes(table: &mut Table, row: usize) -> Result<Option<Vec<Attribute>>> {
    let types: Vec<FieldType> = table.fields().iter().map(|field| field.field_type()).collect();
    let mut record =
        table.record(row).ok_or_else(|| Error::invalid("its .dbf file has too few rows"))?;
    if record.is_deleted().map_err(damaged_table)? {
        return Ok(None);
    }
    let value = |(column, field_type)| match record.read_field(FieldIndex(column)) {
        Ok(value) => Ok(attribute(value)),
        // GDAL writes a missing date as zeros, and memos are kept in yet another file.
        Err(_) if matches!(field_type, FieldType::Date | FieldType::Memo) => Ok(Attribute::Null),
        Err(cause) => Err(damaged_table(cause)),
    };
    types.into_iter().enumerate().map(value).collect::<Result<_>>().map(Some)
}

fn attribute(value: FieldValue) -> Attribute {
    match value {
        FieldValue::Character(Some(text)) | FieldValue::Memo(text) => Attribute::Text(text),
        FieldValue::Numeric(Some(number)) if number as i64 as f64 == number => {
            Attribute::Integer(number as i64)
        }
        FieldValue::Numeric(Some(number))
        | FieldValue::Double(number)
        | FieldValue::Currency(number) => Attribute::Real(number),
        // Going by way of its digits keeps 0.1 from becoming 0.10000000149.
        FieldValue::Float(Some(number)) => {
            number.to_string().parse().map_or(Attribute::Null, Attribute::Real)
        }
        FieldValue::Integer(number) => Attribute::Integer(number.into()),
        FieldValue::Logical(Some(truth)) => Attribute::Bool(truth),
        FieldValue::Date(Some(date)) => {
            Attribute::Text(format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day()))
        }
        _ => Attribute::Null,
    }
}

fn geometry(shape: Shape) -> Result<Option<Geometry>> {
    Ok(match shape {
        Shape::NullShape => None,
        Shape::Point(point) => Some(Point(position(&point)).into()),
        Shape::PointM(point) => Some(Point(position(&point)).into()),
        Shape::PointZ(point) => Some(Point(position(&point)).into()),
        Shape::Multipoint(shape) => points(shape.points()),
        Shape::MultipointM(shape) => points(shape.points()),
        Shape::MultipointZ(shape) => points(shape.points()),
        Shape::Polyline(shape) => lines(shape.parts()),
        Shape::PolylineM(shape) => lines(shape.parts()),
        Shape::PolylineZ(shape) => lines(shape.parts()),
        Shape::Polygon(shape) => polygon(shape.rings()),
        Shape::PolygonM(shape) => polygon(shape.rings()),
        Shape::PolygonZ(shape) => polygon(shape.rings()),
        Shape::Multipatch(_) => {
            return Err(Error::invalid("the shape is a 3D multipatch")
                .help("convert the layer to polygons"));
        }
    })
}

fn position(point: &impl HasXY) -> Coord {
    Coord { x: point.x(), y: point.y() }
}

fn line(points: &[impl HasXY]) -> LineString {
    points.iter().map(position).collect()
}

fn points(points: &[impl HasXY]) -> Option<Geometry> {
    (!points.is_empty()).then(|| points.iter().map(position).collect::<MultiPoint>().into())
}

fn lines(parts: &[Vec<impl HasXY>]) -> Option<Geometry> {
    (!parts.is_empty())
        .then(|| MultiLineString(parts.iter().map(|part| line(part)).collect()).into())
}

/// Sorts rings into polygons. A Shapefile tells holes from outer rings by their direction, but does
/// not say which outer ring a hole is in. A hole that is in none is an outer ring drawn backwards.
fn polygon(rings: &[PolygonRing<impl HasXY>]) -> Option<Geometry> {
    let of_kind = |is_outer: bool| {
        let wanted =
            rings.iter().filter(move |ring| matches!(ring, PolygonRing::Outer(_)) == is_outer);
        wanted.map(|ring| line(ring.points())).filter_map(|ring| Some((bounds(&ring)?, ring)))
    };
    let mut polygons: Vec<_> =
        of_kind(true).map(|(bounds, ring)| (bounds, Polygon::new(ring, Vec::new()))).collect();
    let (outer_count, area) = (polygons.len(), |bounds: &Rect| bounds.width() * bounds.height());
    polygons.sort_by(|one, other| area(&one.0).total_cmp(&area(&other.0)));
    for (own, hole) in of_kind(false) {
        let is_around = |&index: &usize| {
            let (low, high) =
                (own.min() - polygons[index].0.min(), polygons[index].0.max() - own.max());
            low.x.min(low.y).min(high.x).min(high.y) >= 0.0
        };
        let around: Vec<usize> = (0..outer_count).filter(is_around).collect();
        // A hole may touch its outer ring at a vertex, but not along a side.
        let probe = (hole[0] + hole[1.min(hole.0.len() - 1)]) / 2.0;
        let holds =
            |&&index: &&usize| around.len() == 1 || is_inside(probe, polygons[index].1.exterior());
        match around.iter().find(holds) {
            Some(&index) => polygons[index].1.interiors_push(hole),
            None => polygons.push((own, Polygon::new(hole, Vec::new()))),
        }
    }
    (!polygons.is_empty())
        .then(|| polygons.into_iter().map(|(_, polygon)| polygon).collect::<MultiPolygon>().into())
}

fn bounds(ring: &LineString) -> Option<Rect> {
    let widen = |(low, high): (Coord, Coord), at: &Coord| {
        (
            Coord { x: low.x.min(at.x), y: low.y.min(at.y) },
            Coord { x: high.x.max(at.x), y: high.y.max(at.y) },
        )
    };
    let first = *ring.0.first()?;
    let (low, high) = ring.coords().fold((first, first), widen);
    Some(Rect::new(low, high))
}

/// Whether a ray from a point crosses a closed ring an odd number of times.
fn is_inside(point: Coord, ring: &LineString) -> bool {
    let crosses = |side: &Line| {
        (side.start.y > point.y) != (side.end.y > point.y)
            && point.x < side.start.x + (point.y - side.start.y) / side.dy() * side.dx()
    };
    ring.lines().filter(crosses).count() % 2 == 1
}
