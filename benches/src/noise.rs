//! Smooth random surfaces.

use fastrand::Rng;

/// Noise in 0..1 whose spectrum falls as frequency to the power of `-slope`: a sum of lattices of
/// random values, each twice as coarse as the last.
pub fn fractal(side: usize, slope: f32, rng: &mut Rng) -> Vec<f32> {
    let mut surface = vec![0.0; side * side];
    for spacing in (0..side.ilog2()).map(|octave| 1_usize << octave) {
        let amplitude = (spacing as f32).powf(slope - 1.0);
        let knots = side / spacing + 3;
        let (down, across) = (rng.usize(..spacing), rng.usize(..spacing));
        let between = |position: usize| (position % spacing) as f32 / spacing as f32;
        let mut line = || -> Vec<f32> {
            let knots: Vec<f32> = (0..knots).map(|_| amplitude * (rng.f32() - rng.f32())).collect();
            let at = |col: usize| mix(knots[col / spacing], knots[col / spacing + 1], between(col));
            (across..across + side).map(at).collect()
        };
        let (mut above, mut below) = (line(), line());
        for (row, values) in (down..).zip(surface.chunks_mut(side)) {
            if row % spacing == 0 {
                above = std::mem::replace(&mut below, line());
            }
            let share = between(row);
            for ((value, &above), &below) in values.iter_mut().zip(&above).zip(&below) {
                *value += mix(above, below, share);
            }
        }
    }
    let least = surface.iter().copied().fold(f32::INFINITY, f32::min);
    let most = surface.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    surface.iter_mut().for_each(|value| *value = (*value - least) / (most - least));
    surface
}

fn mix(a: f32, b: f32, share: f32) -> f32 {
    a + (b - a) * share
}

/// White noise under three box blurs each way, which is close to a Gaussian blur of 8 cells.
pub fn blurred(side: usize, rng: &mut Rng) -> Vec<f32> {
    const WIDTH: usize = 16;
    let mut surface: Vec<f32> = (0..side * side).map(|_| rng.f32() - 0.5).collect();
    for stride in [1, side, 1, side, 1, side] {
        for reach in (0..WIDTH.ilog2()).map(|power| (stride << power) % (side * side)) {
            let start = surface[..reach].to_vec();
            for at in 0..surface.len() {
                let past = (at + reach).checked_sub(surface.len());
                surface[at] += past.map_or_else(|| surface[at + reach], |past| start[past]);
            }
        }
    }
    surface
}

/// The value that `share` of `values` lie below, judged from an even sample.
pub fn quantile(values: impl ExactSizeIterator<Item = f32>, share: f32) -> f32 {
    let stride = (values.len() / 100_000) | 1;
    let mut sample: Vec<f32> = values.step_by(stride).collect();
    let rank = (sample.len() as f32 * share) as usize;
    *sample.select_nth_unstable_by(rank, f32::total_cmp).1
}
