//! Stage two: from a tile's cells to one plane of step costs for each direction.
//!
//! Walls, costs, heights, spacing and reversal all end here. A plane holds, for each cell, the
//! cost of the search's step *into* it, or `NEVER`. Planes are filled on first use, and only if
//! no other sheet can stand in for them.

use super::ground::Ground;
use super::passes::{Facing, Passes, Spare, Travel, on_grid};
use super::sheet::as_rows;
use super::transpose::transpose_all;
use super::{Address, Lane, Sheet, Window};
use crate::grid::{Map, Stepper};
use crate::layer::with_type;
use crate::rules::{Heading, Step};
use crate::{Charge, Shape};

/// The step costs of one tile at a time. Steps are given as they look in their [`Facing`].
pub(crate) struct Planes<'g, T, const N: usize> {
    grid: Stepper<'g>,
    heading: Heading,
    window: Window,
    ground: [Ground<T, N>; 2],
    planes: [[Sheet<T, N>; 16]; 2],
    spare: Spare<T, N>,
    /// For each facing, a bit for each plane that is filled, and [`GROUND`].
    ready: [u32; 2],
    /// A bit for each step whose plane is just the cells' costs.
    bare: [u32; 2],
}

const GROUND: u32 = 1 << 16;

impl<'g, T: Lane, const N: usize> Planes<'g, T, N> {
    pub fn new(map: &'g Map<'g>, heading: Heading) -> Self {
        let traits = &map.traits;
        let pays_on_entry = traits.charge == Charge::Enter && map.height.is_none();
        let is_bare = |step: Step, facing| {
            pays_on_entry
                && (heading == Heading::From || traits.symmetric)
                && (step.rows == 0 || step.cols == 0)
                && map.lengths.uniform(on_grid(step, facing)) == Some(1.0)
        };
        let bare = [Facing::Upright, Facing::Sideways].map(|facing| {
            let steps = map.rules.moves.steps().filter(|&step| is_bare(step, facing));
            steps.map(|step| 1 << step.code).sum()
        });
        Self {
            grid: map.stepper(),
            heading,
            window: Window::new(map, (0, 0), Shape::new(0, 0)),
            ground: [const { Ground::new() }; 2],
            planes: [const { [const { Sheet::new() }; 16] }; 2],
            spare: Spare::new(),
            ready: [0; 2],
            bare,
        }
    }

    pub fn map(&self) -> &'g Map<'g> {
        self.grid.map
    }

    /// Asks for a tile's layers to be brought into the cache.
    pub fn prefetch(&self, window: &Window) {
        for layer in [&self.grid.walls, &self.grid.cost, &self.grid.height].into_iter().flatten() {
            let address = with_type!(&layer.view, typed => Address::of(typed.values));
            window.prefetch(self.map().tuning.level, address);
        }
    }

    /// Moves to another tile.
    pub fn open(&mut self, window: &Window) {
        self.window = window.clone();
        self.ready = [0; 2];
    }

    /// Makes [`Self::get`] ready for a step.
    #[inline(always)]
    pub fn prepare(&mut self, facing: Facing, step: Step) {
        if self.ready[facing as usize] & (1 << step.code) == 0 {
            self.fill(facing, step);
        }
    }

    #[inline(always)]
    pub fn get(&self, facing: Facing, step: Step) -> &[[T; N]; N] {
        let planes = &self.planes[facing as usize];
        let back = step.reversed();
        if self.bare[facing as usize] & (1 << step.code) != 0 {
            self.ground[facing as usize].cost.rows()
        } else if self.is_mirror(step) {
            as_rows(planes[usize::from(back.code)].shifted((back.rows, back.cols)))
        } else {
            planes[usize::from(step.code)].rows()
        }
    }

    /// Where steps cost the same both ways, half of the planes are the other half, shifted.
    #[inline(always)]
    fn is_mirror(&self, step: Step) -> bool {
        self.grid.map.traits.symmetric && step.code & 4 != 0
    }

    #[inline(never)]
    fn fill(&mut self, facing: Facing, step: Step) {
        let [upright, sideways] = &mut self.ground;
        if self.ready[0] & GROUND == 0 {
            upright.load(&self.grid, &self.window);
            self.ready[0] = GROUND | self.bare[0];
        }
        let map = self.grid.map;
        // Where there are heights, working a plane out costs more than transposing its twin.
        let is_copy = facing == Facing::Sideways && map.height.is_some() && !map.traits.symmetric;
        if facing == Facing::Sideways && !is_copy && self.ready[1] & GROUND == 0 {
            sideways.load_transposed(&self.grid, upright);
            self.ready[1] = GROUND | self.bare[1];
        }
        if self.ready[facing as usize] & (1 << step.code) != 0 {
            return;
        }
        let step = if self.is_mirror(step) { step.reversed() } else { step };
        let back = step.reversed();
        let mirrored = if self.is_mirror(back) { 1 << back.code } else { 0 };
        self.ready[facing as usize] |= 1 << step.code | mirrored;

        if is_copy {
            let twin = on_grid(step, facing);
            self.prepare(Facing::Upright, twin);
            let [upright, sideways] = &mut self.planes;
            let from = upright[usize::from(twin.code)].rows();
            let to = sideways[usize::from(step.code)].rows_mut();
            return transpose_all(map.tuning.level, from, to);
        }
        let ground = &self.ground[facing as usize];
        let passes = Passes { map, ground, facing, top: self.window.top };
        let travel = match self.heading {
            Heading::From => Travel { from: (back.rows, back.cols), step },
            Heading::To => Travel { from: (0, 0), step: back },
        };
        let plane = self.planes[facing as usize][usize::from(step.code)].cells_mut();
        passes.fill(plane, travel, &mut self.spare);
    }
}
