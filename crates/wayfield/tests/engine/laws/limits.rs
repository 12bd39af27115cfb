//! A limit takes from a matrix just the costs that are above it, beside any other options.

use wayfield_testkit::pick;

use super::case::{Case, INF, Kind};
use super::for_seeds;

#[test]
fn a_matrix_with_a_limit_keeps_just_the_costs_within_it() {
    for_seeds(6, |rng, tally| {
        let case = Case { kind: Kind::Matrix, limit: INF, ..Case::random(rng) };
        let Some(all) = case.answers()? else { return Ok(()) };
        let costs = Vec::from_iter(all.iter().map(|answer| answer.total));
        let limit = pick(rng, &costs).min(1e6) * pick(rng, &[1.0, 1.0, 0.7, 1.5, -1.0]);
        let limited = Case { limit, ..case.clone() };
        let kept = limited.answers()?.ok_or("the limit is refused")?;
        for (cost, found) in costs.into_iter().zip(kept.iter().map(|answer| answer.total)) {
            let is_right = match found < INF {
                true => case.is_same(cost, found) && found <= limit + 2e-9 * limit.abs(),
                false => cost > limit,
            };
            if !is_right {
                return Err(format!("{cost} became {found}, in {limited:?}"));
            }
            if cost < INF {
                let search = if case.is_any_angle() { 2 } else { u8::from(case.turn_cost > 0.0) };
                tally.count((search, found < INF));
            }
        }
        Ok(())
    });
}
