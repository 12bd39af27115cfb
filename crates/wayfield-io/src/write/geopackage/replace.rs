//! Makes way for a layer in a GeoPackage that may have one of that name.

use rusqlite::config::DbConfig::SQLITE_DBCONFIG_DQS_DML;
use rusqlite::{Connection, OptionalExtension};

use crate::error::quoted;
use crate::vector::geopackage::identifier;
use crate::write::layer_name::LayerName;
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
    table: String,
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
        Err(cannot_replace(&table, file, &why))
    }

    /// Drops the table, and has `insert` make the new one. Fails if that breaks a view.
    pub fn replace(
        &self,
        database: &Connection,
        file: &str,
        insert: impl FnOnce(&str) -> Result<()>,
    ) -> Result<()> {
        let before = self.view_faults(database)?;
        self.drop_table(database)?;
        // Styles and projects know the layer by its old spelling.
        insert(&self.table)?;
        let broken = self.view_faults(database)?.into_iter().find(|it| !before.contains(it));
        broken.map_or(Ok(()), |(view, _)| {
            Err(cannot_replace(&self.table, file, &format!("the view {} needs it", quoted(&view))))
        })
    }

    /// The views that SQLite cannot compile, each with its fault. One that calls a function of GDAL's
    /// never compiles here, so if it names this table, the table's columns stand for its fault.
    fn view_faults(&self, database: &Connection) -> Result<Vec<(String, String)>> {
        let mut views = database.prepare(
            "SELECT name, (SELECT group_concat(name) FROM pragma_table_info(?1)
                WHERE instr(lower(sql), lower(?1))) FROM sqlite_master WHERE type = 'view'",
        )?;
        let views = views.query_map([&self.table], |row| row.try_into())?;
        let views: Vec<(String, Option<String>)> = views.collect::<Result<_, _>>()?;
        // By default, the name of a missing column in double quotes is taken for text.
        let default = database.db_config(SQLITE_DBCONFIG_DQS_DML)?;
        database.set_db_config(SQLITE_DBCONFIG_DQS_DML, false)?;
        let faults = Vec::from_iter(views.into_iter().filter_map(|(view, columns)| {
            let query = format!("SELECT * FROM {}", identifier(&view));
            let fault = database.prepare(&query).err()?.to_string();
            Some((view, columns.filter(|_| fault.contains("no such function")).unwrap_or(fault)))
        }));
        database.set_db_config(SQLITE_DBCONFIG_DQS_DML, default)?;
        Ok(faults)
    }

    /// Drops the table, which takes its triggers with it, and its spatial index.
    fn drop_table(&self, database: &Connection) -> Result<()> {
        let index = format!("rtree_{}_{}", self.table, self.geometry_column);
        for table in [&self.table, &index] {
            database.execute(&format!("DROP TABLE IF EXISTS {}", identifier(table)), [])?;
        }
        Ok(())
    }
}

fn cannot_replace(table: &str, file: &str, why: &str) -> Error {
    Error::invalid(format!("cannot replace {} in {file}: {why}", quoted(table)))
        .help(format!("name another layer, as in {file}:NAME"))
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
