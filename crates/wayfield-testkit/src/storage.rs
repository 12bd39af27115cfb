//! The ways in which a layer can hold the same values: a sample type, a scale and a nodata value.

use fastrand::Rng;
use wayfield::{Layer, Shape};

use crate::pick;

/// The types of samples, the narrowest first.
pub const SAMPLE_TYPES: [&str; 10] =
    ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32", "f64"];

/// Factors and offsets. Some make samples negative, or wider than 16 or 32 bits. The last three
/// are the units in which random worlds draw some costs and heights.
const SCALES: [(f64, f64); 10] = [
    (0.5, 0.0),
    (2.0, 1.0),
    (-1.0, 0.0),
    (-0.25, 9.0),
    (1.0, 100.0),
    (1.0, -65_533.0),
    (1.0, -4_294_967_293.0),
    (0.1, 0.0),
    (0.02, 0.0),
    (0.3048, 0.0),
];
const UNSCALED: (f64, f64) = (1.0, 0.0);

/// One way to hold a layer.
#[derive(Clone, Copy, Debug)]
pub struct Storage {
    /// One of [`SAMPLE_TYPES`].
    pub sample_type: &'static str,
    /// A value is `sample × scale.0 + scale.1`.
    pub scale: (f64, f64),
    /// The sample that marks a blocked cell. It is clamped or rounded to the sample type.
    pub nodata: Option<f64>,
}

impl Storage {
    /// A layer of `values` in the narrowest type that holds them, unscaled.
    pub(crate) fn narrowest(shape: Shape, values: &[f64]) -> Layer<'static> {
        let layer = |sample_type: &'static str| {
            let is_integer = !sample_type.starts_with('f');
            // Only floats keep infinite values as they are.
            if is_integer && values.iter().any(|value| value.is_infinite()) {
                return None;
            }
            let nodata = is_integer.then_some(f64::MAX);
            Self { sample_type, scale: UNSCALED, nodata }.layer(shape, values)
        };
        SAMPLE_TYPES.into_iter().find_map(layer).expect("f64 holds any values")
    }

    /// A random storage that holds `values` exactly, and the layer that it gives.
    pub fn random(
        shape: Shape,
        values: &[f64],
        may_scale: bool,
        rng: &mut Rng,
    ) -> (Self, Layer<'static>) {
        let markers = [f64::MAX, f32::MIN.into(), -9999.0, -9999.9, 0.0, f64::NAN];
        loop {
            let storage = Self {
                sample_type: pick(rng, &SAMPLE_TYPES),
                scale: if may_scale && rng.u8(..4) > 0 { pick(rng, &SCALES) } else { UNSCALED },
                nodata: (rng.u8(..4) > 0).then(|| pick(rng, &markers)),
            };
            if let Some(layer) = storage.layer(shape, values) {
                return (storage, layer);
            }
        }
    }

    /// The layer of `values`, unless this storage would change one. A blocked cell stays blocked,
    /// but NaN and infinity may become nodata.
    fn layer(self, shape: Shape, values: &[f64]) -> Option<Layer<'static>> {
        let Self { sample_type, scale: (factor, offset), nodata } = self;
        let is_float = sample_type.starts_with('f');
        let round = |sample: f64| if is_float { sample } else { sample.round() };
        macro_rules! layer_of {
            ($type:ty) => {{
                let marker = nodata.map(|nodata| nodata as $type);
                let sample = |(at, &value): (usize, &f64)| {
                    let sample = round((value - offset) / factor) as $type;
                    let is_kept = sample as f64 * factor + offset == value;
                    match marker {
                        _ if is_kept => (Some(sample) != marker).then_some(sample),
                        _ if value.is_finite() => None,
                        // Floats mark some gaps with NaN and the others with nodata.
                        Some(marker) if !is_float || at % 2 == 0 => Some(marker),
                        _ => is_float.then_some(f64::NAN as $type),
                    }
                };
                let samples: Vec<$type> =
                    values.iter().enumerate().map(sample).collect::<Option<_>>()?;
                let layer = Layer::new(shape.rows, shape.cols, samples).scaled(factor, offset);
                match nodata {
                    // A float layer is told the value unrounded, as a file's header would tell it.
                    Some(nodata) if is_float => layer.nodata(nodata),
                    Some(nodata) => layer.nodata(nodata as $type as f64),
                    None => layer,
                }
            }};
        }
        #[allow(
            clippy::unnecessary_cast,
            clippy::cast_nan_to_int,
            reason = "one text serves every type"
        )]
        Some(match sample_type {
            "u8" => layer_of!(u8),
            "i8" => layer_of!(i8),
            "u16" => layer_of!(u16),
            "i16" => layer_of!(i16),
            "u32" => layer_of!(u32),
            "i32" => layer_of!(i32),
            "u64" => layer_of!(u64),
            "i64" => layer_of!(i64),
            "f32" => layer_of!(f32),
            "f64" => layer_of!(f64),
            other => panic!("{other} is not a sample type"),
        })
    }
}
