//! The A* of a textbook, written well: flat arrays with a blocked border, stamps in place of
//! clearing, a binary heap whose ties go to the cell nearest the goal, and 8 moves compiled in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use wayfield::{Cell, Shape};

/// √2 to 36 binary places. Sums of it are exact, so equally short routes tie.
pub const DIAGONAL: f64 = (SQRT_2 * PARTS) as u64 as f64 / PARTS;
pub const PARTS: f64 = (1_u64 << 36) as f64;

/// What a cell holds: whether it is open, or its cost.
pub trait Ground: Copy {
    const BLOCKED: Self;
    fn is_open(self) -> bool;
    /// What each unit of length costs on a step to `other`.
    fn charge(self, other: Self) -> f64;
}

impl Ground for bool {
    const BLOCKED: Self = false;

    fn is_open(self) -> bool {
        self
    }

    fn charge(self, _: Self) -> f64 {
        1.0
    }
}

impl Ground for f32 {
    const BLOCKED: Self = Self::INFINITY;

    fn is_open(self) -> bool {
        self < Self::INFINITY
    }

    fn charge(self, other: Self) -> f64 {
        (f64::from(self) + f64::from(other)) / 2.0
    }
}

/// A map inside a blocked border, with 8 moves that avoid corners.
pub struct Padded<G> {
    cells: Vec<G>,
    width: u32,
    least: f64,
}

impl<G: Ground> Padded<G> {
    pub fn new(shape: Shape, layer: &[G]) -> Self {
        let width = shape.cols + 2;
        let mut cells = vec![G::BLOCKED; (shape.rows + 2) * width];
        for (padded, row) in cells.chunks_mut(width).skip(1).zip(layer.chunks(shape.cols)) {
            padded[1..=shape.cols].copy_from_slice(row);
        }
        let least = layer.iter().map(|&cell| cell.charge(cell)).fold(f64::INFINITY, f64::min);
        Self { cells, width: width as u32, least }
    }

    pub fn index(&self, cell: Cell) -> u32 {
        (cell.row as u32 + 1) * self.width + cell.col as u32 + 1
    }

    /// An index as a row and a column, border included.
    #[inline(always)]
    pub fn place(&self, at: u32) -> (i32, i32) {
        ((at / self.width) as i32, (at % self.width) as i32)
    }

    /// Calls `each` with the index, the offset and the cost of every step out of `at`.
    #[inline(always)]
    pub fn steps(&self, at: u32, mut each: impl FnMut(u32, (i32, i32), f64)) {
        let index = |down: i32, across| at.wrapping_add_signed(down * self.width as i32 + across);
        let ground = |down, across| self.cells[index(down, across) as usize];
        let here = ground(0, 0);
        for (down, across) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
            if ground(down, across).is_open() {
                each(index(down, across), (down, across), here.charge(ground(down, across)));
            }
        }
        for (down, across) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let there = ground(down, across);
            if there.is_open() & ground(down, 0).is_open() & ground(0, across).is_open() {
                each(index(down, across), (down, across), DIAGONAL * here.charge(there));
            }
        }
    }

    /// The octile distance, at the least cost.
    #[inline(always)]
    pub fn estimate(&self, from: (i32, i32), to: (i32, i32)) -> f64 {
        let (rows, cols) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
        self.least * (f64::from(rows.max(cols)) + (DIAGONAL - 1.0) * f64::from(rows.min(cols)))
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    cost: f64,
    parent: u32,
    /// The query's stamp once reached, and one more once expanded.
    stamp: u32,
}

/// A search that keeps its memory from query to query.
pub struct AStar<'m, G> {
    map: &'m Padded<G>,
    nodes: Vec<Node>,
    /// The total, the estimate and the index. Costs are not negative, so their bits sort as they do.
    heap: BinaryHeap<Reverse<u128>>,
    stamp: u32,
}

impl<'m, G: Ground> AStar<'m, G> {
    pub fn new(map: &'m Padded<G>) -> Self {
        let nodes = vec![Node::default(); map.cells.len()];
        Self { map, nodes, heap: BinaryHeap::new(), stamp: 0 }
    }

    /// The cost of a shortest route, which is infinite if there is none. It lists the cells too.
    pub fn cost(&mut self, start: Cell, goal: Cell) -> f64 {
        self.stamp += 2;
        let (map, nodes, heap, stamp) = (self.map, &mut self.nodes, &mut self.heap, self.stamp);
        let (start, goal) = (map.index(start), map.index(goal));
        let target = map.place(goal);
        nodes[start as usize] = Node { cost: 0.0, parent: start, stamp };
        heap.clear();
        heap.push(Reverse(start.into()));
        while let Some(Reverse(entry)) = heap.pop() {
            let at = entry as u32;
            let node = &mut nodes[at as usize];
            if std::mem::replace(&mut node.stamp, stamp + 1) != stamp {
                continue;
            }
            let (so_far, (row, col)) = (node.cost, map.place(at));
            if at == goal {
                let parent = |&at: &u32| (at != start).then(|| nodes[at as usize].parent);
                let mut cells: Vec<u32> = std::iter::successors(Some(goal), parent).collect();
                cells.reverse();
                std::hint::black_box(cells);
                return so_far;
            }
            map.steps(at, |next, (down, across), step| {
                let (node, cost) = (&mut nodes[next as usize], so_far + step);
                if node.stamp < stamp || cost < node.cost {
                    *node = Node { cost, parent: at, stamp };
                    let left = map.estimate((row + down, col + across), target);
                    let rest = u64::from((left as f32).to_bits()) << 32 | u64::from(next);
                    heap.push(Reverse(u128::from((cost + left).to_bits()) << 64 | rest as u128));
                }
            });
        }
        f64::INFINITY
    }
}
