//! Reads a GeoTIFF. `tiff-reader` decodes the blocks. This module runs it on all cores, and adds
//! the meaning of GDAL's tags.

use std::path::Path;

use tiff_reader::{Ifd, OpenOptions, TiffFile};
use wayfield::Shape;

use super::numbers::{Number, Numbers, open_cells, with_number_type};
use super::raster::{Content, InputFormat, Raster, Role, claimed_shape, cut_short};
use crate::coordinates::geokeys::{self, GeoKeys};
use crate::error::quoted;
use crate::input::Input;
use crate::message::message;
use crate::{Coordinates, Error, Options, Result, number, parallel};

const NEW_SUBFILE_TYPE: u16 = 254;
/// The subfile type of a full-size mask, which is 0 where the image has no data.
const MASK: u32 = 4;
const EXTRA_SAMPLES: u16 = 338;
/// The kinds of extra sample that are opacity, which is 0 where the image has no data.
const ALPHA: [u16; 2] = [1, 2];
const UNCOMPRESSED: u16 = 1;
const WHITE_IS_ZERO: u16 = 0;

/// About how many cells a thread decodes at a time, when blocks are smaller.
const BATCH: usize = 1 << 19;

/// One band of an open file.
#[derive(Clone, Copy)]
struct Band<'a> {
    file: &'a TiffFile,
    ifd: &'a Ifd,
    /// From 0.
    index: usize,
    shape: Shape,
    block: Shape,
    nodata: Option<f64>,
}

fn damaged(cause: tiff_reader::TiffError) -> Error {
    Error::invalid(format!("the TIFF file is damaged, or of a kind that cannot be read: {cause}"))
        .help("if GDAL reads it, save a copy with `gdal_translate -co COMPRESS=DEFLATE`")
}

pub(super) fn read(input: Input, role: Role, options: &Options) -> Result<Raster> {
    let (path, len) = (input.path.clone(), input.len);
    let mut unlimited = OpenOptions::default();
    (unlimited.block_cache_bytes, unlimited.decode_output_bytes) = (0, usize::MAX);
    let file = match input.rest.as_ref().and(path.as_ref()) {
        Some(path) => TiffFile::open_with_options(path, unlimited),
        None => TiffFile::from_bytes_with_options(input.into_bytes()?, unlimited),
    };
    let file = file.map_err(damaged)?;
    let ifd = file.ifd(0).map_err(damaged)?;
    let layout = ifd.raster_layout().map_err(damaged)?;
    let shape = claimed_shape(layout.height, layout.width, options)?;
    let (bands, number) = (layout.samples_per_pixel, options.band.unwrap_or(1));
    // With several layers, the band is meant for those that have a choice.
    let layers = [&options.map, &options.cost, &options.height].into_iter().flatten().count();
    let number = if bands == 1 && layers > 1 { 1 } else { number };
    if !(1..=bands).contains(&number) {
        let why = format!("there is no band {number}: the file has {bands}, counted from 1");
        return Err(Error::invalid(why));
    }
    let block = match ifd.tile_height().zip(ifd.tile_width()) {
        Some((rows, cols)) => claimed_shape(rows as usize, cols as usize, options)?,
        None => Shape::new((ifd.rows_per_strip() as usize).clamp(1, shape.rows), shape.cols),
    };
    let band = Band { file: &file, ifd, index: number - 1, shape, block, nodata: nodata(ifd)? };
    band.check_blocks(len)?;

    let kind = ['u', 'i', 'f'][usize::from(layout.sample_format - 1)];
    let unsupported =
        || Error::invalid(format!("samples of {} bits cannot be read", layout.bits_per_sample));
    let read = |band: &Band, options: &Options| {
        with_number_type!(kind, layout.bytes_per_sample, decode(band, options))
            .ok_or_else(unsupported)?
    };
    let mut numbers = read(&band, options)?;
    let item = |role| band.metadata(role);
    numbers.scale = item("scale").and_then(number::finite).unwrap_or(1.0);
    numbers.offset = item("offset").and_then(number::finite).unwrap_or(0.0);
    let extra = ifd.tag(EXTRA_SAMPLES).and_then(|tag| tag.value.as_u16_slice()?.last());
    let has_alpha = number < bands && extra.is_some_and(|kind| ALPHA.contains(kind));
    if has_alpha {
        let plain = Options { threads: options.threads, ..Options::default() };
        let alpha = read(&Band { index: bands - 1, nodata: None, ..band }, &plain)?;
        numbers = numbers.only_where(alpha.values().map(|opacity| opacity != 0.0))?;
    }
    if let Some(mask) = band.mask()? {
        numbers = numbers.only_where(mask.into_iter().map(|valid| valid != 0))?;
    }
    let content = if role == Role::Open && layout.bits_per_sample == 1 {
        let white = if ifd.photometric_interpretation() == Some(WHITE_IS_ZERO) { 0.0 } else { 1.0 };
        Content::Open(open_cells(shape, numbers.values().map(|value| value == white))?)
    } else {
        Content::Numbers(numbers)
    };

    let mut raster = Raster::new(InputFormat::GeoTiff, content);
    if bands - usize::from(has_alpha) > 1 && options.band.is_none() {
        let note = message!("read band 1 of {bands}; ", [band], " picks another");
        raster.notes.push(note.worded(options.wording));
    }
    let keys = GeoKeys::from_tags(ifd);
    raster.height_unit = item("unittype").and_then(length_unit).or_else(|| keys.height_unit());
    let transform = match (geokeys::transform(ifd, &keys)?, &path) {
        (None, Some(path)) => world_file(path, &mut raster, options)?,
        (transform, _) => transform,
    };
    raster.coordinates =
        transform.map(|transform| Coordinates::with_crs(transform, keys.into_crs())).transpose()?;
    Ok(raster)
}

fn nodata(ifd: &Ifd) -> Result<Option<f64>> {
    let tag = ifd.tag(geokeys::GDAL_NODATA).and_then(|tag| tag.value.as_str());
    let text = tag.unwrap_or_default().trim_matches(['\0', ' ']);
    if text.is_empty() {
        return Ok(None);
    }
    let wrong = || Error::invalid(format!("the nodata value {} is not a number", quoted(text)));
    let value = number::parse(text).ok_or_else(wrong)?;
    // Some programs write float32's extreme with too few digits to read back as itself.
    let is_extreme = (value.abs() / f64::from(f32::MAX) - 1.0).abs() < 2e-6;
    let is_float32 = ifd.bits_per_sample().is_ok_and(|bits| bits.first() == Some(&32));
    Ok(Some(if is_extreme && is_float32 { f64::from(f32::MAX).copysign(value) } else { value }))
}

fn length_unit(name: &str) -> Option<f64> {
    match name.to_lowercase().as_str() {
        "m" | "metre" | "meter" | "metres" | "meters" => Some(1.0),
        "ft" | "foot" | "feet" => Some(0.3048),
        "us survey foot" | "us-ft" | "ftus" => Some(1200.0 / 3937.0),
        _ => None,
    }
}

/// Reads the transform in a `.tfw` file, which places the centre of the first cell.
fn world_file(path: &Path, raster: &mut Raster, options: &Options) -> Result<Option<[f64; 6]>> {
    let Some((path, text)) = options.files.sidecar(path, "tfw")? else { return Ok(None) };
    let numbers: Option<Vec<f64>> = text.lines().map(number::finite).collect();
    let Some(&[a, d, b, e, x, y]) = numbers.as_deref() else {
        return Err(text.error("a world file has six numbers, one to a line"));
    };
    raster.files.push(path);
    Ok(Some([a, b, x - (a + b) / 2.0, d, e, y - (d + e) / 2.0]))
}

fn decode<T: Number>(band: &Band, options: &Options) -> Result<Numbers> {
    let Shape { rows, cols } = band.shape;
    let sparse = band.sparse_blocks();
    let batch = band.block.rows * (BATCH / (band.block.rows * cols)).max(1);
    Numbers::build(band.shape, band.nodata, options, |samples: &mut [T]| {
        let threads = parallel::threads(options.threads, rows * cols);
        let batches = samples.chunks_mut(batch * cols).enumerate();
        parallel::for_each(threads, batches, |(index, out)| {
            let bytes = band.read_rows(index * batch, out.len() / cols)?;
            bytemuck::cast_slice_mut(out).copy_from_slice(&bytes);
            Ok(())
        })?;
        // A block that was never written decodes as zeros, but means nodata.
        let Some(nodata) = band.nodata.and_then(T::from_nodata) else { return Ok(()) };
        for (top, left) in sparse {
            let rows = samples.chunks_mut(cols).skip(top).take(band.block.rows);
            rows.for_each(|row| row[left..cols.min(left + band.block.cols)].fill(nodata));
        }
        Ok(())
    })
}

impl Band<'_> {
    /// Decodes `count` rows from row `first`.
    fn read_rows(&self, first: usize, count: usize) -> Result<Vec<u8>> {
        let Self { file, ifd, index, shape, .. } = *self;
        file.read_band_window_bytes_from_ifd(ifd, index, first, 0, count, shape.cols)
            .map_err(damaged)
    }

    /// Returns every block's offset and length in the file.
    fn blocks(&self) -> Vec<(u64, u64)> {
        let ifd = self.ifd;
        let (offsets, lengths) = match ifd.is_tiled() {
            true => (ifd.tile_offsets(), ifd.tile_byte_counts()),
            false => (ifd.strip_offsets(), ifd.strip_byte_counts()),
        };
        offsets.into_iter().flatten().zip(lengths.into_iter().flatten()).collect()
    }

    /// Returns how many blocks lie down and across the band.
    fn block_counts(&self) -> (usize, usize) {
        (self.shape.rows.div_ceil(self.block.rows), self.shape.cols.div_ceil(self.block.cols))
    }

    /// Refuses a file that cannot hold what its header claims.
    fn check_blocks(&self, file_len: u64) -> Result<()> {
        let (blocks, (down, across)) = (self.blocks(), self.block_counts());
        let outside = blocks.iter().any(|&(offset, len)| offset.saturating_add(len) > file_len);
        let plain =
            self.ifd.compression() == UNCOMPRESSED && blocks.iter().all(|block| block.1 > 0);
        let bits = self.ifd.raster_layout().map_err(damaged)?.bits_per_sample;
        let too_small = plain && (self.shape.cells() / 8) as u64 * u64::from(bits) > file_len;
        let is_short = outside || too_small || blocks.len() < down * across;
        if is_short { Err(cut_short(self.shape, "cells")) } else { Ok(()) }
    }

    /// Returns the first row and column of each block that the file leaves out.
    fn sparse_blocks(&self) -> Vec<(usize, usize)> {
        let (down, across) = self.block_counts();
        let plane = if self.ifd.planar_configuration() == 2 { self.index } else { 0 };
        let own = self.blocks().into_iter().skip(plane * down * across).take(down * across);
        let absent = own.enumerate().filter(|(_, (offset, len))| *offset == 0 || *len == 0);
        absent.map(|(i, _)| (i / across * self.block.rows, i % across * self.block.cols)).collect()
    }

    /// Reads the file's mask, if it has one.
    fn mask(&self) -> Result<Option<Vec<u8>>> {
        let is_mask = |ifd: &&Ifd| {
            ifd.tag(NEW_SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()) == Some(MASK)
                && (ifd.height(), ifd.width()) == (self.ifd.height(), self.ifd.width())
        };
        let mask = self.file.ifds().iter().skip(1).find(is_mask);
        mask.map(|mask| self.file.read_band_bytes_from_ifd(mask, 0).map_err(damaged)).transpose()
    }

    /// Finds an item of GDAL's XML: `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
    fn metadata(&self, role: &str) -> Option<&str> {
        let xml = self.ifd.tag(geokeys::GDAL_METADATA)?.value.as_str()?;
        let wanted = [format!("role=\"{role}\""), format!("sample=\"{}\"", self.index)];
        let mut items = xml.split("<Item").filter_map(|item| item.split_once('>'));
        let (_, rest) =
            items.find(|(attributes, _)| wanted.iter().all(|part| attributes.contains(part)))?;
        rest.split('<').next()
    }
}
