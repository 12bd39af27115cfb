//! A grid together with what its files say about it: where it lies, and what its costs measure.

mod align;
mod arrows;
#[cfg(feature = "bindings")]
pub mod bindings;
mod burn;
mod classes;
mod defaults;
mod layer_files;
mod layers;
mod legend;
mod load;
mod movement;
mod notes;
#[cfg_attr(not(feature = "bindings"), allow(dead_code))]
mod opening;
mod outside;
mod presentation;
mod slopes;
mod walk_table;
pub(crate) mod walls;

use wayfield::{Cell, Grid, Layer, Link, PerCell, Shape};

use self::opening::MissingCosts;
use self::outside::Gaps;
use self::presentation::Presentation;
use crate::coordinates::{Coordinates, Seam};
use crate::message::Wording;
use crate::number::rounded;
use crate::options::Options;
use crate::read::TextGrid;

/// A grid with its coordinates.
#[derive(Clone)]
pub struct Map<'a> {
    grid: Grid<'a>,
    coordinates: Option<Coordinates>,
    /// The layers that were drawn in text, whose characters name places.
    pub(crate) texts: Vec<TextGrid>,
    /// Whether lengths are in metres.
    in_metres: bool,
    /// Whether the costs are seconds per metre.
    pub(crate) costs_are_paces: bool,
    /// The cells that a ROS map marks as unknown.
    unknown: Option<Layer<'a>>,
    seam: Seam,
    gaps: Gaps,
    #[cfg_attr(not(feature = "bindings"), allow(dead_code))]
    missing_costs: MissingCosts,
    pub(crate) presentation: Presentation,
    /// How masks are read and outputs are written.
    pub(crate) options: Options,
    pub(crate) notes: Vec<String>,
}

impl<'a> Map<'a> {
    /// A map of a grid that is in memory. Its rules stay as they are.
    #[inline]
    pub fn new(grid: Grid<'a>, coordinates: Option<Coordinates>) -> Self {
        Self {
            seam: Seam::new(grid.shape(), false),
            grid,
            in_metres: coordinates.as_ref().is_some_and(Coordinates::in_metres),
            coordinates,
            texts: Vec::new(),
            costs_are_paces: false,
            unknown: None,
            gaps: Gaps::InCosts,
            missing_costs: MissingCosts::default(),
            presentation: Presentation::default(),
            options: Options::default(),
            notes: Vec::new(),
        }
    }

    /// Sets how the notes on places write the options that they mention.
    #[must_use]
    #[inline]
    pub fn with_wording(mut self, wording: Wording) -> Self {
        self.options.wording = wording;
        self
    }

    /// The same map, with these links in place of its own.
    pub fn with_links(mut self, links: impl IntoIterator<Item = Link>) -> crate::Result<Self> {
        self.grid = self.grid.to_builder().links(links).build()?;
        Ok(self)
    }

    /// The grid, with its rules of movement.
    pub fn grid(&self) -> &Grid<'a> {
        &self.grid
    }

    /// The options that it was read with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Which cells are unknown, on a ROS map or a grid that avoids some.
    pub fn unknown(&self) -> Option<&Layer<'a>> {
        self.grid.unknown().or(self.unknown.as_ref())
    }

    /// Where the grid lies, if a layer says.
    pub fn coordinates(&self) -> Option<&Coordinates> {
        self.coordinates.as_ref()
    }

    /// What was assumed in reading the files, and what the user should check.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The unit of a route's length: `metres`, `map units` or `cells`.
    pub fn length_unit(&self) -> &'static str {
        match self.in_metres {
            true => "metres",
            false if self.coordinates.is_some() || self.options.spacing.is_some() => "map units",
            false => "cells",
        }
    }

    /// The unit of a distance, such as `seconds` or `cost × metres`.
    pub fn unit(&self) -> String {
        let grid = &self.grid;
        let is_length =
            grid.cost().is_none() && grid.steps().is_empty() && grid.rules().inflate.is_none();
        match self.length_unit() {
            _ if self.measures_time() => "seconds".into(),
            length if is_length => length.into(),
            "cells" => "cost".into(),
            length => format!("cost × {length}"),
        }
    }

    /// Whether distances are times. A cost that multiplies a time leaves it a time.
    pub(crate) fn measures_time(&self) -> bool {
        let rules = self.grid.rules();
        self.costs_are_paces
            || rules.walk.is_some()
            || rules.walk_table.is_some()
            || rules.speed.is_some()
    }

    /// The shape of the files, and of rasters that are written.
    ///
    /// A global raster may repeat its first column as its last. The grid leaves that one out, so
    /// that crossing the seam costs one step and not two, and rasters get it back.
    pub fn file_shape(&self) -> Shape {
        self.seam.file_shape()
    }

    /// How the columns of the files correspond to those of the grid.
    pub fn seam(&self) -> Seam {
        self.seam
    }

    /// Whether a layer blocks a cell, as opposed to clearance or a footprint alone.
    pub fn is_wall(&self, cell: Cell) -> bool {
        let grid = &self.grid;
        grid.passable().is_some_and(|open| open.value(cell) != 1.0)
            || grid.unknown().is_some_and(|unknown| unknown.value(cell) == 1.0)
            || [grid.cost(), grid.height()]
                .into_iter()
                .flatten()
                .chain(grid.current().into_iter().flatten().filter_map(PerCell::layer))
                .any(|layer| !layer.value(cell).is_finite())
    }

    /// A cell in words: its row and column, and its x and y if it has them.
    pub fn describe(&self, cell: Cell) -> String {
        describe(self.coordinates(), cell)
    }
}

fn describe(coordinates: Option<&Coordinates>, cell: Cell) -> String {
    let xy = coordinates.map(|coordinates| coordinates.xy(cell));
    let xy = xy.map(|(x, y)| format!(" (xy:{},{})", rounded(x), rounded(y)));
    format!("cell:{},{}{}", cell.row, cell.col, xy.unwrap_or_default())
}
