//! The reasons why a query has no route.

use std::fmt;

use super::blockage::Blockage;
use super::cell::Cell;

/// The part that a place plays in a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Where travel begins. In a matrix, a source.
    Start,
    /// A place to pass on the way.
    Via,
    /// Where travel ends. In a matrix, a target.
    Goal,
}

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoRoute {
    /// Every start is blocked, or every goal, or one place on the way.
    #[error("the {role} at {cell} is {blockage}")]
    #[non_exhaustive]
    Blocked {
        /// Which of those it is.
        role: Role,
        /// The first such place, counted as given.
        index: usize,
        /// That place's first cell.
        cell: Cell,
        /// What blocks that cell.
        blockage: Blockage,
    },

    /// No place was given, or only areas of no cells.
    #[error("the {role} has no cells")]
    #[non_exhaustive]
    Empty {
        /// What is missing.
        role: Role,
    },

    /// The places are open, but no steps lead from one to the next.
    #[error("the places are not connected")]
    #[non_exhaustive]
    NotConnected {
        /// The first leg that cannot be travelled. Leg 0 leaves the start, and leg `n` leaves the
        /// `n`th place on the way.
        leg: usize,
    },

    /// No route costs as little as the query's limit. There may be a dearer one, or none.
    #[error("no route is within the limit")]
    BeyondLimit,

    /// The places are connected, but only by turns that the query's turn cost forbids.
    #[error("every route takes a turn that is forbidden")]
    ForbiddenTurn,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Start => "start",
            Self::Via => "place to pass",
            Self::Goal => "goal",
        })
    }
}
