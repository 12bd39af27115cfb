//! NumPy `.npy`: a Python dict that gives the type, order and shape, then the raw samples.

use std::io::{self, Read};

use wayfield::Shape;

use super::numbers::{Number, with_number_type};
use super::{Content, Format, Numbers, Raster, Role, claimed_shape, open_cells};
use crate::error::quoted;
use crate::input::Input;
use crate::{Error, Options, Result};

/// Columns of a Fortran-order file that are turned at a time, so that writes fill cache lines.
const COLUMNS: usize = 64;

struct Header {
    /// NumPy's letter for the kind of number, and its size in bytes.
    kind: char,
    size: usize,
    swapped: bool,
    fortran: bool,
    shape: Shape,
}

pub(super) fn read(input: Input, role: Role, options: &Options) -> Result<Raster> {
    let file_len = input.len;
    let mut reader = input.into_reader();
    let (dict, data_start) =
        read_dict(&mut reader).map_err(|_| Error::invalid("the .npy header is cut short"))?;
    let header = parse_header(&dict, options)?;
    let (shape, held) = (header.shape, file_len.saturating_sub(data_start));
    let needed = (shape.rows * shape.cols) as u128 * header.size as u128;
    if needed > u128::from(held) {
        let Shape { rows, cols } = shape;
        let message = format!(
            "the file is cut short: {rows} × {cols} cells need {needed} bytes, and it holds {held}"
        );
        return Err(Error::invalid(message));
    }
    let reader = &mut *reader;
    let content = match (header.kind, header.size) {
        ('b', 1) if role == Role::Open => {
            let bytes = into_vec::<u8>(reader, &header)?;
            Content::Open(open_cells(shape, bytes.iter().map(|&byte| byte != 0))?)
        }
        ('b', 1) => Content::Numbers(numbers::<u8>(reader, &header, options)?),
        ('f', 2) => {
            let halves = into_vec::<u16>(reader, &header)?;
            Content::Numbers(Numbers::collect(
                shape,
                None,
                options,
                halves.iter().copied().map(from_half),
            )?)
        }
        (kind, size) => {
            let numbers = with_number_type!(kind, size, numbers(reader, &header, options));
            Content::Numbers(numbers.ok_or_else(|| not_real(&format!("{kind}{size}")))??)
        }
    };
    Ok(Raster::new(Format::Npy, shape, content))
}

/// The header's text, and the offset of the samples.
fn read_dict(reader: &mut dyn Read) -> io::Result<(String, u64)> {
    let (mut magic, mut len) = ([0; 8], [0; 4]);
    reader.read_exact(&mut magic)?;
    let len_bytes = if magic[6] == 1 { 2 } else { 4 };
    reader.read_exact(&mut len[..len_bytes])?;
    let len = u64::from(u32::from_le_bytes(len));
    let mut dict = Vec::new();
    if (reader.take(len).read_to_end(&mut dict)? as u64) < len {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok((String::from_utf8_lossy(&dict).replace('"', "'"), 8 + len_bytes as u64 + len))
}

fn parse_header(dict: &str, options: &Options) -> Result<Header> {
    let broken = |key: &str| Error::invalid(format!("the .npy header has no valid '{key}'"));
    let value = |key: &str| {
        let after = dict
            .split_once(&format!("'{key}'"))
            .and_then(|(_, rest)| rest.trim_start().strip_prefix(':'));
        after.map(str::trim_start).ok_or_else(|| broken(key))
    };
    let descr = value("descr")?;
    let descr = between(descr, '\'', '\'').ok_or_else(|| not_real(descr))?;
    let mut code = descr.trim_start_matches(['<', '>', '|', '=']).chars();
    let (kind, size) =
        code.next().zip(code.as_str().parse().ok()).ok_or_else(|| not_real(descr))?;
    let fortran = match value("fortran_order")? {
        order if order.starts_with("True") => true,
        order if order.starts_with("False") => false,
        _ => return Err(broken("fortran_order")),
    };
    let sizes = between(value("shape")?, '(', ')').ok_or_else(|| broken("shape"))?;
    let axes = sizes
        .split(',')
        .map(|size| size.trim().trim_end_matches('L'))
        .filter(|size| !size.is_empty());
    let axes: Vec<usize> =
        axes.map(str::parse).collect::<Result<_, _>>().map_err(|_| broken("shape"))?;
    let ([rows, cols] | [1, rows, cols] | [rows, cols, 1]) = axes[..] else {
        return Err(Error::invalid(format!(
            "a grid has two axes, but this array's shape is ({sizes})"
        )));
    };
    let swapped = descr.starts_with(if cfg!(target_endian = "little") { '>' } else { '<' });
    Ok(Header { kind, size, swapped, fortran, shape: claimed_shape(rows, cols, options)? })
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    Some(text.strip_prefix(open)?.split_once(close)?.0)
}

fn not_real(descr: &str) -> Error {
    let error =
        Error::invalid(format!("the array's type {} is not one of real numbers", quoted(descr)));
    error.help("save it as bool, an integer type, or float16 to float64")
}

fn numbers<T: Number>(
    reader: &mut dyn Read,
    header: &Header,
    options: &Options,
) -> Result<Numbers> {
    Numbers::build(header.shape, None, options, |samples: &mut [T]| fill(reader, header, samples))
}

fn into_vec<T: Number>(reader: &mut dyn Read, header: &Header) -> Result<Vec<T>> {
    let mut samples = vec![T::zeroed(); header.shape.rows * header.shape.cols];
    fill(reader, header, &mut samples).map(|()| samples)
}

fn fill<T: Number>(reader: &mut dyn Read, header: &Header, samples: &mut [T]) -> Result<()> {
    let mut read = |out: &mut [T]| {
        let bytes = bytemuck::cast_slice_mut(out);
        reader.read_exact(bytes).map_err(|cause| Error::os("read", "the samples", &cause))?;
        if header.swapped {
            bytes.chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
        }
        Ok(())
    };
    if !header.fortran {
        return read(samples);
    }
    let Shape { rows, cols } = header.shape;
    let mut columns = vec![T::zeroed(); rows * COLUMNS.min(cols)];
    for first in (0..cols).step_by(COLUMNS) {
        let count = COLUMNS.min(cols - first);
        read(&mut columns[..rows * count])?;
        for (row, out) in samples.chunks_mut(cols).enumerate() {
            let turned = columns[row..].iter().step_by(rows);
            out[first..first + count]
                .iter_mut()
                .zip(turned)
                .for_each(|(out, sample)| *out = *sample);
        }
    }
    Ok(())
}

fn from_half(bits: u16) -> f32 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f32::from(bits & 1023));
    let size = match exponent {
        0 => fraction * 2f32.powi(-24),
        31 if fraction == 0.0 => f32::INFINITY,
        31 => f32::NAN,
        _ => (1024.0 + fraction) * 2f32.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -size } else { size }
}
