//! Tells where each field of a sheet's CSV text stood in its workbook.

/// The text has only the rows and the columns that hold something. Both count from 0.
#[derive(Default)]
pub(crate) struct SheetCells {
    /// Where each line starts in the text, and its row.
    pub rows: Vec<(usize, u32)>,
    /// The column of each field of a line.
    pub columns: Vec<u32>,
    /// Where the fields start that hold an error or a formula in place of a value, in order.
    pub faults: Vec<usize>,
}

impl SheetCells {
    /// Returns the name of the cell at an offset of `text`, such as `B7`.
    pub fn name_at(&self, text: &str, at: usize) -> String {
        let line = self.rows.partition_point(|row| row.0 <= at).saturating_sub(1);
        let (start, row) = self.rows.get(line).copied().unwrap_or_default();
        let mut in_quotes = false;
        let commas = text[start..at].bytes().filter(|&byte| {
            in_quotes ^= byte == b'"';
            byte == b',' && !in_quotes
        });
        let column = self.columns.get(commas.count()).or(self.columns.last());
        let (mut rest, mut name) = (column.map_or(1, |&it| u64::from(it) + 1), String::new());
        while rest > 0 {
            name.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        format!("{name}{}", u64::from(row) + 1)
    }
}
