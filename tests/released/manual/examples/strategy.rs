//! Units of three sizes follow flow fields to a flag, each through a gap that is wide enough.
//!
//! Run it with `cargo run -p wayfield --example strategy`.

use wayfield::{Cell, Field, Grid, Layer, Moves, Result, Rules, Source};

/// A wall with gaps of one, two and three cells, and a marsh.
const MAP: [&str; 12] = [
    ".........#..........",
    "....................",
    ".........#..........",
    ".........#..~~~.....",
    "............~~~.....",
    "............~~~.....",
    ".........#..........",
    ".........#..........",
    "....................",
    "....................",
    "....................",
    ".........#..........",
];
const LARGEST: usize = 3;

/// A square unit, which stands at its top left cell.
#[derive(Clone, Copy)]
struct Unit {
    name: &'static str,
    size: usize,
    at: Cell,
}

impl Unit {
    fn overlaps(self, other: Self) -> bool {
        let meet = |own: usize, its: usize| own < its + other.size && its < own + self.size;
        meet(self.at.row, other.at.row) && meet(self.at.col, other.at.col)
    }
}

/// Grids and fields that own their data are `'static`, so the game needs no lifetime.
struct Game {
    /// One grid for each size of unit, from 1. They share their layers.
    grids: Vec<Grid<'static>>,
    /// The flow field of each size, which all units of that size follow.
    fields: Vec<Field<'static>>,
    units: Vec<Unit>,
}

impl Game {
    fn new(map: &[&str], units: Vec<Unit>) -> Result<Self> {
        let cost = |tile| match tile {
            '#' => f32::INFINITY,
            '~' => 4.0,
            _ => 1.0,
        };
        let costs: Vec<f32> = map.concat().chars().map(cost).collect();
        let costs = Layer::new(map.len(), map[0].len(), costs);
        let grid = |size| {
            let rules = Rules::new().moves(Moves::Eight).footprint(size, size);
            Grid::builder().cost(costs.clone()).rules(rules).build()
        };
        let grids = (1..=LARGEST).map(grid).collect::<Result<_>>()?;
        Ok(Self { grids, fields: Vec::new(), units })
    }

    /// Sends all units to a flag. A unit arrives when any part of it stands there.
    fn rally(&mut self, flag: Cell) -> Result<()> {
        let field = |(grid, size): (&Grid<'static>, usize)| {
            let reach = |at: usize| at.saturating_sub(size - 1)..=at;
            let cells = reach(flag.row).flat_map(|row| reach(flag.col).map(move |col| (row, col)));
            grid.field_to([Source::area(cells)]).solve()
        };
        self.fields = self.grids.iter().zip(1..).map(field).collect::<Result<_>>()?;
        Ok(())
    }

    /// Puts up a wall. Each field is repaired only where its distances change.
    fn build(&mut self, cells: &[(usize, usize)]) -> Result<()> {
        for (grid, field) in self.grids.iter_mut().zip(&mut self.fields) {
            grid.set(cells.iter().copied()).passable(false).apply()?;
            field.update(grid)?;
        }
        Ok(())
    }

    /// Moves each unit by one step if there is room. Takes those that arrive off the map, and
    /// returns them.
    fn tick(&mut self) -> Result<Vec<Unit>> {
        for index in 0..self.units.len() {
            let unit = self.units[index];
            let is_taken = |at| {
                let mut all = self.units.iter().enumerate();
                all.any(|(other, &it)| other != index && it.overlaps(Unit { at, ..unit }))
            };
            if let Some(next) = self.fields[unit.size - 1].step(unit.at, is_taken)? {
                self.units[index].at = next;
            }
        }
        let has_arrived = |it: &mut Unit| self.fields[it.size - 1].distance(it.at) == Some(0.0);
        Ok(self.units.extract_if(.., has_arrived).collect())
    }
}

fn march() -> Result<Game> {
    let unit = |name, size, at: (usize, usize)| Unit { name, size, at: at.into() };
    let units = vec![
        unit("scout", 1, (0, 0)),
        unit("archer", 1, (2, 0)),
        unit("cart", 2, (0, 2)),
        unit("tower", 3, (3, 1)),
    ];
    let mut game = Game::new(&MAP, units)?;
    game.rally(Cell::new(1, 18))?;
    Ok(game)
}

fn main() -> Result<()> {
    let mut game = march()?;
    for tick in 1..=40 {
        if tick == 4 {
            game.build(&[(1, 9)])?;
            println!("tick {tick}: the narrow gap is walled up");
        }
        for unit in game.tick()? {
            println!("tick {tick}: the {} arrives", unit.name);
        }
    }
    Ok(())
}

#[test]
fn each_unit_takes_the_nearest_gap_that_it_fits_and_none_collide() -> Result<()> {
    let (mut game, mut gaps) = (march()?, std::collections::BTreeMap::new());
    for _ in 0..40 {
        game.tick()?;
        for (index, &unit) in game.units.iter().enumerate() {
            let Cell { row, col } = unit.at;
            assert!(MAP[row..][..unit.size].iter().all(|it| !it[col..][..unit.size].contains('#')));
            assert!(game.units[..index].iter().all(|other| !other.overlaps(unit)));
            if col == 9 {
                gaps.insert(unit.name, row);
            }
        }
    }
    assert!(game.units.is_empty());
    assert_eq!(Vec::from_iter(gaps), [("archer", 1), ("cart", 4), ("scout", 1), ("tower", 8)]);
    Ok(())
}

#[test]
fn a_new_wall_sends_the_scout_through_the_next_gap() -> Result<()> {
    let mut game = march()?;
    game.build(&[(1, 9)])?;
    let route = game.fields[0].route((0, 0))?.expect("two gaps are left");
    assert!(route.cells().contains(&Cell::new(4, 9)));
    Ok(())
}
