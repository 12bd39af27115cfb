//! How a slope changes the time of the cells that are crossed by bicycle.
//!
//! The rider keeps the power that the cell's speed `v₀` takes on level ground, so at the slope `s`
//!
//! ```text
//! drag v³ + weight (rolling + s) v = drag v₀³ + weight rolling v₀
//! ```
//!
//! and brakes at twice that speed. The constants are AccessMod's. Unlike a [pace](super::pace), this
//! is not in proportion to the cost. So a step is first priced as if those cells were level, and each
//! of them then adds what its slope changes.

use super::formula::{or_forbidden, slope};
use super::rules::Charge;

/// That of a rider of 80 kg and a bicycle of 15 kg, in newtons.
const WEIGHT: f64 = 9.8 * 95.0;
/// The coefficient of rolling resistance.
const ROLLING: f64 = 0.012;
/// Half the density of air at 20 °C and 500 m, in kg/m³, times a drag area of 0.445 m².
const DRAG: f64 = 0.5 * 1.1245 * 0.445;
/// The least time of a descent, as a share of that on level ground.
pub(super) const LEAST_FACTOR: f64 = 0.5;
/// The slowest case, where the root is the least factor and there is no drag, takes 7.
const NEWTON_STEPS: usize = 7;

/// The share of a step that is paid at its first cell, at its last, and at the two that it crosses.
pub(super) fn shares(charge: Charge, is_knight: bool) -> [f64; 4] {
    const THIRD: f64 = 1.0 / 3.0;
    match (charge, is_knight) {
        (Charge::Enter, false) => [0.0, 1.0, 0.0, 0.0],
        (Charge::Enter, true) => [0.0, THIRD, THIRD, THIRD],
        (Charge::Mean, false) => [0.5, 0.5, 0.0, 0.0],
        (Charge::Mean, true) => [0.25; 4],
    }
}

/// The `total` of a stretch, with what its slope changes for the `share` of it that lies in one cell.
/// That cell takes `cost` seconds a metre on level ground; give 0 if it is not crossed by bicycle.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
pub(super) fn with_slope(total: f64, (share, cost): (f64, f64), length: f64, rise: f64) -> f64 {
    let change = share * cost * length * (factor(cost, slope(length, rise)) - 1.0);
    or_forbidden(total + if cost == 0.0 { 0.0 } else { change })
}

/// What a slope multiplies the time by. In terms of that factor `u`, the balance is `u² (u − b) = a`,
/// where `a` is the air's share of the power on level ground, and `b` is what rolling and climbing
/// would take of it at that speed.
#[inline(always)]
fn factor(cost: f64, slope: f64) -> f64 {
    let at_least = |least: f64, value: f64| if value < least { least } else { value };
    let rolling_over_air = WEIGHT * ROLLING / DRAG * cost * cost;
    let a = 1.0 / (1.0 + rolling_over_air);
    // Below -4, the rider brakes whatever `a` is.
    let b = at_least(-4.0, (1.0 + slope * (1.0 / ROLLING)) / (1.0 + 1.0 / rolling_over_air));
    // This is above the root, where the cubic is convex, so Newton's steps fall straight to it.
    let mut u = at_least(1.0, a + b);
    for _ in 0..NEWTON_STEPS {
        u = at_least(LEAST_FACTOR, u - (u * u * (u - b) - a) / (u * (3.0 * u - 2.0 * b)));
    }
    u
}

#[cfg(test)]
mod tests {
    use super::{DRAG, LEAST_FACTOR, ROLLING, WEIGHT, factor};

    #[test]
    fn the_power_is_that_on_level_ground_unless_the_rider_brakes() {
        for level in (-60..40).map(|n| 1.2_f64.powi(n)) {
            for slope in (-2000..2000).map(|n| (f64::from(n) / 1000.0).powi(3)) {
                let power = |v: f64, slope: f64| DRAG * v * v * v + WEIGHT * (ROLLING + slope) * v;
                let (u, given) = (factor(1.0 / level, slope), power(level, 0.0));
                let needed = |error: f64| power(level / u * (1.0 + error), slope);
                assert!(needed(-4e-15) <= given, "{level} m/s at {slope}");
                assert!(needed(4e-15) >= given || u == LEAST_FACTOR, "{level} m/s at {slope}");
            }
        }
    }
}
