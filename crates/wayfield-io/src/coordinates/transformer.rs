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
        match [from, to].into_iter().find_map(|crs| Some((crs.name(), crs.refusal()?))) {
            Some((name, why)) => {
                Err(Error::invalid(format!("the reference system {name} is not known: {why}")))
            }
            None => Ok(Self { ends: Some((from, to)) }),
        }
    }

    /// Refuses a point at which the shift between the two datums is in doubt.
    pub fn check(self, point: Pair) -> Result<()> {
        let Some((from, to)) = self.ends.filter(|ends| !ends.0.has_datum_of(ends.1)) else {
            return Ok(());
        };
        from.inverse(point).map_or(Ok(()), |it| from.check_shift(it).and(to.check_shift(it)))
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
