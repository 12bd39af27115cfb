//! A walking speed for each slope, given as a table.

use std::sync::Arc;

use crate::base::{Error, Result, sort_by};

/// Speeds at some slopes. Between two rows the speed is interpolated linearly, and a step that is
/// steeper than the first or the last row is forbidden.
///
/// ```
/// use wayfield::WalkTable;
///
/// let table = WalkTable::new([(-0.5, 0.5), (0.0, 1.5), (0.5, 0.25)])?;
/// assert_eq!(table.speed(-0.25), 1.0);
/// assert_eq!(table.speed(0.6), 0.0);
/// # Ok::<(), wayfield::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct WalkTable(Arc<[Segment]>);

/// A row of the table, and the line from it to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub slope: f64,
    speed: f64,
    /// The change in speed for each unit of slope.
    gain: f64,
}

impl Segment {
    #[inline(always)]
    pub fn speed_at(self, slope: f64) -> f64 {
        self.speed + (slope - self.slope) * self.gain
    }
}

impl WalkTable {
    /// A table of `(slope, speed)` in any order. A slope is rise over run, and positive uphill. A
    /// speed is in metres per second, and 0 forbids that slope.
    pub fn new(rows: impl IntoIterator<Item = (f64, f64)>) -> Result<Self> {
        let mut rows: Vec<_> = rows.into_iter().collect();
        sort_by(&mut rows, |a, b| a.0.total_cmp(&b.0));
        check(&rows).map_err(|problem| Error::bad_rule("walk", problem))?;
        let segment = |(at, &(slope, speed)): (usize, &(f64, f64))| {
            let gain = rows.get(at + 1).map_or(0.0, |next| (next.1 - speed) / (next.0 - slope));
            Segment { slope, speed, gain }
        };
        Ok(Self(rows.iter().enumerate().map(segment).collect()))
    }

    /// The `(slope, speed)` of each row, by rising slope.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (f64, f64)> {
        self.0.iter().map(|segment| (segment.slope, segment.speed))
    }

    /// The speed at `slope`, which is 0 beyond the table's ends.
    #[inline(always)]
    pub fn speed(&self, slope: f64) -> f64 {
        let (least, most) = self.slopes();
        let later = self.0[1..].partition_point(|segment| segment.slope <= slope);
        if (least..=most).contains(&slope) { self.0[later].speed_at(slope).max(0.0) } else { 0.0 }
    }

    pub(crate) fn segments(&self) -> &[Segment] {
        &self.0
    }

    /// The least and the greatest slope that the table covers, with their slack.
    #[inline(always)]
    pub(crate) fn slopes(&self) -> (f64, f64) {
        let (first, last) = (self.0[0].slope, self.0[self.0.len() - 1].slope);
        (first - first.abs() * super::SLACK, last + last.abs() * super::SLACK)
    }
}

/// Checks rows that are sorted by slope.
fn check(rows: &[(f64, f64)]) -> Result<(), String> {
    if rows.len() < 2 {
        return Err(format!("needs a table of at least 2 slopes, not {}", rows.len()));
    }
    for &(slope, speed) in rows {
        if !(-1e100..=1e100).contains(&slope) {
            return Err(format!("needs finite slopes, not {slope:?}"));
        }
        if !(0.0..=1e100).contains(&speed) {
            return Err(format!("needs a finite speed, 0 or more, at the slope {slope}"));
        }
    }
    if let Some(pair) = rows.windows(2).find(|pair| pair[1].0 - pair[0].0 < 1e-100) {
        return Err(format!("lists the slope {} twice", pair[0].0));
    }
    match rows.iter().any(|row| row.1 > 0.0) {
        true => Ok(()),
        false => Err("needs a speed above 0 at some slope".into()),
    }
}
