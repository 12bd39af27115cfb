//! Reads features from a CSV file with a column of geometries in well-known text (WKT).

use std::path::Path;

use geo_types::Geometry;
use wayfield::Shape;
use wkt::TryFromWkt;

use super::beside::text_beside;
use super::clip;
use super::features::{Attribute, Feature, Features, Part, parts};
use crate::coordinates::Coordinates;
use crate::error::{Result, quoted};
use crate::memory::{self, Allowance};
use crate::options::Options;
use crate::read::table::{Row, Table, is_missing, may_have_column};
use crate::text::Text;

/// What GDAL, QGIS, GeoPandas and PostGIS call such a column.
pub(crate) const COLUMNS: [&str; 5] = ["wkt", "wkt_geom", "geometry", "geom", "the_geom"];

/// The parser recurses once for each collection, so their number is bounded.
const MAX_COLLECTIONS: usize = 32;

/// Whether one of the first lines of a text names a column of geometries.
pub(super) fn recognises(text: &Text) -> bool {
    may_have_column(text, |name| COLUMNS.contains(&name))
}

/// Whether one of these names is that of a column of geometries.
pub(crate) fn is_header(names: &[String]) -> bool {
    names.iter().any(|name| COLUMNS.contains(&&**name))
}

/// Reads a table, whose other columns are the attributes.
pub(crate) fn read(text: &Text, options: &Options) -> Result<Features> {
    let no_header = || text.error("no header names a column of geometries, such as WKT");
    let table = Table::find(text, is_header)?.ok_or_else(no_header)?;
    let column = table.column(&COLUMNS)?.ok_or_else(no_header)?;
    let others = || (0..table.names.len()).filter(|&other| other != column);
    let attribute = |field: &str| match field {
        "" => Attribute::Null,
        _ => Attribute::Text(field.into()),
    };
    let values = |row: &Row| Ok(others().map(|other| attribute(row.get(other))).collect());
    let columns = others().map(|other| table.header.get(other).into()).collect();
    Ok(Features { columns, ..layer(&text.name, &table, column, options, values)? })
}

/// The geometries in a `column` of the file called `name`, each with the `values` of its row.
pub(crate) fn layer(
    name: &str,
    table: &Table,
    column: usize,
    options: &Options,
    values: impl Fn(&Row) -> Result<Vec<Attribute>>,
) -> Result<Features> {
    let rows = memory::with_capacity(table.rows.len())?;
    let mut layer = Features { name: name.into(), rows, ..Features::default() };
    let mut allowance = Allowance::default();
    for row in &table.rows {
        let fields = (0..table.names.len()).map(|other| 64 + row.get(other).len());
        allowance.spend(512 + 32 * row.get(column).len() + fields.sum::<usize>())?;
        if row.get(column).is_empty() && !row.is_blank(column) {
            return Err(table.error(row, column, "this row ends before its geometry"));
        }
        let text = row.get(column).to_ascii_uppercase();
        // PostGIS puts the code of the reference system first.
        let prefixed = text.strip_prefix("SRID=").and_then(|rest| rest.split_once(';'));
        if let Some(crs) = prefixed.map(|(code, _)| format!("EPSG:{code}"))
            && *layer.crs.get_or_insert_with(|| crs.clone()) != crs
        {
            return Err(table.error(row, column, "this row's SRID differs from those above"));
        }
        let geometry = geometry(prefixed.map_or(&text, |(_, rest)| rest)).map_err(|why| {
            let why = format!("{} is not a geometry in WKT: {why}", quoted(row.get(column)));
            table.error(row, column, why)
        })?;
        layer.rows.push(Feature::new(geometry, values(row)?.into_iter().enumerate()));
    }
    if layer.crs.is_none() {
        let prj = text_beside(Path::new(name), "prj", &options.files)?;
        layer.crs = prj.or_else(|| options.vector_crs.clone());
    }
    Ok(Features { is_bare_wkt: layer.crs.is_none(), ..layer })
}

fn geometry(text: &str) -> Result<Option<Geometry>, String> {
    if is_missing(text) {
        return Ok(None);
    }
    if text.matches("COLLECTION").count() > MAX_COLLECTIONS {
        return Err("it has too many collections".into());
    }
    // The parser stops at the end of the first geometry, and would pass over any other.
    let mut depth = 0;
    let end = text.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && c == ')'
    });
    let after_empty = text.split_once("EMPTY").filter(|(start, _)| !start.contains('('));
    if after_empty.or(end.map(|end| text.split_at(end + 1))).is_some_and(|it| !it.1.is_empty()) {
        return Err("there is text after its end".into());
    }
    Geometry::try_from_wkt_str(text).map(Some).map_err(|why| why.to_string())
}

impl Features {
    /// A note, if this is bare WKT whose positions are taken as longitudes and latitudes. They are
    /// if all could be, and the box around them misses the map as its own x and y.
    pub fn taken_as_lonlat(&self, map: Option<&Coordinates>, shape: Shape) -> Option<String> {
        let map = map.filter(|map| self.is_bare_wkt && map.has_lonlat())?;
        let mut bounds = clip::bounds([]);
        let mut widen = |part: Part| {
            bounds = clip::widened(bounds, part.outline().iter().copied());
            Ok(())
        };
        self.rows
            .iter()
            .flat_map(|row| &row.geometry)
            .try_for_each(|it| parts(it, &mut widen))
            .ok()?;
        let ([left, bottom, right, top], [west, south, east, north]) = (bounds, map.bounds(shape));
        let misses = right < west || top < south || left > east || bottom > north;
        let could_be = right.max(-left) <= 360.0 && top.max(-bottom) <= 90.0;
        (misses && could_be)
            .then(|| format!("{}: took the geometries as longitudes and latitudes", self.name))
    }
}
