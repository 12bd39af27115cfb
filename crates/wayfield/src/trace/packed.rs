//! A route as one array of numbers, which JavaScript's garbage collector can own.
//!
//! The array has six facts: cost, length, arrived, start index, goal index, and the code of the
//! facing's name or -1. Lists follow, each
//! after its count of numbers: cells, costs, snapped cells, and then those that only the engine reads.

use super::route::Route;
use crate::base::{Cell, FoundOn, Point, Result, collect, reserve};
use crate::graph::Compass;

const FACTS: usize = 6;

impl Route {
    /// The route as numbers.
    pub fn pack(&self) -> Result<Vec<f64>> {
        let hex = self.hex.map(|hex| hex.to_string()).unwrap_or_default();
        let pairs = self.cells.len() + self.line.len() + self.points.len() + self.part_ends.len();
        let singles = self.costs.len() + self.codes.len() + hex.len();
        let mut numbers = Vec::new();
        reserve(&mut numbers, FACTS + 8 + 4 * self.snapped.len() + 2 * pairs + singles)?;
        numbers.extend([self.cost(), self.length, u8::from(self.arrived).into()]);
        numbers.extend([self.start_index as f64, self.goal_index as f64]);
        numbers.push(self.facing().map_or(-1.0, |name| f64::from(name as u8)));

        let cell = |cell: &Cell| [cell.row as f64, cell.col as f64];
        let point = |point: &Point| [point.row, point.col];
        let snapped = self.snapped.iter().flat_map(|(_, moved)| [&moved.from, &moved.to]);
        append(&mut numbers, self.cells.iter().flat_map(cell));
        append(&mut numbers, self.costs.iter().copied());
        append(&mut numbers, snapped.flat_map(cell));
        append(&mut numbers, self.codes.iter().map(|&code| code.into()));
        append(&mut numbers, self.line.iter().flat_map(point));
        append(&mut numbers, self.points.iter().flat_map(point));
        append(&mut numbers, self.part_ends.iter().flat_map(|it| [it.0 as f64, it.1 as f64]));
        append(&mut numbers, hex.bytes().map(f64::from));
        Ok(numbers)
    }

    /// The route that [`pack`](Self::pack) gave these numbers for, less its snapped places.
    /// Other numbers may cause a panic.
    pub fn unpack(numbers: &[f64]) -> Result<Self> {
        let (facts, mut rest) = numbers.split_at(FACTS);
        let [cells, costs, _snapped, codes, line, points, part_ends, hex] = [(); 8].map(|()| {
            let list;
            (list, rest) = rest[1..].split_at(rest[0] as usize);
            list
        });
        Ok(Self {
            cells: pairs(cells, |row, col| Cell::new(row as usize, col as usize))?,
            codes: collect(codes.iter().map(|&code| code as u8))?,
            hex: hex.iter().map(|&byte| char::from(byte as u8)).collect::<String>().parse().ok(),
            costs: collect(costs.iter().copied())?,
            length: facts[1],
            line: pairs(line, Point::new)?,
            points: pairs(points, Point::new)?,
            part_ends: pairs(part_ends, |codes, line| (codes as usize, line as usize))?,
            arrived: facts[2] == 1.0,
            given_facing: (facts[5] >= 0.0).then(|| Compass::ALL[facts[5] as usize]),
            start_index: facts[3] as usize,
            goal_index: facts[4] as usize,
            end_values: 0.0,
            snapped: Vec::new(),
            found_on: FoundOn::default(),
            overlay: None,
        })
    }
}

/// Appends the count of `list`, and then its numbers.
fn append(numbers: &mut Vec<f64>, list: impl Iterator<Item = f64>) {
    let count_at = numbers.len();
    numbers.push(0.0);
    numbers.extend(list);
    numbers[count_at] = (numbers.len() - count_at - 1) as f64;
}

fn pairs<T>(numbers: &[f64], make: impl Fn(f64, f64) -> T) -> Result<Vec<T>> {
    collect(numbers.as_chunks().0.iter().map(|&[first, second]| make(first, second)))
}
