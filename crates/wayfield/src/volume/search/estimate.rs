//! A*'s heuristic: the cost to the box around one end of a route, if nothing were in the way and
//! every cell were as cheap as the cheapest. Both ends are worked out at once, in one vector.

use std::array::from_fn;

use crate::volume::graph::{Graph, Position, VolumeMoves};

/// A number for each end.
type Pair = [f64; 2];

pub(super) struct Estimate {
    /// Along each axis: where the boxes start and end, and how many cells lie outside them if it wraps.
    first: [Pair; 3],
    last: [Pair; 3],
    round: [Pair; 3],
    /// The least cost of a step along each axis.
    straight: [f64; 3],
    /// What is added by making one step of two, along the other axes, and then one of all three.
    /// The first are savings, and so negative.
    joining_others: [f64; 3],
    joining_all: f64,
    /// With 18 moves on cubes, the saving for each pair of straight steps. It replaces those above.
    joining_pairs: Option<f64>,
}

#[inline(always)]
fn min(a: Pair, b: Pair) -> Pair {
    from_fn(|end| if a[end] < b[end] { a[end] } else { b[end] })
}

#[inline(always)]
fn max(a: Pair, b: Pair) -> Pair {
    from_fn(|end| if a[end] > b[end] { a[end] } else { b[end] })
}

impl Estimate {
    pub fn new(graph: &Graph, ends: [&[Position]; 2]) -> Self {
        let (lattice, rules) = (&graph.lattice, &graph.rules);
        let along = |axis: usize, end: usize| ends[end].iter().map(move |cell| cell.parts()[axis]);
        let first: [Pair; 3] =
            from_fn(|axis| from_fn(|end| along(axis, end).min().unwrap_or(0) as f64));
        let last: [Pair; 3] =
            from_fn(|axis| from_fn(|end| along(axis, end).max().unwrap_or(0) as f64));
        let period = |axis: usize| {
            if lattice.wraps[axis] { lattice.sides[axis] as f64 } else { f64::INFINITY }
        };
        let cost = |axes: &[usize]| graph.costs[0] * graph.length_across(axes);
        let straight = from_fn(|axis| cost(&[axis]));
        let joining =
            [[1, 2], [0, 2], [0, 1]].map(|[a, b]| cost(&[a, b]) - straight[a] - straight[b]);
        let joining_all = cost(&[0, 1, 2]) - joining.iter().chain(&straight).sum::<f64>();
        let has_diagonals = rules.moves != VolumeMoves::Six;
        let has_pairs =
            rules.moves == VolumeMoves::Eighteen && rules.spacing == [rules.spacing[0]; 3];
        Self {
            first,
            last,
            round: from_fn(|axis| {
                from_fn(|end| period(axis) - (last[axis][end] - first[axis][end]))
            }),
            straight,
            joining_others: if has_diagonals { joining } else { [0.0; 3] },
            joining_all: if has_diagonals { joining_all } else { 0.0 },
            joining_pairs: has_pairs.then_some(joining[0]),
        }
    }

    /// The estimates from a cell to the starts, and to the goals.
    #[inline(always)]
    pub fn from(&self, position: Position) -> Pair {
        let parts = position.parts();
        let gap = |axis: usize| {
            let at = f64::from(parts[axis] as i32);
            let (before, after) =
                (self.first[axis].map(|first| first - at), self.last[axis].map(|last| at - last));
            let direct = max(max(before, after), [0.0; 2]);
            min(direct, from_fn(|end| self.round[axis][end] - direct[end]))
        };
        let weighted = |[a, b, c]: [Pair; 3], [x, y, z]: [f64; 3]| -> Pair {
            from_fn(|end| a[end] * x + b[end] * y + c[end] * z)
        };
        let [a, b, c] = [gap(0), gap(1), gap(2)];
        let straight = weighted([a, b, c], self.straight);
        if let Some(saving) = self.joining_pairs {
            let (most, all): (_, Pair) =
                (max(max(a, b), c), from_fn(|end| a[end] + b[end] + c[end]));
            let pairs =
                min(all.map(|all| f64::from(all as i32 / 2)), from_fn(|end| all[end] - most[end]));
            return from_fn(|end| straight[end] + pairs[end] * saving);
        }
        let (across_two, least) =
            (weighted([min(b, c), min(a, c), min(a, b)], self.joining_others), min(min(a, b), c));
        from_fn(|end| straight[end] + (across_two[end] + least[end] * self.joining_all))
    }
}
