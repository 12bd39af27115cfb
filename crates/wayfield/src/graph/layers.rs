//! The layers of one grid, and the check that they fit together.

use std::sync::Arc;

use super::layer::{Layer, PerCell};
use super::links::Link;
use super::overlay::Overlay;
use super::rules::Compass;
use crate::base::{Error, Result, Shape};

/// The layers that a grid was given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layers<'a> {
    pub passable: Option<Layer<'a>>,
    pub cost: Option<Layer<'a>>,
    pub height: Option<Layer<'a>>,
    pub on_foot: Option<Layer<'a>>,
    pub by_bicycle: Option<Layer<'a>>,
    pub unknown: Option<Layer<'a>>,
    /// Its parts toward the east and toward the north.
    pub current: Option<[PerCell<'a>; 2]>,
    /// The factors on steps, at most one for each name.
    pub steps: Vec<(Compass, PerCell<'a>)>,
    pub links: Arc<Vec<Link>>,
    /// Only the graph of one query has this.
    pub overlay: Option<Arc<Overlay>>,
}

impl Layers<'_> {
    /// The shape that all layers have, or an error that names one that differs.
    pub(super) fn shape(&self) -> Result<Shape> {
        let Self {
            passable,
            cost,
            height,
            on_foot,
            by_bicycle,
            unknown,
            current,
            steps,
            links: _,
            overlay: _,
        } = self;
        let named = [("passable", passable), ("cost", cost), ("height", height)];
        let named = named.into_iter().chain([
            ("on_foot", on_foot),
            ("by_bicycle", by_bicycle),
            ("unknown", unknown),
        ]);
        let layers = (named.map(|(name, layer)| (name, layer.as_ref())))
            .chain(current.iter().flatten().map(|part| ("current", part.layer())))
            .chain(steps.iter().map(|(_, factor)| ("steps", factor.layer())))
            .filter_map(|(name, layer)| Some((name, layer?)));
        let (first, &Layer { shape, .. }) = layers.clone().next().ok_or(Error::NoLayer)?;
        for (second, layer) in layers {
            let (first_shape, second_shape) = (shape, layer.shape());
            if second_shape != first_shape {
                return Err(Error::ShapeMismatch { first, first_shape, second, second_shape });
            }
            if layer.len() != shape.cells() {
                return Err(Error::WrongLength { layer: second, shape, len: layer.len() });
            }
        }
        let fits = |side: usize| u32::try_from(side).is_ok_and(|side| side > 0);
        (fits(shape.rows) && fits(shape.cols)).then_some(shape).ok_or(Error::BadShape { shape })
    }
}
