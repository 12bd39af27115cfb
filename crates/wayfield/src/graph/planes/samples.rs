//! The costs of the sampled lines through the [wedges](crate::graph::wedge) of a tile.
//!
//! They take most of an any-angle search's time on slopes, and many are never needed. So each row of
//! each wedge is priced on first use.

use std::cell::RefMut;

use super::inputs::TileInputs;
use super::passes::on_grid;
use super::wedges::ByShape;
use crate::base::vectorized;
use crate::graph::cycling;
use crate::graph::grid_graph::Graph;
use crate::graph::layers::Layers;
use crate::graph::step::{Orientation, Step};
use crate::graph::wedge::shares_along;
use crate::graph::wedge::{
    Crossing, EVEN_SAMPLES, NEWTON_STEPS, Terrain, Wedge, WedgeShape, unless_at_cliff,
};
use crate::kernel::Layout;
use crate::tile::{Lane, TileBuffer, Window, as_rows};

/// The most slopes that a pace favours.
const MOST_SLOPES: usize = 2;
/// The numbers that [`geometry`] gives.
const GEOMETRY: usize = 2 * EVEN_SAMPLES + 3;

/// The `t` of each even sample and then the length of each, the wedge's two sides, and the length of
/// the line halfway.
fn geometry(shape: WedgeShape) -> [f64; GEOMETRY] {
    let [t, u, v] = shape.even_samples();
    let [a, b, c, halfway] = [t, u, v, 0.5].map(|t| shape.length(t));
    [t, u, v, a, b, c, shape.ahead, shape.aside, halfway]
}

/// The lines through one wedge of each cell in a row: the even ones, and then those at a slope.
#[derive(Clone)]
struct PricedRow<const N: usize> {
    costs: [[f64; N]; EVEN_SAMPLES + MOST_SLOPES],
    at_slopes: [[f64; N]; MOST_SLOPES],
}

/// The samples of one tile at a time.
#[derive(Default)]
pub(super) struct SamplePlanes<const N: usize> {
    geometry: ByShape<GEOMETRY, N>,
    /// N for each wedge: by layout, by whether the sweep runs up, and by side.
    rows: Vec<PricedRow<N>>,
    /// For each wedge, a bit for each row that is priced.
    ready: [u64; 8],
    slopes: Vec<f64>,
}

impl<const N: usize> SamplePlanes<N> {
    /// Moves to another tile.
    pub fn open(&mut self, graph: &Graph, window: &Window) {
        if self.rows.is_empty() {
            self.rows = vec![PricedRow { costs: [[0.0; N]; _], at_slopes: [[0.0; N]; _] }; 8 * N];
            self.slopes = graph.pace.favoured_slopes().collect();
        }
        self.geometry.fill(graph, window, geometry);
        self.ready = [0; 8];
    }
}

/// The two wedges of one sweep. On side 0 the diagonal neighbour is to the left, and on side 1 to
/// the right.
pub(crate) struct SweepSamples<'s, T, const N: usize> {
    pub(super) planes: RefMut<'s, SamplePlanes<N>>,
    pub(super) graph: &'s Graph<'s>,
    /// They are in the sweep's layout.
    pub(super) inputs: &'s TileInputs<T, N>,
    pub(super) orientation: Orientation,
    pub(super) layout: Layout,
    pub(super) is_up: bool,
}

impl<T: Lane, const N: usize> SweepSamples<'_, T, N> {
    /// The `t` and the cost of each line through a wedge, for each cell of `row`. The wedge's straight
    /// and diagonal `steps` have these costs.
    #[inline(always)]
    pub fn lines(
        &mut self,
        side: usize,
        row: usize,
        steps: [&[T; N]; 2],
    ) -> impl Iterator<Item = [&[f64; N]; 2]> {
        let wedge = 4 * self.layout as usize + 2 * usize::from(self.is_up) + side;
        if self.planes.ready[wedge] >> row & 1 == 0 {
            self.planes.ready[wedge] |= 1 << row;
            self.price((wedge, side), row, steps);
        }
        let SamplePlanes { geometry, rows, slopes, .. } = &*self.planes;
        let (geometry, priced) = (geometry.get(self.layout), &rows[wedge * N + row]);
        let even = &geometry[row & (geometry.len() - 1)][..EVEN_SAMPLES];
        let shares = even.iter().chain(&priced.at_slopes[..slopes.len()]);
        shares.zip(&priced.costs).map(|(t, cost)| [t, cost])
    }

    #[inline(never)]
    fn price(&mut self, (wedge, side): (usize, usize), row: usize, steps: [&[T; N]; 2]) {
        let Self { graph, inputs, layout, .. } = *self;
        let back = if self.is_up { 1 } else { -1 };
        let shifts = [(0, 0), (back, 0), (back, 2 * side as i8 - 1)];
        let [straight, diagonal] =
            [1, 2].map(|at| on_grid(Step::by(shifts[at].0, shifts[at].1), layout));
        let crossing = Crossing::new(Wedge { straight, diagonal }, self.orientation);
        // A layer that the grid lacks is never used, so one that it has stands in for it.
        let Layers { height, on_foot, by_bicycle, current, .. } = &graph.layers;
        let any_real = if height.is_some() { &inputs.height } else { &inputs.current[0] };
        let [east, north] =
            inputs.current.each_ref().map(|it| if current.is_some() { it } else { any_real });
        let on_foot =
            if on_foot.is_some() || by_bicycle.is_some() { &inputs.on_foot } else { &inputs.cost };
        let cycled = inputs.has_bicycles.then(|| shifted_rows(&inputs.by_bicycle, row, shifts));
        let [cost, on_foot] =
            [shifted_rows(&inputs.cost, row, shifts), shifted_rows(on_foot, row, shifts)];
        let [height, east, north] = [
            shifted_rows(any_real, row, shifts),
            shifted_rows(east, row, shifts),
            shifted_rows(north, row, shifts),
        ];

        let SamplePlanes { geometry, rows, slopes, .. } = &mut *self.planes;
        let (geometry, slopes) = (geometry.get(layout), &slopes[..]);
        let geometry @ [.., ahead, aside, halfway] = &geometry[row & (geometry.len() - 1)];
        let PricedRow { costs, at_slopes } = &mut rows[wedge * N + row];
        vectorized!(graph.tuning.level, {
            let shape = |col: usize| WedgeShape { ahead: ahead[col], aside: aside[col] };
            for (at, priced) in costs.iter_mut().enumerate().take(EVEN_SAMPLES + slopes.len()) {
                let (mut t, mut length) = match at < EVEN_SAMPLES {
                    true => (geometry[at], geometry[EVEN_SAMPLES + at]),
                    false => ([0.5; N], *halfway),
                };
                if let Some(at) = at.checked_sub(EVEN_SAMPLES) {
                    // In one loop, each division and square root would wait for the one before.
                    for slope in [slopes[at]; NEWTON_STEPS] {
                        for col in 0..N {
                            let rises =
                                crossing.rises([height[0][col], height[1][col], height[2][col]]);
                            t[col] =
                                shape(col).towards_slope(slope, rises, 0.0, (t[col], length[col]));
                        }
                        for col in 0..N {
                            length[col] = shape(col).length(t[col]);
                        }
                    }
                    at_slopes[at] = t;
                }
                let mut line_costs = [0.0; N];
                graph.price_parts(
                    &mut line_costs,
                    #[inline(always)]
                    |col| {
                        let terrain = |at: usize| Terrain {
                            cost: cost[at][col].into(),
                            on_foot: on_foot[at][col].into(),
                            height: height[at][col],
                            current: [east[at][col], north[at][col]],
                        };
                        crossing.line(
                            shape(col),
                            (t[col], length[col]),
                            [terrain(0), terrain(1), terrain(2)],
                        )
                    },
                );
                for (at, costs) in cycled.iter().flatten().enumerate() {
                    for (col, total) in line_costs.iter_mut().enumerate() {
                        let heights = [height[0][col], height[1][col], height[2][col]];
                        let cell = (shares_along(t[col])[at], costs[col].into());
                        *total = cycling::with_slope(
                            *total,
                            cell,
                            length[col],
                            crossing.rise(t[col], heights),
                        );
                    }
                }
                for (col, cost) in line_costs.iter_mut().enumerate() {
                    *cost = unless_at_cliff(*cost, [steps[0][col].into(), steps[1][col].into()]);
                }
                *priced = line_costs;
            }
        });
    }
}

/// One `row` of `values` under each of three `shifts`. `array::map` would not be inlined.
#[inline(always)]
fn shifted_rows<V: Lane, const N: usize>(
    values: &TileBuffer<V, N>,
    row: usize,
    shifts: [(i8, i8); 3],
) -> [&[V; N]; 3] {
    let shifted = |at: usize| &as_rows::<V, N>(values.shifted(shifts[at]))[row];
    [shifted(0), shifted(1), shifted(2)]
}
