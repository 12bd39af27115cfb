//! Spending time now on faster routes later.

use std::sync::Arc;

use super::options::Options;
use crate::base::{Monitor, Result, brief_debug};
use crate::grid::Grid;
use crate::solve::{Scratch, landmark_columns};

/// The preparation of a grid for many routes, which is yet to be [run](Self::run).
#[derive(Clone)]
#[must_use = "a preparation does nothing until it is run"]
pub struct Preparation<'a> {
    grid: Grid<'a>,
    memory: Option<usize>,
    options: Options,
}

impl<'a> Grid<'a> {
    /// Makes later routes faster, on this grid and its clones, by solving a few dozen fields now.
    /// Costs stay the same, though ties may fall otherwise.
    ///
    /// It stays right after [`set`](Self::set). An edit that may make some route cheaper drops what
    /// was prepared, and the grid prepares itself again once routes have taken about as long.
    ///
    /// ```
    /// use wayfield::{Grid, Layer};
    ///
    /// let grid = Grid::builder().cost(Layer::new(2, 3, [1, 9, 1, 1, 2, 1])).build()?;
    /// grid.prepare().run()?;
    /// assert_eq!(grid.route((0, 0), (0, 2)).find()?.cost(), 5.0);
    /// # Ok::<(), wayfield::Error>(())
    /// ```
    pub fn prepare(&self) -> Preparation<'a> {
        Preparation { grid: self.clone(), memory: None, options: Options::default() }
    }
}

impl Preparation<'_> {
    /// The most bytes to keep for landmarks. It uses 16 to 128 for each cell, and with less than
    /// that it keeps none. The default is 32 or 48 for each cell, as suits the rules.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// The most threads to use; 0, the default, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = threads;
        self
    }

    /// Reports progress to `monitor`, which may cancel.
    pub fn monitor(mut self, monitor: Arc<dyn Monitor>) -> Self {
        self.options.monitor = Some(monitor);
        self
    }

    /// Prepares the grid.
    pub fn run(self) -> Result<()> {
        let Self { grid, memory, options } = &self;
        let (stepper, scratch) = (&grid.stepper(), &mut Scratch::default());
        let router = options.router(grid, stepper, scratch);
        router.regions()?;
        if let Some(bits) = router.indexes.bits(stepper)? {
            router.indexes.find_dead_ends(bits, router.monitor)?;
        }
        router.build_landmarks(landmark_columns(stepper.graph, *memory))
    }
}

brief_debug!(Preparation<'_>, |it| grid: it.grid, memory: it.memory);
