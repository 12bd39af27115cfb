//! Reads PNG, PGM, BMP and JPEG. In a map, dark is blocked. An image of numbers must be grey,
//! or have a palette.

use std::io::Cursor;

use image::ImageFormat::{Bmp, Jpeg, Png, Pnm};
use image::codecs::bmp::BmpDecoder;
use image::codecs::pnm::PnmDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use wayfield::{Buffer, Shape};

use super::numbers::{Number, Numbers, open_cells};
use super::raster::{Content, InputFormat, Raster, Role, claimed_shape, cut_short};
use super::sidecars::Metadata;
use crate::encoding::Encoding;
use crate::input::Input;
use crate::{Error, Options, Result, memory};

const FORMATS: [ImageFormat; 4] = [Png, Jpeg, Bmp, Pnm];

/// A decoded image.
pub(super) struct Pixels {
    pub shape: Shape,
    image: DynamicImage,
    /// The value of white in the file. The decoder stretches samples to fill 8 or 16 bits.
    white: u32,
    /// The file's bytes.
    bytes: Vec<u8>,
}

/// One pixel, with every channel from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Pixel {
    /// The mean of the colour channels.
    pub shade: f64,
    pub alpha: f64,
    is_grey: bool,
}

impl Pixels {
    pub fn decode(input: Input, options: &Options) -> Result<Self> {
        let format = image::guess_format(&input.head).ok().filter(|it| FORMATS.contains(it));
        let format =
            format.ok_or_else(|| Error::invalid("this is not a PNG, PGM, BMP or JPEG image"))?;
        let bytes = input.into_bytes()?;
        let mut file = Cursor::new(&bytes[..]);
        let mut reader = ImageReader::with_format(&mut file, format);
        reader.limits(Limits::no_limits());
        let decoder = reader.into_decoder().map_err(broken)?;
        let (cols, rows) = decoder.dimensions();
        let shape = claimed_shape(rows as usize, cols as usize, options)?;
        check_length(format, &bytes, shape)?;
        // A decoder also holds a few rows, and a JPEG's may hold coefficients for the whole image.
        let needed = decoder.total_bytes().saturating_mul(if format == Jpeg { 5 } else { 1 });
        memory::check((needed as usize).saturating_add(2 * bytes.len() + 64 * shape.cols))?;
        let image = DynamicImage::from_decoder(decoder).map_err(broken)?;
        // Only its header tells the size of a PGM, so a wrong one would shear the map or crop it.
        let rest = bytes.get(file.position() as usize..).unwrap_or_default();
        if format == Pnm && !rest.trim_ascii().is_empty() {
            return Err(Error::invalid(format!("the file holds more than its {shape} pixels")));
        }
        let white = match (format, bytes.get(24..26)) {
            (Pnm, _) => PnmDecoder::new(&bytes[..]).map_err(broken)?.header().maximal_sample(),
            (Png, Some(&[depth @ (1 | 2 | 4), 0] | &[depth @ 16, _])) => (1 << depth) - 1,
            _ => 255,
        };
        Ok(Self { shape, image, white, bytes })
    }

    /// Applies `read` to every pixel in row-major order. Its results for opaque greys are cached.
    pub fn map<T: Copy>(&self, read: impl Fn(Pixel) -> T) -> impl Iterator<Item = T> {
        let grey = |level| Pixel { shade: level as f64 / 255.0, alpha: 1.0, is_grey: true };
        let greys: [T; 256] = std::array::from_fn(|level| read(grey(level)));
        let colour = self.image.color();
        let (channels, size) =
            (usize::from(colour.channel_count()), usize::from(colour.bytes_per_pixel()));
        let deep = size > channels;
        let full = if deep { 65535.0 } else { 255.0 };
        self.image.as_bytes().chunks_exact(size).map(move |bytes| {
            match *bytes {
                [level] => return greys[usize::from(level)],
                [r, g, b] | [r, g, b, 255] if !deep && r == g && g == b => {
                    return greys[r as usize];
                }
                _ => {}
            }
            let channel = |i: usize| match deep {
                true => f64::from(u16::from_ne_bytes([bytes[2 * i], bytes[2 * i + 1]])),
                false => f64::from(bytes[i]),
            };
            let [red, green, blue] =
                if channels < 3 { [channel(0); 3] } else { [0, 1, 2].map(channel) };
            let alpha = if channels % 2 == 0 { channel(channels - 1) / full } else { 1.0 };
            let is_grey = red == green && green == blue;
            read(Pixel { shade: (red + green + blue) / 3.0 / full, alpha, is_grey })
        })
    }

    /// Returns each pixel's index in the palette, if the image has one.
    fn indices(&self) -> Result<Option<Buffer<u8>>> {
        const PNG_PALETTE: u8 = 3;
        let (file, Shape { rows, cols }) = (Cursor::new(&self.bytes[..]), self.shape);
        match self.bytes[..] {
            [0x89, ..] if self.bytes[25] == PNG_PALETTE => {
                let limits = png::Limits { bytes: usize::MAX };
                let mut reader =
                    png::Decoder::new_with_limits(file, limits).read_info().map_err(broken)?;
                let mut packed = Buffer::zeroed(reader.output_buffer_size().unwrap_or(0))?;
                let mut indices = Buffer::zeroed(rows * cols)?;
                memory::check(64 * cols)?;
                let frame = reader.next_frame(&mut packed).map_err(broken)?;
                let bits = frame.bit_depth as usize;
                for (row, out) in packed.chunks(frame.line_size).zip(indices.chunks_mut(cols)) {
                    for (start, out) in (0..8 * row.len()).step_by(bits).zip(out) {
                        *out = row[start / 8] << (start % 8) >> (8 - bits);
                    }
                }
                Ok(Some(indices))
            }
            [b'B', ..] => {
                let mut decoder = BmpDecoder::new(file).map_err(broken)?;
                decoder.set_indexed_color(true);
                if decoder.get_palette().is_none() || decoder.total_bytes() != (rows * cols) as u64
                {
                    return Ok(None);
                }
                let mut indices = Buffer::zeroed(rows * cols)?;
                decoder.read_image(&mut indices).map_err(broken)?;
                Ok(Some(indices))
            }
            _ => Ok(None),
        }
    }

    /// Returns the image's numbers, which are its grey levels or the indices of its palette.
    ///
    /// Programs that shrink a grey image often give it a palette in any order. So a palette of only
    /// greys gives its indices only if a legend asks for classes.
    fn numbers(&self, metadata: &mut Metadata, options: &Options) -> Result<Numbers> {
        let coloured = self.map(|it| !it.is_grey && it.alpha > 0.0).position(|it| it);
        let level = |pixel: Pixel| (pixel.shade * f64::from(self.white)).round() as u16;
        let greys = || self.map(level);
        let differ = |indices: &Buffer<u8>| !greys().eq(indices.iter().map(|&it| u16::from(it)));
        let indices = self.indices()?.filter(|indices| coloured.is_some() || differ(indices));
        let (shape, encoding, has_legend) =
            (self.shape, &metadata.encoding, options.legend.is_some());
        let numbers = match (indices, coloured) {
            (Some(indices), _) if coloured.is_some() || has_legend => {
                if coloured.is_none() || !has_legend {
                    metadata
                        .notes
                        .push("read the indices of its palette, not their colours".into());
                }
                numbers(shape, encoding, options, indices.iter().copied())
            }
            (_, Some(index)) => {
                let cell = shape.cell(index);
                let why =
                    format!("only a grey image holds numbers, but the pixel at {cell} is coloured");
                Err(Error::invalid(why).help("save it as greyscale, or with a palette"))
            }
            (None, _) if self.white > 255 => numbers(shape, encoding, options, greys()),
            (indices, _) => {
                let note = "read the grey levels of its palette, not their indices";
                metadata.notes.extend(indices.map(|_| note.into()));
                numbers(shape, encoding, options, greys().map(|it| it as u8))
            }
        }?;
        let shown = || self.map(|pixel| pixel.alpha > 0.0);
        if shown().all(|shown| shown) { Ok(numbers) } else { numbers.only_where(shown()) }
    }
}

fn numbers<T: Number>(
    shape: Shape,
    encoding: &Encoding,
    options: &Options,
    samples: impl Iterator<Item = T>,
) -> Result<Numbers> {
    Numbers::encoded(shape, encoding, options, |out| {
        out.iter_mut().zip(samples).for_each(|(out, sample)| *out = sample);
        Ok(())
    })
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the image is damaged, or of a kind that cannot be read: {cause}"))
}

/// Refuses a file too short for its pixels, even at the best that its format compresses.
fn check_length(format: ImageFormat, bytes: &[u8], shape: Shape) -> Result<()> {
    let pixels_per_byte = match format {
        Pnm if bytes[1] != b'4' => 1,
        Pnm => 8,
        Bmp => 128,
        _ => 8 * 1032,
    };
    // The JPEG decoder paints what is missing grey, which would pass for a map.
    let last = |marker: u8| memchr::memmem::rfind(bytes, &[0xff, marker]);
    let unfinished = format == Jpeg && last(0xd9) < last(0xda);
    let is_short = unfinished || shape.cells() / pixels_per_byte > bytes.len();
    if is_short { Err(cut_short(shape, "pixels")) } else { Ok(()) }
}

pub(super) fn read(input: Input, role: Role, options: &Options) -> Result<Raster> {
    let path = input.path.clone();
    let pixels = Pixels::decode(input, options)?;
    let mut metadata = Metadata::new(path.as_deref(), 0, options);
    metadata.read_sidecars()?;
    // A transparent pixel is taken to lie on white paper.
    let is_light = |pixel: Pixel| (1.0 - pixel.shade) * pixel.alpha <= 0.5;
    let content = match role {
        Role::Open => {
            metadata.note_unused_nodata();
            Content::Open(open_cells(pixels.shape, pixels.map(is_light))?)
        }
        _ => {
            let numbers = pixels.numbers(&mut metadata, options)?;
            Content::Numbers(metadata.apply_mask_file(numbers)?)
        }
    };
    metadata.into_raster(InputFormat::Image, content)
}
