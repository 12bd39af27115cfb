//! Tells the format of a volume's file, calls its reader, and says what it holds.

use std::path::Path;

use wayfield::Order;

use super::array::{Array, ArrayFormat, Samples};
use super::{movingai, nifti};
use crate::input::{Input, extension};
use crate::read::{InputFormat, NpyDict, binary_format, not_real};
use crate::{Error, Files, Options, Result};

/// Tells a format by the file's content first, and its name second.
fn format_of(input: &Input) -> Option<ArrayFormat> {
    let name = input.name.to_ascii_lowercase();
    match &*input.path.as_deref().map(extension).unwrap_or_default() {
        _ if binary_format(&input.head) == Some(InputFormat::Npy) => Some(ArrayFormat::Npy),
        _ if nifti::recognises(&input.head) => Some(ArrayFormat::Nifti),
        _ if movingai::recognises(&input.head) => Some(ArrayFormat::MovingAi),
        "gz" if name.ends_with(".nii.gz") => Some(ArrayFormat::Nifti),
        "nii" => Some(ArrayFormat::Nifti),
        "3dmap" => Some(ArrayFormat::MovingAi),
        _ => None,
    }
}

/// Whether a file holds a volume and not a grid. A `.npy` of the shape (1, rows, cols) or
/// (rows, cols, 1) counts as a grid. So does a pipe, which cannot be read twice.
pub fn is_volume(path: &Path) -> bool {
    let Some(input) = path.is_file().then(|| Files::default().open(path).ok()).flatten() else {
        return false;
    };
    match format_of(&input) {
        Some(ArrayFormat::Npy) => NpyDict::read(&mut input.into_reader())
            .is_ok_and(|dict| matches!(dict.axes[..], [(2..), _, (2..)])),
        format => format.is_some(),
    }
}

impl Array {
    pub fn read(path: &Path, options: &Options) -> Result<Self> {
        let input = options.files.open(path)?;
        let name = input.name.clone();
        let array = match format_of(&input) {
            Some(ArrayFormat::Npy) => read_npy(input, options),
            Some(ArrayFormat::Nifti) => nifti::read(input, options),
            Some(ArrayFormat::MovingAi) => {
                input.into_text().and_then(|text| movingai::read(&text, options))
            }
            None => Err(Error::invalid("this file holds no volume")
                .help("give a .npy of three dimensions, a .3dmap, or NIfTI")),
        };
        array.map_err(|error| error.in_file(&name))
    }
}

fn read_npy(input: Input, options: &Options) -> Result<Array> {
    let (name, most_bytes) = (input.name.clone(), input.len);
    let reader = &mut input.into_reader();
    let NpyDict { kind, size, swapped, fortran, axes, sizes, .. } = NpyDict::read(reader)?;
    let Ok(shape) = <[usize; 3]>::try_from(axes) else {
        return Err(Error::invalid(format!(
            "a volume has three axes, but this array's shape is ({sizes})"
        )));
    };
    let samples =
        Samples { reader, shape, sample_type: (kind, size), is_swapped: swapped, most_bytes };
    let numbers = samples.read(options)?.ok_or_else(|| not_real(&format!("{kind}{size}")))?;
    let order = if fortran { Order::Fortran } else { Order::C };
    Ok(Array { name, format: ArrayFormat::Npy, shape, order, numbers, header: None })
}

/// What the file of a volume holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VolumeInfo {
    /// `npy`, `3dmap` or `nifti`.
    pub format: &'static str,
    /// How many cells lie along each axis.
    pub shape: [usize; 3],
    /// NumPy's name for the type of its samples.
    pub dtype: &'static str,
    /// The least and the greatest finite value.
    pub range: Option<(f64, f64)>,
    /// How many cells are false, infinite, NaN or nodata.
    pub blocked: usize,
    /// The size of a cell along each axis, if the file gives it.
    pub spacing: Option<[f32; 3]>,
    /// The unit of those sizes, if the file gives it.
    pub unit: Option<&'static str>,
}

impl VolumeInfo {
    /// Reads a file. Of the `options`, it uses those for reading files.
    pub fn read(path: &Path, options: &Options) -> Result<Self> {
        let array = Array::read(path, options)?;
        let (is_boolean, mut range, mut blocked) =
            (array.numbers.is_boolean, (f64::INFINITY, f64::NEG_INFINITY), 0);
        for value in array.numbers.values() {
            blocked += usize::from(!value.is_finite() || (is_boolean && value == 0.0));
            if value.is_finite() {
                range = (range.0.min(value), range.1.max(value));
            }
        }
        Ok(Self {
            format: array.format.into(),
            shape: array.shape,
            dtype: if is_boolean { "bool" } else { array.numbers.dtype },
            range: (range.0 <= range.1).then_some(range),
            blocked,
            spacing: array
                .header
                .as_ref()
                .map(|header| [1, 2, 3].map(|axis| header.pixdim[axis].abs())),
            unit: array.header.as_ref().and_then(nifti::unit),
        })
    }
}
