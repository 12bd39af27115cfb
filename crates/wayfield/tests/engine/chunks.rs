//! `join_flats`, which gives one chunk of a large field the directions that it has in the whole.
//!
//! A chunk is given the cells around it as sources, at their final distances and depths. These
//! tests turn random cells of a whole field into such sources, which must change no other cell.

use wayfield::chunks::join_flats;
use wayfield::{AT_SOURCE, Cell, Error, Rules};
use wayfield_testkit::{FieldCase, Oracle, Rng, Way, World, pick, random_world, seeds};

const INF: f64 = f64::INFINITY;

/// A field with wide flats, and the same field with some of its cells turned into sources.
struct Chunk {
    case: FieldCase,
    /// The true depth of each source of `case`.
    source_depths: Vec<f64>,
    /// The codes and the depths of the whole field, as the oracle passed them.
    codes: Vec<u8>,
    depths: Vec<f64>,
}

fn chunk(seed: u64) -> Chunk {
    let rng = &mut Rng::with_seed(seed);
    let mut world = random_world(rng);
    // A cost of 1e-20 makes flats too, as it vanishes in rounding.
    let (free, share) = (pick(rng, &[0.0, 1e-20]), pick(rng, &[0.5, 0.8, 1.0]));
    let cost = |_| if rng.f64() < share { free } else { 1.0 };
    world.cost = Some(world.cells().map(cost).collect());
    let mut case = FieldCase::random(world, rng);

    let whole = case.query(&case.world.grid()).solve().unwrap();
    let codes = whole.direction().unwrap().to_vec();
    let oracle = Oracle::new(&case.world);
    let checked = oracle.check_directions(&case.sources, case.way, whole.distances(), &codes);
    let depths = checked.unwrap().depths;

    let mut source_depths = vec![0.0; case.sources.len()];
    for (at, cell) in case.world.cells().enumerate() {
        if codes[at] < AT_SOURCE && rng.u8(..10) == 0 {
            case.sources.push((cell, whole.distances()[at]));
            source_depths.push(depths[at]);
        }
    }
    Chunk { case, source_depths, codes, depths }
}

#[test]
fn sources_at_their_true_depths_leave_all_other_directions_as_in_the_whole() {
    let mut changed_by_depths = 0;
    for seed in seeds(150) {
        let Chunk { case, source_depths, codes, depths } = chunk(seed);
        let mut field = case.query(&case.world.grid()).solve().unwrap();
        let unjoined = field.direction().unwrap().to_vec();
        let joined = join_flats(&mut field, &source_depths).unwrap();
        let found = field.direction().unwrap();
        for (at, cell) in case.world.cells().enumerate() {
            assert_eq!(joined.cells[at], depths[at], "seed {seed}, depth at {cell}");
            let right = if unjoined[at] == AT_SOURCE { AT_SOURCE } else { codes[at] };
            assert_eq!(found[at], right, "seed {seed}, direction at {cell}");
        }
        changed_by_depths += usize::from(found != unjoined);
    }
    assert!(changed_by_depths > 30, "depths mattered in only {changed_by_depths} fields");
}

/// Chunks are solved again only when a depth falls below `matters_below`, so that must be enough.
#[test]
fn telling_only_the_depths_that_matter_ends_at_the_directions_of_the_whole() {
    let mut never_told = 0;
    for seed in seeds(100) {
        let Chunk { case, source_depths, codes, .. } = chunk(seed);
        let mut field = case.query(&case.world.grid()).solve().unwrap();
        let rng = &mut Rng::with_seed(seed);
        let mut told: Vec<f64> = source_depths.iter().map(|&it| pick(rng, &[it, INF])).collect();
        loop {
            let bounds = join_flats(&mut field, &told).unwrap().matters_below;
            let is_due = |&at: &usize| source_depths[at] < told[at].min(bounds[at]);
            let due: Vec<usize> = (0..told.len()).filter(is_due).collect();
            if due.is_empty() {
                break;
            }
            due.into_iter().for_each(|at| told[at] = source_depths[at]);
        }
        for (&found, &right) in field.direction().unwrap().iter().zip(&codes) {
            assert!(found == right || found == AT_SOURCE, "seed {seed}");
        }
        never_told += told.iter().filter(|depth| depth.is_infinite()).count();
    }
    assert!(never_told > 0);
}

fn free_row_between_two_sources() -> FieldCase {
    let sources = vec![(Cell::new(0, 0), 0.0), (Cell::new(0, 4), 0.0)];
    FieldCase {
        world: World::costing(&[&[0.0; 5]], Rules::new()),
        sources,
        way: Way::To,
        limit: INF,
    }
}

#[test]
fn a_flat_drains_to_the_source_that_is_nearer_to_a_way_down() {
    let case = free_row_between_two_sources();
    let mut field = case.query(&case.world.grid()).solve().unwrap();
    let joined = join_flats(&mut field, &[0.0, 7.0]).unwrap();
    assert_eq!(*joined.cells, [0.0, 1.0, 2.0, 3.0, 7.0]);
    assert_eq!(joined.matters_below, [1.0, 3.0]);
    assert_eq!(field.nearest().unwrap(), [0, 0, 0, 0, 1]);

    assert_eq!(*join_flats(&mut field, &[INF, INF]).unwrap().cells, [INF; 5]);
}

#[test]
fn each_source_needs_a_depth() {
    let case = free_row_between_two_sources();
    let mut field = case.query(&case.world.grid()).solve().unwrap();
    assert!(matches!(join_flats(&mut field, &[0.0]), Err(Error::BadRule { rule: "depths", .. })));
}
