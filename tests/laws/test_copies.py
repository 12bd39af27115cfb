"""A copy of a result has the same cells and numbers: a pickle, a deep copy and saved JSON."""

import copy
import json
import os
import pickle
import random
from collections import Counter

import numpy as np
import pytest

import wayfield

SEEDS = int(os.environ.get("WAYFIELD_SEEDS", "600"))
KINDS = ["grid", "field", "updated", "route", "routes", "field route", "corridor", "network"]
FACTS = ["cost", "length", "arrived", "start_index", "goal_index", "facing"]


def random_grid(rng, rows, cols):
    """The arguments of a grid. Some have rules that do not go together."""
    given = {}

    def layer(value, dtype=float):
        values = [[value() for _ in range(cols)] for _ in range(rows)]
        return np.array(values, dtype, order=rng.choice("CF"))

    def maybe(chance, name, *choices):
        if rng.random() < chance:
            choice = rng.choice(choices)
            given[name] = choice() if callable(choice) else choice

    def cell():
        return rng.randrange(rows), rng.randrange(cols)

    walls = rng.choice([0, 0.05, 0.2])
    given["passable"] = layer(lambda: rng.random() >= walls, bool)
    maybe(
        0.6,
        "cost",
        lambda: layer(lambda: rng.randint(1, 9), rng.choice([np.uint8, np.int16, np.int64])),
        lambda: layer(rng.random, rng.choice([np.float32, np.float64])),
        lambda: layer(lambda: rng.choice([0, 1, 2, 1e6, np.nan, np.inf])),
        lambda: np.ma.masked_equal(layer(lambda: rng.randint(1, 9), np.uint16), 9),
    )
    maybe(0.15, "hex", "odd-r", "even-r", "odd-q", "even-q", "axial")
    maybe("hex" not in given, "moves", 4, 8, 16, "any")
    of_steps = given.get("moves") != "any"
    maybe(0.5 * ("hex" not in given), "corners", "avoid", "cut", "squeeze")
    maybe(0.3 * (given.get("moves") == 8), "diagonal", 1, 1.5, 2)
    maybe(0.2, "wrap", "x", "y", "xy")
    maybe(0.3, "spacing", 0.3, (1.7, 0.6), [(1, 0.3 + row / 30) for row in range(rows)])
    maybe(0.15, "transform", (0.7, 0, 500000.1, 0, -0.7, 5000000.3))
    maybe(0.5 * ("transform" in given), "crs", "EPSG:32633")
    maybe(0.3 * of_steps, "charge", "mean")
    maybe(0.35, "height", lambda: layer(lambda: rng.random() / 2))
    if "height" in given:
        maybe(0.3 * of_steps, "max_climb", 0.3)
        maybe(0.3 * of_steps, "max_drop", 0.3)
        maybe(0.3, "max_slope", 20, 45)
        maybe(0.6, "walk", "tobler", "langmuir", [(-0.4, 1.8), (0, 5), (0.4, 1.8)])
        maybe(
            0.5 * ("walk" not in given), "on_foot", lambda: layer(lambda: rng.randint(0, 1), bool)
        )
        if "on_foot" in given:
            given["by_bicycle"] = np.indices((rows, cols)).sum(axis=0) % 3 == 0
        maybe(0.5 * (given.get("moves") == 16), "knight", "ends")
    maybe(0.1, "clearance", 1.5)
    maybe(0.1, "inflate", (3, 2.5))
    maybe(0.1, "footprint", (2, 1), (2, 2))
    maybe(0.1, "unknown", lambda: layer(lambda: rng.random() < 0.1, bool))
    maybe(
        0.2 * of_steps,
        "steps",
        lambda: {"E": layer(lambda: rng.choice([0, 1])), "W": 3},
        lambda: {"W": layer(lambda: rng.random() < 0.8, bool), "E": False},
    )
    maybe(0.2 * ("walk" not in given), "speed", 1.5, "12kn")
    maybe(0.6 * ("speed" in given), "current", lambda: (layer(lambda: rng.random() - 0.5), 0.25))
    maybe(0.2, "links", lambda: [(cell(), cell(), rng.randrange(4), n) for n in range(3)])
    return given


def random_result(rng, kind):
    """A result of that kind, or None if there is no route. A refusal is a ValueError."""
    rows, cols = rng.randint(1, 8), rng.randint(2, 8)
    grid = wayfield.Grid(**random_grid(rng, rows, cols))

    def cells(count):
        return [(rng.randrange(rows), rng.randrange(cols)) for _ in range(count)]

    def some(**options):
        return {name: value for name, value in options.items() if rng.random() < 0.2}

    snap = rng.choice([0, 100, 100])
    if kind == "grid":
        if rng.random() < 0.5:
            grid.set(cells(2), cost=0.5, passable=True)
        return grid
    if kind == "corridor":
        return grid.corridor(cells(2), cells(1), snap=snap)
    if kind == "network":
        options = some(join=rng.choice(["tree", "all"]), keep=1, limit=30)
        return grid.network(cells(4), snap=100, **options)
    if kind in ("route", "routes"):
        options = some(via=cells(1), closest=True, turn_cost=1.5, ties="fewest_turns")
        options |= some(blocked_ends=True, limit=30)
        if kind == "route":
            return grid.route(cells(2), cells(2), snap=snap, **options)
        return grid.routes(cells(2), cells(2), snap=snap, **options)[1]
    mask = np.array([rng.random() < 0.3 for _ in range(rows * cols)]).reshape(rows, cols)
    options = some(start=rng.choice([2, -2.5]), limit=5, dtype=np.uint32)
    solve = rng.choice([grid.field_from, grid.field_to])
    field = solve(rng.choice([cells(2), cells(1), mask]), snap=snap, **options)
    if kind == "updated":
        grid.set(cells(3), **rng.choice([{"passable": False}, {"passable": True}, {"cost": 3}]))
        field.update()
    return field.route(cells(1)[0]) if kind == "field route" else field


def contents(result):
    """All that can be read from a result."""

    def read(*names):
        return {name: getattr(result, name) for name in names}

    if isinstance(result, wayfield.Grid):
        distance = result.field_from(result.open_cells(), start=np.indices(result.shape)[1] * 99)
        parts = result.rules | read("unit", "transform", "crs") | {"distance": distance.distance}
    elif isinstance(result, wayfield.Route):
        parts = read(*FACTS, "cells", "costs", "turns", "points", "jumps", "snapped")
        parts["waypoints"] = result.waypoints()
    elif isinstance(result, wayfield.Field):
        parts = read("distance", "direction", "nearest", "snapped")
    elif isinstance(result, wayfield.Network):
        parts = read("pairs", "costs", "groups", "snapped")
        parts |= {"routes": [*map(contents, result.routes)], "mosaic": contents(result.mosaic(9))}
    else:
        parts = read("distance", "cost", "snapped")
    return comparable(parts)


def comparable(value):
    """The value with each array as its type, shape and bits."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, dict):
        return {key: comparable(it) for key, it in value.items()}
    return [comparable(it) for it in value] if isinstance(value, list | tuple) else value


def check_copies(rng, result, is_exact):
    pickled = pickle.loads(pickle.dumps(result, rng.randint(2, pickle.HIGHEST_PROTOCOL)))
    copies = [pickled, copy.deepcopy(result), copy.deepcopy(pickled)]
    expected = contents(result)
    for other in copies:
        if is_exact:
            assert contents(other) == expected
        else:
            np.testing.assert_allclose(other.distance, result.distance, rtol=1e-9, atol=1e-12)


def check_json(result, path):
    result.save(path)
    saved = json.loads(path.read_text())
    if isinstance(result, wayfield.Network):
        assert [it["cost"] for it in saved] == result.costs.tolist()
        return
    if not isinstance(result, wayfield.Route):
        rows = np.asarray(result, float).tolist()
        assert saved == [[None if it == np.inf else it for it in row] for row in rows]
        return
    for name in ("cost", "length", "arrived"):
        assert saved[name] == getattr(result, name)
    assert saved["cells"] == result.cells.tolist()
    assert saved.get("points", saved["cells"]) == result.points.tolist()


@pytest.mark.filterwarnings("ignore")
def test_a_copy_of_a_result_has_the_same_cells_and_numbers(tmp_path):
    checked = Counter()
    for seed in range(SEEDS):
        rng, kind = random.Random(seed), KINDS[seed % len(KINDS)]
        try:
            result = random_result(rng, kind)
        except ValueError:
            continue
        if result is None:
            continue
        # A copy of a field is solved afresh, which at any angle agrees with a repair only to 1e-9.
        is_exact = kind != "updated" or result.grid.rules["moves"] != "any"
        try:
            check_copies(rng, result, is_exact)
            if kind != "grid":
                check_json(result, tmp_path / "saved.json")
        except Exception as error:
            raise AssertionError(f"seed {seed}, {kind}") from error
        checked[kind] += 1
    assert all(checked[kind] >= SEEDS / len(KINDS) / 5 for kind in KINDS), checked
