//! The rules of movement in a volume.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, Result};
use crate::graph::{Charge, Corners, rule_setters};

/// The steps that lead out of a cell of a volume.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum VolumeMoves {
    /// To the cells that share a face.
    #[default]
    Six = 6,
    /// To those that share an edge too.
    Eighteen = 18,
    /// To those that share a corner too.
    TwentySix = 26,
}

impl VolumeMoves {
    /// The most axes that one step crosses.
    pub(crate) fn axes(self) -> u32 {
        match self {
            Self::Six => 1,
            Self::Eighteen => 2,
            Self::TwentySix => 3,
        }
    }
}

impl FromStr for VolumeMoves {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let all = [Self::Six, Self::Eighteen, Self::TwentySix];
        all.into_iter().find(|moves| moves.to_string() == text.trim()).ok_or_else(|| {
            Error::bad_rule("moves", format!("must be 6, 18 or 26 in a volume, not {text}"))
        })
    }
}

impl fmt::Display for VolumeMoves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (*self as u8).fmt(f)
    }
}

/// How a traveller may move through a [`Volume`](crate::Volume), and what that costs. They are
/// checked when it is built.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VolumeRules {
    /// The steps that lead out of a cell.
    pub moves: VolumeMoves,
    /// With `Avoid`, every cell of the box that a step spans must be open. With `Squeeze`, only its
    /// ends must. `Cut` is refused.
    pub corners: Corners,
    /// The size of a cell along each axis.
    pub spacing: [f64; 3],
    /// With `Some(1.0)`, every step is as long as a straight one. Other lengths are refused.
    pub diagonal: Option<f64>,
    /// Which axes are periodic.
    pub wrap: [bool; 3],
    /// Whose cost a step pays.
    pub charge: Charge,
    /// A step also costs this much for each unit by which the image differs at its two ends.
    pub contrast: Option<f64>,
    /// Blocks each cell whose centre is nearer than this to a wall's.
    pub clearance: f64,
}

impl Default for VolumeRules {
    fn default() -> Self {
        let (moves, corners, diagonal, wrap, charge, contrast, clearance) = Default::default();
        Self { moves, corners, spacing: [1.0; 3], diagonal, wrap, charge, contrast, clearance }
    }
}

impl VolumeRules {
    /// 6 moves on cells of size 1, paying for the cell entered.
    pub fn new() -> Self {
        Self::default()
    }

    rule_setters!(
        moves: VolumeMoves, corners: Corners, spacing: [f64; 3], diagonal: f64, wrap: [bool; 3],
        charge: Charge, contrast: f64, clearance: f64
    );

    pub(super) fn check(&self, has_image: bool) -> Result<()> {
        let refuse = |rule, problem: &str| Err(Error::bad_rule(rule, problem));
        let is_amount = |value: f64| (0.0..=f64::MAX).contains(&value);
        let has_cubes = self.spacing == [self.spacing[0]; 3];
        if self.corners == Corners::Cut {
            return refuse("corners", "must be avoid or squeeze in a volume, not cut");
        }
        // Every length is then an ordinary number in 32-bit floats too.
        if let Some(size) = self.spacing.iter().find(|size| !(1e-30..=1e30).contains(*size)) {
            return refuse("spacing", &format!("must be from 1e-30 to 1e30, not {size}"));
        }
        match self.diagonal {
            Some(length) if length != 1.0 => {
                return refuse("diagonal", &format!("can only be 1 in a volume, not {length}"));
            }
            Some(_) if self.moves == VolumeMoves::Six || !has_cubes => {
                return refuse("diagonal", "needs 18 or 26 moves, and one spacing for all axes");
            }
            _ => {}
        }
        if !is_amount(self.clearance) {
            return refuse("clearance", "must be a finite length, 0 or more");
        }
        match (self.contrast, has_image) {
            (Some(weight), _) if !is_amount(weight) => {
                refuse("contrast", "must be a finite weight, 0 or more")
            }
            (Some(_), false) => refuse("contrast", "needs an image: add one, or leave it out"),
            (None, true) => refuse("image", "needs contrast, the cost of each unit of difference"),
            _ => Ok(()),
        }
    }

    /// The length of a step that crosses the given axes.
    pub(super) fn length(&self, crosses: [bool; 3]) -> f64 {
        let [i, j, k] = [0, 1, 2].map(|axis| if crosses[axis] { self.spacing[axis] } else { 0.0 });
        match crosses.iter().filter(|&&crosses| crosses).count() {
            0 | 1 => i + j + k,
            _ if self.diagonal.is_some() => self.spacing[0],
            _ => (i * i + j * j + k * k).sqrt(),
        }
    }
}
