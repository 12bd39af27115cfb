//! Writes a table of coverage as CSV.

use std::io::Write;

use super::plain::csv_text;
use crate::error::Result;
use crate::number::exact;
use crate::study::{Coverage, CoverageRow};

pub(super) fn csv(coverage: &Coverage, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "source,zone,up_to,area,population")?;
    for CoverageRow { source, zone, up_to, area, population } in &coverage.rows {
        let [source, zone] =
            [source, zone].map(|name| csv_text(name.as_deref().unwrap_or_default()));
        writeln!(
            out,
            "{source},{zone},{up_to},{},{}",
            exact(*area),
            population.map(exact).unwrap_or_default()
        )?;
    }
    Ok(())
}
