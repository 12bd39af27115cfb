//! Cuts a polygon in longitude and latitude at the antimeridian, and closes it over the poles.
//!
//! Each ring is broken into arcs where it crosses ±180° or meets a pole. The inside is to the left
//! of every arc, so the arcs are joined again by going anticlockwise round the edge of the world:
//!
//! ```text
//! ┌──────←──────┐ 90°     A ring round the north pole is one arc, from -180° to 180°.
//! ↓             ↑
//! └──→─╮ ╭──→───┘
//!      ╰─╯
//! ```

use std::collections::BTreeMap;

use geo_types::{Coord, LineString, Polygon};

use crate::error::Result;
use crate::memory::{self, push};

/// A longitude within this many degrees of ±180 is on the antimeridian.
const ON_CUT: f64 = 1e-9;
/// The corners of the world, anticlockwise.
const CORNERS: [Coord; 4] = [
    Coord { x: -180.0, y: -90.0 },
    Coord { x: 180.0, y: -90.0 },
    Coord { x: 180.0, y: 90.0 },
    Coord { x: -180.0, y: 90.0 },
];

type Line = Vec<Coord>;

/// The pieces of a polygon. Its rings are closed, have the inside on their left, and touch only at a
/// pole, whose longitude is NaN. Each side goes the short way round.
pub(super) fn cut(rings: Vec<Line>) -> Result<Vec<Polygon>> {
    let (mut arcs, mut shells, mut holes) = (Vec::new(), Vec::new(), Vec::new());
    for (index, ring) in rings.into_iter().enumerate() {
        let mut own = arcs_of(&off_the_cut(ring))?;
        let Some(mut last) = own.pop() else { continue };
        match own.first_mut() {
            // The ring began in the middle of an arc.
            Some(first) => *first = memory::collect(last.into_iter().chain(first.drain(..)))?,
            None => {
                last.dedup();
                push(if index == 0 { &mut shells } else { &mut holes }, last)?;
            }
        }
        memory::extend(&mut arcs, own)?;
    }
    join(&arcs, &mut shells)?;
    with_holes(shells, holes)
}

/// Puts each point that is on the antimeridian on one side of it. The ring then starts off the poles.
fn off_the_cut(mut ring: Line) -> Line {
    ring.pop();
    let is_on_cut = |point: Coord| point.x.abs() > 180.0 - ON_CUT;
    let is_along = |point: Coord| is_on_cut(point) || point.x.is_nan();
    let (count, first) = (ring.len(), ring.iter().position(|&it| !is_along(it)).unwrap_or(0));
    ring.rotate_left(first);
    for index in 1..count {
        let [before, here, after] = [index - 1, index, (index + 1) % count].map(|at| ring[at]);
        if is_on_cut(here) {
            // A side along the cut has the inside to its west if it runs north.
            ring[index].x = match (is_along(before), is_along(after)) {
                (true, _) => 180f64.copysign(here.y - before.y),
                (_, true) => 180f64.copysign(after.y - here.y),
                _ => (180.0 - 2.0 * ON_CUT).copysign(before.x),
            };
        }
    }
    ring.extend(ring.first().copied());
    ring
}

/// Breaks a ring wherever it crosses the antimeridian or meets a pole.
fn arcs_of(ring: &[Coord]) -> Result<Vec<Line>> {
    let (mut arcs, mut arc) = (Vec::new(), Vec::from_iter(ring.first().copied()));
    for (index, (&from, &to)) in ring.iter().zip(&ring[1..]).enumerate() {
        let broken = if to.x.is_nan() {
            let next = ring.get(index + 2).unwrap_or(&from);
            Some((Coord { y: to.y, ..from }, Coord { y: to.y, ..*next }))
        } else if (to.x - from.x).abs() > 180.0 {
            let x = 180f64.copysign(from.x);
            let share = if from.x == x { 0.0 } else { (x - from.x) / (to.x + 2.0 * x - from.x) };
            let y = from.y + share * (to.y - from.y);
            Some((Coord { x, y }, Coord { x: -x, y }))
        } else {
            None
        };
        if let Some((end, start)) = broken {
            push(&mut arc, end)?;
            push(&mut arcs, std::mem::replace(&mut arc, vec![start]))?;
        }
        if !to.x.is_nan() {
            push(&mut arc, to)?;
        }
    }
    push(&mut arcs, arc)?;
    Ok(arcs)
}

/// How far a point on the edge of the world is from the first of its [`CORNERS`], as a key to sort by.
fn along_edge(Coord { x, y }: Coord) -> u64 {
    let degrees = match (x, y) {
        (_, -90.0) => 180.0 + x,
        (180.0, _) => 450.0 + y,
        (_, 90.0) => 720.0 - x,
        _ => 990.0 - y,
    };
    // The bits of positive numbers are in the order of the numbers.
    degrees.to_bits()
}

/// Joins the end of each arc to the next start along the edge of the world, and adds the rings.
fn join(arcs: &[Line], rings: &mut Vec<Line>) -> Result<()> {
    memory::check(64 * arcs.len())?;
    let mut starts: BTreeMap<u64, &Line> =
        arcs.iter().map(|arc| (along_edge(arc[0]), arc)).collect();
    while let Some((&first, &arc)) = starts.first_key_value() {
        let (mut ring, mut arc) = (Vec::new(), Some(arc));
        while let Some(points) = arc {
            memory::extend(&mut ring, points.iter().copied())?;
            let end = along_edge(points[points.len() - 1]);
            let next = starts.range(end..).next().map_or(first, |(&next, _)| next);
            let ahead = |at: u64| (at < end, at);
            let mut corners = CORNERS.map(|corner| (ahead(along_edge(corner)), corner));
            corners.sort_unstable_by_key(|corner| corner.0);
            for (_, corner) in corners.into_iter().filter(|corner| corner.0 < ahead(next)) {
                push(&mut ring, corner)?;
            }
            arc = starts.remove(&next).filter(|_| next != first);
        }
        ring.dedup();
        push(rings, ring)?;
    }
    Ok(())
}

/// Gives each hole to the shell that has the nearest side to the west of it.
fn with_holes(shells: Vec<Line>, mut holes: Vec<Line>) -> Result<Vec<Polygon>> {
    holes.sort_unstable_by(|one, other| one[0].y.total_cmp(&other[0].y));
    let mut nearest = memory::collect(holes.iter().map(|_| (f64::NEG_INFINITY, 0)))?;
    for (number, shell) in shells.iter().enumerate().filter(|_| shells.len() > 1) {
        for (from, to) in shell.iter().zip(shell.iter().cycle().skip(1)) {
            let first_from = |y: f64| holes.partition_point(|hole| hole[0].y < y);
            for index in first_from(from.y.min(to.y))..first_from(from.y.max(to.y)) {
                let point = holes[index][0];
                let x = from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x);
                if nearest[index].0 < x && x < point.x {
                    nearest[index] = (x, number);
                }
            }
        }
    }
    let mut inner = memory::collect(shells.iter().map(|_| Vec::new()))?;
    for (hole, (_, number)) in holes.into_iter().zip(nearest) {
        inner.get_mut(number).map_or(Ok(()), |holes| push(holes, LineString(hole)))?;
    }
    let polygon = |(shell, holes)| Polygon::new(LineString(shell), holes);
    memory::collect(shells.into_iter().zip(inner).map(polygon))
}
