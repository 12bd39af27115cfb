use std::collections::HashSet;
use std::ops::ControlFlow;

use wayfield::{Error, Shape};
use wayfield_gis::{Point, Ring, Work, fill_polygon, outline};

use crate::seeds;

/// The area of a ring, which is positive if it runs anticlockwise with row 0 at the top.
fn area(ring: &Ring) -> i64 {
    let sides = ring.iter().zip(ring.iter().cycle().skip(1));
    sides.map(|(from, to)| i64::from(from.0) * (i64::from(to.1) - i64::from(from.1))).sum()
}

#[test]
fn random_outlines_have_simple_rings_and_fill_back_to_their_cells() {
    for (seed, mut rng) in seeds(400) {
        let (shape, share) = (Shape::new(rng.usize(1..14), rng.usize(1..14)), rng.f64());
        let mut class = || if rng.f64() < share { Some(0) } else { rng.bool().then_some(7) };
        let classes: Vec<Option<u32>> = (0..shape.cells()).map(|_| class()).collect();
        let mut filled = vec![None; shape.cells()];
        for found in outline(shape, |index| classes[index], Work::default()).unwrap() {
            for rings in found.polygons {
                assert!(
                    area(&rings[0]) > 0 && rings[1..].iter().all(|hole| area(hole) < 0),
                    "seed {seed}"
                );
                assert!(
                    rings
                        .iter()
                        .all(|ring| ring.iter().collect::<HashSet<_>>().len() == ring.len()),
                    "seed {seed}"
                );
                let points =
                    |ring: &Ring| ring.iter().map(|&(row, col)| (row.into(), col.into())).collect();
                let rings: Vec<Vec<Point>> = rings.iter().map(points).collect();
                fill_polygon(shape, &rings, |cells| {
                    cells.for_each(|index| {
                        assert_eq!(filled[index].replace(found.class), None, "seed {seed}")
                    });
                })
                .unwrap();
            }
        }
        assert_eq!(filled, classes, "seed {seed}");
    }
}

#[test]
fn a_hole_that_reaches_the_outside_at_a_corner_is_a_ring_of_its_own() {
    let cells = b"AAAA.AAA.";
    let found =
        outline(Shape::new(3, 3), |index| (cells[index] == b'A').then_some(0), Work::default());
    let polygons = &found.unwrap()[0].polygons;
    assert_eq!(polygons.len(), 1);
    assert_eq!(polygons[0].iter().map(area).collect::<Vec<_>>(), [8, -1]);
}

#[test]
fn outlining_stops_when_the_monitor_says_so() {
    let work = Work { monitor: Some(&|_| ControlFlow::Break(())), threads: 1 };
    assert_eq!(outline(Shape::new(512, 512), |_| Some(0), work), Err(Error::Cancelled));
}
