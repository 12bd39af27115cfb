//! The A* of a textbook, written well: flat arrays with a blocked border, stamps in place of
//! clearing, a binary heap whose ties go to the cell nearest the goal, and 26 moves compiled in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wayfield::Voxel;

/// Lengths are whole multiples of 2⁻³⁶, so that equally short routes tie.
const UNIT: f64 = (1_u64 << 36) as f64;

struct Move {
    offset: [i32; 3],
    shift: isize,
    length: u64,
    /// A bit for each move whose end must be open.
    needs: u32,
}

#[derive(Clone, Copy, Default)]
struct Node {
    cost: u64,
    parent: u32,
    stamp: u32,
}

pub struct AStar {
    open: Vec<bool>,
    strides: [usize; 3],
    moves: Vec<Move>,
    lengths: [u64; 4],
    nodes: Vec<Node>,
    stamp: u32,
    /// The estimate of the whole, that of the rest, and the cell.
    heap: BinaryHeap<Reverse<(u64, u64, u32)>>,
}

impl AStar {
    /// `open` has the last index running fastest.
    pub fn new(shape: [usize; 3], open: &[bool]) -> Self {
        let strides = [(shape[1] + 2) * (shape[2] + 2), shape[2] + 2, 1];
        let mut padded = vec![false; (shape[0] + 2) * strides[0]];
        for (line, row) in open.chunks(shape[2]).enumerate() {
            let start = (line / shape[1] + 1) * strides[0] + (line % shape[1] + 1) * strides[1] + 1;
            padded[start..][..shape[2]].copy_from_slice(row);
        }
        let lengths = [0.0, 1.0, 2.0, 3.0].map(|axes: f64| (axes.sqrt() * UNIT) as u64);
        let offsets: Vec<[i32; 3]> = (0..27)
            .filter(|&it| it != 13)
            .map(|it| [it / 9 - 1, it / 3 % 3 - 1, it % 3 - 1])
            .collect();
        let moves = offsets.iter().map(|&offset| {
            let is_in_box =
                |at: &usize| (0..3).all(|axis| [0, offset[axis]].contains(&offsets[*at][axis]));
            Move {
                offset,
                shift: (0..3).map(|axis| offset[axis] as isize * strides[axis] as isize).sum(),
                length: lengths[offset.iter().filter(|&&it| it != 0).count()],
                needs: (0..26).filter(is_in_box).fold(0, |needs, at| needs | 1 << at),
            }
        });
        let (nodes, heap) = (vec![Node::default(); padded.len()], BinaryHeap::new());
        Self { open: padded, strides, moves: moves.collect(), lengths, nodes, stamp: 0, heap }
    }

    /// The length of a shortest route, and its cells from the goal back.
    pub fn route(&mut self, start: Voxel, goal: Voxel) -> Option<(f64, Vec<u32>)> {
        let Self { open, strides, moves, lengths, nodes, stamp, heap } = self;
        let [start, goal] = [start, goal]
            .map(|cell| (0..3).map(|axis| (cell[axis] + 1) * strides[axis]).sum::<usize>() as u32);
        let [plane, row] = [strides[0] as u32, strides[1] as u32];
        let place = |at: u32| [at / plane, at % plane / row, at % row].map(|it| it as i32);
        let target = place(goal);
        *stamp += 1;
        heap.clear();
        nodes[start as usize] = Node { cost: 0, parent: start, stamp: *stamp };
        heap.push(Reverse((0, 0, start)));
        while let Some(Reverse((whole, rest, at))) = heap.pop() {
            let cost = nodes[at as usize].cost;
            if whole - rest != cost {
                continue;
            }
            if at == goal {
                let back = std::iter::successors(Some(goal), |&at| {
                    (at != start).then(|| nodes[at as usize].parent)
                });
                return Some((cost as f64 / UNIT, back.collect()));
            }
            let end = |step: &Move| (at as usize).wrapping_add_signed(step.shift);
            let around =
                moves.iter().rev().fold(0, |bits, step| 2 * bits + u32::from(open[end(step)]));
            let here = place(at);
            for step in moves.iter().filter(|step| step.needs & !around == 0) {
                let (node, cost) = (&mut nodes[end(step)], cost + step.length);
                if node.stamp != *stamp || cost < node.cost {
                    *node = Node { cost, parent: at, stamp: *stamp };
                    let [a, b, c] = [0, 1, 2].map(|axis| {
                        u64::from((here[axis] + step.offset[axis]).abs_diff(target[axis]))
                    });
                    let (least, most) = (a.min(b).min(c), a.max(b).max(c));
                    let middle = a + b + c - least - most;
                    let rest = least * lengths[3]
                        + (middle - least) * lengths[2]
                        + (most - middle) * lengths[1];
                    heap.push(Reverse((cost + rest, rest, end(step) as u32)));
                }
            }
        }
        None
    }
}
