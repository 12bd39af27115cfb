use wayfield::{Buffer, Cell, Shape};
use wayfield_gis::{Group, Tally, Total, Work, density};

fn counts(shape: Shape, routes: &[&[(usize, usize)]]) -> Vec<u32> {
    let routes: Vec<Vec<Cell>> =
        routes.iter().map(|route| route.iter().map(|&cell| cell.into()).collect()).collect();
    density(
        shape,
        &routes.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        |_, _| false,
        Work::default(),
    )
    .unwrap()
    .to_vec()
}

#[test]
fn a_knights_step_leaves_no_gap_in_the_density_even_at_a_seam() {
    assert_eq!(counts(Shape::new(2, 3), &[&[(0, 0), (1, 2)]]), [1, 1, 0, 0, 1, 1]);
    assert_eq!(
        counts(Shape::new(2, 6), &[&[(0, 0), (1, 4)]]),
        [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1]
    );
}

#[test]
fn a_route_that_comes_back_counts_once() {
    assert_eq!(
        counts(Shape::new(1, 3), &[&[(0, 0), (0, 1), (0, 0)], &[(0, 1), (0, 2)]]),
        [1, 2, 1]
    );
}

#[test]
fn totals_come_in_order_with_the_unreached_last() {
    let mut zones = Buffer::zeroed(4).unwrap();
    zones.copy_from_slice(&[0, 1, 0, 1]);
    let reached = |zone| Group::Reached { source: 0, zone, band: 0 };
    let group = |index, zone| if index == 0 { Group::Unreached { zone } } else { reached(zone) };
    let mut tally =
        Tally::new(Shape::new(2, 2), zones, group, |row| row as f64 + 1.0, Work::default())
            .unwrap();
    [1.0, 10.0, 100.0, 1000.0]
        .into_iter()
        .enumerate()
        .for_each(|(index, people)| tally.add(index, None, people).unwrap());
    let expected = [
        (reached(0), 2.0, 100.0),
        (reached(1), 3.0, 1010.0),
        (Group::Unreached { zone: 0 }, 1.0, 1.0),
    ];
    assert_eq!(tally.finish(), expected.map(|(group, area, people)| Total { group, area, people }));
}
