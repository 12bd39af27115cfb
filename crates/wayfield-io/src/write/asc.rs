//! Writes an ESRI ASCII grid, with its reference system in a `.prj` file beside it.

use std::io::Write;

use wayfield::Shape;

use super::format::Kind;
use super::plain::push_row;
use crate::number::exact;
use crate::product::OutputRaster;
use crate::{Coordinates, Error, Result};

/// Refuses a map that cannot be written with north at the top.
pub(super) fn check(coordinates: &Coordinates, kind: Kind) -> Result<()> {
    let why = match coordinates.transform() {
        [a, b, _, d, ..] if a < 0.0 || b != 0.0 || d != 0.0 => "this map is turned",
        [.., e, _] if e > 0.0 && kind == Kind::Directions => {
            "turning this south-up map over would change what its directions mean"
        }
        _ => return Ok(()),
    };
    Err(Error::invalid(format!("an .asc grid is north-up, but {why}")).help("write a .tif instead"))
}

pub(super) fn write(raster: &OutputRaster, out: &mut dyn Write) -> Result<()> {
    let Shape { rows, cols } = raster.shape;
    let unplaced = [1.0, 0.0, 0.0, 0.0, -1.0, rows as f64];
    let [width, _, west, _, height, first_edge] =
        raster.map.coordinates().map_or(unplaced, Coordinates::transform);
    let south = first_edge.min(first_edge + height * rows as f64);
    writeln!(out, "ncols {cols}\nnrows {rows}\nxllcorner {west}\nyllcorner {south}")?;
    if (height.abs() / width - 1.0).abs() < 1e-12 {
        writeln!(out, "cellsize {width}")?;
    } else {
        // GDAL's way to give cells that are not square.
        writeln!(out, "dx {width}\ndy {}", height.abs())?;
    }
    let nodata = exact(raster.nodata());
    writeln!(out, "NODATA_value {nodata}")?;
    raster.write_lines(out, |row, line| {
        push_row(line, &raster.row(if height > 0.0 { rows - 1 - row } else { row }), " ", &nodata)
    })
}
