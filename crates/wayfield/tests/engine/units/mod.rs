//! Plans and crowds, held to the oracle's rules of many units.

mod crowds;
mod plans;

use wayfield::{Cell, Moves, Rules, Shape};
use wayfield_testkit::{Oracle, Rng, World, random_world_of, with_links};

/// A world under any of the rules that units take.
fn world_for_units(shape: Shape, rng: &mut Rng) -> World {
    let mut worlds = std::iter::repeat_with(|| random_world_of(shape, rng));
    let mut world = worlds.find(|world| world.rules.moves != Moves::Sixteen).unwrap();
    world.rules.footprint = None;
    if rng.u8(..3) == 0 { with_links(world, rng) } else { world }
}

/// The open cells, in a random order.
fn shuffled_cells(world: &World, oracle: &Oracle, rng: &mut Rng) -> Vec<Cell> {
    let mut cells: Vec<_> = world.cells().filter(|&cell| oracle.is_open(cell)).collect();
    rng.shuffle(&mut cells);
    cells
}

/// A drawn world, in which each small letter is a unit and its capital is its goal.
fn drawn(rows: &[&str], rules: Rules) -> (World, Vec<Cell>, Vec<Cell>) {
    let world = World::drawn(rows, rules);
    let find = |letter| Some(world.shape.cell(rows.concat().find::<char>(letter)?));
    let (starts, goals) = (('a'..).map_while(find).collect(), ('A'..).map_while(find).collect());
    (world, starts, goals)
}

#[test]
fn the_checker_finds_each_kind_of_clash() {
    let world = World::drawn(&["...", "..#"], Rules::new().moves(Moves::Eight));
    let check = |ticks: [[(usize, usize); 2]; 2]| {
        let [before, after] = ticks.map(|cells| cells.map(Cell::from));
        Oracle::new(&world).check_tick(&before, &after).err().unwrap_or_default()
    };
    assert_eq!(check([[(0, 0), (0, 1)], [(0, 1), (0, 2)]]), "");
    assert!(check([[(0, 0), (0, 2)], [(0, 1), (0, 1)]]).contains("meet"));
    assert!(check([[(0, 0), (0, 1)], [(0, 1), (0, 0)]]).contains("swap"));
    assert!(check([[(0, 0), (0, 1)], [(1, 1), (1, 0)]]).contains("cross"));
    assert!(check([[(0, 0), (1, 1)], [(0, 0), (0, 2)]]).contains("no move"));
}
