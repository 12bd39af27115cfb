//! The oracle: the right answers for a [`World`], worked out in the plainest way.
//!
//! It shares the engine's data types and none of its code. `rules` turns a world into a graph by
//! following the manual, with `cells`, `hex` and `times`. The rest only reads that graph.

mod cells;
mod directions;
mod hex;
mod overlay;
mod rules;
mod snap;
mod ties;
pub(crate) mod times;
mod turns;
mod units;

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

use wayfield::{Cell, Route};

use crate::World;
use cells::SLACK;
pub use directions::Directions;
use rules::{Movement, with_slack};
pub use turns::Turning;

/// Whether a field runs from its sources or to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Way {
    From,
    To,
}

/// A step of the graph, seen from one of its ends.
#[derive(Clone, Copy)]
struct Edge {
    /// The index of the cell at the other end.
    other: usize,
    /// The direction code that points at that cell.
    code: u8,
    cost: f64,
}

/// The right answers for one world.
pub struct Oracle<'w> {
    world: &'w World,
    movement: Movement<'w>,
    outgoing: OnceCell<Vec<Vec<Edge>>>,
    incoming: OnceCell<Vec<Vec<Edge>>>,
}

impl<'w> Oracle<'w> {
    /// Works out which cells are open. With clearance, that takes time in the square of the cells.
    pub fn new(world: &'w World) -> Self {
        let movement = Movement::new(world);
        Self { world, movement, outgoing: OnceCell::new(), incoming: OnceCell::new() }
    }

    /// The same, for fields of 32-bit floats.
    pub fn in_singles(world: &'w World) -> Self {
        let mut oracle = Self::new(world);
        oracle.movement.is_single = true;
        oracle
    }

    /// Whether a cell is open, clearance included.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.movement.is_open(cell)
    }

    /// The length of the straight line between two cells, by the spacing at the first.
    pub fn straight_line(&self, from: Cell, to: Cell) -> f64 {
        self.world.straight_line(from, to)
    }

    /// Each allowed step out of `from`, as the cell that it leads to and its cost.
    pub fn steps(&self, from: Cell) -> Vec<(Cell, f64)> {
        self.movement.steps(from).map(|step| (step.to, step.cost)).collect()
    }

    /// The cost of the step with this direction code out of `from`, or infinity.
    pub fn step_cost(&self, from: Cell, code: u8) -> f64 {
        self.movement.steps(from).find(|step| step.code == code).map_or(f64::INFINITY, |it| it.cost)
    }

    /// Whether the engine computes every step's cost with the same bits as the oracle.
    pub fn is_exact(&self) -> bool {
        self.movement.step_error() == 0.0
    }

    /// Whether a field from these sources may be asked for in `u32`, if its distances fit.
    pub fn allows_whole_field(&self, sources: &[(Cell, f64)]) -> bool {
        self.movement.has_whole_steps()
            && sources.iter().all(|&(_, start)| start >= 0.0 && start.fract() == 0.0)
    }

    /// The distance of each cell by Dijkstra's algorithm, which is infinite where unreached.
    /// Sources are open cells with their start values.
    pub fn field(&self, sources: &[(Cell, f64)], way: Way, limit: f64) -> Vec<f64> {
        let (shape, limit) = (self.world.shape, self.movement.round(with_slack(limit)));
        let edges = if way == Way::From { self.outgoing() } else { self.incoming() };
        let mut distances = vec![f64::INFINITY; shape.cells()];
        let mut heap: BinaryHeap<_> = sources
            .iter()
            .map(|&(cell, start)| Nearest(self.movement.round(start), shape.index(cell)))
            .collect();
        while let Some(Nearest(distance, at)) = heap.pop() {
            if distance < distances[at] && distance <= limit {
                distances[at] = distance;
                let onward = edges[at].iter().filter(|edge| distances[edge.other] > distance);
                heap.extend(
                    onward.map(|edge| Nearest(self.movement.sum(distance, edge.cost), edge.other)),
                );
            }
        }
        distances
    }

    /// Panics unless `route` takes only allowed steps, and adds up to its stated cost.
    pub fn check_route(&self, route: &Route) {
        let mut sum = 0.0;
        assert!(self.is_open(route.cells()[0]), "the route starts on a blocked cell");
        for pair in route.cells().windows(2) {
            let steps = self.movement.steps(pair[0]).filter(|step| step.to == pair[1]);
            let cost = steps.map(|step| step.cost).reduce(f64::min);
            sum += cost.unwrap_or_else(|| panic!("no step leads from {} to {}", pair[0], pair[1]));
        }
        assert!((route.cost() - sum).abs() <= SLACK * sum, "stated {}, but {sum}", route.cost());
    }

    /// For each cell, the steps out of it.
    fn outgoing(&self) -> &[Vec<Edge>] {
        self.outgoing.get_or_init(|| {
            let edges = |cell| {
                self.movement.steps(cell).map(|step| Edge {
                    other: self.world.shape.index(step.to),
                    code: step.code,
                    cost: step.cost,
                })
            };
            self.world.cells().map(|cell| edges(cell).collect()).collect()
        })
    }

    /// For each cell, the steps into it.
    fn incoming(&self) -> &[Vec<Edge>] {
        self.incoming.get_or_init(|| {
            let mut edges = vec![Vec::new(); self.world.shape.cells()];
            for (other, outgoing) in self.outgoing().iter().enumerate() {
                for edge in outgoing {
                    let code = rules::opposite(edge.code);
                    edges[edge.other].push(Edge { other, code, cost: edge.cost });
                }
            }
            edges
        })
    }
}

/// A distance and a cell's index, ordered so that a heap gives the least distance first.
struct Nearest(f64, usize);

impl Ord for Nearest {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.total_cmp(&self.0)
    }
}

impl PartialOrd for Nearest {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Nearest {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Nearest {}
