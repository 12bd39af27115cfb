//! Sums area and people over the cells that share a source, a zone and a band.
//!
//! Each cell is first given the number of its total. People can then be added in any order, share
//! by share, so a population never has to be held on the grid's own cells.

use std::collections::HashMap;

use wayfield::support::push;
use wayfield::{Buffer, Result, Shape};

use crate::work::{Work, no_memory_for};

/// What the cells of one total have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Group {
    /// Cells that a source reaches.
    #[allow(missing_docs, reason = "each is a number that the caller chose")]
    Reached { source: u32, zone: u32, band: u32 },
    /// Cells that are blocked, or that no source reaches.
    #[allow(missing_docs, reason = "as above")]
    Unreached { zone: u32 },
}

impl Group {
    fn in_zone(mut self, other: u32) -> Self {
        let (Self::Reached { zone, .. } | Self::Unreached { zone }) = &mut self;
        *zone = other;
        self
    }
}

/// The area and the people of one group of cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Total {
    /// Which cells.
    pub group: Group,
    /// Their area.
    pub area: f64,
    /// The people in them.
    pub people: f64,
}

/// Totals that are being summed.
pub struct Tally {
    /// The index in `totals` of each cell's group.
    total_of_cell: Buffer<u32>,
    totals: Vec<Total>,
    total_of_group: HashMap<Group, usize>,
}

impl Tally {
    /// Groups the cells and sums their areas.
    ///
    /// `zones` has each cell's zone, and its memory is reused. `group(index, zone)` gives a cell's
    /// group, and `cell_area(row)` the area of a cell in that row.
    pub fn new(
        shape: Shape,
        mut zones: Buffer<u32>,
        group: impl Fn(usize, u32) -> Group,
        cell_area: impl Fn(usize) -> f64,
        work: Work,
    ) -> Result<Self> {
        let (mut totals, mut total_of_group) = (Vec::new(), HashMap::new());
        // Neighbours mostly share a group, which saves looking it up.
        let mut last = None;
        for (row, cells) in zones.chunks_mut(shape.cols).enumerate() {
            work.report_item(row, shape.rows, shape.cols)?;
            let area = cell_area(row);
            for (index, cell) in (row * shape.cols..).zip(cells) {
                let group = group(index, *cell);
                let total = match last {
                    Some((same, total)) if same == group => total,
                    _ => find(&mut totals, &mut total_of_group, group)?,
                };
                totals[total].area += area;
                (*cell, last) = (total as u32, Some((group, total)));
            }
        }
        Ok(Self { total_of_cell: zones, totals, total_of_group })
    }

    /// Adds people to the total of the cell at `index`. If they have a `zone` of their own, it takes
    /// the place of the cell's.
    #[inline]
    pub fn add(&mut self, index: usize, zone: Option<u32>, people: f64) -> Result<()> {
        let mut total = self.total_of_cell[index] as usize;
        let own = self.totals[total].group;
        if let Some(group) = zone.map(|zone| own.in_zone(zone)).filter(|&group| group != own) {
            total = find(&mut self.totals, &mut self.total_of_group, group)?;
        }
        self.totals[total].people += people;
        Ok(())
    }

    /// The totals, in the order of their groups.
    pub fn finish(mut self) -> Vec<Total> {
        self.totals.sort_unstable_by_key(|total| total.group);
        self.totals
    }
}

/// The index of a group's total, which is added if there is none.
fn find(totals: &mut Vec<Total>, known: &mut HashMap<Group, usize>, group: Group) -> Result<usize> {
    known.try_reserve(1).map_err(|_| no_memory_for::<Total>(totals.len()))?;
    let total = *known.entry(group).or_insert(totals.len());
    if total == totals.len() {
        push(totals, Total { group, area: 0.0, people: 0.0 })?;
    }
    Ok(total)
}
