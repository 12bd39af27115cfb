//! What the sweeps need to cross the [wedges](crate::graph::wedge) of a whole tile.

use std::ops::Range;

use super::inputs::TileInputs;
use super::passes::{Layout, on_grid};
use crate::base::vectorized;
use crate::graph::grid_graph::Graph;
use crate::graph::layers::Layers;
use crate::graph::step::{Orientation, Step};
use crate::graph::wedge::{Crossing, Terrain, Wedge, WedgeSample, WedgeShape};
use crate::tile::{Lane, TileBuffer, Window, as_rows, transpose_all};

/// The [factors](WedgeShape::factors) of the closed form, for each cell of a row of a tile.
pub(crate) type RowFactors<const N: usize> = [[f64; N]; 4];

/// One line through a wedge, for each cell of a tile.
pub(crate) struct SamplePlanes<const N: usize> {
    pub t: TileBuffer<f64, N>,
    pub cost: TileBuffer<f64, N>,
}

/// What one sweep reads of its two wedges: the one whose diagonal comes from the left, and the
/// other.
#[derive(Clone, Copy)]
pub(crate) struct SweepWedges<'w, const N: usize> {
    /// For the isotropic scheme: one entry for each row, or one for them all.
    pub factors: &'w [RowFactors<N>],
    /// For the sampled scheme.
    pub samples: [&'w [SamplePlanes<N>]; 2],
}

/// The wedges of one tile at a time, filled on first use.
#[derive(Default)]
pub(super) struct WedgePlanes<const N: usize> {
    /// By layout.
    factors: [Vec<RowFactors<N>>; 2],
    /// The grid's row at the top of the tile that `factors` are for.
    top: Option<isize>,
    /// By layout, by whether the sweep runs up, and by side.
    samples: [[[Vec<SamplePlanes<N>>; 2]; 2]; 2],
    spare: Vec<SamplePlanes<N>>,
    /// Whether each sweep's samples are filled.
    pub ready: [[bool; 2]; 2],
}

impl<const N: usize> WedgePlanes<N> {
    #[inline(always)]
    pub fn get(&self, layout: Layout, is_up: bool) -> SweepWedges<'_, N> {
        let [left, right] = &self.samples[layout as usize][usize::from(is_up)];
        SweepWedges { factors: &self.factors[layout as usize], samples: [left, right] }
    }

    /// Works out the factors, unless they are those of the last tile.
    pub fn fill_factors(&mut self, graph: &Graph, window: &Window) {
        let is_uniform = graph.rules.spacing.uniform().is_some();
        if self.top.replace(window.top).is_some_and(|top| is_uniform || top == window.top) {
            return;
        }
        let factors =
            |row, is_vertical| WedgeShape::new(graph, window.grid_row(row), is_vertical).factors();
        let rows = 0..if is_uniform { 1 } else { N };
        let by_col: Vec<[f64; 4]> = rows.clone().map(|row| factors(row, false)).collect();
        self.factors = [
            rows.map(|row| factors(row, true).map(|factor| [factor; N])).collect(),
            vec![std::array::from_fn(|at| {
                std::array::from_fn(|col| by_col[col % by_col.len()][at])
            })],
        ];
    }

    /// Works out the samples of one sweep from a tile's upright `inputs`.
    pub fn fill_samples<T: Lane>(
        &mut self,
        (graph, window, inputs): (&Graph, &Window, &TileInputs<T, N>),
        orientation: Orientation,
        (layout, is_up): (Layout, bool),
    ) {
        let (back, is_upright) = (if is_up { 1 } else { -1 }, layout == Layout::Upright);
        let sides = self.samples[layout as usize][usize::from(is_up)].iter_mut().zip([-1, 1]);
        for (planes, side) in sides {
            let [straight, diagonal] = [0, side].map(|cols| on_grid(Step::by(back, cols), layout));
            let upright = if is_upright { &mut *planes } else { &mut self.spare };
            let tile =
                TileWedge { graph, inputs, orientation, wedge: Wedge { straight, diagonal } };
            tile.fill(window, upright);
            if !is_upright {
                planes.resize_with(self.spare.len(), SamplePlanes::new);
                for (from, to) in self.spare.iter().zip(planes) {
                    transpose_all(graph.tuning.level, from.t.rows(), to.t.rows_mut());
                    transpose_all(graph.tuning.level, from.cost.rows(), to.cost.rows_mut());
                }
            }
        }
    }
}

impl<const N: usize> SamplePlanes<N> {
    fn new() -> Self {
        Self { t: TileBuffer::new(), cost: TileBuffer::new() }
    }
}

/// One wedge of every cell in an upright tile.
struct TileWedge<'t, T, const N: usize> {
    graph: &'t Graph<'t>,
    inputs: &'t TileInputs<T, N>,
    orientation: Orientation,
    wedge: Wedge,
}

impl<T: Lane, const N: usize> TileWedge<'_, T, N> {
    fn fill(&self, window: &Window, planes: &mut Vec<SamplePlanes<N>>) {
        let graph = self.graph;
        // Rows that have one shape are filled together.
        let height = if graph.rules.spacing.uniform().is_some() { N } else { 1 };
        for top in (0..N).step_by(height) {
            let crossing = Crossing::new(graph, window.grid_row(top), self.wedge, self.orientation);
            for (at, sample) in graph.wedge_samples(crossing.shape).enumerate() {
                if planes.len() == at {
                    planes.push(SamplePlanes::new());
                }
                self.fill_rows(&mut planes[at], top..top + height, crossing, sample);
            }
        }
    }

    #[inline(never)]
    fn fill_rows(
        &self,
        planes: &mut SamplePlanes<N>,
        rows: Range<usize>,
        crossing: Crossing,
        sample: WedgeSample,
    ) {
        let (Wedge { straight, diagonal }, graph, inputs) = (self.wedge, self.graph, self.inputs);
        let shifts = [(0, 0), (straight.rows, straight.cols), (diagonal.rows, diagonal.cols)];
        // A layer that the grid lacks is never used, so one that it has stands in for it.
        let Layers { height, on_foot, current, .. } = &graph.layers;
        let any_real = if height.is_some() { &inputs.height } else { &inputs.current[0] };
        let [east, north] =
            inputs.current.each_ref().map(|it| if current.is_some() { it } else { any_real });
        let on_foot = if on_foot.is_some() { &inputs.on_foot } else { &inputs.cost };
        let [cost, on_foot] =
            [&inputs.cost, on_foot].map(|it| shifts.map(|by| as_rows::<T, N>(it.shifted(by))));
        let [height, east, north] =
            [any_real, east, north].map(|it| shifts.map(|by| as_rows::<f64, N>(it.shifted(by))));
        let (ts, costs) = (planes.t.rows_mut(), planes.cost.rows_mut());
        vectorized!(graph.tuning.level, {
            for row in rows.start..rows.end.min(N) {
                let (mut t, mut line_costs) = ([0.0; N], [0.0; N]);
                match sample {
                    WedgeSample::At(at) => t = [at; N],
                    WedgeSample::Slope(slope) => {
                        for (col, t) in t.iter_mut().enumerate() {
                            *t = crossing.at_slope(
                                slope,
                                [height[0][row][col], height[1][row][col], height[2][row][col]],
                            );
                        }
                    }
                }
                graph.price_pieces(
                    &mut line_costs,
                    #[inline(always)]
                    |col| {
                        let terrain = |at: usize| Terrain {
                            cost: cost[at][row][col].into(),
                            on_foot: on_foot[at][row][col].into(),
                            height: height[at][row][col],
                            current: [east[at][row][col], north[at][row][col]],
                        };
                        crossing.piece(t[col], [terrain(0), terrain(1), terrain(2)])
                    },
                );
                (ts[row], costs[row]) = (t, line_costs);
            }
        });
    }
}
