//! Makes way for a layer in a GeoPackage that may have one of that name.

use rusqlite::{Connection, OptionalExtension};

use crate::error::quoted;
use crate::vector::geopackage::identifier;
use crate::write::destination::LayerName;
use crate::{Error, Result};

/// The tables that describe a layer, by its `table_name`. Its styles are the user's, and stay.
const CATALOGUES: [&str; 6] = [
    "gpkg_contents",
    "gpkg_data_columns",
    "gpkg_extensions",
    "gpkg_geometry_columns",
    "gpkg_metadata_reference",
    "gpkg_ogr_contents",
];

/// A table of features that a new layer replaces.
pub(super) struct OldLayer {
    pub table: String,
    geometry_column: String,
}

impl OldLayer {
    /// Finds the layer of this name. Refuses the name if anything else has it, or depends on it.
    pub fn find(database: &Connection, name: &LayerName, file: &str) -> Result<Option<Self>> {
        let text = |query: &str| {
            database.query_row(query, [&name.text], |row| row.get::<_, String>(0)).optional()
        };
        let named = "FROM sqlite_master WHERE type != 'trigger' AND name = ? COLLATE NOCASE";
        let Some(table) = text(&format!("SELECT name {named}"))? else { return Ok(None) };
        let geometry_column = text(
            "SELECT column_name FROM gpkg_geometry_columns WHERE table_name = ? COLLATE NOCASE",
        )?;
        let mut dependent = text(
            "SELECT own.name FROM sqlite_master own, pragma_foreign_key_list(own.name) key
             WHERE own.type = 'table' AND key.\"table\" = ?1 COLLATE NOCASE
                AND own.name != ?1 COLLATE NOCASE",
        )?;
        if database.table_exists(None, "gpkgext_relations")? {
            dependent = dependent.or(text(
                "SELECT mapping_table_name FROM gpkgext_relations
                 WHERE lower(?) IN (lower(base_table_name), lower(related_table_name))",
            )?);
        }
        let is_table = text(&format!("SELECT type {named}"))?.is_some_and(|it| it == "table");
        let why = match (geometry_column.filter(|_| is_table), dependent) {
            (None, _) => "it is not a table of features".into(),
            (_, Some(other)) => format!("the table {} refers to its features", quoted(&other)),
            _ if name.is_default && table != name.text => {
                format!("it is not {}, and a GeoPackage cannot hold both", quoted(&name.text))
            }
            (Some(geometry_column), None) => return Ok(Some(Self { table, geometry_column })),
        };
        Err(Error::invalid(format!("cannot replace {} in {file}: {why}", quoted(&table)))
            .help(format!("name another layer, as in {file}:NAME")))
    }

    /// Drops the table, which takes its triggers with it, and its spatial index.
    pub fn drop_table(&self, database: &Connection) -> Result<()> {
        let index = format!("rtree_{}_{}", self.table, self.geometry_column);
        for table in [&self.table, &index] {
            database.execute(&format!("DROP TABLE IF EXISTS {}", identifier(table)), [])?;
        }
        Ok(())
    }
}

/// Deletes all that describes a table. Such rows may outlive one that was dropped by hand.
pub(super) fn unregister(database: &Connection, table: &str) -> Result<()> {
    let has = |catalogue: &str| database.table_exists(None, catalogue);
    if has("gpkg_metadata")? && has("gpkg_metadata_reference")? {
        database.execute(
            "DELETE FROM gpkg_metadata WHERE id IN (
                SELECT md_file_id FROM gpkg_metadata_reference WHERE table_name = ?1 COLLATE NOCASE
             ) AND NOT EXISTS (
                SELECT 1 FROM gpkg_metadata_reference WHERE table_name IS NOT ?1 COLLATE NOCASE
                    AND gpkg_metadata.id IN (md_file_id, md_parent_id))",
            [table],
        )?;
    }
    for catalogue in CATALOGUES {
        if has(catalogue)? {
            let delete = format!("DELETE FROM {catalogue} WHERE table_name = ? COLLATE NOCASE");
            database.execute(&delete, [table])?;
        }
    }
    Ok(())
}
