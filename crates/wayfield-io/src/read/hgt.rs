//! Reads an SRTM tile: big-endian heights in metres, from the north, with no header. Its size gives
//! its shape, and its name the centre of its south-west cell.

use std::io::Read;
use std::path::Path;

use super::numbers::Numbers;
use super::raster::{Content, InputFormat, Raster, claimed_shape};
use super::sidecars::Metadata;
use crate::coordinates::Crs;
use crate::input::Input;
use crate::{Error, Options, Result};

/// The rows and columns at 3, 1 and half an arc second, and of the tiles near the poles.
const SHAPES: [(usize, usize); 4] = [(1201, 1201), (3601, 3601), (7201, 7201), (3601, 1801)];
const VOID: i16 = i16::MIN;

pub(super) fn read(input: Input, options: &Options) -> Result<Raster> {
    let (name, path) = (input.name.clone(), input.path.clone().unwrap_or_default());
    let shape = SHAPES.into_iter().find(|(rows, cols)| 2 * (rows * cols) as u64 == input.len);
    let (rows, cols) = shape.ok_or_else(|| {
        let why = format!("the tile is cut short or damaged: it has {} bytes", input.len);
        Error::invalid(why).help("an SRTM tile has 1201 × 1201 or 3601 × 3601 heights of 2 bytes")
    })?;
    let shape = claimed_shape(rows, cols, options)?;
    let (west, south) = corner(&path).ok_or_else(|| {
        Error::invalid("the tile's name does not say where it lies")
            .help("give it back its name, which starts as N46E007 does")
    })?;
    let (width, height) = (1.0 / (cols - 1) as f64, 1.0 / (rows - 1) as f64);
    let mut metadata = Metadata::new(Some(&path), 0, options);
    metadata.transform =
        Some([width, 0.0, west - width / 2.0, 0.0, -height, south + 1.0 + height / 2.0]);
    metadata.crs = Some(Crs::parse("EPSG:4326"));
    (metadata.encoding.nodata, metadata.encoding.unit) = (vec![VOID.into()], Some("m".into()));
    metadata.read_sidecars()?;
    let numbers = Numbers::encoded(shape, &metadata.encoding, options, |heights: &mut [i16]| {
        let read = input.into_reader().read_exact(bytemuck::cast_slice_mut(heights));
        heights.iter_mut().for_each(|height| *height = i16::from_be(*height));
        read.map_err(|cause| Error::os("read", &name, &cause))
    })?;
    let numbers = metadata.apply_mask_file(numbers)?;
    metadata.into_raster(InputFormat::Hgt, Content::Numbers(numbers))
}

/// The longitude and the latitude that start a name such as `N46E007.SRTMGL1.hgt`.
fn corner(path: &Path) -> Option<(f64, f64)> {
    let name = path.file_name()?.to_str()?.to_ascii_uppercase();
    let degrees = |part: &str, [positive, negative]: [char; 2], most: i16| {
        let digits = |letter| part.strip_prefix(letter)?.parse::<u8>().ok().map(i16::from);
        let value = digits(positive).or_else(|| Some(-digits(negative)?))?;
        (-most..most).contains(&value).then_some(f64::from(value))
    };
    // One more digit would belong to the longitude, which then is no tile's.
    name.get(7..).filter(|rest| !rest.starts_with(|it: char| it.is_ascii_digit()))?;
    degrees(name.get(3..7)?, ['E', 'W'], 180).zip(degrees(name.get(..3)?, ['N', 'S'], 90))
}
