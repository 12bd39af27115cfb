//! The survey of an edited grid, as a binary tree over runs of cells.
//!
//! An edit surveys only the runs that it touches. So the properties stay just those of a fresh
//! grid, and a fast path that one edit ends comes back when another undoes it.

use super::grid_graph::Graph;
use super::survey::CellSurvey;
use crate::base::{Result, collect, filled};

/// The cells in a leaf.
const RUN: usize = 512;

/// Node 1 is the root, the children of node `n` are `2n` and `2n + 1`, and the second half are leaves.
#[derive(Clone)]
pub(super) struct SurveyTree(Vec<CellSurvey>);

impl SurveyTree {
    pub fn new(graph: &Graph) -> Result<Self> {
        let leaves = graph.shape.cells().div_ceil(RUN);
        let mut nodes = filled(CellSurvey::EMPTY, 2 * leaves)?;
        for (leaf, node) in nodes[leaves..].iter_mut().enumerate() {
            *node = survey_leaf(graph, leaf, true)?;
        }
        for node in (1..leaves).rev() {
            nodes[node] = nodes[2 * node].with(nodes[2 * node + 1]);
        }
        Ok(Self(nodes))
    }

    /// Surveys the cells at some indexes again, and gives the survey of the whole grid. It reads their
    /// inflated costs only if those are up to date, as `is_inflated` tells.
    pub fn update(
        &mut self,
        graph: &Graph,
        indexes: impl Iterator<Item = usize>,
        is_inflated: bool,
    ) -> Result<CellSurvey> {
        let mut leaves = collect(indexes.map(|index| index / RUN))?;
        leaves.sort_unstable();
        leaves.dedup();
        let nodes = &mut self.0;
        for leaf in leaves {
            let mut node = nodes.len() / 2 + leaf;
            nodes[node] = survey_leaf(graph, leaf, is_inflated)?;
            while node > 1 {
                node /= 2;
                nodes[node] = nodes[2 * node].with(nodes[2 * node + 1]);
            }
        }
        Ok(nodes[1])
    }
}

fn survey_leaf(graph: &Graph, leaf: usize, is_inflated: bool) -> Result<CellSurvey> {
    let run = leaf * RUN..graph.shape.cells().min((leaf + 1) * RUN);
    let (layers, inflated) = (&graph.layers, &graph.derived.inflated);
    let cost = inflated.as_ref().filter(|_| is_inflated).or(layers.cost.as_ref());
    let [passable, cost, height] = [layers.passable.as_ref(), cost, layers.height.as_ref()]
        .map(|layer| layer.map(|it| it.part(run.clone())));
    CellSurvey::new([&passable, &cost, &height], graph.tuning.level)
}
