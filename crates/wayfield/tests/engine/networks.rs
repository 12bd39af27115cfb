//! Networks and their mosaics, against whole fields of the oracle.

use std::collections::BTreeSet;

use wayfield::{Cell, Charge, Error, Join, Link, Moves, Network, Rules, Shape, Source};
use wayfield_testkit::{
    Oracle, Rng, Way, World, pick, plain_world_of, random_cell, random_world_of, seeds, with_links,
};

use crate::tunings;

const INF: f64 = f64::INFINITY;

fn is_close(one: f64, other: f64, scale: f64) -> bool {
    one == other || (one - other).abs() <= 1e-9 * (scale + one.min(other))
}

/// A world with places, and the oracle's fields from and to each.
struct Study<'w> {
    world: &'w World,
    oracle: Oracle<'w>,
    given: Vec<Source>,
    /// The open cells of each place, and whether it is an area.
    places: Vec<(Vec<Cell>, bool)>,
    from: Vec<Vec<f64>>,
    to: Vec<Vec<f64>>,
}

impl<'w> Study<'w> {
    fn random(world: &'w World, rng: &mut Rng) -> Self {
        let (oracle, shape) = (Oracle::new(world), world.shape);
        let (mut given, mut places) = (Vec::new(), Vec::new());
        for _ in 0..rng.usize(2..14) {
            let (corner, side) = (random_cell(shape, rng), pick(rng, &[1, 1, 2, 4, 9]));
            let square = (0..side * side)
                .map(|at| Cell::new(corner.row + at / side, corner.col + at % side));
            let mut cells: Vec<Cell> = square.filter(|&cell| shape.contains(cell)).collect();
            cells.extend((side > 1 && rng.u8(..8) == 0).then(|| random_cell(shape, rng)));
            given.push(if side == 1 { corner.into() } else { Source::area(cells.clone()) });
            cells.retain(|&cell| oracle.is_open(cell));
            places.push((cells, side > 1));
        }
        let [from, to] = [Way::From, Way::To].map(|way| {
            let seeds = |cells: &[Cell]| Vec::from_iter(cells.iter().map(|&cell| (cell, 0.0)));
            places.iter().map(|it| oracle.field(&seeds(&it.0), way, INF)).collect()
        });
        Self { world, oracle, given, places, from, to }
    }

    fn cost(&self, from: usize, to: usize) -> f64 {
        let at = |&cell| self.from[from][self.world.shape.index(cell)];
        self.places[to].0.iter().map(at).fold(INF, f64::min)
    }

    /// The pairs that some route joins.
    fn joined(&self, is_two_way: bool) -> Vec<(usize, usize)> {
        let count = self.places.len();
        let pairs = (0..count * count).map(|at| (at / count, at % count));
        pairs.filter(|&(a, b)| (a < b || a > b && !is_two_way) && self.cost(a, b) < INF).collect()
    }

    /// Each link has a true route of the least cost, and the groups are what the links connect.
    fn check_links(&self, network: &Network) {
        let mut groups = Vec::from_iter(0..self.places.len());
        for (route, &(from, to)) in network.routes().iter().zip(network.pairs()) {
            self.oracle.check_route(route);
            assert!(self.places[from].0.contains(&route.cells()[0]));
            assert!(self.places[to].0.contains(route.cells().last().unwrap()));
            assert!(is_close(route.cost(), self.cost(from, to), 0.0), "{from} to {to}");
            assert!(!network.is_two_way() || is_close(route.cost(), self.cost(to, from), 0.0));
            let (low, high) = (groups[from].min(groups[to]), groups[from].max(groups[to]));
            groups.iter_mut().filter(|it| **it == high).for_each(|it| *it = low);
        }
        assert!(network.pairs().is_sorted_by(|a, b| a < b));
        assert_eq!(network.groups().iter().map(Vec::len).sum::<usize>(), groups.len());
        assert_eq!(network.groups().len(), BTreeSet::from_iter(&groups).len());
        assert!(network.groups().iter().all(|all| all.iter().all(|&it| groups[it] == all[0])));
    }

    fn check_mosaic(&self, network: &Network, within: f64) {
        let mosaic = network.mosaic().within(within).threads(3).solve().unwrap();
        let scale = network.costs().iter().copied().fold(0.0, f64::max);
        for (at, &found) in mosaic.iter().enumerate() {
            let links = network.pairs().iter().zip(network.costs());
            let detours = links.map(|(&(a, b), cost)| self.from[a][at] + self.to[b][at] - cost);
            let right = detours.fold(INF, f64::min).max(0.0);
            let is_right = match right {
                _ if within < INF && is_close(right, within, scale) && found == INF => true,
                _ if right > within && !is_close(right, within, scale) => found == INF,
                _ => found.is_finite() == right.is_finite() && is_close(found, right, scale),
            };
            assert!(is_right, "within {within}, cell {at} has {found}, not {right}");
        }
    }

    /// The cost of the cheapest forest, by Kruskal's algorithm on all pairs.
    fn least_forest(&self) -> f64 {
        let (mut pairs, mut groups) = (self.joined(true), Vec::from_iter(0..self.places.len()));
        pairs.sort_by(|a, b| self.cost(a.0, a.1).total_cmp(&self.cost(b.0, b.1)));
        let mut join = |&(a, b): &(usize, usize)| {
            let (one, other) = (groups[a], groups[b]);
            groups.iter_mut().filter(|it| **it == other).for_each(|it| *it = one);
            if one == other { 0.0 } else { self.cost(a, b) }
        };
        pairs.iter().map(&mut join).sum()
    }

    /// Links join just the places whose catchments touch, but for routes through a third area.
    fn check_neighbours(&self, network: &Network, all: &Network) {
        let (shape, grid) = (self.world.shape, self.world.grid());
        let areas = self.places.iter().map(|it| Source::area(it.0.clone()));
        let field = grid.field_from(areas).solve().unwrap();
        let label = |cell| usize::try_from(field.nearest().unwrap()[shape.index(cell)]).ok();
        let mut touch = BTreeSet::new();
        for cell in self.world.cells().filter(|&cell| label(cell).is_some()) {
            let own = self.places.iter().enumerate().filter(|it| it.1.0.contains(&cell));
            let beside = self.oracle.steps(cell).into_iter().filter(|it| it.1 < INF);
            for other in beside.filter_map(|it| label(it.0)).chain(own.map(|it| it.0)) {
                touch.extend([(label(cell).unwrap(), other), (other, label(cell).unwrap())]);
            }
        }
        assert!(network.pairs().iter().all(|pair| touch.contains(pair)));
        let areas_at = |cell: Cell| {
            self.places.iter().enumerate().filter(move |it| it.1.1 && it.1.0.contains(&cell))
        };
        for (&(a, b), route) in all.pairs().iter().zip(all.routes()) {
            let is_foreign =
                |&cell: &Cell| ![a, b].iter().any(|&it| self.places[it].0.contains(&cell));
            if let Ok(at) = network.pairs().binary_search(&(a, b)) {
                let mut cells = network.routes()[at].cells().iter().filter(|it| is_foreign(it));
                assert!(cells.all(|&cell| areas_at(cell).count() == 0), "{a} to {b}");
            } else if touch.contains(&(a, b)) {
                let through = |at: usize| self.from[a][at] + self.to[b][at];
                let mut cells = self.world.cells().filter(|&it| areas_at(it).count() > 0);
                assert!(
                    cells.any(|it| is_foreign(&it)
                        && is_close(through(shape.index(it)), route.cost(), 0.0))
                );
            }
        }
    }

    /// Each place has links as cheap as its `keep` cheapest, and no link is there for neither end.
    fn check_kept(&self, network: &Network, keep: usize, limit: f64) {
        let is_two_way = network.is_two_way();
        let costs_of = |pairs: &[(usize, usize)], place| {
            let own = pairs.iter().filter(|it| it.0 == place || is_two_way && it.1 == place);
            let mut costs =
                Vec::from_iter(own.map(|it| self.cost(it.0, it.1)).filter(|&it| it <= limit));
            costs.sort_by(f64::total_cmp);
            costs.truncate(keep);
            costs
        };
        let (all, mut dearest) = (self.joined(is_two_way), Vec::new());
        for place in 0..self.places.len() {
            let (found, right) = (costs_of(network.pairs(), place), costs_of(&all, place));
            assert_eq!(found.len(), right.len(), "place {place}");
            assert!(found.iter().zip(&right).all(|(&a, &b)| is_close(a, b, 0.0)), "place {place}");
            dearest.push(right.last().map_or(-1.0, |it| it * (1.0 + 1e-9)));
        }
        let mut links = network.pairs().iter().zip(network.costs());
        assert!(
            links.all(|(it, &cost)| cost <= dearest[it.0] || is_two_way && cost <= dearest[it.1])
        );
    }
}

/// Tries a study of each world that `make` draws. It counts those with two-way steps.
fn check_worlds(count: u64, make: impl Fn(&mut Rng) -> World) {
    let mut two_way = 0;
    for seed in seeds(count) {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let world = make(rng);
        let study = Study::random(&world, rng);
        let tuning = pick(rng, &tunings::for_fields(seed)).1;
        let grid = world.builder().tuning(tuning).build().unwrap();
        let query = || grid.network(&study.given).threads(3);

        let all = query().join(Join::All).solve().unwrap();
        assert_eq!(all.pairs(), study.joined(all.is_two_way()));
        let neighbours = query().solve().unwrap();
        study.check_neighbours(&neighbours, &all);
        let typical = neighbours.costs().get(neighbours.costs().len() / 2).map_or(1.0, |&it| it);
        let (keep, limit) = (rng.usize(1..4), pick(rng, &[INF, 1.234_567 * typical]));
        let kept = query().join(Join::All).keep(keep).limit(limit).solve().unwrap();
        study.check_kept(&kept, keep, limit);
        let near = query().join(Join::All).limit(limit).solve().unwrap();
        study.check_kept(&near, usize::MAX, limit);
        let mut networks = vec![neighbours, kept, near];
        match query().join(Join::Tree).solve() {
            Ok(tree) if all.is_two_way() => {
                assert!(is_close(tree.costs().iter().sum(), study.least_forest(), 0.0));
                assert_eq!(tree.groups(), all.groups());
                assert_eq!(tree.pairs().len() + tree.groups().len(), study.places.len());
                networks.push(tree);
                two_way += 1;
            }
            Err(Error::BadRule { rule: "join", .. }) if !all.is_two_way() => {}
            other => panic!("{other:?}"),
        }
        for network in &networks {
            study.check_links(network);
            study.check_mosaic(network, pick(rng, &[INF, INF, 0.0, 0.2 * typical, 2.0 * typical]));
        }
    }
    assert!((1..seeds(count).end).contains(&two_way), "{two_way} worlds had two-way steps");
}

#[test]
fn networks_under_any_rules_agree_with_the_oracle() {
    check_worlds(400, |rng| {
        let world = random_world_of(Shape::new(rng.usize(1..30), rng.usize(2..30)), rng);
        if rng.u8(..4) == 0 { with_links(world, rng) } else { world }
    });
}

#[test]
fn networks_over_many_tiles_agree_with_the_oracle() {
    check_worlds(24, |rng| {
        let long = rng.usize(250..500);
        let shape = pick(rng, &[Shape::new(long, 70), Shape::new(40, long), Shape::new(170, 190)]);
        let mut world = plain_world_of(shape, rng);
        world.rules.charge = pick(rng, &[Charge::Mean, Charge::Enter]);
        if rng.u8(..4) == 0 {
            world = with_links(world, rng);
            let back: Vec<_> = world.links.iter().map(|link| link.reversed()).collect();
            world.links.extend(back.into_iter().filter(|_| world.rules.charge == Charge::Mean));
        }
        world
    });
}

#[test]
fn a_link_through_a_third_area_is_left_out_only_under_neighbours() {
    // The catchments of the two points touch below the wall, but their best route passes the area.
    let world = World::drawn(&["A.B.C", ".###.", "....."], Rules::new());
    let (grid, places) = (world.grid(), [(0, 0).into(), Source::area([(0, 2)]), (0, 4).into()]);
    assert_eq!(grid.network(&places).solve().unwrap().pairs(), [(0, 1), (1, 2)]);
    assert_eq!(grid.network(&places).join(Join::All).solve().unwrap().costs(), [2.0, 4.0, 2.0]);
}

#[test]
fn links_that_differ_only_in_length_are_two_way() {
    let mut world = World::drawn(&[".#."], Rules::new());
    let there = Link::new((0, 0), (0, 2), 5.0);
    world.links = vec![there.with_length(2.0), there.reversed().with_length(3.0)];
    let network = world.grid().network([(0, 0), (0, 2)]).join(Join::Tree).solve().unwrap();
    assert_eq!(network.costs(), [5.0]);
}

#[test]
fn what_a_network_cannot_honour_is_refused_by_name() {
    let rule = |error: Option<Error>| match error {
        Some(Error::BadRule { rule, .. }) => rule,
        other => panic!("{other:?}"),
    };
    let [steps, lines] =
        [Moves::Four, Moves::Any].map(|it| World::drawn(&["..."], Rules::new().moves(it)).grid());
    let query = || steps.network([(0, 0), (0, 2)]);
    assert_eq!(rule(lines.network([(0, 0), (0, 2)]).solve().err()), "moves");
    assert_eq!(rule(query().keep(0).solve().err()), "keep");
    assert_eq!(rule(query().limit(f64::NAN).solve().err()), "limit");
    assert_eq!(rule(query().solve().unwrap().mosaic().within(-1.0).solve().err()), "within");
}
