//! What a volume refuses, and in which words.

use wayfield::{
    Corners, Layer, Order, Volume, VolumeBuilder, VolumeMoves, VolumeRules, VolumeSource,
};

fn open() -> VolumeBuilder<'static> {
    Volume::builder([1, 2, 3]).passable(Layer::flat([true, true, true, true, true, false]))
}

#[track_caller]
fn refuses<T: std::fmt::Debug>(result: wayfield::Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_bad_layer_is_refused_with_its_cell_in_either_order() {
    let with = |value: f64| Layer::flat([1.0, value, 1.0, 1.0, 1.0, 1.0]);
    refuses(open().cost(with(-2.0)).build(), "cost is -2.0 at (0, 0, 1)");
    refuses(open().cost(with(-2.0)).order(Order::Fortran).build(), "cost is -2.0 at (0, 1, 0)");
    refuses(open().passable(with(0.5)).build(), "passable is 0.5 at (0, 0, 1)");
    refuses(open().passable(Layer::flat([1_u8, 255, 1, 1, 1, 1])).build(), "passable is 255.0");
    let contrast = VolumeRules::new().contrast(1.0);
    refuses(open().image(with(f64::INFINITY)).rules(contrast).build(), "image is inf at (0, 0, 1)");
    refuses(
        open().cost(Layer::flat([1_u8; 5])).build(),
        "cost has 5 values, but the volume is 1 × 2 × 3",
    );
    refuses(Volume::builder([1, 2, 3]).build(), "needs a layer");
    refuses(Volume::builder([1, 0, 3]).build(), "from 1 to 2097152 cells");
    refuses(Volume::builder([1, 1, 3 << 20]).build(), "from 1 to 2097152 cells");
}

#[test]
fn a_bad_rule_is_refused_by_name() {
    let (usual, diagonals) = (VolumeRules::new, VolumeRules::new().moves(VolumeMoves::TwentySix));
    for (rules, words) in [
        (usual().corners(Corners::Cut), "corners must be avoid or squeeze"),
        (usual().spacing([1.0, 0.0, 1.0]), "spacing must be"),
        (usual().spacing([1.0, f64::NAN, 1.0]), "spacing must be"),
        (usual().diagonal(1.0), "diagonal needs 18 or 26 moves"),
        (diagonals.clone().diagonal(1.0).spacing([1.0, 1.0, 2.0]), "one spacing"),
        (diagonals.diagonal(1.5), "diagonal can only be 1"),
        (usual().clearance(-1.0), "clearance must be"),
        (usual().contrast(1.0), "contrast needs an image"),
        (usual().contrast(-1.0), "contrast must be"),
    ] {
        refuses(open().rules(rules).build(), words);
    }
    refuses(open().image(Layer::flat([0_u8; 6])).build(), "image needs contrast");
    refuses("8".parse::<VolumeMoves>(), "must be 6, 18 or 26");
}

#[test]
fn a_bad_query_is_refused() {
    let (volume, first, wall) = (open().build().unwrap(), [0; 3], [0, 1, 2]);
    refuses(volume.field_from([[0, 2, 0]]).solve(), "(0, 2, 0) is outside the volume");
    refuses(volume.route(first, [1, 0, 0]).solve(), "(1, 0, 0) is outside the volume");
    refuses(volume.field_from([wall]).solve(), "the source at (0, 1, 2) is blocked");
    refuses(volume.field_from([first]).limit(f64::NAN).solve(), "limit must be a number");
    refuses(volume.field_from([first]).solve_into([0.0; 5]), "out has 5 values");
    refuses(volume.field_from([first]).solve_into([0_u32; 6]), "must be a float");
    let late = |start| VolumeSource::from(first).start(start);
    refuses(volume.field_from([late(f64::NAN)]).solve(), "start must be a finite number");
    refuses(volume.field_from([late(1e39)]).solve_into([0_f32; 6]), "too large for a 32-bit float");
    refuses(volume.route(late(1.0), first).solve(), "start is only for the sources of a field");
    assert_eq!(volume.route(first, wall).solve(), Ok(None));
}

#[test]
fn a_sum_that_is_too_large_is_an_error_unless_a_limit_stops_short_of_it() {
    let volume = Volume::builder([1, 1, 50]).cost(Layer::flat([1e37; 50])).build().unwrap();
    let query = volume.field_from([[0; 3]]);
    refuses(query.clone().solve_into([0_f32; 50]), "ask for 64-bit floats");
    assert!(query.limit(1e38).solve_into([0_f32; 50]).is_ok());
}
