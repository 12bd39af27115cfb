//! Writes one layer of features as a GeoPackage. The database is built in memory, so that it can be
//! written like any other output: to a stream, or to a file that appears only when it is whole.

use std::collections::HashSet;
use std::io::Write;

use geo_types::Geometry;
use geozero::{CoordDimensions, ToWkb};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB, params, params_from_iter};

use crate::coordinates::{Coordinates, Crs};
use crate::error::{Error, Result};
use crate::map::Map;
use crate::memory;
use crate::vector::geopackage::identifier;
use crate::vector::{Attribute, Features};

/// The number of the standard's undefined Cartesian system.
const NO_SYSTEM: i32 = -1;
/// The number that a system with no EPSG code gets.
const OWN_SYSTEM: i32 = 100_000;

/// The tables that version 1.3 of the standard requires, and their required rows.
const SCHEMA: &str = "
    PRAGMA application_id = 0x47504B47;
    PRAGMA user_version = 10300;
    CREATE TABLE gpkg_spatial_ref_sys (
        srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY, organization TEXT NOT NULL,
        organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
    CREATE TABLE gpkg_contents (
        table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE,
        description TEXT DEFAULT '',
        last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
        min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE,
        srs_id INTEGER REFERENCES gpkg_spatial_ref_sys(srs_id));
    CREATE TABLE gpkg_geometry_columns (
        table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents(table_name),
        column_name TEXT NOT NULL, geometry_type_name TEXT NOT NULL,
        srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys(srs_id),
        z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name));
    INSERT INTO gpkg_spatial_ref_sys VALUES
        ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', NULL),
        ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', NULL);
";

/// Writes features that are in the map's own coordinates, as the layer of their name.
pub(super) fn write(map: &Map, features: &Features, out: &mut dyn Write) -> Result<()> {
    let crs = map.coordinates().and_then(Coordinates::reference_system);
    let mut database = Connection::open_in_memory()?;
    database.execute_batch(SCHEMA)?;
    add_system(&database, &Crs::parse("EPSG:4326"))?;
    let srs_id = crs.map_or(Ok(NO_SYSTEM), |crs| add_system(&database, crs))?;
    let (table, geometry_type) = (identifier(&features.name), geometry_type(features));
    let columns = column_definitions(features);
    database.execute_batch(&format!(
        "CREATE TABLE {table} (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom {geometry_type}{columns}); BEGIN"
    ))?;
    let mut insert = database.prepare(&format!(
        "INSERT INTO {table} VALUES (NULL, ?{})",
        ", ?".repeat(features.columns.len())
    ))?;
    let mut extent = [f64::NAN; 4];
    for row in &features.rows {
        let blob = row
            .geometry
            .as_ref()
            .map(|geometry| encode(geometry, srs_id, &mut extent))
            .transpose()?;
        let values = (0..features.columns.len()).map(|column| sql_value(row.value(column)));
        insert.execute(params_from_iter(
            [blob.as_deref().map_or(ValueRef::Null, ValueRef::Blob)].into_iter().chain(values),
        ))?;
    }
    drop(insert);
    let [min_x, max_x, min_y, max_y] = extent;
    database.execute(
        "INSERT INTO gpkg_contents (table_name, data_type, identifier, min_x, min_y, max_x, max_y, srs_id)
         VALUES (?1, 'features', ?1, ?2, ?3, ?4, ?5, ?6)",
        params![features.name, min_x, min_y, max_x, max_y, srs_id],
    )?;
    let register = "INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', ?, ?, 0, 0)";
    database.execute(register, params![features.name, geometry_type, srs_id])?;
    database.execute_batch("COMMIT")?;
    Ok(out.write_all(&database.serialize(MAIN_DB)?)?)
}

/// Records a reference system, and returns its number.
fn add_system(database: &Connection, crs: &Crs) -> Result<i32> {
    let (organization, id) = crs.epsg.map_or(("NONE", OWN_SYSTEM), |code| ("EPSG", code as i32));
    let wkt = crs.wkt().or_else(|| crs.epsg.map(|_| "undefined".into())).ok_or_else(|| {
        Error::invalid(format!("a GeoPackage cannot state the reference system {}", crs.name()))
            .help("write GeoJSON")
    })?;
    let insert = "INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES (?1, ?2, ?3, ?2, ?4, NULL)";
    database.execute(insert, params![crs.name(), id, organization, wkt])?;
    Ok(id)
}

fn geometry_type(features: &Features) -> &'static str {
    let types =
        features.rows.iter().filter_map(|row| row.geometry.as_ref()).map(
            |geometry| match geometry {
                Geometry::LineString(_) => "LINESTRING",
                Geometry::MultiLineString(_) => "MULTILINESTRING",
                Geometry::MultiPolygon(_) => "MULTIPOLYGON",
                _ => "GEOMETRY",
            },
        );
    types.reduce(|one, other| if one == other { one } else { "GEOMETRY" }).unwrap_or("GEOMETRY")
}

/// The SQL for the attributes' columns, each with a comma before it. A column has the narrowest
/// type that holds all its values, and a name that is taken gains an underscore.
fn column_definitions(features: &Features) -> String {
    const TYPES: [&str; 4] = ["BOOLEAN", "INTEGER", "REAL", "TEXT"];
    let mut taken = HashSet::from(["fid".to_owned(), "geom".to_owned()]);
    let define = |(column, name): (usize, &String)| {
        let mut name = name.clone();
        while !taken.insert(name.to_ascii_lowercase()) {
            name.push('_');
        }
        let widths = features.rows.iter().filter_map(|row| match row.value(column) {
            Attribute::Null => None,
            Attribute::Bool(_) => Some(0),
            Attribute::Integer(_) => Some(1),
            Attribute::Real(_) => Some(2),
            Attribute::Text(_) => Some(3),
        });
        format!(", {} {}", identifier(&name), TYPES[widths.max().unwrap_or(3)])
    };
    features.columns.iter().enumerate().map(define).collect()
}

fn sql_value(value: &Attribute) -> ValueRef<'_> {
    match value {
        Attribute::Null => ValueRef::Null,
        Attribute::Bool(value) => ValueRef::Integer((*value).into()),
        Attribute::Integer(value) => ValueRef::Integer(*value),
        Attribute::Real(value) => ValueRef::Real(*value),
        Attribute::Text(text) => text.as_str().into(),
    }
}

/// Encodes a geometry with its envelope, and widens `extent` to hold it. Both are the least and
/// greatest x, and then the same for y.
fn encode(geometry: &Geometry, srs_id: i32, extent: &mut [f64; 4]) -> Result<Vec<u8>> {
    let lines: Vec<_> = match geometry {
        Geometry::LineString(line) => vec![line],
        Geometry::MultiLineString(lines) => lines.iter().collect(),
        Geometry::MultiPolygon(polygons) => memory::collect(
            polygons.iter().flat_map(|it| [it.exterior()].into_iter().chain(it.interiors())),
        )?,
        _ => Vec::new(),
    };
    let widen = |[left, right, bottom, top]: [f64; 4], (x, y): (f64, f64)| {
        [left.min(x), right.max(x), bottom.min(y), top.max(y)]
    };
    let envelope = lines
        .iter()
        .flat_map(|line| line.coords())
        .map(|position| position.x_y())
        .fold([f64::NAN; 4], widen);
    *extent = widen(widen(*extent, (envelope[0], envelope[2])), (envelope[1], envelope[3]));
    // The encoder's buffer doubles as it grows.
    let bytes = 2 * lines.iter().map(|line| 16 * (line.0.len() + 1)).sum::<usize>();
    if bytes > 1 << 20 {
        memory::check(bytes)?;
    }
    let encoded = geometry.to_gpkg_wkb(CoordDimensions::xy(), Some(srs_id), envelope.to_vec());
    encoded.map_err(|cause| Error::invalid(format!("cannot encode a geometry: {cause}")))
}
