//! Reads NumPy's `.npy` format: a Python dict that gives the type, order and shape, then the samples.

use std::io::{self, Read};

use half::f16;
use wayfield::{Buffer, Shape};

use super::numbers::{Number, Numbers, open_cells, with_number_type};
use super::raster::{Content, InputFormat, Raster, Role, claimed_shape};
use crate::error::quoted;
use crate::input::Input;
use crate::{Error, Options, Result};

/// How many columns of a Fortran-order file are transposed at a time, so that writes fill cache lines.
const COLUMNS: usize = 64;

/// What a file says before its samples.
pub(crate) struct NpyDict {
    /// NumPy's letter for the kind of number, and its size in bytes.
    pub kind: char,
    pub size: usize,
    pub swapped: bool,
    pub fortran: bool,
    /// The shape, and the same as it is written.
    pub axes: Vec<usize>,
    pub sizes: String,
    data_start: u64,
}

struct NpyHeader {
    dict: NpyDict,
    shape: Shape,
}

impl NpyDict {
    pub fn read(reader: &mut dyn Read) -> Result<Self> {
        let (dict, data_start) =
            read_dict(reader).map_err(|_| Error::invalid("the .npy header is cut short"))?;
        parse_dict(&dict, data_start)
    }
}

pub(super) fn read(input: Input, role: Role, options: &Options) -> Result<Raster> {
    let file_len = input.len;
    let mut reader = input.into_reader();
    let dict @ NpyDict { kind, size, data_start, .. } = NpyDict::read(&mut reader)?;
    let ([rows, cols] | [1, rows, cols] | [rows, cols, 1]) = dict.axes[..] else {
        let why = format!("a grid has two axes, but this array's shape is ({})", dict.sizes);
        return Err(Error::invalid(why));
    };
    let header = NpyHeader { dict, shape: claimed_shape(rows, cols, options)? };
    let (shape @ Shape { rows, cols }, held) = (header.shape, file_len.saturating_sub(data_start));
    let needed = shape.cells() as u128 * size as u128;
    if needed > u128::from(held) {
        let why = format!("{rows} × {cols} cells need {needed} bytes, and it holds {held}");
        return Err(Error::invalid(format!("the file is cut short: {why}")));
    }
    if let extra @ 1.. = u128::from(held) - needed {
        let why = format!("{extra} bytes follow the array's {rows} × {cols} cells");
        return Err(Error::invalid(why).help("save each array in a file of its own"));
    }
    let reader = &mut *reader;
    let content = match (kind, size) {
        ('b', 1) if role == Role::Open => Content::Open(open_cells(
            shape,
            samples::<u8>(reader, &header)?.iter().map(|&b| b != 0),
        )?),
        ('b', 1) => {
            let mut numbers = numbers::<u8>(reader, &header, options)?;
            numbers.is_boolean = true;
            Content::Numbers(numbers)
        }
        ('f', 2) => {
            let halves = samples::<u16>(reader, &header)?;
            let values = halves.iter().map(|&bits| f16::from_bits(bits).to_f32());
            Content::Numbers(Numbers::collect(shape, None, options, values)?)
        }
        (kind, size) => {
            let numbers = with_number_type!(kind, size, numbers(reader, &header, options));
            Content::Numbers(numbers.ok_or_else(|| not_real(&format!("{kind}{size}")))??)
        }
    };
    Ok(Raster::new(InputFormat::Npy, content))
}

/// Returns the header's text, and the offset of the samples.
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

fn parse_dict(dict: &str, data_start: u64) -> Result<NpyDict> {
    let broken = |key: &str| Error::invalid(format!("the .npy header has no valid '{key}'"));
    let value = |key: &str| {
        let after = dict.split_once(&format!("'{key}'")).map_or("", |(_, rest)| rest.trim_start());
        after.strip_prefix(':').map(str::trim_start).ok_or_else(|| broken(key))
    };
    let descr = value("descr")?;
    let descr = between(descr, '\'', '\'').ok_or_else(|| not_real(descr))?;
    let mut code = descr.trim_start_matches(['<', '>', '|', '=']).chars();
    let (kind, size) =
        code.next().zip(code.as_str().parse().ok()).ok_or_else(|| not_real(descr))?;
    let order = value("fortran_order")?;
    let fortran = order.starts_with("True");
    if !fortran && !order.starts_with("False") {
        return Err(broken("fortran_order"));
    }
    let sizes = between(value("shape")?, '(', ')').ok_or_else(|| broken("shape"))?;
    let axes = sizes.split(',').map(|size| size.trim().trim_end_matches('L'));
    let axes = axes.filter(|size| !size.is_empty()).map(str::parse);
    let axes: Vec<usize> = axes.collect::<Result<_, _>>().map_err(|_| broken("shape"))?;
    let swapped = descr.starts_with(if cfg!(target_endian = "little") { '>' } else { '<' });
    Ok(NpyDict { kind, size, swapped, fortran, axes, sizes: sizes.into(), data_start })
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    Some(text.strip_prefix(open)?.split_once(close)?.0)
}

pub(crate) fn not_real(descr: &str) -> Error {
    Error::invalid(format!("the array's type {} is not one of real numbers", quoted(descr)))
        .help("save it as bool, an integer type, or float16 to float64")
}

fn numbers<T: Number>(from: &mut dyn Read, header: &NpyHeader, with: &Options) -> Result<Numbers> {
    Numbers::build(header.shape, None, with, |samples: &mut [T]| fill(from, header, samples))
}

fn samples<T: Number>(reader: &mut dyn Read, header: &NpyHeader) -> Result<Buffer<T>> {
    let mut samples = Buffer::zeroed(header.shape.cells())?;
    fill(reader, header, &mut samples).map(|()| samples)
}

/// Reads the samples into row-major order and the machine's byte order.
fn fill<T: Number>(reader: &mut dyn Read, header: &NpyHeader, samples: &mut [T]) -> Result<()> {
    let mut read = |out: &mut [T]| {
        let bytes = bytemuck::cast_slice_mut(out);
        reader.read_exact(bytes).map_err(|cause| Error::os("read", "the samples", &cause))?;
        if header.dict.swapped {
            bytes.chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
        }
        Ok(())
    };
    if !header.dict.fortran {
        return read(samples);
    }
    let Shape { rows, cols } = header.shape;
    let mut columns = Buffer::zeroed(rows * COLUMNS.min(cols))?;
    for first in (0..cols).step_by(COLUMNS) {
        let count = COLUMNS.min(cols - first);
        read(&mut columns[..rows * count])?;
        for (row, out) in samples.chunks_mut(cols).enumerate() {
            let across = columns[row..].iter().step_by(rows);
            out[first..][..count].iter_mut().zip(across).for_each(|(out, sample)| *out = *sample);
        }
    }
    Ok(())
}
