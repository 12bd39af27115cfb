//! Finds or adds a reference system in a GeoPackage's table of them. Its numbers are the file's
//! own, so a number that looks like an EPSG code may stand for any system.

use rusqlite::{Connection, OptionalExtension, params};

use crate::coordinates::Crs;
use crate::{Error, Result};

/// The number of the standard's undefined Cartesian system.
const NO_SYSTEM: i32 = -1;
/// The least number for a system that cannot go by its EPSG code.
const FIRST_OWN_NUMBER: i32 = 100_000;

/// A row of `gpkg_spatial_ref_sys`, but for its number.
pub(super) struct System {
    name: String,
    epsg: Option<u32>,
    wkt: String,
}

impl System {
    pub fn new(crs: &Crs) -> Result<Self> {
        let wkt = crs.wkt().or_else(|| crs.epsg.map(|_| "undefined".into())).ok_or_else(|| {
            Error::invalid(format!("a GeoPackage cannot state the reference system {}", crs.name()))
                .help("write GeoJSON")
        })?;
        Ok(Self { name: crs.name(), epsg: crs.epsg, wkt })
    }

    /// Returns the number of a system, or of the lack of one, and adds its row if need be.
    pub fn number(system: Option<&Self>, database: &Connection) -> Result<i32> {
        let Some(Self { name, epsg, wkt }) = system else {
            insert(database, "Undefined Cartesian SRS", NO_SYSTEM, None, "undefined")?;
            return Ok(NO_SYSTEM);
        };
        // A row with an epoch says more than we know.
        let no_epoch = if has_column(database, "epoch")? { "AND epoch IS NULL" } else { "" };
        let same = format!(
            "SELECT srs_id FROM gpkg_spatial_ref_sys WHERE iif(?1 IS NULL, definition = ?2,
                upper(organization) = 'EPSG' AND organization_coordsys_id = ?1) {no_epoch}"
        );
        if let Some(found) =
            database.query_row(&same, params![epsg, wkt], |row| row.get(0)).optional()?
        {
            return Ok(found);
        }
        let mut taken = database.prepare("SELECT 1 FROM gpkg_spatial_ref_sys WHERE srs_id = ?")?;
        let mut number = epsg.map_or(FIRST_OWN_NUMBER, |code| code as i32);
        while taken.exists([number])? {
            number = FIRST_OWN_NUMBER.max(number + 1);
        }
        insert(database, name, number, *epsg, wkt)?;
        Ok(number)
    }
}

/// Adds the rows that the standard requires.
pub(super) fn add_required(database: &Connection) -> Result<()> {
    System::number(None, database)?;
    insert(database, "Undefined geographic SRS", 0, None, "undefined")?;
    System::number(Some(&System::new(&Crs::parse("EPSG:4326"))?), database).map(drop)
}

/// Adds a row, unless there is one of that number.
fn insert(
    database: &Connection,
    name: &str,
    number: i32,
    epsg: Option<u32>,
    wkt: &str,
) -> Result<()> {
    // The extension for WKT 2 adds a column that has no default.
    let (column, value) = match has_column(database, "definition_12_063")? {
        true => (", definition_12_063", ", 'undefined'"),
        false => ("", ""),
    };
    let insert = format!(
        "INSERT INTO gpkg_spatial_ref_sys
            (srs_name, srs_id, organization, organization_coordsys_id, definition{column})
         SELECT ?1, ?2, iif(?3 IS NULL, 'NONE', 'EPSG'), coalesce(?3, ?2), ?4{value}
         WHERE ?2 NOT IN (SELECT srs_id FROM gpkg_spatial_ref_sys)"
    );
    database.execute(&insert, params![name, number, epsg, wkt])?;
    Ok(())
}

fn has_column(database: &Connection, column: &str) -> Result<bool> {
    Ok(database.column_exists(None, "gpkg_spatial_ref_sys", column)?)
}
