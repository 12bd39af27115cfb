//! The memory that route searches work in. It is kept between queries, so that a short route
//! allocates nothing but its result.

mod blocks;
mod bucket_queue;
mod dense_nodes;
mod field;
mod node_pool;
mod state_pool;
mod step_run;

pub(crate) use blocks::Blocks;
pub(crate) use bucket_queue::{BucketQueue, TIE};
pub(crate) use dense_nodes::DenseNodes;
pub(crate) use field::{ReadBlock, ScratchField};
pub(crate) use node_pool::{Node, NodePool};
pub(crate) use state_pool::StatePool;
pub(crate) use step_run::StepRun;

use crate::base::Cell;

/// The most scratch memory that a grid keeps between queries.
pub(crate) const MOST_IDLE_BYTES: usize = 128 << 20;

#[derive(Default)]
pub(crate) struct Scratch {
    /// The direction codes of the last leg that was found.
    pub steps: Vec<u8>,
    /// The last leg, in place of `steps`, if it is a line, was read from a field or has turns to pay for.
    pub runs: Vec<StepRun>,
    pub nodes: NodePool,
    /// For a search that reads the nodes of the one before it.
    pub spare_nodes: NodePool,
    pub dense: DenseNodes,
    pub states: StatePool,
    pub queue: BucketQueue,
    /// The last field that was solved for a route.
    pub field: Option<ScratchField>,
    /// Lists for any use within one function.
    pub cells: Vec<Cell>,
    pub labels: Vec<u32>,
    /// The work done since the monitor was last called.
    pub since_report: usize,
    /// A running count of the work of searches with turns, in states.
    pub turn_work: usize,
}

impl Scratch {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let field = self.field.as_ref().map_or(0, |field| size_of_val(&*field.distances));
        let lists = self.steps.capacity() + self.cells.capacity() * size_of::<Cell>();
        let nodes = self.nodes.bytes() + self.spare_nodes.bytes() + self.dense.bytes();
        field + lists + nodes + self.states.bytes() + self.queue.bytes()
    }
}
