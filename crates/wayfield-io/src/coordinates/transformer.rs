//! Converts points from any reference system to any other.

use super::crs::Crs;
use super::units::Pair;
use crate::error::{Error, Result};

/// A conversion between two systems. It goes by way of WGS 84 where their datums differ.
#[derive(Clone, Copy)]
pub(crate) struct Transformer<'a> {
    /// The two systems, unless they are the same.
    ends: Option<(&'a Crs, &'a Crs)>,
}

impl<'a> Transformer<'a> {
    /// Fails if either system cannot be converted, unless the two are the same.
    pub fn new(from: &'a Crs, to: &'a Crs) -> Result<Self> {
        if from.definition == to.definition || from.epsg.is_some() && from.epsg == to.epsg {
            return Ok(Self { ends: None });
        }
        match [from, to].into_iter().find(|crs| !crs.is_usable()) {
            Some(crs) => {
                Err(Error::invalid(format!("the reference system {} is not known", crs.name())))
            }
            None => Ok(Self { ends: Some((from, to)) }),
        }
    }

    /// Whether it leaves every point as it is.
    pub fn is_identity(self) -> bool {
        self.ends.is_none()
    }

    /// Converts a point, with x or longitude first. None if it has no place in either system.
    pub fn apply(self, point: Pair) -> Option<Pair> {
        let Some((from, to)) = self.ends else { return Some(point) };
        to.forward(from.shift_to(to, from.inverse(point)?)?)
    }
}
