//! Writes a tiled GeoTIFF, deflated on all cores. It becomes a BigTIFF when it outgrows 4 GiB.

use std::io::{Cursor, Seek, Write};

use tiff_core::{Compression, Predictor, Tag, TagValue};
use tiff_writer::{ImageBuilder, TiffWriter, WriteOptions};
use wayfield::Shape;

use super::deflate;
use crate::coordinates::geokeys;
use crate::number::exact;
use crate::product::OutputRaster;
use crate::unit::Unit;
use crate::{Error, Result, Values, memory, parallel};

const TILE: usize = 256;

/// Writes to a stream. The file is built in memory, since its header is the last part to be known.
pub(super) fn write_to_stream(raster: &OutputRaster, out: &mut dyn Write) -> Result<()> {
    // Deflate can make a tile of noise an eighth larger.
    let tiles = raster.shape.rows.div_ceil(TILE) * raster.shape.cols.div_ceil(TILE);
    let mut file = Cursor::new(memory::with_capacity((tiles + 1) * TILE * TILE * 10)?);
    write(&raster.with_affordable_threads()?, &mut file)?;
    Ok(out.write_all(file.get_ref())?)
}

pub(super) fn write(raster: &OutputRaster, out: impl Write + Seek) -> Result<()> {
    let Shape { rows, cols } = raster.shape;
    let too_long = |_| Error::invalid("a TIFF has at most 2^32 - 1 rows or columns");
    let side = |cells: usize| u32::try_from(cells).map_err(too_long);
    let nodata = raster.nodata();
    let image = ImageBuilder::new(side(cols)?, side(rows)?)
        .tiles(TILE as u32, TILE as u32)
        .compression(Compression::Deflate);
    let image = match raster.values {
        Values::Nearest(_) => image.sample_type::<i32>(),
        Values::Direction(_) => image.sample_type::<u8>(),
        _ if raster.map.output().float32 => {
            image.sample_type::<f32>().predictor(Predictor::FloatingPoint)
        }
        _ => image.sample_type::<f64>().predictor(Predictor::FloatingPoint),
    };
    let mut tags = raster.map.coordinates().map(geokeys::tags).transpose()?.unwrap_or_default();
    tags.push(Tag::new(geokeys::GDAL_NODATA, TagValue::Ascii(exact(nodata))));
    tags.extend(unit_tag(raster));
    let image = tags.into_iter().fold(image, ImageBuilder::tag);

    let mut writer = TiffWriter::new(out, WriteOptions::default()).map_err(failed)?;
    let image = writer.add_image(image).map_err(failed)?;
    let across = cols.div_ceil(TILE);
    let encode = |index: usize| {
        deflate::compress(&tile(raster, index / across * TILE, index % across * TILE, nodata), TILE)
    };
    let tiles = rows.div_ceil(TILE) * across;
    parallel::in_order(raster.threads, tiles, encode, |index, bytes| {
        raster.map.options.progress.written(index, tiles)?;
        writer.write_block_raw(&image, index, &bytes?).map_err(failed)
    })?;
    writer.finish().map(drop).map_err(failed)
}

/// Returns the tag in which GDAL keeps a band's unit, for distances that are times or lengths.
fn unit_tag(raster: &OutputRaster) -> Option<Tag> {
    let is_distance = raster.values.are_distances();
    let unit = raster.map.output_unit().parse::<Unit>().ok().filter(|_| is_distance)?.name();
    let xml = format!(
        r#"<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">{unit}</Item></GDALMetadata>"#
    );
    Some(Tag::new(geokeys::GDAL_METADATA, TagValue::Ascii(xml)))
}

fn failed(cause: tiff_writer::Error) -> Error {
    match cause {
        tiff_writer::Error::Io(cause) => cause.into(),
        other => Error::invalid(format!("cannot write the TIFF: {other}")),
    }
}

/// Returns a tile's bytes, ready to deflate. Any part beyond the edge of the grid is nodata.
fn tile(raster: &OutputRaster, top: usize, left: usize, nodata: f64) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(TILE * TILE * size_of::<f64>());
    for row in top..top + TILE {
        let mut values = [nodata; TILE];
        if row < raster.shape.rows {
            let part = raster.part(row, left..raster.shape.cols.min(left + TILE));
            for (out, &value) in values.iter_mut().zip(&*part) {
                *out = if value.is_finite() { value } else { nodata };
            }
        }
        match raster.values {
            Values::Nearest(_) => {
                bytes.extend(values.map(|v| (v as i32).to_le_bytes()).as_flattened())
            }
            Values::Direction(_) => bytes.extend(values.map(|value| value as u8)),
            _ if raster.map.output().float32 => predict_singles(&values, &mut bytes),
            _ => predict(&values, &mut bytes),
        }
    }
    bytes
}

/// Applies TIFF's floating-point predictor: sorts a row's bytes by significance, and then
/// subtracts from each the one before it.
fn predict(values: &[f64; TILE], out: &mut Vec<u8>) {
    let mut planes = [[[0; 8]; TILE / 8]; 8];
    for (index, eight) in values.as_chunks::<8>().0.iter().enumerate() {
        let words = transposed(eight.map(f64::to_bits));
        for (plane, word) in planes.iter_mut().rev().zip(words) {
            plane[index] = word.to_le_bytes();
        }
    }
    push_differences(planes.as_flattened().as_flattened(), out);
}

/// Does the same for values that are stored as 32-bit floats.
fn predict_singles(values: &[f64; TILE], out: &mut Vec<u8>) {
    let bits = values.map(|value| (value as f32).to_bits());
    let planes = [24, 16, 8, 0].map(|shift| bits.map(|bits| (bits >> shift) as u8));
    push_differences(planes.as_flattened(), out);
}

fn push_differences(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(bytes[0]);
    out.extend(bytes[1..].iter().zip(bytes).map(|(byte, before)| byte.wrapping_sub(*before)));
}

/// Moves byte `i` of word `j` to byte `j` of word `i`, by swapping blocks of 1, 2 and 4 bytes.
fn transposed(mut words: [u64; 8]) -> [u64; 8] {
    let mut swap = |size: usize, lower: u64, firsts: [usize; 4]| {
        for first in firsts {
            let change = ((words[first] >> (8 * size)) ^ words[first + size]) & lower;
            words[first] ^= change << (8 * size);
            words[first + size] ^= change;
        }
    };
    swap(1, 0x00ff_00ff_00ff_00ff, [0, 2, 4, 6]);
    swap(2, 0x0000_ffff_0000_ffff, [0, 1, 4, 5]);
    swap(4, 0x0000_0000_ffff_ffff, [0, 1, 2, 3]);
    words
}
