//! Laws that hold between queries, where no oracle looks: over random rules, queries and options.

mod case;
mod every_query_ends;
mod limits;
mod more_freedom;
mod options_that_do_not_bind;
mod overlays;

use std::collections::BTreeMap;

use wayfield::Moves;
use wayfield_testkit::{Rng, seeds};

/// The moves that the laws are tried with.
const MOVES: &[Moves] = &[Moves::Four, Moves::Eight, Moves::Sixteen, Moves::Any];

/// How many cases of each sort a law has really checked.
#[derive(Default)]
struct Tally(BTreeMap<String, u64>);

impl Tally {
    fn count(&mut self, sort: impl std::fmt::Debug) {
        *self.0.entry(format!("{sort:?}")).or_default() += 1;
    }
}

/// Tries a `law` with each seed. It must count so many `sorts` of case, each for at least one seed
/// in a hundred.
fn for_seeds(sorts: usize, law: impl Fn(&mut Rng, &mut Tally) -> Result<(), String>) {
    let (seeds, mut tally, mut failed) = (seeds(1200), Tally::default(), Vec::new());
    for seed in seeds.clone() {
        let run = std::panic::AssertUnwindSafe(|| law(&mut Rng::with_seed(seed), &mut tally));
        if let Err(why) = std::panic::catch_unwind(run).unwrap_or(Err("a panic".into())) {
            failed.push(seed);
            if failed.len() <= 5 {
                println!("seed {seed}: {why}\n");
            }
        }
    }
    assert!(failed.is_empty(), "the law fails for the seeds {failed:?}");
    let common = tally.0.values().filter(|&&count| count >= seeds.end / 100);
    assert_eq!(common.count(), sorts, "{:?}", tally.0);
}
