//! A layer of features, as a table of a GeoPackage.

use std::collections::HashSet;

use geo_types::Geometry;
use geozero::{CoordDimensions, ToWkb};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, params, params_from_iter};

use super::systems::{self, System};
use crate::coordinates::{Coordinates, envelope};
use crate::vector::geopackage::identifier;
use crate::vector::{Attribute, Features, rings_of};
use crate::write::layer_name::LayerName;
use crate::{Error, Map, Progress, Result, memory};

/// The tables that version 1.3 of the standard requires of every GeoPackage.
const REQUIRED_TABLES: &str = "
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
";

/// A GeoPackage that has only tiles may lack this one.
const GEOMETRY_COLUMNS: &str = "
    CREATE TABLE IF NOT EXISTS gpkg_geometry_columns (
        table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents(table_name),
        column_name TEXT NOT NULL, geometry_type_name TEXT NOT NULL,
        srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys(srs_id),
        z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name));
";

/// Whether a database has nothing in it.
pub(super) fn is_blank(database: &Connection) -> Result<bool> {
    Ok(!database.prepare("SELECT 1 FROM sqlite_master")?.exists([])?)
}

/// Gives a GeoPackage, or a blank database, the tables that layers of features need.
pub(super) fn create_tables(database: &Connection) -> Result<()> {
    if is_blank(database)? {
        database.execute_batch(REQUIRED_TABLES)?;
        systems::add_required(database)?;
    }
    Ok(database.execute_batch(GEOMETRY_COLUMNS)?)
}

/// Features to write.
pub(in crate::write) struct Layer {
    pub(super) name: LayerName,
    system: Option<System>,
    features: Features,
}

impl Layer {
    /// `features` are in the map's own coordinates.
    pub fn new(map: &Map, name: LayerName, features: Features) -> Result<Self> {
        let crs = map.coordinates().and_then(Coordinates::reference_system);
        Ok(Self { name, system: crs.map(System::new).transpose()?, features })
    }

    /// Creates and fills the table called `name`, and lists it in the GeoPackage's contents.
    pub(super) fn insert(
        &self,
        database: &Connection,
        name: &str,
        progress: &Progress,
    ) -> Result<()> {
        let (features, srs_id) = (&self.features, System::number(self.system.as_ref(), database)?);
        let (table, geometry_type) = (identifier(name), geometry_type(features));
        let columns = column_definitions(features);
        database.execute_batch(&format!(
        "CREATE TABLE {table} (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom {geometry_type}{columns})"
    ))?;
        let mut insert = database.prepare(&format!(
            "INSERT INTO {table} VALUES (NULL, ?{})",
            ", ?".repeat(features.columns.len())
        ))?;
        let mut extent = [f64::NAN; 4];
        for (index, row) in features.rows.iter().enumerate() {
            progress.written(index, features.rows.len())?;
            let blob =
                row.geometry.as_ref().map(|it| encode(it, srs_id, &mut extent)).transpose()?;
            let blob = blob.as_deref().map_or(ValueRef::Null, ValueRef::Blob);
            let values = (0..features.columns.len()).map(|column| sql_value(row.value(column)));
            insert.execute(params_from_iter([blob].into_iter().chain(values)))?;
        }
        let [min_x, min_y, max_x, max_y] = extent;
        // An identifier is optional, and another layer may have this one.
        database.execute(
        "INSERT INTO gpkg_contents (table_name, data_type, identifier, min_x, min_y, max_x, max_y, srs_id)
         SELECT ?1, 'features', iif(count(*), NULL, ?1), ?2, ?3, ?4, ?5, ?6
         FROM gpkg_contents WHERE identifier = ?1",
        params![name, min_x, min_y, max_x, max_y, srs_id],
    )?;
        database.execute(
        "INSERT INTO gpkg_geometry_columns (table_name, column_name, geometry_type_name, srs_id, z, m)
         VALUES (?, 'geom', ?, ?, 0, 0)",
        params![name, geometry_type, srs_id],
    )?;
        Ok(())
    }
}

fn geometry_type(features: &Features) -> &'static str {
    let types = features.rows.iter().flat_map(|row| &row.geometry).map(|geometry| match geometry {
        Geometry::LineString(_) => "LINESTRING",
        Geometry::MultiLineString(_) => "MULTILINESTRING",
        Geometry::MultiPolygon(_) => "MULTIPOLYGON",
        _ => "GEOMETRY",
    });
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

/// Encodes a geometry with its envelope, and widens `extent` to hold it.
fn encode(geometry: &Geometry, srs_id: i32, extent: &mut [f64; 4]) -> Result<Vec<u8>> {
    let lines: Vec<_> = match geometry {
        Geometry::LineString(line) => vec![line],
        Geometry::MultiLineString(lines) => lines.iter().collect(),
        Geometry::MultiPolygon(polygons) => memory::collect(polygons.iter().flat_map(rings_of))?,
        _ => Vec::new(),
    };
    let [left, bottom, right, top] =
        envelope(lines.iter().flat_map(|line| line.coords()).map(|it| it.x_y()));
    *extent =
        envelope([(extent[0], extent[1]), (extent[2], extent[3]), (left, bottom), (right, top)]);
    // The encoder's buffer doubles as it grows.
    let bytes = 2 * lines.iter().map(|line| 16 * (line.0.len() + 1)).sum::<usize>();
    if bytes > 1 << 20 {
        memory::check(bytes)?;
    }
    let encoded =
        geometry.to_gpkg_wkb(CoordDimensions::xy(), Some(srs_id), vec![left, right, bottom, top]);
    encoded.map_err(|cause| Error::invalid(format!("cannot encode a geometry: {cause}")))
}
