//! The rules that are a choice among a few names.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, Result};

macro_rules! choice {
    ($(#[$meta:meta])* $name:ident, $rule:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                match text.trim().to_ascii_lowercase().as_str() {
                    $($text => Ok(Self::$variant),)*
                    _ => {
                        let names = [$($text),*].join(", ");
                        Err(Error::bad_rule($rule, format!("must be one of {names}, not {text:?}")))
                    }
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $text,)*
                })
            }
        }
    };
}

choice! {
    /// The steps that lead out of a cell.
    #[derive(Default)]
    Moves, "moves" {
        /// Along rows and columns.
        #[default]
        Four = "4",
        /// Diagonals too.
        Eight = "8",
        /// Knight's steps too. One needs both cells that it crosses to be open, and a two-step
        /// walk through one of them to be allowed.
        Sixteen = "16",
        /// Straight lines in any direction. Fields are then approximate, and routes are polylines.
        Any = "any",
    }
}

choice! {
    /// What a diagonal step asks of the two cells beside it.
    #[derive(Default)]
    Corners, "corners" {
        /// Both must be open.
        #[default]
        Avoid = "avoid",
        /// One must be open.
        Cut = "cut",
        /// Neither need be open.
        Squeeze = "squeeze",
    }
}

choice! {
    /// The edges of the grid that are joined.
    #[derive(Default)]
    Wrap, "wrap" {
        /// No edge is joined.
        #[default]
        None = "none",
        /// Left and right.
        X = "x",
        /// Top and bottom.
        Y = "y",
        /// Both pairs.
        Xy = "xy",
    }
}

choice! {
    /// Whose cost a step pays. A knight's step adds its two crossed cells to the mean.
    #[derive(Default)]
    Charge, "charge" {
        /// That of the cell entered.
        #[default]
        Enter = "enter",
        /// The mean of both cells.
        Mean = "mean",
    }
}

choice! {
    /// How many seconds a step of length `L` and rise `h` takes, both in metres.
    Walk, "walk" {
        /// `0.6 L exp(3.5 |h/L + 0.05|)`.
        Tobler = "tobler",
        /// `0.72 L + k h`, with k = 6 uphill, 1.9998 down to a slope of −0.2125, and −1.9998 below.
        Langmuir = "langmuir",
    }
}

choice! {
    /// Which heights a knight's step goes by.
    #[derive(Default)]
    Knight, "knight" {
        /// It is two half steps, by way of the mean height of the two cells that it crosses.
        #[default]
        Halves = "halves",
        /// Only those of its two ends, as in GRASS r.walk.
        Ends = "ends",
    }
}

choice! {
    /// How hexagons are laid out in the array.
    Hex, "hex" {
        /// Odd rows are shifted right by half a cell.
        OddR = "odd-r",
        /// Even rows are shifted right by half a cell.
        EvenR = "even-r",
        /// Odd columns are shifted down by half a cell.
        OddQ = "odd-q",
        /// Even columns are shifted down by half a cell.
        EvenQ = "even-q",
        /// Each row is half a cell further right than the one above it.
        Axial = "axial",
    }
}

choice! {
    /// Which of several equally cheap routes a query gives.
    #[derive(Default)]
    Ties, "ties" {
        /// One that follows the straight line, with its kinds of step spread evenly.
        #[default]
        Straight = "straight",
        /// One with the fewest bends.
        FewestTurns = "fewest_turns",
    }
}

choice! {
    /// Which pairs of places a network links.
    #[derive(Default)]
    Join, "join" {
        /// Those whose catchments touch, unless the route between them passes through a third area.
        #[default]
        Neighbours = "neighbours",
        /// The cheapest set that joins them all.
        Tree = "tree",
        /// Every pair.
        All = "all",
    }
}

impl Wrap {
    /// Whether the left and right edges are joined.
    #[inline]
    pub fn x(self) -> bool {
        matches!(self, Self::X | Self::Xy)
    }

    /// Whether the top and bottom edges are joined.
    #[inline]
    pub fn y(self) -> bool {
        matches!(self, Self::Y | Self::Xy)
    }
}
