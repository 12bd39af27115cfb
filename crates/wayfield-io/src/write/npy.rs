//! NumPy `.npy`, version 1.

use std::io::Write;

use wayfield::Shape;

use super::{Plane, Values};
use crate::Result;

/// The samples start at a multiple of this.
const ALIGNMENT: usize = 64;

pub(super) fn field(plane: &Plane, out: &mut dyn Write) -> Result<()> {
    match plane.values {
        Values::Distance(values) if values.len() == plane.shape.rows * plane.shape.cols => {
            floats(plane.shape, values, out)
        }
        Values::Distance(_) | Values::WholeDistance(_) => rows(plane, "f8", f64::to_ne_bytes, out),
        Values::Nearest(_) => rows(plane, "i4", |value| (value as i32).to_ne_bytes(), out),
        Values::Direction(_) => rows(plane, "u1", |value| [value as u8], out),
    }
}

pub(super) fn floats(shape: Shape, values: &[f64], out: &mut dyn Write) -> Result<()> {
    header(shape, "f8", out)?;
    Ok(out.write_all(bytemuck::cast_slice(values))?)
}

fn rows<const N: usize>(
    plane: &Plane,
    dtype: &str,
    bytes: impl Fn(f64) -> [u8; N],
    out: &mut dyn Write,
) -> Result<()> {
    header(plane.shape, dtype, out)?;
    for row in 0..plane.shape.rows {
        out.write_all(
            plane.row(row).iter().copied().map(&bytes).collect::<Vec<_>>().as_flattened(),
        )?;
    }
    Ok(())
}

fn header(Shape { rows, cols }: Shape, dtype: &str, out: &mut dyn Write) -> Result<()> {
    let magic = b"\x93NUMPY\x01\x00";
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let dict = format!(
        "{{'descr': '{order}{dtype}', 'fortran_order': False, 'shape': ({rows}, {cols}), }}"
    );
    let len = (magic.len() + 2 + dict.len() + 1).next_multiple_of(ALIGNMENT) - magic.len() - 2;
    out.write_all(magic)?;
    out.write_all(&(len as u16).to_le_bytes())?;
    Ok(writeln!(out, "{dict:0$}", len - 1)?)
}
