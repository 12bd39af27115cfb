//! Reads PNG, PGM, BMP and JPEG. In a map, dark is blocked. An image of numbers must be grey.

use std::io::Cursor;

use image::ImageFormat::{Bmp, Jpeg, Png, Pnm};
use image::codecs::pnm::PnmDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use wayfield::Shape;

use super::numbers::{Numbers, open_cells};
use super::raster::{Content, InputFormat, Raster, Role, claimed_shape, cut_short};
use crate::input::Input;
use crate::{Error, Options, Result, memory};

const FORMATS: [ImageFormat; 4] = [Png, Jpeg, Bmp, Pnm];

/// A decoded image.
pub(super) struct Pixels {
    pub shape: Shape,
    image: DynamicImage,
    /// The value of white in the file. The decoder stretches samples to fill 8 or 16 bits.
    white: u32,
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
        let mut reader = ImageReader::with_format(Cursor::new(&bytes[..]), format);
        reader.limits(Limits::no_limits());
        let decoder = reader.into_decoder().map_err(broken)?;
        let (cols, rows) = decoder.dimensions();
        let shape = claimed_shape(rows as usize, cols as usize, options)?;
        check_length(format, &bytes, shape)?;
        memory::check(decoder.total_bytes().try_into().unwrap_or(usize::MAX))?;
        let image = DynamicImage::from_decoder(decoder).map_err(broken)?;
        let white = match (format, bytes.get(24..26)) {
            (Pnm, _) => PnmDecoder::new(&bytes[..]).map_err(broken)?.header().maximal_sample(),
            (Png, Some(&[depth @ (1 | 2 | 4), 0] | &[depth @ 16, _])) => (1 << depth) - 1,
            _ => 255,
        };
        Ok(Self { shape, image, white })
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

    fn numbers(&self, options: &Options) -> Result<Numbers> {
        if let Some(index) = self.map(|it| !it.is_grey && it.alpha > 0.0).position(|it| it) {
            let cell = self.shape.cell(index);
            let why =
                format!("only a grey image holds numbers, but the pixel at {cell} is coloured");
            return Err(Error::invalid(why).help("save it as greyscale"));
        }
        let value = |pixel: Pixel| {
            if pixel.alpha > 0.0 { (pixel.shade * f64::from(self.white)).round() } else { f64::NAN }
        };
        if self.map(|pixel| pixel.alpha == 0.0).any(|clear| clear) {
            Numbers::collect(self.shape, None, options, self.map(|pixel| value(pixel) as f32))
        } else if self.white > 255 {
            Numbers::collect(self.shape, None, options, self.map(|pixel| value(pixel) as u16))
        } else {
            Numbers::collect(self.shape, None, options, self.map(|pixel| value(pixel) as u8))
        }
    }
}

fn broken(cause: image::ImageError) -> Error {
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
    let pixels = Pixels::decode(input, options)?;
    // A transparent pixel is taken to lie on white paper.
    let is_light = |pixel: Pixel| (1.0 - pixel.shade) * pixel.alpha <= 0.5;
    let content = match role {
        Role::Open => Content::Open(open_cells(pixels.shape, pixels.map(is_light))?),
        _ => Content::Numbers(pixels.numbers(options)?),
    };
    Ok(Raster::new(InputFormat::Image, content))
}
