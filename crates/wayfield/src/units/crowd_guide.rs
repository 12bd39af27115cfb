//! The map and the goals of a crowd, as one tick sees them. A node is the index of a cell.

use std::ops::Range;

use super::goal::{SharedGoal, TargetField, has_bit};
use super::guide::{Exit, Guide, NONE, Node, Unit};
use crate::base::{Cell, Error, Result, filled, push, reserve};
use crate::graph::Stepper;

/// The exits of the cells that units have come near, so that a large map costs little.
#[derive(Default)]
pub(super) struct KnownExits {
    /// Where each cell's exits begin and end, or `NONE` if they are not listed yet.
    spans: Vec<[u32; 2]>,
    exits: Vec<Exit>,
    listed: Vec<Node>,
    moves: Vec<(Cell, f64)>,
}

impl KnownExits {
    /// Makes room for a grid of so many cells.
    pub fn make_room(&mut self, cells: usize) -> Result<()> {
        if self.spans.is_empty() {
            self.spans = filled([NONE; 2], cells)?;
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        self.listed.drain(..).for_each(|node| self.spans[node as usize] = [NONE; 2]);
        self.exits.clear();
    }

    #[inline(never)]
    fn list(&mut self, stepper: &Stepper, node: Node) -> Result<[u32; 2]> {
        let shape = stepper.graph.shape;
        stepper.list_unit_moves(shape.cell(node as usize), &mut self.moves)?;
        let (first, end) = (self.exits.len(), self.exits.len() + self.moves.len());
        if end >= NONE as usize {
            return Err(Error::no_memory_for::<Exit>(end));
        }
        reserve(&mut self.exits, self.moves.len())?;
        push(&mut self.listed, node)?;
        let exit = |&(to, cost): &(Cell, f64)| Exit { to: shape.index(to) as Node, cost };
        self.exits.extend(self.moves.iter().map(exit));
        self.spans[node as usize] = [first as u32, end as u32];
        Ok(self.spans[node as usize])
    }
}

/// What one unit follows in this tick.
pub(super) struct Course<'c> {
    field: &'c TargetField<'c>,
    distances: &'c [f64],
    end_bits: &'c [u64],
    aim: Aim,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    /// The nearest cell of its goal.
    Nearest,
    /// The nearest one that is vacant.
    Vacancy,
    /// The nearest one, though it can reach none that is vacant.
    Queue,
}

impl<'c> Course<'c> {
    /// The course of a unit on `node`, whose goal is up to date.
    #[inline(always)]
    pub fn new(goal: &'c SharedGoal<'c>, node: Node) -> Self {
        let nearest = goal.field.as_ref().expect("a crowd solves its fields before it steps");
        let (field, aim) = match &goal.vacancy_field {
            Some(field) if field.distances()[node as usize] < f64::INFINITY => {
                (field, Aim::Vacancy)
            }
            _ => (nearest, if goal.is_crowded { Aim::Queue } else { Aim::Nearest }),
        };
        Self { field, distances: field.distances(), end_bits: &goal.end_bits, aim }
    }

    /// Whether the unit on `node` has a way to make, and so gains priority.
    #[inline(always)]
    pub fn is_under_way(&self, node: Node) -> bool {
        self.aim != Aim::Queue
            && !has_bit(self.end_bits, node)
            && self.distances[node as usize] < f64::INFINITY
    }
}

pub(super) struct CrowdGuide<'g> {
    pub stepper: Stepper<'g>,
    pub has_crossings: bool,
    pub known: &'g mut KnownExits,
    pub courses: &'g [Course<'g>],
    /// The units that were turned away from their goals.
    pub turned_away: Vec<Unit>,
    /// What went wrong. The tick is then void.
    pub failure: Option<Error>,
}

impl CrowdGuide<'_> {
    fn or_default<T: Default>(&mut self, outcome: Result<T>) -> T {
        outcome.unwrap_or_else(|error| {
            self.failure = Some(error);
            T::default()
        })
    }
}

impl Guide for CrowdGuide<'_> {
    #[inline(always)]
    fn exits(&mut self, node: Node) -> Range<usize> {
        let mut span = self.known.spans[node as usize];
        if span[0] == NONE {
            let listed = self.known.list(&self.stepper, node);
            span = self.or_default(listed);
        }
        span[0] as usize..span[1] as usize
    }

    #[inline(always)]
    fn exit(&self, number: usize) -> Exit {
        self.known.exits[number]
    }

    #[inline(always)]
    fn corners_beside(&self, from: Node, to: Node) -> Option<[Node; 2]> {
        if !self.has_crossings {
            return None;
        }
        let graph = self.stepper.graph;
        let [from, to] = [from, to].map(|node| graph.shape.cell(node as usize));
        Some(graph.corners_beside(from, to)?.map(|cell| graph.shape.index(cell) as Node))
    }

    #[inline(always)]
    fn distance(&self, unit: Unit, node: Node) -> f64 {
        self.courses[unit as usize].distances[node as usize]
    }

    #[inline(always)]
    fn is_goal(&self, unit: Unit, node: Node) -> bool {
        has_bit(self.courses[unit as usize].end_bits, node)
    }

    fn is_blocked(&self, node: Node) -> bool {
        !self.stepper.is_open(self.stepper.graph.shape.cell(node as usize))
    }

    fn across_flat(&mut self, unit: Unit, node: Node) -> Option<Node> {
        let shape = self.stepper.graph.shape;
        let next = self.courses[unit as usize].field.step(shape.cell(node as usize), |_| false);
        self.or_default(next).map(|cell| shape.index(cell) as Node)
    }

    #[inline(always)]
    fn is_queuing(&self, unit: Unit) -> bool {
        self.courses[unit as usize].aim == Aim::Queue
    }

    #[inline(always)]
    fn is_shared_target(&self, unit: Unit, node: Node) -> bool {
        self.courses[unit as usize].aim != Aim::Vacancy && self.is_goal(unit, node)
    }

    fn turned_away(&mut self, unit: Unit) {
        let outcome = push(&mut self.turned_away, unit);
        self.or_default(outcome);
    }
}
