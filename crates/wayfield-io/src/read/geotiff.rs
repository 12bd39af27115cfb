//! Reads a GeoTIFF: one band's samples, and what its tags and the files beside it say about them.

use geotiff_core::tags::{TAG_GEO_KEY_DIRECTORY, TAG_MODEL_PIXEL_SCALE, TAG_MODEL_TIEPOINT};
use tiff_reader::Ifd;

use super::numbers::open_cells;
use super::raster::{Content, InputFormat, Raster, Role};
use super::sidecars::Metadata;
use super::tiff::{self, Band, damaged};
use crate::coordinates::geokeys::{self, GeoKeys};
use crate::encoding::Encoding;
use crate::error::quoted;
use crate::input::Input;
use crate::message::message;
use crate::{Error, Options, Result, number};

const NEW_SUBFILE_TYPE: u16 = 254;
/// The subfile type of a full-size mask, which is 0 where the image has no data.
const MASK: u32 = 4;
const EXTRA_SAMPLES: u16 = 338;
/// The kinds of extra sample that are opacity, which is 0 where the image has no data.
const ALPHA: [u16; 2] = [1, 2];
const WHITE_IS_ZERO: u16 = 0;
const PALETTE: u16 = 3;
/// The GeoKeys from this one on describe a vertical reference system.
const VERTICAL_KEYS: u16 = 4096;

pub(super) fn read(input: Input, role: Role, options: &Options) -> Result<Raster> {
    let path = input.path.clone();
    let file = tiff::open(input)?;
    let ifd = file.ifd(0).map_err(damaged)?;
    let band = Band::new(&file, ifd, options.band.unwrap_or(1).wrapping_sub(1), options)?;
    let (bands, keys) = (band.layout.samples_per_pixel, GeoKeys::from_tags(ifd));

    let mut metadata = Metadata::new(path.as_deref(), band.index, options);
    metadata.encoding = encoding(ifd, band.index)?;
    metadata.encoding.vertical_unit = keys.height_unit();
    if bands == 1 {
        take_z_scale(ifd, &mut metadata);
    }
    let transform = geokeys::transform(ifd, &keys);
    (metadata.transform, metadata.crs) = (*transform.as_ref().unwrap_or(&None), keys.into_crs());
    metadata.read_sidecars()?;
    // Control points are no fault if a file beside this one gives a transform.
    transform.map(drop).or_else(|error| metadata.transform.map(drop).ok_or(error))?;

    let mut numbers = band.read(&metadata.encoding, options)?;
    let extra = ifd.tag(EXTRA_SAMPLES).and_then(|tag| tag.value.as_u16_slice()?.last());
    let has_alpha = band.index + 1 < bands && extra.is_some_and(|kind| ALPHA.contains(kind));
    if has_alpha {
        numbers = Band::new(&file, ifd, bands - 1, options)?.apply_as_mask(&numbers, options)?;
    }
    let is_mask = |other: &&Ifd| {
        other.tag(NEW_SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()) == Some(MASK)
            && (other.height(), other.width()) == (ifd.height(), ifd.width())
    };
    numbers = match file.ifds().iter().skip(1).find(is_mask) {
        Some(mask) => {
            Band::new(&file, mask, band.index, options)?.apply_as_mask(&numbers, options)?
        }
        None => metadata.apply_mask_file(numbers)?,
    };
    let content = if role == Role::Open && band.layout.bits_per_sample == 1 {
        let is_light = light_bits(ifd)?;
        let is_open = |bit: f64| (bit == 0.0 && is_light[0]) || (bit == 1.0 && is_light[1]);
        Content::Open(open_cells(band.shape, numbers.values().map(is_open))?)
    } else {
        Content::Numbers(numbers)
    };

    if bands - usize::from(has_alpha) > 1 && options.band.is_none() {
        let note = message!("read band 1 of {bands}; ", [band], " picks another");
        metadata.notes.push(note.worded(options.wording));
    }
    if item(ifd, &["name=\"NODATA_VALUES\""]).is_some() {
        metadata.notes.push("NODATA_VALUES, the colour of missing cells, was not applied".into());
    }
    Ok(Raster { bands, ..metadata.into_raster(InputFormat::GeoTiff, content)? })
}

/// Reads a band's nodata value, scale, offset and unit from GDAL's tags.
fn encoding(ifd: &Ifd, band: usize) -> Result<Encoding> {
    let tag = ifd.tag(geokeys::GDAL_NODATA).and_then(|tag| tag.value.as_str());
    let nodata = tag.map(|text| text.trim_matches(['\0', ' '])).filter(|text| !text.is_empty());
    let parse = |what: &str, text: &str| {
        let wrong = || Error::invalid(format!("the {what} {} is not a number", quoted(text)));
        number::parse_any_mark(text).ok_or_else(wrong)
    };
    let own = |role| item(ifd, &[&format!("role=\"{role}\""), &format!("sample=\"{band}\"")]);
    Ok(Encoding {
        nodata: Vec::from_iter(nodata.map(|text| parse("nodata value", text)).transpose()?),
        scale: own("scale").map_or(Ok(1.0), |text| parse("scale", text))?,
        offset: own("offset").map_or(Ok(0.0), |text| parse("offset", text))?,
        unit: own("unittype").map(|unit| unit.replace("&amp;", "&").replace("&apos;", "'")),
        vertical_unit: None,
    })
}

/// Finds the item of GDAL's XML that has these attributes, such as `<Item role="scale">0.1</Item>`.
fn item<'a>(ifd: &'a Ifd, attributes: &[&str]) -> Option<&'a str> {
    let xml = ifd.tag(geokeys::GDAL_METADATA)?.value.as_str()?;
    let mut items = xml.split("<Item").filter_map(|item| item.split_once('>'));
    let (_, rest) = items.find(|(own, _)| attributes.iter().all(|wanted| own.contains(wanted)))?;
    rest.split('<').next()
}

/// Takes the scale and offset of heights from the Z of the pixel scale and the tie point. GDAL keeps
/// them there if the file has a vertical system, but reads them only from GeoTIFF 1.1 on.
fn take_z_scale(ifd: &Ifd, metadata: &mut Metadata) -> Option<()> {
    let numbers = |tag| ifd.tag(tag)?.value.as_f64_vec();
    let (scale, tie) = (*numbers(TAG_MODEL_PIXEL_SCALE)?.get(2)?, numbers(TAG_MODEL_TIEPOINT)?);
    let offset = tie.get(5)? - tie[2] * scale;
    let directory = ifd.tag(TAG_GEO_KEY_DIRECTORY)?.value.as_u16_slice()?;
    let ([_, _, minor_version, _], keys) = directory.as_chunks().0.split_first()?;
    keys.iter().find(|key| key[0] >= VERTICAL_KEYS && scale != 0.0)?;
    if *minor_version > 0 {
        (metadata.encoding.scale, metadata.encoding.offset) = (scale, offset);
    } else if (scale, offset) != (1.0, 0.0) {
        let fact = format!("its tags give heights a scale of {scale} and an offset of {offset}");
        metadata.notes.push(format!("{fact}; as in GDAL, those do not count in GeoTIFF 1.0"));
    }
    Some(())
}

/// Tells whether the values 0 and 1 of a 1-bit image are drawn in a light colour.
fn light_bits(ifd: &Ifd) -> Result<[bool; 2]> {
    Ok(match (ifd.photometric_interpretation(), ifd.color_map().map_err(damaged)?) {
        (Some(PALETTE), Some(map)) => [0, 1].map(|bit| {
            let channels = [map.red(), map.green(), map.blue()];
            channels.iter().filter_map(|it| it.get(bit)).map(|&it| u32::from(it)).sum::<u32>()
                >= 3 << 15
        }),
        (kind, _) => [kind == Some(WHITE_IS_ZERO), kind != Some(WHITE_IS_ZERO)],
    })
}
