//! The seconds that a step takes on a slope or in a current. They are infinite if it is forbidden.

use wayfield::{Walk, WalkTable};

use super::cells::SLACK;
use crate::World;

fn slope(length: f64, rise: f64) -> f64 {
    if rise == 0.0 { 0.0 } else { rise / length }
}

pub(crate) fn walking(walk: Walk, length: f64, rise: f64) -> f64 {
    let slope = slope(length, rise);
    match walk {
        Walk::Tobler => 0.6 * length * (3.5 * (slope + 0.05).abs()).exp(),
        Walk::Langmuir if rise >= 0.0 => 0.72 * length + 6.0 * rise,
        Walk::Langmuir if slope >= -0.2125 => 0.72 * length + 1.9998 * rise,
        Walk::Langmuir => 0.72 * length - 1.9998 * rise,
        other => unimplemented!("walk {other}"),
    }
}

pub(crate) fn by_table(table: &WalkTable, length: f64, rise: f64) -> f64 {
    let (rows, slope) = (table.rows().collect::<Vec<_>>(), slope(length, rise));
    let (first, last) = (rows[0], rows[rows.len() - 1]);
    if slope < first.0 - first.0.abs() * SLACK || slope > last.0 + last.0.abs() * SLACK {
        return f64::INFINITY;
    }
    let speed = match rows.windows(2).find(|pair| slope < pair[1].0) {
        Some(&[(x0, y0), (x1, y1)]) => y0 + (slope - x0) * ((y1 - y0) / (x1 - x0)),
        _ => last.1,
    };
    if speed > 0.0 { length / speed } else { f64::INFINITY }
}

/// For the cell at `index`, which has this `cost`, by the way that it is crossed.
pub(crate) fn by_mode(world: &World, (index, cost): (usize, f64), length: f64, rise: f64) -> f64 {
    let is = |mask: &Option<Vec<bool>>| mask.as_ref().is_some_and(|mask| mask[index]);
    match slope(length, rise) {
        _ if cost == 0.0 || cost.is_infinite() => cost,
        slope if is(&world.on_foot) => cost * length * (3.5 * ((slope + 0.05).abs() - 0.05)).exp(),
        slope if is(&world.by_bicycle) => length / cycling_speed(1.0 / cost, slope),
        _ => cost * length,
    }
}

/// The speed that takes the power of the `level` one, up to twice that, by bisecting on its bits.
fn cycling_speed(level: f64, slope: f64) -> f64 {
    let force = |speed: f64, slope| 0.5 * 1.1245 * 0.445 * speed * speed + 931.0 * (0.012 + slope);
    let (mut low, mut high) = (0_u64, (2.0 * level).to_bits() + 1);
    while high - low > 1 {
        let middle = low.midpoint(high);
        let speed = f64::from_bits(middle);
        let is_easier = force(speed, slope) * (speed / level) <= force(level, 0.0);
        (low, high) = if is_easier { (middle, high) } else { (low, middle) };
    }
    f64::from_bits(low)
}

/// `course` is a unit vector. It and the `current` are given toward the east and the north.
pub(crate) fn afloat(speed: f64, length: f64, course: [f64; 2], current: [f64; 2]) -> f64 {
    let along = current[0] * course[0] + current[1] * course[1];
    let across = current[0] * course[1] - current[1] * course[0];
    let headway = along + (speed * speed - across * across).sqrt();
    if headway > SLACK * speed { length / headway } else { f64::INFINITY }
}
