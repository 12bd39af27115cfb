use wayfield::{Layer, Shape};
use wayfield_gis::{Method, Point, Warp, Work, regrid, resample};

use crate::seeds;

/// Calls `check` with the warp from a raster that is scaled, turned and then shifted onto a grid.
fn with_warp<T>(
    source: Shape,
    target: Shape,
    (scale, angle, shift): (f64, f64, Point),
    check: impl FnOnce(&Warp) -> T,
) -> T {
    let turn = |(row, col): Point, angle: f64| {
        (row * angle.cos() - col * angle.sin(), row * angle.sin() + col * angle.cos())
    };
    let to_target = |point| {
        let (row, col) = turn(point, angle);
        Some((row * scale + shift.0, col * scale + shift.1))
    };
    let to_source =
        |(row, col): Point| Some(turn(((row - shift.0) / scale, (col - shift.1) / scale), -angle));
    check(&Warp {
        source,
        target,
        to_source: &to_source,
        to_target: &to_target,
        target_period: None,
        source_period: None,
    })
}

fn regridded(counts: &[f64], warp: &Warp) -> Vec<f64> {
    let mut cells = vec![0.0; warp.target.cells()];
    let counts = Layer::new(warp.source.rows, warp.source.cols, counts);
    let add = |_, index: usize, amount| {
        cells[index] += amount;
        Ok(())
    };
    regrid(&counts, warp, Work::default(), add).unwrap();
    cells
}

#[test]
fn regridding_keeps_the_sum_at_any_scale_and_angle() {
    for (seed, mut rng) in seeds(100) {
        let counts: Vec<f64> = (0..30).map(|_| rng.f64() * 100.0).collect();
        let placing = (0.05 + 4.0 * rng.f64(), 7.0 * rng.f64(), (32.0 + rng.f64(), 32.0));
        let cells = with_warp(Shape::new(5, 6), Shape::new(66, 66), placing, |warp| {
            regridded(&counts, warp)
        });
        assert!(
            (cells.iter().sum::<f64>() / counts.iter().sum::<f64>() - 1.0).abs() < 1e-10,
            "seed {seed}"
        );
    }
}

#[test]
fn an_even_population_stays_even_up_to_the_edges_of_the_grid() {
    for (seed, mut rng) in seeds(50) {
        let (scale, angle) = (0.4 + 5.0 * rng.f64(), 7.0 * rng.f64());
        let middle = (
            20.0 * scale * (angle.cos() - angle.sin()),
            20.0 * scale * (angle.sin() + angle.cos()),
        );
        let placing = (scale, angle, (3.0 - middle.0, 3.0 - middle.1));
        let cells = with_warp(Shape::new(40, 40), Shape::new(6, 7), placing, |warp| {
            regridded(&[1.0; 1600], warp)
        });
        assert!(
            cells.iter().all(|people| (people * scale * scale - 1.0).abs() < 1e-5),
            "seed {seed}"
        );
    }
}

#[test]
fn people_across_the_seam_of_a_globe_land_on_both_sides() {
    let to_target = |(row, col): Point| Some((row, (col + 3.75).rem_euclid(4.0)));
    let to_source = |(row, col): Point| Some((row, (col - 3.75).rem_euclid(4.0)));
    let (source, target) = (Shape::new(1, 1), Shape::new(1, 4));
    let warp = Warp {
        source,
        target,
        to_source: &to_source,
        to_target: &to_target,
        target_period: Some(4.0),
        source_period: None,
    };
    assert_eq!(regridded(&[8.0], &warp), [6.0, 0.0, 0.0, 2.0]);
}

#[test]
fn resampling_twice_as_fine_repeats_classes_and_interpolates_heights() {
    let source = Layer::new(1, 3, [0.0, 4.0, f64::NAN]);
    let resampled = |method| {
        with_warp(source.shape(), Shape::new(1, 7), (2.0, 0.0, (0.0, 0.0)), |warp| {
            let store = |value: f64| if value.is_nan() { -1.0 } else { value };
            let mut out = [0.0; 7];
            assert_eq!(resample(&source, warp, method, store, &mut out, Work::default()), Ok(1));
            out
        })
    };
    assert_eq!(resampled(Method::Nearest), [0.0, 0.0, 4.0, 4.0, -1.0, -1.0, -1.0]);
    assert_eq!(resampled(Method::Bilinear), [0.0, 1.0, 3.0, 4.0, -1.0, -1.0, -1.0]);
}
