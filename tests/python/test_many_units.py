"""Plans and crowds. The engine's own tests hold them to the rules on random grids."""

import json
import os
import pickle
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from drawing import drawn, open_grid
from PIL import Image

import wayfield

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benches/units/plans.py"))
PASSING = "###.### / .......", [(1, 0), (1, 6)], [(1, 5), (1, 1)]


def passing(**options):
    return drawn(PASSING[0]).plan(*PASSING[1:], **options)


def test_a_plan_keeps_the_rules_and_is_the_same_each_time():
    plan = passing()
    BENCHMARK["check"](BENCHMARK["Task"]("", drawn(PASSING[0]).open_cells(), *PASSING[1:]), plan)
    assert plan.cells.shape == (2, plan.ticks + 1, 2)
    assert (plan.cost, plan.lower_bound) == (plan.arrivals.sum(), 10)
    assert np.array_equal(plan.cells, passing(threads=1).cells)


@pytest.mark.skipif("WAYFIELD_DATA" not in os.environ, reason="needs WAYFIELD_DATA")
@pytest.mark.parametrize(("source", "units"), [("RANDOM", 400), ("WAREHOUSE", 500)])
def test_plans_on_real_maps_keep_the_rules(source, units):
    task = BENCHMARK["load"](BENCHMARK[source], units)
    grid = wayfield.Grid(task.passable)
    first, better = (grid.plan(task.starts, task.goals, improve) for improve in (0, 0.3))
    BENCHMARK["check"](task, first)
    BENCHMARK["check"](task, better)
    assert first.lower_bound <= better.cost < first.cost


def test_no_plan_is_none_and_no_units_is_a_plan():
    assert drawn("...").plan([(0, 0), (0, 2)], [(0, 2), (0, 0)]) is None
    assert drawn("...").plan([], []).cells.shape == (0, 1, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory as Linux gives it")
def test_a_hopeless_search_times_out_in_bounded_memory():
    # Two units cannot pass in a corridor of their own. Each state of the 2,000 others takes 16 kB.
    code = """
import numpy as np, wayfield
passable = np.ones((52, 50), bool)
passable[1] = False
cells = np.argwhere(passable)[50:2050].tolist()
starts, goals = [[0, 0], [0, 9], *cells], [[0, 9], [0, 0], *cells[::-1]]
try:
    wayfield.Grid(passable).plan(starts, goals, timeout=3)
except TimeoutError:
    print(next(it.split()[1] for it in open("/proc/self/status") if it.startswith("VmHWM")))
"""
    assert int(subprocess.check_output([sys.executable, "-c", code])) < 250_000


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda it: it.plan([(0, 0)] * 2, [(0, 1), (0, 2)]),
            r"unit 1 starts at \(0, 0\), as unit 0",
        ),
        (lambda it: it.plan((0, 0), (0, 4)), "unit 0 has its goal at .* cannot reach"),
        (lambda it: it.plan((0, 0), [(0, 1), (0, 2)]), "as many as the starts"),
        (lambda it: it.plan((0, 0), (0, 1), improve=-1), "improve must be"),
        (lambda it: it.plan((0, 0), (0, 1), timeout=0), "timeout must be"),
        (lambda it: it.plan((0, 0), (0, 1), seed=-1), "seed must be"),
        (lambda it: it.crowd([(0, 0), (0, 3)], (0, 1)), "unit 1 starts at .* is blocked"),
        (lambda it: it.crowd((0, 0), [(0, 1), (0, 2)]), "in a list of their own"),
        (lambda it: it.crowd((0, 0), it.replace().field_to((0, 1))), "crowd's own grid"),
        (lambda it: it.crowd((0, 0), it.field_to((0, 2), avoid=(0, 1))), "avoid or stop_at"),
        (lambda it: it.crowd((0, 0), (0, 1)).remove(1), "unit 1 is not in the crowd"),
        (lambda it: it.crowd((0, 0), (0, 1)).remove([True, False]), r"needs shape \(1,\)"),
        (lambda it: it.crowd((0, 0), (0, 1)).set_goal(-1, (0, 1)), "numbers from 0"),
        (lambda it: it.replace(moves="any").crowd((0, 0), (0, 1)), "moves must be 4 or 8"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(drawn("...#."))


def test_files_and_pickles_hold_the_same_cells(tmp_path):
    grid = drawn(PASSING[0], transform=(0.5, 0, -3, 0, 0.5, 7))
    starts = {"name": ["Ada", "Bo, Jr"], "row": [1, 1], "col": [0, 6]}
    plan = grid.plan(starts, PASSING[2])
    grid.set((1, 3), passable=False)
    copy = pickle.loads(pickle.dumps(plan))
    assert np.array_equal(copy.cells, plan.cells) and repr(copy) == repr(plan)

    copy.save(tmp_path / "plan.csv")
    table = pd.read_csv(tmp_path / "plan.csv")
    assert list(table.unit.unique()) == starts["name"]
    assert np.array_equal(table[["row", "col"]], plan.cells.reshape(-1, 2))
    assert np.array_equal(table[["x", "y"]], grid.xy(plan.cells.reshape(-1, 2)))

    plan.save(tmp_path / "plan.json")
    saved = json.loads((tmp_path / "plan.json").read_text())
    assert [unit["cells"] for unit in saved["units"]] == plan.cells.tolist()
    assert [unit["arrival"] for unit in saved["units"]] == plan.arrivals.tolist()
    assert (saved["cost"], saved["lower_bound"]) == (plan.cost, plan.lower_bound)
    with pytest.raises(ValueError, match=r"use one of \.csv \.json \.txt \.png"):
        plan.save(tmp_path / "plan.tif")


def test_a_picture_is_animated_from_the_starts_to_the_goals(tmp_path):
    def frames(start, goal):
        drawn("...").plan(start, goal).save(tmp_path / "plan.png")
        with Image.open(tmp_path / "plan.png") as picture:
            # The map is the top 32 rows, under a margin of 12.
            on_map = lambda: np.array(picture.convert("RGB"))[12:44]  # noqa: E731
            return [picture.seek(at) or on_map() for at in range(picture.n_frames)]

    moving, resting = frames((0, 0), (0, 2)), frames((0, 2), (0, 2))
    assert len({frame.tobytes() for frame in moving}) == len(moving) == 7
    assert len(resting) == 1 and np.array_equal(moving[-1], resting[0])


def test_a_goal_is_any_places_or_a_field():
    grid = open_grid(3, 5)
    edge = np.indices(grid.shape)[1] == 4
    cells = [(0, 0), (1, 0), (2, 0)]
    for goals in [
        edge,
        edge.tolist(),
        grid.field_to(edge),
        [np.argwhere(edge)],
        np.argwhere(edge),
        [(0, 4), edge, "cell:2,4"],
        ((row, 4) for row in range(3)),
    ]:
        crowd = grid.crowd(cells, goals)
        assert [crowd.step() for _ in range(4)][-1].tolist() == np.argwhere(edge).tolist()
        assert crowd.arrived.all()


def test_a_crowd_follows_its_grid_and_takes_new_units_and_goals():
    grid = drawn("..#.")
    crowd = grid.crowd((0, 0), (0, 3))
    assert crowd.step().tolist() == [[0, 0]]
    grid.set((0, 2), passable=True)
    assert [crowd.step()[0, 1] for _ in range(4)] == [1, 2, 3, 3]
    crowd.add((0, 0), (0, 1))
    assert crowd.arrived.tolist() == [True, False]
    crowd.set_goal(0, [(0, 0), (0, 2)])
    assert crowd.step().tolist() == [[0, 2], [0, 1]]
    crowd.remove([0])
    assert (len(crowd), crowd.cells.tolist()) == (1, [[0, 1]])


def test_threads_may_share_a_crowd():
    crowd = open_grid(1, 300).crowd((0, 0), (0, 299))
    with ThreadPoolExecutor(4) as pool:
        cols = pool.map(lambda _: crowd.step()[0, 1], range(200))
    assert sorted(cols) == list(range(1, 201))


def test_units_of_one_name_stay_apart_in_a_table(tmp_path):
    starts = {"row": [0, 1], "col": [0, 0], "name": ["Ada", "Ada"]}
    wayfield.Grid(np.ones((2, 2), bool)).plan(starts, [(0, 1), (1, 1)]).save(tmp_path / "p.csv")
    assert pd.read_csv(tmp_path / "p.csv").unit.unique().tolist() == ["Ada (0)", "Ada (1)"]


def test_a_unit_leaves_a_wall_though_its_goal_is_cut_off():
    grid = wayfield.Grid(np.ones((3, 3), bool))
    crowd = grid.crowd([(1, 1)], (0, 0))
    grid.set([(1, 1), (0, 1), (1, 0)], passable=False)
    first = crowd.step().tolist()
    assert first in ([[1, 2]], [[2, 1]])
    assert crowd.step().tolist() == first
