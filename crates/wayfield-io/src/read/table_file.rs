//! Opens a table, which is a CSV file or a sheet of a workbook.

use std::path::Path;

use crate::error::{Error, Result};
use crate::input::{Files, Input};
use crate::layer_choice::no_layers;
use crate::text::Text;

/// Tells whether the names of some columns are those of the table that is wanted.
type IsHeader<'a> = &'a dyn Fn(&[String]) -> bool;

impl Files {
    /// Reads `FILE` or `FILE:SHEET`.
    pub(crate) fn open_table(&self, source: &Path, is_header: IsHeader) -> Result<Text> {
        let (path, sheet) = self.split(source);
        self.open(path)?.into_table(sheet, is_header)
    }
}

impl Input {
    /// Returns the text of a CSV file, or of a workbook's `sheet`. If none is named, that is the one
    /// with such a header.
    pub fn into_table(self, sheet: Option<&str>, is_header: IsHeader) -> Result<Text> {
        let name = self.name.clone();
        let refusal = match sheet {
            _ if self.is_zip() => {
                return of_workbook(self, sheet, is_header).map_err(|it| it.in_file(&name));
            }
            _ if self.is_old_workbook() => {
                Error::invalid("this is an old .xls workbook, or one with a password")
                    .help("save it as .xlsx, .ods or CSV, with no password")
            }
            Some(_) => no_layers(),
            None => return self.into_text(),
        };
        Err(refusal.in_file(&name))
    }
}

#[cfg(feature = "workbooks")]
fn of_workbook(input: Input, sheet: Option<&str>, is_header: IsHeader) -> Result<Text> {
    let file = input.name.clone();
    let mut sheets = crate::workbook::Workbook::read(input, sheet)?.sheets;
    let has_header = |text| !matches!(super::table::Table::find(text, is_header), Ok(None));
    let fitting = Vec::from_iter(
        (0..sheets.len()).filter(|&at| sheets.len() > 1 && has_header(&sheets[at].1)),
    );
    let names = Vec::from_iter(fitting.iter().map(|&at| &sheets[at].0));
    // Where none fits, the table's reader says what the first one lacks.
    let index = match fitting[..] {
        [] => 0,
        _ => fitting[crate::layer_choice::choose(&file, "sheet", &names, None)?],
    };
    Ok(sheets.swap_remove(index).1)
}

#[cfg(not(feature = "workbooks"))]
fn of_workbook(_: Input, _: Option<&str>, _: IsHeader) -> Result<Text> {
    Err(crate::input::missing_feature("workbooks"))
}
