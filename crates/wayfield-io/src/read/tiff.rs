//! Decodes one band of a TIFF file, on all cores. `tiff-reader` does the work for each block.

use tiff_reader::ByteOrder::LittleEndian;
use tiff_reader::filters::decompress;
use tiff_reader::ifd::LercAdditionalCompression;
use tiff_reader::{Ifd, OpenOptions, RasterLayout, TiffError, TiffFile};
use wayfield::{Buffer, Cell, Shape};

use super::numbers::{Number, Numbers, with_number_type};
use super::raster::{claimed_shape, cut_short, no_band};
use crate::encoding::Encoding;
use crate::input::Input;
use crate::{Error, Options, Result, memory, parallel};

const UNCOMPRESSED: u16 = 1;
const DEFLATE: u16 = 8;
const PACKBITS: u16 = 32773;
const LERC: u16 = 34887;
const ZSTD: u16 = 50000;
const FLOAT: u16 = 3;
/// The planar configuration in which each band has blocks of its own.
const SEPARATE: u16 = 2;
/// The first photometric interpretation whose samples GDAL converts to RGB: CMYK, YCbCr and L*a*b*.
const CMYK: u16 = 5;

/// About how many cells a thread decodes at a time, when blocks are smaller.
const BATCH: usize = 1 << 19;

pub(super) fn open(input: Input) -> Result<TiffFile> {
    let mut unlimited = OpenOptions::default();
    (unlimited.block_cache_bytes, unlimited.decode_output_bytes) = (0, usize::MAX);
    memory::check(0)?;
    let file = match input.path.clone().filter(|_| input.rest.is_some()) {
        Some(path) => TiffFile::open_with_options(path, unlimited),
        None => TiffFile::from_bytes_with_options(input.into_bytes()?, unlimited),
    };
    file.map_err(damaged)
}

pub(super) fn damaged(cause: TiffError) -> Error {
    match cause {
        TiffError::DecodeOutputAllocationFailed { requested, .. } => {
            wayfield::Error::out_of_memory(requested).into()
        }
        other => unreadable(other),
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the TIFF file is damaged, or of a kind that cannot be read: {cause}"))
        .help("if GDAL reads it, save a copy with `gdal_translate -co COMPRESS=DEFLATE`")
}

/// One band of one image in an open file.
pub(super) struct Band<'a> {
    file: &'a TiffFile,
    ifd: &'a Ifd,
    pub layout: RasterLayout,
    /// The band's number, from 0.
    pub index: usize,
    pub shape: Shape,
    /// The shape of a strip or a tile.
    block: Shape,
    /// The offset and the length in the file of each of the band's blocks, in row-major order.
    blocks: Vec<(u64, u64)>,
}

impl<'a> Band<'a> {
    /// Finds band `index`, from 0. An image that has only one band gives that one for any index.
    pub fn new(file: &'a TiffFile, ifd: &'a Ifd, index: usize, options: &Options) -> Result<Self> {
        let layout = ifd.raster_layout().map_err(damaged)?;
        let shape = claimed_shape(layout.height, layout.width, options)?;
        let (bands, bits) = (layout.samples_per_pixel, layout.bits_per_sample);
        let index = if bands == 1 { 0 } else { index };
        if index >= bands {
            return Err(no_band(index.wrapping_add(1), bands));
        }
        // Writers disagree on whether LERC's samples are swapped in such a file.
        if ifd.compression() == LERC && bits > 8 && file.byte_order() != LittleEndian {
            return Err(unreadable("LERC in big-endian byte order"));
        }
        // GDAL ignores a predictor here, but some writers apply it.
        if layout.predictor != 1 && [UNCOMPRESSED, PACKBITS].contains(&ifd.compression()) {
            return Err(unreadable("a predictor with a compression that takes none"));
        }
        if bits == 8 && ifd.photometric_interpretation() >= Some(CMYK) {
            return Err(unreadable("colours that are not grey, RGB or a palette"));
        }
        let block = match ifd.tile_height().zip(ifd.tile_width()) {
            Some((rows, cols)) => claimed_shape(rows as usize, cols as usize, options)?,
            None => Shape::new((ifd.rows_per_strip() as usize).clamp(1, shape.rows), shape.cols),
        };
        let count = shape.rows.div_ceil(block.rows) * shape.cols.div_ceil(block.cols);
        let (offsets, lengths) = match ifd.is_tiled() {
            true => (ifd.tile_offsets(), ifd.tile_byte_counts()),
            false => (ifd.strip_offsets(), ifd.strip_byte_counts()),
        };
        let all = offsets.into_iter().flatten().zip(lengths.into_iter().flatten());
        let plane = if layout.planar_configuration == SEPARATE { index } else { 0 };
        let blocks = memory::collect(all.skip(plane.saturating_mul(count)).take(count))?;

        let file_len = file.source().len();
        let outside = blocks.iter().any(|&(offset, len)| offset.saturating_add(len) > file_len);
        let plain = ifd.compression() == UNCOMPRESSED && blocks.iter().all(|block| block.1 > 0);
        let too_small = plain && (shape.cells() / 8) as u64 * u64::from(bits) > file_len;
        if outside || too_small || blocks.len() < count {
            return Err(cut_short(shape, "cells"));
        }
        Ok(Self { file, ifd, layout, index, shape, block, blocks })
    }

    /// Reads the band's samples, which have this encoding.
    pub fn read(&self, encoding: &Encoding, options: &Options) -> Result<Numbers> {
        let RasterLayout { sample_format, bytes_per_sample, bits_per_sample, .. } = self.layout;
        let kind = ['u', 'i', 'f'].get(usize::from(sample_format).wrapping_sub(1)).unwrap_or(&'?');
        with_number_type!(*kind, bytes_per_sample, decode(self, encoding, options))
            .ok_or_else(|| unreadable(format!("samples of {bits_per_sample} bits")))?
    }

    /// Reads the band as a mask, and returns `numbers` with nodata wherever the mask is 0.
    pub fn apply_as_mask(&self, numbers: &Numbers, options: &Options) -> Result<Numbers> {
        if self.shape != numbers.shape() {
            return Err(Error::invalid("the mask has another shape than its raster"));
        }
        let plain = Options { threads: options.threads, ..Options::default() };
        numbers.only_where(self.read(&Encoding::default(), &plain)?.values().map(|it| it != 0.0))
    }

    /// Returns how many samples each cell has in one block.
    fn depth(&self) -> usize {
        if self.layout.planar_configuration == SEPARATE { 1 } else { self.layout.samples_per_pixel }
    }

    /// Returns the blocks that start in these rows, each with its first row and column.
    fn blocks_in(&self, top: usize, rows: usize) -> impl Iterator<Item = (Cell, (u64, u64))> {
        let (block, across) = (self.block, self.shape.cols.div_ceil(self.block.cols));
        let indices = top / block.rows * across..(top + rows).div_ceil(block.rows) * across;
        let corner =
            move |i: usize| Cell::new(i / across * block.rows - top, i % across * block.cols);
        indices.map(move |i| (corner(i), self.blocks[i]))
    }

    /// Decodes whole rows of blocks into `out`, from row `top`.
    fn read_rows(&self, top: usize, out: &mut [u8]) -> Result<()> {
        let Self { file, ifd, index, shape: Shape { cols, .. }, .. } = *self;
        let size = self.layout.bytes_per_sample;
        match size {
            _ if ifd.compression() != LERC || self.layout.sample_format != FLOAT => {}
            4 => return self.read_lerc(top, bytemuck::cast_slice_mut(out), f32::NAN),
            _ => return self.read_lerc(top, bytemuck::cast_slice_mut(out), f64::NAN),
        }
        let rows = out.len() / size / cols;
        let bytes = file.read_band_window_bytes_from_ifd(ifd, index, top, 0, rows, cols);
        out.copy_from_slice(&bytes.map_err(damaged)?);
        Ok(())
    }

    /// Decodes floats with `lerc-rs`, since `tiff-reader` refuses a LERC block that holds infinity.
    fn read_lerc<T: Number + lerc::Sample>(&self, top: usize, out: &mut [T], nan: T) -> Result<()> {
        let (cols, depth) = (self.shape.cols, self.depth());
        let mut samples = Buffer::<T>::zeroed(self.block.cells().saturating_mul(depth))?;
        let parameters = self.ifd.lerc_parameters().map_err(damaged)?;
        let outer = match parameters.map(|it| it.additional_compression) {
            Some(LercAdditionalCompression::Deflate) => DEFLATE,
            Some(LercAdditionalCompression::Zstd) => ZSTD,
            _ => UNCOMPRESSED,
        };
        for (corner, (offset, len)) in self.blocks_in(top, out.len() / cols) {
            if offset == 0 || len == 0 {
                continue;
            }
            let stored = self.file.source().read_exact_at(offset, len as usize).map_err(damaged)?;
            let limit = 2 * size_of_val(&samples[..]) + (1 << 16);
            let blob = decompress(outer, &stored, 0, None, limit).map_err(damaged)?;
            let found =
                lerc::decode_into_with_nodata(&blob, &mut samples, nan).map_err(unreadable)?;
            let (width, height) = (found.width as usize, found.height as usize);
            let rows = out.chunks_mut(cols).skip(corner.row).take(self.block.rows);
            let held = found.depth as usize * found.bands as usize;
            if width != self.block.cols || height < rows.len() || held != depth {
                return Err(unreadable("a LERC block has the wrong size"));
            }
            // A cell's samples lie side by side, unless each band needs a mask of its own.
            let (band, step) = (self.index % depth, found.depth as usize);
            let first = band % step + band / step * step * width * height;
            for (row, out) in rows.enumerate() {
                let own = samples[first + row * width * step..].iter().step_by(step).take(width);
                out[corner.col..].iter_mut().zip(own).for_each(|(out, sample)| *out = *sample);
            }
        }
        Ok(())
    }
}

fn decode<T: Number>(band: &Band, encoding: &Encoding, options: &Options) -> Result<Numbers> {
    let (Shape { rows, cols }, block) = (band.shape, band.block);
    let batch = block.rows * (BATCH / (block.rows * cols)).max(1);
    Numbers::encoded(band.shape, encoding, options, |samples: &mut [T]| {
        // The decoders abort if they run out of memory. Each holds its rows, a block as it is
        // stored, and up to three times the decoded block. One block may be the whole image.
        let stored = band.blocks.iter().map(|block| block.1 as usize).max().unwrap_or(0);
        let decoded = block.cells().saturating_mul(3 * band.depth() * size_of::<T>());
        let each = decoded.saturating_add(stored + batch.min(rows) * cols * size_of::<T>());
        let threads = parallel::threads(options.threads, rows * cols).min(rows.div_ceil(batch));
        let threads = parallel::affordable(threads, each)?;
        let batches = samples.chunks_mut(batch * cols).enumerate();
        parallel::for_each(threads, batches, |(index, out)| {
            band.read_rows(index * batch, bytemuck::cast_slice_mut(out))
        })?;
        // A block that was never written decodes as zeros, but means nodata.
        let Some(nodata) = encoding.nodata.first().and_then(|&it| T::from_nodata(it)) else {
            return Ok(());
        };
        for (corner, _) in band.blocks_in(0, rows).filter(|(_, at)| at.0 == 0 || at.1 == 0) {
            let rows = samples.chunks_mut(cols).skip(corner.row).take(block.rows);
            rows.for_each(|row| row[corner.col..cols.min(corner.col + block.cols)].fill(nodata));
        }
        Ok(())
    })
}
