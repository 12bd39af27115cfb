//! Numbering a grid's open cells, and listing the moves between them.

use super::deadline::Deadline;
use super::guide::{NONE, Node};
use super::move_graph::MoveGraph;
use crate::base::{Cell, Error, Result, filled, push};
use crate::grid::Grid;

pub(super) struct OpenCells {
    /// The node of each cell, or `NONE`.
    pub nodes: Vec<Node>,
    /// The index of each node's cell.
    pub cells: Vec<u32>,
    pub graph: MoveGraph,
}

impl OpenCells {
    pub fn new(grid: &Grid, deadline: &mut Deadline) -> Result<Self> {
        let (shape, stepper) = (grid.shape(), grid.stepper());
        let (mut nodes, mut cells, mut rows) = (filled(NONE, shape.cells())?, Vec::new(), vec![0]);
        let mut is_open = filled(0, shape.cols)?;
        for first in (0..shape.cells()).step_by(shape.cols) {
            deadline.check(shape.cols)?;
            stepper.mark_open(first, &mut is_open);
            for index in (first..first + shape.cols).filter(|index| is_open[index - first] == 1) {
                nodes[index] = cells.len() as Node;
                push(&mut cells, index as u32)?;
            }
            push(&mut rows, cells.len() as Node)?;
        }
        let node = |cell: Cell| nodes[shape.index(cell)];
        let (mut firsts, mut exits, mut corners) = (vec![0], Vec::new(), Vec::new());
        let mut moves = Vec::new();
        for from in cells.iter().map(|&index| shape.cell(index as usize)) {
            stepper.list_unit_moves(from, &mut moves)?;
            deadline.check(moves.len())?;
            for &(to, cost) in &moves {
                push(&mut exits, (node(to), cost))?;
                if stepper.graph.has_crossing_moves() {
                    let beside = stepper.graph.corners_beside(from, to).map(|it| it.map(node));
                    let open = beside.filter(|nodes| !nodes.contains(&NONE));
                    push(&mut corners, open.unwrap_or([NONE; 2]))?;
                }
            }
            let too_many = |_| Error::bad_rule("the grid", "has too many steps for a plan");
            push(&mut firsts, u32::try_from(exits.len()).map_err(too_many)?)?;
        }
        let graph = MoveGraph::new(rows, firsts, &exits, corners, deadline)?;
        Ok(Self { nodes, cells, graph })
    }
}
