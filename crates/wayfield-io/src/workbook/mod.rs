//! Reads `.xlsx` and `.ods` workbooks. A sheet becomes CSV text that knows its cells, so that one
//! reader of tables serves both.

mod ods;
mod sheet;
mod xlsx;

use crate::archive::Archive;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer_choice::{choose, is_called};
use crate::text::Text;
use sheet::Budget;

/// A workbook's sheets.
pub(crate) struct Workbook {
    /// `xlsx` or `ods`.
    pub format: &'static str,
    /// The name and the text of each sheet that was read and is not empty.
    pub sheets: Vec<(String, Text)>,
}

impl Workbook {
    /// Reads the sheet that is `wanted`, or else all of them. At least one is returned.
    pub fn read(input: Input, wanted: Option<&str>) -> Result<Self> {
        let name = input.name.clone();
        Self::from_bytes(&name, &input.into_bytes()?, wanted).map_err(|error| error.in_file(&name))
    }

    fn from_bytes(file: &str, bytes: &[u8], wanted: Option<&str>) -> Result<Self> {
        let (mut archive, budget) = (Archive::new(bytes)?, &mut Budget::default());
        let is_wanted = |name: &str| wanted.is_none_or(|wanted| is_called(name, wanted));
        let (format, mut all) = match archive.read("content.xml")? {
            Some(content) => ("ods", ods::read(file, content, is_wanted, budget)?),
            None if archive.has("xl/workbook.xml") => {
                ("xlsx", xlsx::read(&mut archive, bytes, is_wanted, budget)?)
            }
            None => {
                return Err(Error::invalid("this is neither an .xlsx nor an .ods workbook")
                    .help("save the table as one of those, or as CSV"));
            }
        };
        if wanted.is_some() {
            let names = Vec::from_iter(all.iter().map(|sheet| &sheet.name));
            all = vec![all.swap_remove(choose(file, "sheet", &names, wanted)?)];
        }
        let mut sheets = Vec::new();
        for sheet in all.into_iter().filter(|sheet| !sheet.is_empty()) {
            sheets.push((sheet.name.clone(), sheet.into_text(file, budget)?));
        }
        if sheets.is_empty() {
            let what = if wanted.is_some() { "sheet" } else { "workbook" };
            return Err(Error::invalid(format!("the {what} is empty")));
        }
        Ok(Self { format, sheets })
    }
}
