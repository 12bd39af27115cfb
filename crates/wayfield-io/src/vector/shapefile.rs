//! Reads an Esri Shapefile, with the attributes and the reference system in the files beside it.

use std::io::Cursor;

use geo_types::Geometry;
use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, Shape, ShapeReader};

use super::beside::{open_beside, text_beside};
use super::dbf::Dbf;
use super::features::{Feature, Features, first_position};
use super::rings;
use crate::error::{Error, Result};
use crate::input::{Files, Input};
use crate::memory::{self, Allowance};

pub(super) fn read(input: Input, files: &Files) -> Result<Features> {
    let (name, path) = (input.name.clone(), input.path.clone().unwrap_or_default());
    let beside = |ending| open_beside(&path, ending, files)?.map(Input::into_bytes).transpose();
    let (index, table) = (beside("shx")?, beside("dbf")?);
    let (crs, label) = (text_beside(&path, "prj", files)?, text_beside(&path, "cpg", files)?);
    let rows = shapes(&name, input.into_bytes()?, index)?;
    let mut features = Features { crs, rows, ..Features::default() };
    match table {
        Some(table) => add_attributes(&mut features, &Dbf::new(&table, label.as_deref())?)?,
        None => {
            features.notes.push(format!("{name} has no .dbf file beside it, and so no attributes"))
        }
    }
    Ok(features)
}

/// The features, as yet with no attributes.
fn shapes(name: &str, bytes: Vec<u8>, index: Option<Vec<u8>>) -> Result<Vec<Feature>> {
    // No feature takes more than a few times the memory of its bytes.
    memory::check(4 * bytes.len())?;
    let damaged = |cause| Error::invalid(format!("the Shapefile is damaged or cut short: {cause}"));
    let mut reader = match &index {
        Some(index) => ShapeReader::with_shx(Cursor::new(&bytes), &index[..]),
        None => ShapeReader::new(Cursor::new(&bytes)),
    }
    .map_err(damaged)?;
    // An edited file may hold its shapes in any order, so they are found by the index if possible.
    let shapes: Box<dyn Iterator<Item = _>> = match reader.shape_count() {
        Ok(count) => Box::new((0..count).map_while(|row| reader.read_nth_shape(row))),
        Err(_) if bytes.len() as i64 > 2 * i64::from(reader.header().file_length) => {
            return Err(Error::invalid("the Shapefile is longer than its header says"));
        }
        Err(_) => Box::new(reader.iter_shapes()),
    };
    memory::try_collect(shapes.enumerate().map(|(row, shape)| {
        let feature = shape.map_err(damaged).and_then(geometry).map(|it| Feature::new(it, []));
        feature.map_err(|error| error.in_file(&format!("{name}, feature {row}")))
    }))
}

/// Gives each feature its row of the table, and leaves out those whose rows are deleted.
fn add_attributes(features: &mut Features, table: &Dbf) -> Result<()> {
    let (shapes, rows) = (std::mem::take(&mut features.rows), table.rows());
    if shapes.len() != rows.len() {
        let (shapes, rows) = (shapes.len(), rows.len());
        return Err(Error::invalid(format!(
            "it has {shapes} shapes, but its .dbf file has {rows} rows"
        )));
    }
    features.columns = table.names();
    let mut allowance = Allowance::default();
    for (shape, values) in shapes.into_iter().zip(rows) {
        let Some(values) = values else { continue };
        // A value has at most 255 characters, of three bytes each.
        allowance.spend(800 * values.len())?;
        let feature = Feature::new(shape.geometry, values.into_iter().enumerate());
        memory::push(&mut features.rows, feature)?;
    }
    Ok(())
}

fn geometry(shape: Shape) -> Result<Option<Geometry>> {
    let geometry = match shape {
        Shape::Polygon(shape) => polygon(shape.rings())?,
        Shape::PolygonM(shape) => polygon(shape.rings())?,
        Shape::PolygonZ(shape) => polygon(shape.rings())?,
        Shape::Multipatch(_) => {
            return Err(Error::invalid("the shape is a 3D multipatch")
                .help("convert the layer to polygons"));
        }
        other => other.try_into().ok(),
    };
    Ok(geometry.filter(|it| first_position(it).is_some()))
}

/// The library sorts rings by their direction alone, which many programs get wrong.
fn polygon(rings: &[PolygonRing<impl HasXY>]) -> Result<Option<Geometry>> {
    let lines = rings.iter().map(|ring| ring.points().iter().map(|it| (it.x(), it.y())).collect());
    Ok(Some(rings::polygons(lines.collect())?.into()))
}
