//! The way from every cell of a field to its source.

use super::descent::{Move, follow};
use super::solved::AT_SOURCE;
use crate::base::{Buffer, Cell, Error, Result, collect, push};
use crate::graph::{BY_LINK, Graph, Step};
use crate::solve::StepRun;

/// A direction code for each cell, with the links that the codes [`BY_LINK`] stand for.
#[derive(Clone)]
pub(crate) struct Directions {
    pub codes: Buffer<u8>,
    /// The cells that links are taken from, each with where it leads. It is sorted once complete.
    pub(super) links: Vec<(Cell, Cell)>,
}

impl Directions {
    pub(super) fn new(codes: Buffer<u8>) -> Self {
        Self { codes, links: Vec::new() }
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { codes: self.codes.try_clone()?, links: collect(self.links.iter().copied())? })
    }

    /// Gives `cell` its move.
    pub(super) fn set(&mut self, graph: &Graph, cell: Cell, (step, next): Move) -> Result<()> {
        self.codes[graph.shape.index(cell)] = step.code;
        if step == Step::LINK { push(&mut self.links, (cell, next)) } else { Ok(()) }
    }

    /// The move out of `cell`. There is none at a source, nor where the field is not reached.
    pub fn onward(&self, graph: &Graph, cell: Cell) -> Option<Move> {
        match self.codes[graph.shape.index(cell)] {
            code @ ..16 => Some((Step::of(code), graph.neighbour(cell, Step::of(code))?)),
            BY_LINK => {
                let at = self.links.binary_search_by_key(&cell, |link| link.0).ok()?;
                Some((Step::LINK, self.links[at].1))
            }
            _ => None,
        }
    }

    /// The runs from `cell`, which is reached, to its source.
    pub fn follow(&self, graph: &Graph, cell: Cell) -> Result<Vec<StepRun>> {
        let is_source = |cell| self.codes[graph.shape.index(cell)] == AT_SOURCE;
        let runs = follow(graph, cell, is_source, |cell| Ok(self.onward(graph, cell)))?;
        runs.ok_or(Error::LayersChanged { cell })
    }
}

impl AsRef<[u8]> for Directions {
    fn as_ref(&self) -> &[u8] {
        &self.codes
    }
}
