//! NIfTI-1 in one file, `.nii` or `.nii.gz`: a header that places the cells, then the samples with
//! the first index running fastest.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;
use nifti::{Endianness, NiftiHeader, NiftiType, Unit};
use wayfield::Order;

use super::affine::affine;
use super::array::{Array, ArrayFormat, Samples, sides};
use crate::input::Input;
use crate::message::message;
use crate::read::Numbers;
use crate::{Encoding, Error, Options, Result};

const HEADER_BYTES: usize = 348;
/// The samples start here, unless extensions come between.
const LEAST_OFFSET: usize = 352;
/// Extensions are notes of some kilobytes. A header that claims more than this is refused.
const MOST_OFFSET: usize = 64 << 20;
/// Deflate never packs more bytes than this into one.
const MOST_RATIO: u64 = 1032;
/// An affine agrees with the cells' sizes if the products of its columns differ by less than this share.
const TOLERANCE: f64 = 0.01;

pub(super) fn is_gzip(head: &[u8]) -> bool {
    head.starts_with(&[0x1f, 0x8b])
}

/// Whether a file starts with the header of some kind of NIfTI, which may be compressed.
pub(super) fn recognises(head: &[u8]) -> bool {
    let mut start = [0; HEADER_BYTES];
    let read = if is_gzip(head) {
        MultiGzDecoder::new(head).read_exact(&mut start)
    } else {
        (&head[..]).read_exact(&mut start)
    };
    read.is_ok() && (matches!(&start[344..], b"n+1\0" | b"ni1\0") || is_version_2(&start))
}

fn is_version_2(start: &[u8; HEADER_BYTES]) -> bool {
    matches!(&start[4..8], b"n+2\0" | b"ni2\0")
}

pub(super) fn read(input: Input, options: &Options) -> Result<Array> {
    let (name, is_packed, len) = (input.name.clone(), is_gzip(&input.head), input.len);
    let mut reader = input.into_reader();
    if is_packed {
        reader = Box::new(MultiGzDecoder::new(reader));
    }
    let header = read_header(&mut reader)?;
    let (shape, sample_type) = (shape(&header)?, sample_type(&header)?);
    let samples = Samples {
        reader: &mut reader,
        shape,
        sample_type,
        is_swapped: header.endianness != Endianness::native(),
        most_bytes: len.saturating_mul(if is_packed { MOST_RATIO } else { 1 }),
    };
    let mut numbers = samples.read(options)?.ok_or_else(|| not_real(&header))?;
    if header.scl_slope.is_finite() && header.scl_slope != 0.0 {
        if !header.scl_inter.is_finite() {
            return Err(damaged("its scl_inter is no finite number"));
        }
        let (scale, offset) = (header.scl_slope.into(), header.scl_inter.into());
        numbers = numbers.scaled(&Encoding { scale, offset, ..Encoding::default() });
        if sample_type.0 != 'f' {
            numbers = as_labels(numbers, scale)?;
        }
    }
    Ok(Array {
        name,
        format: ArrayFormat::Nifti,
        shape,
        order: Order::Fortran,
        numbers,
        header: Some(header),
    })
}

/// Whole numbers, if each value is as near to one as samples in steps of `scale` can come. nibabel
/// stores a mask of floats in that way, with 1 as 255 × (1 / 255).
fn as_labels(numbers: Numbers, scale: f64) -> Result<Numbers> {
    let is_label = |value: f64| {
        value.is_nan() || (value.abs() < 1e6 && (value - value.round()).abs() <= 0.51 * scale.abs())
    };
    if scale.abs() > 0.1 || !numbers.values().all(is_label) {
        return Ok(numbers);
    }
    let labels = numbers.values().map(|value| value.round() as f32 + 0.0);
    let mut whole = Numbers::collect(numbers.shape(), None, &Options::default(), labels)?;
    whole.dtype = numbers.dtype;
    Ok(whole)
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the NIfTI header is damaged: {why}"))
}

/// Reads all that comes before the samples.
pub(super) fn read_header(reader: &mut dyn Read) -> Result<NiftiHeader> {
    let unread = |cause: io::Error| match cause.kind() {
        io::ErrorKind::UnexpectedEof => Error::invalid("the NIfTI header is cut short"),
        _ => damaged(cause),
    };
    let mut start = [0; HEADER_BYTES];
    reader.read_exact(&mut start).map_err(unread)?;
    if is_version_2(&start) || &start[344..] == b"ni1\0" {
        let what = if is_version_2(&start) { "NIfTI-2" } else { "the .hdr of a pair of files" };
        let help = "save it as NIfTI-1 in one file, as nibabel.Nifti1Image does";
        return Err(Error::invalid(format!("this is {what}, which is not read")).help(help));
    }
    let header = NiftiHeader::from_reader(&start[..]).map_err(damaged)?;
    // Some writers leave it 0.
    let offset = if header.vox_offset == 0.0 { LEAST_OFFSET as f32 } else { header.vox_offset };
    if !(LEAST_OFFSET as f32..=MOST_OFFSET as f32).contains(&offset) || offset.fract() != 0.0 {
        return Err(damaged(format!(
            "its samples start at byte {offset}, not from {LEAST_OFFSET} to {MOST_OFFSET}"
        )));
    }
    let between = offset as u64 - HEADER_BYTES as u64;
    match io::copy(&mut reader.take(between), &mut io::sink()).map_err(unread)? {
        skipped if skipped == between => Ok(header),
        _ => Err(unread(io::ErrorKind::UnexpectedEof.into())),
    }
}

fn shape(header: &NiftiHeader) -> Result<[usize; 3]> {
    let dims = header.dim().map_err(damaged)?;
    match *dims {
        _ if dims.iter().any(|&side| side > i16::MAX as u16) => Err(damaged("a side is negative")),
        [i, j, k, ref rest @ ..] if rest.iter().all(|&side| side == 1) => {
            Ok([i, j, k].map(usize::from))
        }
        _ => Err(Error::invalid(format!(
            "a volume has three axes, but this scan's shape is {dims:?}"
        ))),
    }
}

fn sample_type(header: &NiftiHeader) -> Result<(char, usize)> {
    use NiftiType::*;
    let data_type = header.data_type().map_err(damaged)?;
    let kind = match data_type {
        Uint8 | Uint16 | Uint32 | Uint64 => 'u',
        Int8 | Int16 | Int32 | Int64 => 'i',
        Float32 | Float64 => 'f',
        _ => return Err(not_real(header)),
    };
    Ok((kind, data_type.size_of()))
}

fn not_real(header: &NiftiHeader) -> Error {
    let name = header.data_type().map_or(header.datatype.to_string(), |it| format!("{it:?}"));
    Error::invalid(format!("the scan's type {name} is not one of real numbers"))
        .help("save it as an integer type, float32 or float64")
}

/// The sizes of the cells, unless the affine gives them other sizes or shears them.
pub(super) fn spacing(header: &NiftiHeader) -> Result<[f64; 3]> {
    let sizes = [1, 2, 3].map(|axis| f64::from(header.pixdim[axis].abs()));
    let affine = affine(header);
    let is_true = |a: usize, b: usize| {
        let product: f64 = affine.iter().map(|row| row[a] * row[b]).sum();
        (product / (sizes[a] * sizes[b]) - f64::from(a == b)).abs() < TOLERANCE
    };
    if (0..3).all(|a| (0..=a).all(|b| is_true(a, b))) {
        return Ok(sizes);
    }
    let [i, j, k] = [1, 2, 3].map(|axis| header.pixdim[axis]);
    let why = format!(
        "the header's cells are {i} × {j} × {k}, but its affine shears them or gives them other sizes"
    );
    Err(Error::invalid(why).help(message!("resample the scan, or give the sizes with ", [spacing])))
}

/// The unit of lengths, if the header states one.
pub(super) fn unit(header: &NiftiHeader) -> Option<&'static str> {
    match header.xyzt_to_space().ok()? {
        Unit::Meter => Some("m"),
        Unit::Mm => Some("mm"),
        Unit::Micron => Some("µm"),
        _ => None,
    }
}

/// The header of a volume that came from no scan.
pub(super) fn plain_header(spacing: [f64; 3]) -> NiftiHeader {
    let [i, j, k] = spacing.map(|size| size as f32);
    let (srow_x, srow_y, srow_z) = ([i, 0.0, 0.0, 0.0], [0.0, j, 0.0, 0.0], [0.0, 0.0, k, 0.0]);
    NiftiHeader {
        pixdim: [1.0, i, j, k, 1.0, 1.0, 1.0, 1.0],
        srow_x,
        srow_y,
        srow_z,
        ..NiftiHeader::default()
    }
}

/// Refuses a shape that the format cannot state.
pub(super) fn check_shape(shape: [usize; 3]) -> Result<()> {
    if shape.iter().all(|&side| side <= i16::MAX as usize) {
        return Ok(());
    }
    Err(Error::invalid(format!("NIfTI holds sides of up to 32767 cells, not {}", sides(shape)))
        .help("write a .npy file"))
}

/// All that comes before the samples, in the machine's byte order, with the cells placed as in
/// `like`. The `nifti` crate writes only to a path, and so can neither be cancelled nor be atomic.
pub(super) fn header_bytes(
    like: &NiftiHeader,
    shape: [usize; 3],
    data_type: NiftiType,
) -> [u8; LEAST_OFFSET] {
    let mut bytes = [0; LEAST_OFFSET];
    let mut put = |at: usize, field: &[u8]| bytes[at..][..field.len()].copy_from_slice(field);
    let [i, j, k] = shape.map(|side| side as i16);
    let NiftiHeader { quatern_b, quatern_c, quatern_d, quatern_x, quatern_y, quatern_z, .. } =
        *like;
    put(0, &(HEADER_BYTES as i32).to_ne_bytes());
    put(40, bytemuck::bytes_of(&[3, i, j, k, 1, 1, 1, 1]));
    put(70, bytemuck::bytes_of(&[data_type as i16, 8 * data_type.size_of() as i16]));
    put(76, bytemuck::bytes_of(&like.pixdim));
    // Where the samples start, their scale and their offset.
    put(108, bytemuck::bytes_of(&[LEAST_OFFSET as f32, 1.0, 0.0]));
    put(123, &[like.xyzt_units]);
    put(252, bytemuck::bytes_of(&[like.qform_code, like.sform_code]));
    put(
        256,
        bytemuck::bytes_of(&[quatern_b, quatern_c, quatern_d, quatern_x, quatern_y, quatern_z]),
    );
    put(280, bytemuck::bytes_of(&[like.srow_x, like.srow_y, like.srow_z]));
    put(344, b"n+1\0");
    bytes
}
