//! Writes version 1 of NumPy's `.npy` format.

use std::io::Write;

use wayfield::Shape;

use crate::product::OutputRaster;
use crate::{Result, Values};

/// The samples start at a multiple of this.
const ALIGNMENT: usize = 64;
/// How many values are written between two reports of progress.
const CHUNK: usize = 1 << 20;

pub(super) fn field(raster: &OutputRaster, out: &mut dyn Write) -> Result<()> {
    match raster.values {
        values if values.are_distances() && raster.map.output().float32 => {
            rows(raster, "f4", |value| (value as f32).to_ne_bytes(), out)
        }
        Values::Distance(all) if all.len() == raster.shape.cells() && raster.is_verbatim() => {
            header(raster.shape, "f8", out)?;
            all.chunks(CHUNK).enumerate().try_for_each(|(index, values)| {
                raster.map.options.progress.written(index * CHUNK, all.len())?;
                Ok(out.write_all(bytemuck::cast_slice(values))?)
            })
        }
        Values::Nearest(_) => rows(raster, "i4", |value| (value as i32).to_ne_bytes(), out),
        Values::Direction(_) => rows(raster, "u1", |value| [value as u8], out),
        _ => rows(raster, "f8", f64::to_ne_bytes, out),
    }
}

pub(super) fn floats(shape: Shape, values: &[f64], out: &mut dyn Write) -> Result<()> {
    header(shape, "f8", out)?;
    Ok(out.write_all(bytemuck::cast_slice(values))?)
}

fn rows<const N: usize>(
    raster: &OutputRaster,
    dtype: &str,
    bytes: impl Fn(f64) -> [u8; N],
    out: &mut dyn Write,
) -> Result<()> {
    header(raster.shape, dtype, out)?;
    let line = |row| raster.row(row).iter().copied().map(&bytes).collect::<Vec<_>>();
    (0..raster.shape.rows).try_for_each(|row| {
        raster.map.options.progress.written(row, raster.shape.rows)?;
        Ok(out.write_all(line(row).as_flattened())?)
    })
}

fn header(Shape { rows, cols }: Shape, dtype: &str, out: &mut dyn Write) -> Result<()> {
    npy_header(&[rows, cols], false, dtype, out)
}

/// Writes all that comes before the samples of an array with two `axes` or more.
pub(crate) fn npy_header(
    axes: &[usize],
    is_fortran: bool,
    dtype: &str,
    out: &mut dyn Write,
) -> Result<()> {
    let magic = b"\x93NUMPY\x01\x00";
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let descr = format!("{order}{dtype}");
    let shape = Vec::from_iter(axes.iter().map(usize::to_string)).join(", ");
    let fortran = if is_fortran { "True" } else { "False" };
    let dict = format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': ({shape}), }}");
    let len = (magic.len() + 2 + dict.len() + 1).next_multiple_of(ALIGNMENT) - magic.len() - 2;
    out.write_all(magic)?;
    out.write_all(&(len as u16).to_le_bytes())?;
    Ok(writeln!(out, "{dict:0$}", len - 1)?)
}
