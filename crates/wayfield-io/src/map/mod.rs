//! A grid together with what its files say about it: where it lies, and what its costs measure.

#[cfg(feature = "bindings")]
pub mod bindings;
mod classes;
mod corners;
mod defaults;
mod layers;
mod legend;
mod load;
mod notes;

use std::path::PathBuf;

use wayfield::{Cell, Grid, Shape};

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
    costs_are_paces: bool,
    seam: Seam,
    /// How masks are read and outputs are written.
    pub(crate) options: Options,
    files: Vec<PathBuf>,
    notes: Vec<String>,
}

impl<'a> Map<'a> {
    /// A map of a grid that is in memory. Its rules stay as they are.
    pub fn new(grid: Grid<'a>, coordinates: Option<Coordinates>) -> Self {
        Self {
            seam: Seam::new(grid.shape(), false),
            grid,
            in_metres: coordinates.as_ref().is_some_and(Coordinates::in_metres),
            coordinates,
            texts: Vec::new(),
            costs_are_paces: false,
            options: Options::default(),
            files: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Sets how the notes on places write the options that they mention.
    #[must_use]
    pub fn with_wording(mut self, wording: Wording) -> Self {
        self.options.wording = wording;
        self
    }

    /// The grid, with its rules of movement.
    pub fn grid(&self) -> &Grid<'a> {
        &self.grid
    }

    /// Where the grid lies, if a layer says.
    pub fn coordinates(&self) -> Option<&Coordinates> {
        self.coordinates.as_ref()
    }

    /// What was assumed in reading the files, and what the user should check.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Every file that was read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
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
        let is_time = self.costs_are_paces || self.grid.rules().walk.is_some();
        let base = if is_time { "seconds" } else { self.length_unit() };
        match base {
            _ if self.grid.cost().is_none() || self.costs_are_paces => base.into(),
            "cells" => "cost".into(),
            _ => format!("cost × {base}"),
        }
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

    /// Whether a layer blocks a cell, as opposed to the clearance rule alone.
    pub fn is_wall(&self, cell: Cell) -> bool {
        let grid = &self.grid;
        grid.passable().is_some_and(|open| open.value(cell) != 1.0)
            || [grid.cost(), grid.height()]
                .into_iter()
                .flatten()
                .any(|layer| !layer.value(cell).is_finite())
    }

    /// A cell in words: its row and column, and its x and y if it has them.
    pub fn describe(&self, cell: Cell) -> String {
        let xy = self.coordinates().map(|coordinates| coordinates.xy(cell));
        let xy = xy.map(|(x, y)| format!(" (xy:{},{})", rounded(x), rounded(y)));
        format!("cell:{},{}{}", cell.row, cell.col, xy.unwrap_or_default())
    }
}
