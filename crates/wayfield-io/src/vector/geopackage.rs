//! Reads one layer of features from a GeoPackage, which is an SQLite database.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, OptionalExtension, ffi};

use super::features::{Attribute, Feature, Features};
use super::wkb;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer_choice::choose;
use crate::memory;

/// How many of SQLite's instructions a query may take for each byte of the file. A table needs
/// under one, but a layer may be a view, and a view may never end.
const STEPS_PER_BYTE: u64 = 100;
/// Where a database's header has the version of its format, which is 2 in WAL mode.
const FORMAT_VERSION_AT: usize = 18;

/// Reads the layer of this name, or the only one. Its key is an attribute only if `wanted` names it.
pub(super) fn read(input: Input, layer: Option<&str>, wanted: &[String]) -> Result<Features> {
    let (name, mut budget) = (input.name.clone(), STEPS_PER_BYTE * input.len / 1000 + 10_000);
    let (path, log) = (input.path.clone(), input.log.clone());
    let mut database = open(input)?;
    let is_spent = move || {
        budget = budget.saturating_sub(1);
        budget == 0
    };
    database.progress_handler(1000, Some(is_spent))?;
    let layer = choose_layer(&database, &name, layer)?;
    path.inspect(|path| log.add(path, Some(&layer.table)));
    let crs = reference_system(&database, layer.srs_id)?;
    Ok(Features { crs, ..rows(&database, &name, &layer, wanted)? })
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error_code() {
            Some(ErrorCode::OutOfMemory) => wayfield::Error::out_of_memory(1 << 20).into(),
            Some(ErrorCode::DiskFull) => io::Error::from(io::ErrorKind::StorageFull).into(),
            Some(ErrorCode::SystemIoFailure) => {
                Self::os("use", "the GeoPackage", &io::Error::other(cause))
            }
            Some(ErrorCode::OperationInterrupted) => {
                Self::invalid("the layer is a view that takes too long to read")
                    .help("save it as a table")
            }
            _ if cause.sqlite_extended_error_code() == Some(ffi::SQLITE_READONLY_ROLLBACK) => {
                Self::invalid("a program was stopped while it was changing the GeoPackage")
                    .help("open it for editing once, which undoes that change")
            }
            _ => Self::invalid(format!("cannot use the GeoPackage: {cause}")),
        }
    }
}

/// The journals that lie beside a database, which hold edits that it lacks or must undo.
pub(crate) fn journals(path: &Path) -> Vec<PathBuf> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let beside = ["-wal", "-journal"].map(|suffix| {
        let mut name = path.clone().into_os_string();
        name.push(suffix);
        PathBuf::from(name)
    });
    beside.into_iter().filter(|journal| journal.exists()).collect()
}

/// A name as it is written in SQL, where no character of it can end it.
pub(crate) fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\"").replace('\0', "\u{fffd}"))
}

fn open(input: Input) -> Result<Connection> {
    let Some(path) = input.path.as_deref().filter(|_| input.rest.is_some()) else {
        let (mut database, bytes) = (Connection::open_in_memory()?, input.into_bytes()?);
        database.deserialize_read_exact(MAIN_DB, &bytes[..], bytes.len(), true)?;
        return Ok(database);
    };
    // Reading a file in WAL mode would leave a journal in its folder. If it has none, then no program
    // has it open, and it is read as immutable. Any other is read under SQLite's locks.
    let is_at_rest = input.head.get(FORMAT_VERSION_AT) == Some(&2) && journals(path).is_empty();
    let query = if is_at_rest { "immutable=1" } else { "mode=ro" };
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Ok(Connection::open_with_flags(format!("file:{}?{query}", percent_encoded(path)), flags)?)
}

fn percent_encoded(path: &Path) -> String {
    path.as_os_str().as_encoded_bytes().iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "%{byte:02x}");
        text
    })
}

struct Layer {
    table: String,
    geometry_column: String,
    srs_id: i64,
}

fn choose_layer(database: &Connection, file: &str, wanted: Option<&str>) -> Result<Layer> {
    let mut layers = Vec::new();
    if database.table_exists(None::<&str>, "gpkg_geometry_columns")? {
        let mut query = database
            .prepare("SELECT table_name, column_name, srs_id FROM gpkg_geometry_columns")?;
        let layer = |row: &rusqlite::Row| {
            Ok(Layer { table: row.get(0)?, geometry_column: row.get(1)?, srs_id: row.get(2)? })
        };
        layers = query.query_map([], layer)?.collect::<rusqlite::Result<_>>()?;
    }
    if layers.is_empty() {
        return Err(Error::invalid("the database has no layer of features"));
    }
    let names = Vec::from_iter(layers.iter().map(|layer| &layer.table));
    Ok(layers.remove(choose(file, "layer", &names, wanted)?))
}

/// The definition of a reference system, or `None` for the standard's undefined ones.
fn reference_system(database: &Connection, srs_id: i64) -> Result<Option<String>> {
    let query = "SELECT organization, organization_coordsys_id, definition FROM gpkg_spatial_ref_sys WHERE srs_id = ?";
    let found: Option<(String, i64, String)> = database
        .query_row(query, [srs_id], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))
        .optional()?;
    Ok(found.filter(|_| srs_id > 0).and_then(|(organization, code, wkt)| {
        // GDAL records the lack of a system as a local one, called "Undefined SRS".
        let is_undefined = wkt.eq_ignore_ascii_case("undefined") || wkt.contains("[\"Undefined ");
        match organization.eq_ignore_ascii_case("epsg") {
            true if is_undefined
                || crate::coordinates::Crs::parse(&format!("EPSG:{code}")).is_usable() =>
            {
                Some(format!("EPSG:{code}"))
            }
            _ => (!is_undefined).then_some(wkt),
        }
    }))
}

fn rows(database: &Connection, file: &str, layer: &Layer, wanted: &[String]) -> Result<Features> {
    let mut columns = database.prepare("SELECT name, type, pk FROM pragma_table_info(?)")?;
    let columns =
        columns.query_map([&layer.table], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
    let mut columns: Vec<(String, String, i64)> = columns.collect::<rusqlite::Result<_>>()?;
    let is_wanted = |name: &str| wanted.iter().any(|it| it.eq_ignore_ascii_case(name));
    columns.retain(|(name, _, key)| {
        (*key == 0 || is_wanted(name)) && !name.eq_ignore_ascii_case(&layer.geometry_column)
    });
    let table = identifier(&layer.table);
    let selected =
        [&layer.geometry_column].into_iter().chain(columns.iter().map(|column| &column.0));
    let selected: Vec<String> =
        selected.map(|name| format!("{table}.{}", identifier(name))).collect();
    let mut query = database.prepare(&format!("SELECT {} FROM {table}", selected.join(", ")))?;
    let (mut found, mut rows) = (query.query([])?, Vec::new());
    while let Some(row) = found.next()? {
        let geometry = match row.get_ref(0)? {
            ValueRef::Blob(blob) => wkb::decode(blob),
            ValueRef::Null => Ok(None),
            _ => Err(Error::invalid("the geometry is damaged")),
        };
        let geometry =
            geometry.map_err(|error| error.in_file(&format!("{file}, feature {}", rows.len())))?;
        let value = |(index, column): (usize, &(String, String, i64))| match row.get_ref(index + 1)
        {
            Ok(ValueRef::Integer(value)) if column.1.eq_ignore_ascii_case("boolean") => {
                Attribute::Bool(value != 0)
            }
            Ok(ValueRef::Integer(value)) => Attribute::Integer(value),
            Ok(ValueRef::Real(value)) => Attribute::Real(value),
            Ok(ValueRef::Text(text)) => Attribute::Text(String::from_utf8_lossy(text).into_owned()),
            _ => Attribute::Null,
        };
        memory::push(
            &mut rows,
            Feature::new(geometry, columns.iter().enumerate().map(value).enumerate()),
        )?;
    }
    Ok(Features {
        columns: columns.into_iter().map(|column| column.0).collect(),
        rows,
        ..Features::default()
    })
}
