//! The pairs of places that a network may link, and the choices among them.

use crate::base::{Result, UnionFind, collect, filled, sort_by};

/// Two places, by their numbers. Where steps are two-way, `from` is the lower.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub from: usize,
    pub to: usize,
    /// The route between them costs no more than this.
    pub bound: f64,
}

impl Pair {
    /// The pair of two places between which steps are two-way.
    pub fn unordered(one: usize, other: usize, bound: f64) -> Self {
        Self { from: one.min(other), to: one.max(other), bound }
    }

    pub fn ends(&self) -> (usize, usize) {
        (self.from, self.to)
    }
}

/// Every pair of so many `places`.
pub(super) fn all_pairs(places: usize, is_two_way: bool) -> Result<Vec<Pair>> {
    let from_one = |from| {
        let others = (if is_two_way { from } else { 0 }..places).filter(move |&to| to != from);
        others.map(move |to| Pair { from, to, bound: f64::INFINITY })
    };
    collect((0..places).flat_map(from_one))
}

/// The cheapest of `pairs` that join all the places that they can, by Kruskal's algorithm.
pub(super) fn spanning_tree(mut pairs: Vec<Pair>, places: usize) -> Result<Vec<Pair>> {
    sort_by(&mut pairs, |a, b| a.bound.total_cmp(&b.bound).then(a.ends().cmp(&b.ends())));
    let mut sets = UnionFind::of(places)?;
    pairs.retain(|pair| sets.join(pair.from, pair.to));
    Ok(pairs)
}

/// For each of the sorted `pairs`, whether it is among the `keep` cheapest that lead out of some
/// place. A tie goes to the place of the lower number.
pub(super) fn cheapest_of_each(
    pairs: &[Pair],
    (places, is_two_way): (usize, bool),
    keep: usize,
) -> Result<Vec<bool>> {
    let mut order = collect(0..pairs.len())?;
    sort_by(&mut order, |&a, &b| pairs[a].bound.total_cmp(&pairs[b].bound).then(a.cmp(&b)));
    let (mut counts, mut is_kept) = (filled(0, places)?, filled(false, pairs.len())?);
    for at in order {
        for &place in &[pairs[at].from, pairs[at].to][..1 + usize::from(is_two_way)] {
            counts[place] += 1;
            is_kept[at] |= counts[place] <= keep;
        }
    }
    Ok(is_kept)
}
