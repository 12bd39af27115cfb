"""The programs in examples/ do what they say, and print what the manual shows."""

import heapq
import re
import runpy
from itertools import pairwise, permutations
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

ROOT = Path(__file__).parents[2]
SHOWN = re.compile(r"^\$ python examples/(\w+\.py)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def run(name, run_name=None, root=ROOT):
    return runpy.run_path(str(root / "examples" / name), run_name=run_name)


@pytest.mark.parametrize("name", ["hex_range.py", "robot.py", "roguelike.py", "warehouse.py"])
@pytest.mark.parametrize("root", [ROOT, ROOT / "tests/released/manual"], ids=["now", "released"])
def test_a_program_prints_what_the_manual_shows(root, name, capsys):
    pages = "".join(page.read_text("utf-8") for page in root.glob("docs/*.md"))
    run(name, "__main__", root)
    assert capsys.readouterr().out == dict(SHOWN.findall(pages))[name]


@pytest.mark.parametrize("name", ["fleet.py", "horde.py"])
def test_a_program_of_many_units_prints_what_the_manual_shows(name, capsys):
    test_a_program_prints_what_the_manual_shows(ROOT, name, capsys)


def test_monsters_never_share_a_cell_and_all_close_in():
    program = run("roguelike.py")
    game, events = program["Game"](program["CELLAR"], program["CAVE"]), []
    for _ in range(20):
        events += game.turn()
        cells = [monster.cell for monster in game.monsters]
        assert len({*cells, game.player}) == len(cells) + 1
        assert all(game.tiles[cell] not in "#+" for cell in cells)
    assert events.count("goblin opens the door") == events.count("orc takes the stairs") == 1
    # The player stands in a corner, where only three can reach.
    assert [event.split()[1] for event in events[-4:]] == ["attacks"] * 3 + ["waits"]


def test_a_rat_waits_behind_a_closed_door():
    game = run("roguelike.py")["Game"]("@.+r #### >###", "<")
    assert game.turn() == ["rat waits"]
    game.open_door((0, 2))
    assert [game.turn() for _ in range(3)] == [["rat moves"], ["rat moves"], ["rat attacks"]]


def test_the_robot_drives_down_the_middle_to_a_frontier():
    program = run("robot.py")
    grid, waypoints = program["grid"], program["waypoints"]
    crate = tuple(program["route"].cells[len(program["route"].cells) // 4])
    assert np.hypot(*(program["detour"].cells - crate).T).min() * 0.05 > 0.25
    grid.set(crate, passable=True)
    frontiers = ndimage.binary_dilation(grid.unknown) & grid.open_cells()
    assert np.array_equal(program["frontiers"], frontiers)
    assert np.allclose(waypoints[0], (1.5, 1.5), atol=0.05)
    assert frontiers[grid.cell(x=waypoints[-1, 0], y=waypoints[-1, 1])]

    x, y = np.concatenate([np.linspace(a, b, 200) for a, b in pairwise(waypoints)]).T
    cells = tuple(grid.cell(x=x, y=y).T)
    walls = ~grid.layers()["passable"] & ~grid.unknown
    assert ndimage.distance_transform_edt(~walls, 0.05)[cells].min() > 0.25
    # The corridor's walls are at y = 5.5 and y = 7.95.
    in_corridor = y[(x > 4) & (x < 7)]
    assert len(in_corridor) and np.abs(in_corridor - 6.725).max() < 0.2


def drive(rows, stops, turn_cost):
    """The least cost of passing the stops in order, by Dijkstra over cell, heading and stop."""
    against = {(0, 1): "<", (0, -1): ">", (1, 0): "^", (-1, 0): "v"}
    tiles = {(row, col): it for row, line in enumerate(rows) for col, it in enumerate(line)}
    queue, seen = [(0, cell, (), 1) for cell in tiles if tiles[cell] == stops[0]], set()
    while True:
        cost, cell, heading, passed = heapq.heappop(queue)
        passed += tiles[cell] == stops[passed]
        if passed == len(stops):
            return cost
        if (cell, heading, passed) not in seen:
            seen.add((cell, heading, passed))
            for step, arrow in against.items():
                to = (cell[0] + step[0], cell[1] + step[1])
                if tiles[to] not in "#" + arrow and tiles[cell] != arrow:
                    turning = turn_cost * (heading not in ((), step))
                    heapq.heappush(queue, (cost + 1 + turning, to, step, passed))


def test_the_cart_takes_the_quickest_tour():
    program, rows = run("warehouse.py"), (ROOT / "examples/warehouse.txt").read_text().split()
    _, straightest, quickest = program["routes"].values()
    assert quickest.cost == min(drive(rows, ["D", *it, "P"], 3) for it in permutations("ABC"))
    # A turn that costs next to nothing only settles ties.
    cost = straightest.cost + (len(straightest.turns) - 2) / 1024
    assert cost == drive(rows, ["D", *program["picks"], "P"], 1 / 1024)
