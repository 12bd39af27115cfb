"""Threads, signals, forks and pickles."""

import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from drawing import drawn
from numpy.testing import assert_array_equal

from wayfield import Grid

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and interval timers")


def friction(side, **rules):
    return Grid(cost=np.random.default_rng(3).uniform(1, 9, (side, side)), **rules)


def test_threads_share_a_grid_and_a_field():
    grid, sources = friction(200, moves=8), [(at, 2 * at) for at in range(16)]
    expected = [grid.field_from(source).distance for source in sources]
    shared = grid.field_to(sources)
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(
            list(pool.map(lambda at: grid.field_from(at).distance, sources)), expected
        )
        nearest = list(pool.map(lambda _: shared.nearest, range(4)))
    assert_array_equal(nearest, [grid.field_to(sources).nearest] * 4)


def test_python_runs_while_a_search_does():
    grid, out = friction(1500, moves=16), np.zeros((1500, 1500))

    def states_seen():
        search = threading.Thread(target=lambda: grid.field_from((0, 0), out=out, threads=1))
        search.start()
        states = set()
        while search.is_alive():
            states.add(int(np.isinf(out.diagonal()).sum()))
        return len(states)

    # Had the search held the GIL but for its checks for signals, few states would be seen. A busy
    # machine may show few too, but not every time.
    assert any(states_seen() > 20 for _ in range(30))


@needs_posix
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("query", ["field", "matrix", "routes"])
def test_ctrl_c_stops_a_search_and_the_grid_still_works(query, threads):
    side = 4000
    grid = Grid(height=np.zeros((side, side), np.uint8), walk="tobler", moves=16, copy=False)
    out, far = np.zeros((side, side)), [(side - 1, side - 1 - at) for at in range(2000)]
    search = {
        "field": lambda: grid.field_from((0, 0), out=out, threads=threads),
        # These two would take many minutes.
        "matrix": lambda: grid.matrix(far, [(at, 0) for at in range(2000)], threads=threads),
        "routes": lambda: grid.routes(far, [(at, 0) for at in range(2000)], threads=threads),
    }[query]
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            search()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert not 0 < out[-1, -1] < np.inf
    assert grid.route((0, 0), (0, 1)).cost == pytest.approx(0.71475, abs=1e-5)


def far_corner(grid):
    return grid.field_from((0, 0), threads=2).distance[-1, -1], grid.route((0, 0), (9, 9))


@needs_posix
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_that_is_forked_after_threads_have_run():
    grid = friction(800)
    distance, route = far_corner(grid)
    grid.routes([(0, 0)] * 8, (50, 50), threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found, sent = pool.apply_async(far_corner, [grid]).get(timeout=120)
    assert found == distance
    assert_array_equal(sent.cells, route.cells)


@pytest.mark.parametrize("protocol", [2, 5])
@pytest.mark.parametrize("spacing", [2, (2, 3), [(1, 1 + row / 7) for row in range(12)]])
def test_a_pickled_grid_keeps_its_layers_and_rules(spacing, protocol):
    rng = np.random.default_rng(4)
    layers = {
        "passable": rng.random((12, 9)) > 0.1,
        "cost": np.ma.masked_equal(rng.integers(1, 20, (12, 9), np.uint8), 7),
        "height": rng.random((12, 9), np.float32),
    }
    rules = {"moves": 16, "corners": "cut", "wrap": "x", "charge": "mean", "max_drop": 0.8}
    grid = Grid(**layers, **rules, walk="langmuir", spacing=spacing, copy=False)
    again = pickle.loads(pickle.dumps(grid, protocol))
    sources = np.eye(12, 9, dtype=bool)
    assert again.rules == grid.rules
    assert_array_equal(again.field_to(sources), grid.field_to(sources))
    assert_array_equal(
        Grid(**grid.layers(), **grid.rules).field_to(sources), grid.field_to(sources)
    )


def test_results_pickle():
    grid = drawn("#...#.")
    field = grid.field_to([(0, 0), (0, 3)], start=[0, 1], snap=1, limit=5, dtype=np.uint32)
    again = pickle.loads(pickle.dumps(field))
    assert (repr(again), again.snapped) == (repr(field), field.snapped)
    assert_array_equal(again.distance, field.distance)
    assert_array_equal(again.nearest, field.nearest)

    route = pickle.loads(pickle.dumps(field.route((0, 2))))
    assert (route.cells.tolist(), route.cost, route.arrived) == ([[0, 2], [0, 1]], 1, True)
    with pytest.raises(ValueError, match="before pickling"):
        route.save("route.json")

    corridor = grid.corridor((0, 1), (0, 2))
    assert_array_equal(pickle.loads(pickle.dumps(corridor)), corridor)


def test_changing_borrowed_arrays_never_crashes_or_hangs():
    script = Path(__file__).with_name("meddle.py")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    assert int(done.stdout) > 100
