//! The survey of an edited grid, as a binary tree over runs of cells.
//!
//! An edit surveys only the runs that it touches. So the properties stay just those of a fresh
//! grid, and a fast path that one edit ends comes back when another undoes it.

use std::ops::Range;

use super::survey::CellSurvey;
use crate::base::{Result, collect, filled, sort_by};

/// The cells in a leaf.
const RUN: usize = 512;

/// Node 1 is the root, the children of node `n` are `2n` and `2n + 1`, and the second half are leaves.
#[derive(Clone)]
pub(super) struct SurveyTree(Vec<CellSurvey>);

impl SurveyTree {
    /// The tree of so many `cells`. `survey` takes the indexes of a run, which may pass the last cell.
    pub fn new(cells: usize, survey: impl Fn(Range<usize>) -> Result<CellSurvey>) -> Result<Self> {
        let leaves = cells.div_ceil(RUN);
        let mut nodes = filled(CellSurvey::EMPTY, 2 * leaves)?;
        for (leaf, node) in nodes[leaves..].iter_mut().enumerate() {
            *node = survey(run_of(leaf))?;
        }
        for node in (1..leaves).rev() {
            nodes[node] = nodes[2 * node].with(nodes[2 * node + 1]);
        }
        Ok(Self(nodes))
    }

    /// Surveys the cells at some indexes again, and gives the survey of the whole grid.
    pub fn update(
        &mut self,
        indexes: impl Iterator<Item = usize>,
        survey: impl Fn(Range<usize>) -> Result<CellSurvey>,
    ) -> Result<CellSurvey> {
        let mut leaves = collect(indexes.map(|index| index / RUN))?;
        sort_by(&mut leaves, Ord::cmp);
        leaves.dedup();
        let nodes = &mut self.0;
        for leaf in leaves {
            let mut node = nodes.len() / 2 + leaf;
            nodes[node] = survey(run_of(leaf))?;
            while node > 1 {
                node /= 2;
                nodes[node] = nodes[2 * node].with(nodes[2 * node + 1]);
            }
        }
        Ok(nodes[1])
    }
}

fn run_of(leaf: usize) -> Range<usize> {
    leaf * RUN..(leaf + 1) * RUN
}
