//! How much memory the queries of a volume take. Counting takes over the allocator, so this is a
//! program of its own.

use allocation_counter::measure;
use wayfield::{Layer, Volume, VolumeMoves, VolumeRules};
use wayfield_testkit::Rng;

#[test]
fn a_volume_and_its_field_take_under_half_a_byte_for_each_cell() {
    const CELLS: usize = 128 * 128 * 128;
    let mut rng = Rng::with_seed(1);
    let cost: Vec<u8> = (0..CELLS).map(|_| rng.u8(..9)).collect();
    let mut distances = vec![0_f32; CELLS];
    let used = measure(|| {
        let volume =
            Volume::builder([128; 3]).cost(Layer::flat(&cost).nodata(0.0)).build().unwrap();
        let field = volume.field_from([[64; 3]]).threads(1).solve_into(&mut distances[..]).unwrap();
        assert!(field.distances().iter().filter(|it| it.is_finite()).count() > CELLS / 2);
    });
    assert!((used.bytes_max as usize) < CELLS / 2, "{used:?}");
}

#[test]
fn a_route_takes_memory_only_where_it_searches_even_to_a_sealed_goal() {
    const SIDE: usize = 200;
    let index = |[i, j, k]: [usize; 3]| (i * SIDE + j) * SIDE + k;
    let mut open = vec![true; SIDE.pow(3)];
    (1..8).for_each(|at| open[index([at / 4, at / 2 % 2, at % 2])] = false);
    let rules = VolumeRules::new().moves(VolumeMoves::TwentySix);
    let volume =
        Volume::builder([SIDE; 3]).passable(Layer::flat(open)).rules(rules).build().unwrap();
    let used = measure(|| {
        assert_eq!(
            volume.route([199, 20, 70], [5, 150, 5]).solve().unwrap().unwrap().cells().len(),
            195
        );
        assert_eq!(volume.route([199, 20, 70], [0; 3]).solve(), Ok(None));
    });
    // A field would be mapped, where it is not counted; but A* would have taken far more before it.
    assert!((used.bytes_max as usize) < SIDE.pow(3) / 2, "{used:?}");
}
