//! The names of steps.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, Result};

macro_rules! compass {
    ($($name:ident)*) => {
        /// The name of a step, with north toward row 0. Names of three letters are knight's steps.
        /// On square cells, `name as usize` is the step's code in [`STEPS`](crate::STEPS).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs, reason = "these are the points of the compass")]
        pub enum Compass {
            $($name,)*
        }

        impl Compass {
            /// All names, in the order of the direction codes.
            pub const ALL: [Self; 16] = [$(Self::$name),*];
            const NAMES: [&str; 16] = [$(stringify!($name)),*];
        }
    };
}

compass!(E SE S SW W NW N NE ESE SSE SSW WSW WNW NNW NNE ENE);

impl Compass {
    /// The name in capitals.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl FromStr for Compass {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| {
            let problem = format!("has no step {text:?}; the names are {}", Self::NAMES.join(", "));
            Error::bad_rule("steps", problem)
        })
    }
}

impl fmt::Display for Compass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
