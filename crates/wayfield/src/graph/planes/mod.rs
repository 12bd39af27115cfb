//! The costs of all the steps in a tile, as one plane for each direction.
//!
//! A plane holds, for each cell, the cost of the search's step *into* it, or `NEVER`. All rules end
//! here, so the sweeps know nothing of them. [`inputs`] copies a tile's layers into scratch space,
//! and [`recipe`] turns those into a plane. A plane is filled on first use, and only if no other
//! buffer can stand in for it. The common rules need no planes at all: their costs are [`formed`].

mod forbidden;
mod formed;
mod inputs;
mod passes;
mod recipe;
mod samples;
mod times;
mod wedges;

use std::cell::RefCell;

use inputs::TileInputs;
use passes::{PassBuffers, Passes, PlacedStep, on_grid};
use samples::SamplePlanes;
pub(crate) use samples::SweepSamples;
use wedges::{ByShape, RowFactors};

use super::grid_graph::Graph;
use super::layer::with_type;
use super::properties::Scheme;
use super::step::{Orientation, Step};
use super::stepper::Stepper;
use super::wedge::WedgeShape;
use crate::base::{Shape, vectorized};
use crate::kernel::{Layout, StepCosts};
use crate::tile::{Address, Lane, Prefetcher, TileBuffer, Window, as_rows, transpose_all};

/// The step costs of one tile at a time. Steps are given as they look in their [`Layout`].
pub(crate) struct Planes<'g, T, const N: usize> {
    stepper: Stepper<'g>,
    orientation: Orientation,
    window: Window,
    inputs: [TileInputs<T, N>; 2],
    planes: [[TileBuffer<T, N>; 16]; 2],
    spare: PassBuffers<T, N>,
    /// For the isotropic scheme of any-angle moves, and for the sampled one.
    factors: ByShape<4, N>,
    samples: RefCell<SamplePlanes<N>>,
    /// The planes that those of 32-bit floats are rounded from, for steps that are not plain.
    unrounded: Option<Box<Planes<'g, f64, N>>>,
    /// For each layout, a bit for each plane that is filled, [`INPUTS`] and [`UNCHARGED`].
    ready: [u32; 2],
    /// A bit for each step whose plane is just the cells' costs.
    bare: [u32; 2],
    /// For the tile that will be opened next.
    pub prefetcher: Prefetcher,
}

/// The bit that tells that a layout's inputs are loaded.
const INPUTS: u32 = 1 << 16;
/// The bit that tells that a layout is ready for formed costs.
const UNCHARGED: u32 = 1 << 17;

impl<'g, T: Lane, const N: usize> Planes<'g, T, N> {
    pub fn new(graph: &'g Graph<'g>, orientation: Orientation) -> Self {
        let fast = graph.properties.fast;
        let is_bare = |step: Step, layout| {
            fast.bare_planes
                && (orientation == Orientation::Forward || fast.symmetric)
                && (step.rows == 0 || step.cols == 0)
                && graph.lengths.uniform(on_grid(step, layout)) == Some(1.0)
        };
        let bare = [Layout::Upright, Layout::Transposed].map(|layout| {
            let steps = graph.steps.iter().filter(|&step| is_bare(step, layout));
            steps.map(|step| 1 << step.code).sum()
        });
        let stepper = Stepper::new(graph);
        let Stepper { walls, cost, height, optional_layers, .. } = &stepper;
        let optional_layers =
            optional_layers.iter().flat_map(|optional_layers| optional_layers.layers());
        let layers = [walls, cost, height].into_iter().flatten().chain(optional_layers);
        let layers = layers.filter(|_| Prefetcher::pays_on(graph.shape));
        let layers = layers.map(|it| with_type!(&it.view, typed => Address::of(typed.values)));
        Self {
            prefetcher: Prefetcher::new(graph.tuning.level, layers.collect()),
            stepper,
            orientation,
            window: graph.window((0, 0), Shape::new(0, 0)),
            inputs: [const { TileInputs::new() }; 2],
            planes: [const { [const { TileBuffer::new() }; 16] }; 2],
            spare: PassBuffers::new(),
            factors: ByShape::default(),
            samples: RefCell::default(),
            unrounded: None,
            ready: [0; 2],
            bare,
        }
    }

    pub fn graph(&self) -> &'g Graph<'g> {
        self.stepper.graph
    }

    /// Moves to another tile.
    pub fn open(&mut self, window: &Window) {
        self.window = window.clone();
        self.ready = [0; 2];
        let graph = self.graph();
        if let Some(unrounded) = &mut self.unrounded {
            unrounded.open(window);
        }
        match graph.properties.any_angle.filter(|_| T::DOUBLE) {
            Some(Scheme::Isotropic) => self.factors.fill(graph, window, WedgeShape::factors),
            Some(Scheme::Sampled) => self.samples.get_mut().open(graph, window),
            None => {}
        }
    }

    /// Fills the plane of `step` if need be, so that [`Self::get`] can return it.
    #[inline(always)]
    pub fn prepare(&mut self, layout: Layout, step: Step) {
        if self.ready[layout as usize] & (1 << step.code) == 0 {
            self.fill(layout, step);
        }
    }

    #[inline(always)]
    pub fn get(&self, layout: Layout, step: Step) -> &[[T; N]; N] {
        let planes = &self.planes[layout as usize];
        let back = step.reversed();
        if self.bare[layout as usize] & (1 << step.code) != 0 {
            self.inputs[layout as usize].cost.rows()
        } else if self.is_mirror(step) {
            as_rows(planes[usize::from(back.code)].shifted((back.rows, back.cols)))
        } else {
            planes[usize::from(step.code)].rows()
        }
    }

    /// The factors of the isotropic scheme: one entry for each row, or one for them all.
    #[inline(always)]
    pub fn factors(&self, layout: Layout) -> &[RowFactors<N>] {
        self.factors.get(layout)
    }

    /// The samples of one sweep, after [`Self::prepare_inputs`].
    pub fn samples(&self, layout: Layout, is_up: bool) -> SweepSamples<'_, T, N> {
        let (planes, inputs) = (self.samples.borrow_mut(), &self.inputs[layout as usize]);
        let (graph, orientation) = (self.graph(), self.orientation);
        SweepSamples { planes, graph, inputs, orientation, layout, is_up }
    }

    /// Loads the tile's layers in this layout if need be.
    #[inline(never)]
    pub fn prepare_inputs(&mut self, layout: Layout) {
        let [upright, transposed] = &mut self.inputs;
        if self.ready[0] & INPUTS == 0 {
            upright.load(&self.stepper, &self.window);
            self.ready[0] |= INPUTS | self.bare[0];
        }
        if layout == Layout::Transposed && self.ready[1] & INPUTS == 0 {
            transposed.load_transposed(&self.stepper, upright);
            self.ready[1] |= INPUTS | self.bare[1];
        }
    }

    /// Whether the plane of `step` is that of the opposite step, shifted. That holds for half of
    /// the steps where all cost the same both ways.
    #[inline(always)]
    fn is_mirror(&self, step: Step) -> bool {
        self.stepper.graph.properties.fast.symmetric && step.code & 4 != 0
    }

    /// Whether costs or walls change every few cells, to judge by the middle row.
    pub fn changes_often(&mut self) -> bool {
        self.prepare_inputs(Layout::Upright);
        let Window { rows, cols, .. } = &self.window;
        let costs = &self.inputs[0].cost.rows()[rows.start.midpoint(rows.end)];
        let changes = costs.iter().zip(&costs[1..]).filter(|(left, right)| left != right).count();
        changes > 2 + cols.len() / 6
    }

    #[inline(never)]
    fn fill(&mut self, layout: Layout, step: Step) {
        let graph = self.stepper.graph;
        if const { !T::WHOLE && !T::DOUBLE } && !graph.is_plain(step) {
            return self.fill_rounded(layout, step);
        }
        // With heights or optional layers, transposing the upright plane is faster than working this one out.
        let is_copy = layout == Layout::Transposed
            && (graph.layers.height.is_some() || self.stepper.optional_layers.is_some())
            && !graph.properties.fast.symmetric;
        self.prepare_inputs(if is_copy { Layout::Upright } else { layout });
        self.prefetcher.advance();
        if self.ready[layout as usize] & (1 << step.code) != 0 {
            return;
        }
        let step = if self.is_mirror(step) { step.reversed() } else { step };
        let back = step.reversed();
        self.mark_filled(layout, step);

        if is_copy {
            let twin = on_grid(step, layout);
            self.prepare(Layout::Upright, twin);
            let [upright, transposed] = &mut self.planes;
            let from = upright[usize::from(twin.code)].rows();
            let to = transposed[usize::from(step.code)].rows_mut();
            return transpose_all(graph.tuning.level, from, to);
        }
        let inputs = &self.inputs[layout as usize];
        let passes = Passes { graph, inputs, layout, corner: (self.window.top, self.window.left) };
        let placed = match self.orientation {
            Orientation::Forward => PlacedStep { from: (back.rows, back.cols), step },
            Orientation::Backward => PlacedStep { from: (0, 0), step: back },
        };
        let plane = self.planes[layout as usize][usize::from(step.code)].cells_mut();
        passes.fill(plane, placed, &mut self.spare);
    }

    /// Fills a plane by rounding that of 64-bit floats.
    fn fill_rounded(&mut self, layout: Layout, step: Step) {
        let (graph, step) =
            (self.graph(), if self.is_mirror(step) { step.reversed() } else { step });
        self.prefetcher.advance();
        self.mark_filled(layout, step);
        let unrounded = self.unrounded.get_or_insert_with(|| {
            let mut planes = Box::new(Planes::new(graph, self.orientation));
            planes.open(&self.window);
            planes
        });
        unrounded.prepare(layout, step);
        let costs = unrounded.get(layout, step).as_flattened();
        let plane = self.planes[layout as usize][usize::from(step.code)].cells_mut();
        vectorized!(graph.tuning.level, {
            for (rounded, &cost) in plane.iter_mut().zip(costs) {
                *rounded = T::from_f64(cost);
            }
        });
    }

    /// Notes that the plane of `step` is filled, and with it any mirror of it.
    fn mark_filled(&mut self, layout: Layout, step: Step) {
        let back = step.reversed();
        let mirrored = if self.is_mirror(back) { 1 << back.code } else { 0 };
        self.ready[layout as usize] |= 1 << step.code | mirrored;
    }
}

impl<T: Lane, const N: usize> StepCosts<T, N> for Planes<'_, T, N> {
    type Plane<'p>
        = &'p [[T; N]; N]
    where
        Self: 'p;

    #[inline(always)]
    fn prepare_plane(&mut self, layout: Layout, (rows, cols): (i8, i8)) {
        self.prepare(layout, Step::by(rows, cols));
    }

    #[inline(always)]
    fn plane(&self, layout: Layout, (rows, cols): (i8, i8)) -> &[[T; N]; N] {
        self.get(layout, Step::by(rows, cols))
    }

    #[inline(always)]
    fn prefetch(&mut self) {
        self.prefetcher.advance();
    }
}
