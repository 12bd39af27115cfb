//! Passes over a whole tile. Each is a short loop, which the compiler vectorises.

use super::inputs::TileInputs;
use crate::base::vectorized;
use crate::graph::formula;
use crate::graph::formula::or_forbidden;
use crate::graph::grid_graph::Graph;
use crate::graph::rules::Hex;
use crate::graph::step::Step;
use crate::kernel::Layout;
use crate::tile::{Lane, TileBuffer};

/// The step on the grid that `step` stands for in a tile with this `layout`.
pub(super) fn on_grid(step: Step, layout: Layout) -> Step {
    if layout == Layout::Upright { step } else { Step::by(step.cols, step.rows) }
}

/// A step in the direction of travel. `from` is the offset of its first cell from the cell of the
/// plane that holds its cost.
#[derive(Clone, Copy)]
pub(super) struct PlacedStep {
    pub from: (i8, i8),
    pub step: Step,
}

impl PlacedStep {
    pub fn beside(self, rows: i8, cols: i8) -> (i8, i8) {
        (self.from.0 + rows, self.from.1 + cols)
    }

    pub fn to(self) -> (i8, i8) {
        self.beside(self.step.rows, self.step.cols)
    }

    /// The two cells that a knight's step crosses.
    pub fn crossed(self) -> [(i8, i8); 2] {
        let (straight, diagonal) = self.step.legs();
        [straight, diagonal].map(|leg| self.beside(leg.rows, leg.cols))
    }

    /// The two steps of a walk that takes `first`, then `second`.
    pub fn via(self, first: Step, second: Step) -> [Self; 2] {
        let first = Self { from: self.from, step: first };
        [first, Self { from: first.to(), step: second }]
    }
}

/// Scratch space for the passes.
pub(super) struct PassBuffers<T, const N: usize> {
    /// For a second cost of the same step.
    pub plane: TileBuffer<T, N>,
    /// For the second half of a knight's step, and for the time of one of its legs.
    pub part: TileBuffer<T, N>,
    pub reals: [TileBuffer<f64, N>; 4],
}

impl<T: Lane, const N: usize> PassBuffers<T, N> {
    pub const fn new() -> Self {
        Self {
            plane: TileBuffer::new(),
            part: TileBuffer::new(),
            reals: [const { TileBuffer::new() }; 4],
        }
    }
}

/// The passes over a tile in one layout.
pub(super) struct Passes<'p, T, const N: usize> {
    pub graph: &'p Graph<'p>,
    pub inputs: &'p TileInputs<T, N>,
    pub layout: Layout,
    /// The grid's row and column where the upright tile starts.
    pub corner: (isize, isize),
}

impl<T: Lane, const N: usize> Passes<'_, T, N> {
    pub fn heights(&self, placed: PlacedStep) -> [&[f64]; 2] {
        [placed.from, placed.to()].map(|shift| self.inputs.height.shifted(shift))
    }

    /// Fills `buffer` with the height halfway along a knight's step.
    pub fn middles<'s>(&self, placed: PlacedStep, buffer: &'s mut TileBuffer<f64, N>) -> &'s [f64] {
        let crossed = placed.crossed().map(|shift| self.inputs.height.shifted(shift));
        self.pass(buffer.cells_mut(), [], crossed, |_, [], [a, b]| formula::middle(a, b));
        buffer.cells()
    }

    /// Fills `buffer` with the step's length at each cell, divided by `divisor`.
    pub fn lengths<'s>(
        &self,
        placed: PlacedStep,
        divisor: f64,
        buffer: &'s mut TileBuffer<f64, N>,
    ) -> &'s [f64] {
        let step = on_grid(placed.step, self.layout);
        let lengths = self.lines(placed).map(|line| self.graph.lengths.of(step, line));
        self.spread(if divisor == 1.0 { lengths } else { lengths.map(|it| it / divisor) }, buffer)
    }

    /// Whether the tile's rows are the grid's [lines](Graph::line_of). Otherwise its columns are.
    fn rows_are_lines(&self) -> bool {
        (self.layout == Layout::Upright) != self.graph.rules.hex.is_some_and(Hex::shifts_columns)
    }

    /// For each line of the tile, the grid's line that the step starts in.
    #[inline(always)]
    pub fn lines(&self, placed: PlacedStep) -> [isize; N] {
        let first = self.graph.rules.hex.map_or(self.corner, |hex| hex.by_line(self.corner)).0;
        let shift = if self.rows_are_lines() { placed.from.0 } else { placed.from.1 };
        std::array::from_fn(|line| first + isize::from(shift) + line as isize)
    }

    /// Fills `buffer` with one value for each line of the tile.
    pub fn spread<'s>(&self, by_line: [f64; N], buffer: &'s mut TileBuffer<f64, N>) -> &'s [f64] {
        let (rows, rows_are_lines) = (buffer.rows_mut(), self.rows_are_lines());
        vectorized!(self.graph.tuning.level, {
            if rows_are_lines {
                for (row, value) in rows.iter_mut().zip(by_line) {
                    *row = [value; N];
                }
            } else {
                for row in rows {
                    *row = by_line;
                }
            }
        });
        buffer.cells()
    }

    /// Replaces each value of `plane` by `rule` of it and of the same cell in the other buffers.
    #[inline(never)]
    pub fn pass<V: Copy, const LANES: usize, const REALS: usize>(
        &self,
        plane: &mut [V],
        lanes: [&[T]; LANES],
        reals: [&[f64]; REALS],
        rule: impl Fn(V, [T; LANES], [f64; REALS]) -> V,
    ) {
        vectorized!(self.graph.tuning.level, {
            let (lanes, reals) = (shortened(lanes, N * N), shortened(reals, N * N));
            for (at, value) in plane[..N * N].iter_mut().enumerate() {
                *value = rule(*value, each_at(&lanes, at), each_at(&reals, at));
            }
        });
    }
}

/// The first `len` values of each buffer. Here and in [`each_at`], `array::map` would not always be
/// inlined, and the pass would then not be vectorised.
#[inline(always)]
fn shortened<T, const K: usize>(mut buffers: [&[T]; K], len: usize) -> [&[T]; K] {
    for buffer in &mut buffers {
        *buffer = &buffer[..len];
    }
    buffers
}

#[inline(always)]
fn each_at<T: Lane, const K: usize>(buffers: &[&[T]; K], at: usize) -> [T; K] {
    let mut values = [T::NEVER; K];
    for buffer in 0..K {
        values[buffer] = buffers[buffer][at];
    }
    values
}

/// `charge × factor`, where 0 × ∞ is a forbidden step.
#[inline(always)]
pub(super) fn times<T: Lane>(charge: T, factor: f64) -> T {
    T::from_f64(or_forbidden(charge.into() * factor))
}
