//! The cost of a short piece of a straight line, which has one slope and meets one current.
//!
//! It is the arithmetic of a step, for a displacement that need not be a step's.

use super::current::EastNorth;
use super::formula::or_forbidden;
use super::grid_graph::Graph;
use super::pace::{Pace, SlopePace};
use super::rules::Walk;
use super::{current, formula};
use crate::tile::Lane;

/// A piece of a line, in the direction of travel.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    pub length: f64,
    pub rise: f64,
    /// Its unit vector on the map.
    pub course: EastNorth,
    pub current: EastNorth,
    /// The mean cost of its cells, and the part of that from cells that are crossed on foot.
    pub charge: f64,
    pub on_foot: f64,
}

#[inline(always)]
fn walking(walk: Walk, piece: Piece) -> f64 {
    or_forbidden(piece.charge * formula::seconds(walk, piece.length, piece.rise))
}

impl Graph<'_> {
    /// Sets each of `costs` to that of `piece(index)`, which is infinite if that is forbidden.
    /// Each pace has a loop of its own, so that the loops vectorise.
    #[inline(always)]
    pub(super) fn price_pieces<const N: usize>(
        &self,
        costs: &mut [f64; N],
        piece: impl Fn(usize) -> Piece,
    ) {
        macro_rules! each {
            ($it:ident => $cost:expr) => {
                for (at, cost) in costs.iter_mut().enumerate() {
                    let $it = piece(at);
                    *cost = $cost;
                }
            };
        }

        match &self.pace {
            Pace::Even(speed) => each!(it => or_forbidden(it.charge * (it.length / speed))),
            Pace::Current(speed) => {
                each!(it => or_forbidden(it.charge * current::seconds(*speed, it.length, it.course, it.current)))
            }
            Pace::Slope(SlopePace::Walk(Walk::Tobler)) => each!(it => walking(Walk::Tobler, it)),
            Pace::Slope(SlopePace::Walk(Walk::Langmuir)) => {
                each!(it => walking(Walk::Langmuir, it))
            }
            Pace::Slope(table @ SlopePace::Table(_)) => {
                each!(it => table.cost(it.charge, it.length, it.rise))
            }
            Pace::Slope(SlopePace::OnFoot) => each!(it => {
                let exponent = formula::on_foot_exponent(it.length, it.rise);
                formula::on_foot(it.on_foot, it.length, exponent) + or_forbidden((it.charge - it.on_foot) * it.length)
            }),
        }
        if self.limits.limits_slope() {
            for (at, cost) in costs.iter_mut().enumerate() {
                *cost = cost.only_if(self.limits.allows_slope(piece(at).rise, piece(at).length));
            }
        }
    }

    /// The cost of one piece, which is infinite if it is forbidden.
    pub(super) fn price_piece(&self, piece: Piece) -> f64 {
        let mut cost = [0.0];
        self.price_pieces(&mut cost, |_| piece);
        cost[0]
    }

    /// The slopes at which the pace bends sharply, so that fast routes tend to follow them. Lines in
    /// fixed directions would miss them. There are at most two.
    pub(super) fn favoured_slopes(&self) -> impl Iterator<Item = f64> {
        let (listed, fastest) = match &self.pace {
            Pace::Slope(SlopePace::Walk(walk)) => (formula::favoured_slopes(*walk), None),
            Pace::Slope(SlopePace::OnFoot) => (formula::favoured_slopes(Walk::Tobler), None),
            Pace::Slope(SlopePace::Table(table)) => {
                (&[][..], table.rows().max_by(|a, b| a.1.total_cmp(&b.1)))
            }
            Pace::Even(_) | Pace::Current(_) => (&[][..], None),
        };
        listed.iter().copied().chain(fastest.map(|row| row.0))
    }
}
