//! A volume with what its files say about it.

use std::path::PathBuf;
use std::sync::Arc;

use nifti::NiftiHeader;
use wayfield::{Layer, Volume, VolumeMoves, VolumeRules};
use wayfield_request::{RuleValue, set_volume_rule};

use super::array::{Array, ArrayFormat};
use super::nifti as scan;
use crate::map::walls::Walls;
use crate::message::message;
use crate::read::Numbers;
use crate::{Error, Files, Options, Progress, Result};

/// What [`VolumeMap::read`] reads. Each field is the command's flag of that name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VolumeOptions {
    /// The file that says what is open.
    pub map: Option<PathBuf>,
    /// The file of costs.
    pub cost: Option<PathBuf>,
    /// The file whose differences `contrast` charges for.
    pub image: Option<PathBuf>,
    /// The blocked values of `map`, or else of `cost`, or else of `image`: `1,2` or `<100`.
    pub walls: Option<String>,
    /// A value that marks missing cells.
    pub nodata: Option<f64>,
    /// The most cells that a header may claim; 2^32 by default.
    pub max_cells: Option<u64>,
    /// Rules by name, in place of the files' defaults.
    pub rules: Vec<(String, RuleValue)>,
    /// Where files are read from: the file system, or bytes in memory.
    pub files: Files,
    /// Hears how reading and writing are going, and may stop them.
    pub progress: Progress,
}

/// A [`Volume`] with the place of its cells in a scan. It finds places, and saves results.
#[derive(Clone, Debug)]
pub struct VolumeMap {
    pub(super) volume: Volume<'static>,
    pub(super) header: Option<NiftiHeader>,
    /// How its files are read, with the log of those that were.
    pub(super) options: Options,
}

impl VolumeMap {
    /// A volume that comes from no file. `progress` hears how writing is going.
    pub fn new(volume: Volume<'static>, progress: Progress) -> Self {
        Self { volume, header: None, options: Options { progress, ..Options::default() } }
    }

    /// Reads the layers. A NIfTI header gives the spacing, and a `.3dmap` 26 moves.
    pub fn read(given: &VolumeOptions) -> Result<Self> {
        let VolumeOptions { nodata, max_cells, files, progress, .. } = given.clone();
        let options = Options { nodata, max_cells, files, progress, ..Options::default() };
        let mut arrays: [Option<Array>; 3] = Default::default();
        for (at, path) in [&given.map, &given.cost, &given.image].into_iter().enumerate() {
            let Some(path) = path else { continue };
            let mut array = Array::read(path, &options)?;
            for earlier in arrays.iter().flatten() {
                array.check_covers(&earlier.name, earlier.shape, earlier.header.as_ref())?;
                array = array.in_order(earlier.order, &options)?;
            }
            arrays[at] = Some(array);
        }
        let first = arrays.iter().flatten().next().ok_or_else(|| {
            Error::invalid(message!(
                "a volume needs a layer: give a map, ",
                [cost],
                " or ",
                [image]
            ))
        })?;
        let placed = arrays.iter().flatten().find(|array| array.header.is_some());
        let header = placed.and_then(|array| array.header.clone());

        let mut builder =
            Volume::builder(first.shape).order(first.order).rules(rules(given, first, placed)?);
        let [map, mut cost, image] =
            arrays.each_ref().map(|it| it.as_ref().map(|it| it.numbers.layer(1.0)));
        match (&given.walls, map) {
            (Some(walls), map) => {
                let open = open_cells(first, walls, &options)?;
                if map.is_none() && cost.is_some() && first.numbers.values().any(|cost| cost < 0.0)
                {
                    cost = Some(
                        first.numbers.only_where(open.values().map(|it| it == 1.0))?.layer(1.0),
                    );
                }
                builder = builder.passable(open.layer(1.0));
            }
            (None, Some(map)) => builder = builder.passable(mask(first, map)?),
            (None, None) => {}
        }
        builder = cost.into_iter().fold(builder, |builder, cost| builder.cost(cost));
        builder = image.into_iter().fold(builder, |builder, image| builder.image(image));
        let progress = options.progress.clone();
        let monitor = move |done| progress.tell("checking", done);
        let volume = builder.monitor(Arc::new(monitor)).build().map_err(|cause| {
            let at = match &cause {
                wayfield::Error::Volume(wayfield::VolumeError::BadValue { layer, .. }) => {
                    ["passable", "cost", "image"].iter().position(|name| name == layer)
                }
                _ => None,
            };
            let array = at.and_then(|at| arrays[at].as_ref());
            array.into_iter().fold(Error::from(cause), |error, array| error.in_file(&array.name))
        })?;
        Ok(Self { volume, header, options })
    }

    /// The volume, to search.
    pub fn volume(&self) -> &Volume<'static> {
        &self.volume
    }

    /// The unit of lengths, if a scan's header gives both that and the spacing.
    pub fn unit(&self) -> Option<&'static str> {
        let header = self.header.as_ref()?;
        scan::unit(header)
            .filter(|_| scan::spacing(header).is_ok_and(|it| it == self.volume.rules().spacing))
    }

    /// A NIfTI header with the scan's affine, if the volume came from a scan.
    pub fn header(&self) -> Option<Vec<u8>> {
        Some(
            scan::header_bytes(self.header.as_ref()?, self.volume.shape(), nifti::NiftiType::Uint8)
                .into(),
        )
    }

    /// The same volume, with the affine of a NIfTI-1 `header`.
    pub fn with_header(self, mut header: &[u8]) -> Result<Self> {
        Ok(Self { header: Some(scan::read_header(&mut header)?), ..self })
    }
}

/// The rules that are given, over the defaults of the `first` layer and of one that is `placed`.
fn rules(given: &VolumeOptions, first: &Array, placed: Option<&Array>) -> Result<VolumeRules> {
    let mut rules = VolumeRules::new();
    if first.format == ArrayFormat::MovingAi {
        rules.moves = VolumeMoves::TwentySix;
    }
    let has_spacing =
        given.rules.iter().any(|(name, value)| name == "spacing" && *value != RuleValue::Off);
    if let Some(Array { name, header: Some(header), .. }) = placed.filter(|_| !has_spacing) {
        rules.spacing = scan::spacing(header).map_err(|error| error.in_file(name))?;
    }
    given
        .rules
        .iter()
        .try_for_each(|(name, value)| set_volume_rule(&mut rules, name, value.clone()))?;
    Ok(rules)
}

/// The `layer` of a map, unless its numbers leave in doubt which cells are open. NIfTI has no
/// booleans, so there 1 marks the cells of a segmentation.
fn mask(map: &Array, layer: Layer<'static>) -> Result<Layer<'static>> {
    let is_flag = |value: f64| value == 0.0 || value == 1.0 || value.is_nan();
    if map.numbers.is_boolean
        || (map.format == ArrayFormat::Nifti && map.numbers.values().all(is_flag))
    {
        return Ok(layer);
    }
    let help = message!(
        "name the blocked values, as with ",
        [walls = "0"],
        "; or give it as ",
        [cost],
        " or ",
        [image]
    );
    Err(Error::invalid("this volume holds numbers, so it does not say which cells are open")
        .in_file(&map.name)
        .help(help))
}

/// 1 for each cell whose value is none of the `walls`, and 0 for the others.
fn open_cells(array: &Array, walls: &str, options: &Options) -> Result<Numbers> {
    let Walls { classes, comparisons } = Walls::parse(&array.numbers, Some(walls))?;
    Numbers::build(array.numbers.shape(), None, &Options::default(), |open: &mut [u8]| {
        array.for_each(options, |index, value| {
            let is_wall = classes.iter().any(|class| class.0 == value) || comparisons.block(value);
            open[index] = u8::from(!is_wall && !value.is_nan());
            Ok(())
        })
    })
}
