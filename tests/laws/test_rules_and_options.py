"""The engine's laws, through Python and the command.

More freedom never costs more, an option that does not bind changes no cost, and a query ends
whatever the size of its values.
"""

import json
import os
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import wayfield

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SEEDS = int(os.environ.get("WAYFIELD_SEEDS", 600))
# The command takes a process for each query, so it gets one seed in so many.
COMMAND_EVERY = 40 if SEEDS <= 2000 else 400
PROGRAM = os.environ.get("WAYFIELD_BIN")
COMMAND = [PROGRAM] if PROGRAM else [sys.executable, "-m", "wayfield"]
INF = float("inf")
FREER = {"moves": {4: 8, 8: 16}, "corners": {"avoid": "cut", "cut": "squeeze"}}


def random_case(rng):
    """The arguments of a grid, and those of a route on it."""
    rows, cols = rng.randint(2, 6), rng.randint(2, 6)
    palette = rng.choice([[1.0], [1.0, 2.0, 7.0], [0.0, 0.3, 1.7]]) * 4 + [INF]

    def cell():
        return rng.randrange(rows), rng.randrange(cols)

    def some(chance, **choices):
        return {name: rng.choice(it) for name, it in choices.items() if rng.random() < chance}

    grid = {
        "cost": np.reshape(rng.choices(palette, k=rows * cols), (rows, cols)),
        "moves": rng.choice([4, 8, 16]),
        "corners": rng.choice(["avoid", "cut", "squeeze"]),
        "links": [(cell(), cell(), rng.choice([0.0, 2.5])) for _ in range(rng.choice([0, 0, 2]))],
        **some(0.4, charge=["mean"], wrap=["x", "xy"], spacing=[0.5, 2]),
        **some(0.1, clearance=[1.2], footprint=[(2, 2), (1, 2)], inflate=[(2, 3)], speed=[2]),
    }
    route = {"start": cell(), "goal": cell()}
    route |= some(0.25, closest=[True], blocked_ends=[True], turn_cost=[0.4, 3])
    route |= some(0.15, via=[[cell()]], ties=["fewest_turns"], snap=[2], limit=[2, 9])
    route |= some(0.2, avoid=[[cell(), cell()]], stop_at=[[cell(), cell(), cell()]])
    if "turn_cost" in route:
        route |= some(0.5, facing=["N", "W"], arrive_facing=["E", "S"])
    return grid, route


def in_python(grid, route):
    """The cost, whether it arrives and the cells of a route, or None if the query is refused."""
    try:
        found = wayfield.Grid(**grid).route(**route)
    except ValueError as error:
        return refused(str(error))
    return (found.cost, found.arrived, found.cells.tolist()) if found else (INF, False, [])


def in_command(folder, grid, route):
    np.save(folder / "cost.npy", grid["cost"])
    lines = [",".join(map(str, (*a, *b, cost))) for a, b, cost in grid["links"]]
    (folder / "links.csv").write_text("\n".join(["from_row,from_col,to_row,to_col,cost", *lines]))
    given = grid | route | {"cost": folder / "cost.npy", "links": lines and folder / "links.csv"}
    words = ["route", "--format", "json"]
    for name, value in given.items():
        flag = {"start": "--from", "goal": "--to"}.get(name, "--" + name.replace("_", "-"))
        for one in value if isinstance(value, list) else [value]:
            text = ",".join(map(str, one)) if isinstance(one, tuple) else str(one)
            is_place = name in ("start", "goal", "via", "avoid", "stop_at")
            words.append(flag if one is True else f"{flag}={'cell:' * is_place}{text}")
    done = subprocess.run([*COMMAND, *words], capture_output=True, text=True, timeout=60)
    if done.returncode:
        return (INF, False, []) if done.returncode == 1 else refused(done.stderr)
    found = json.loads(done.stdout)
    return found["cost"], found["arrived"], found["cells"]


def refused(message):
    assert "limit with closest does not go with" in message, message


def has_open_places(grid, route):
    """Whether its start, its goal and its stops are open, and clear of all that it avoids."""
    grid = wayfield.Grid(**grid)
    if "avoid" in route:
        avoided = np.zeros(grid.shape, bool)
        avoided[tuple(np.transpose(route["avoid"]))] = True
        grid = grid.replace(unknown=avoided & np.isfinite(grid.layers()["cost"]))
    return all(map(grid.is_open, [route["start"], route["goal"], *route.get("via", [])]))


def more_freedom_never_costs_more(rng, solve):
    grid, route = random_case(rng)
    route.pop("closest", None)
    if not has_open_places(grid, route):
        return False
    opened = np.where(np.isinf(grid["cost"]), 5.0, grid["cost"])
    freer = [{"cost": opened}, {"links": [*grid["links"], (route["start"], route["goal"], 1.0)]}]
    freer += [{name: it[grid[name]]} for name, it in FREER.items() if grid[name] in it]
    cases = [(grid | it, route) for it in freer]
    cases += [(grid, route | {name: []}) for name in ("avoid", "stop_at") if name in route]
    before, after = solve(grid, route)[0], solve(*rng.choice(cases))[0]
    assert after <= before * (1 + 1e-9)
    return after < before


def an_option_that_does_not_bind_changes_no_cost(rng, solve):
    grid, route = random_case(rng)
    before = solve(grid, route)
    if before is None or before[0] == INF:
        return False
    cost, arrived, cells = before
    idle = [{"limit": min(route.get("limit", INF), cost * rng.choice([1, 2]))}, {"closest": True}]
    if not route.keys() & {"avoid", "stop_at"}:
        idle.append({rng.choice(["avoid", "stop_at"]): [route["start"]]})
    if "turn_cost" not in route:
        idle.append({"turn_cost": 0})
    if has_open_places(grid, route):
        idle.append({"snap": 3})
    if not route.keys() & {"via", "snap"}:
        idle.append({"via": [tuple(rng.choice(cells))]})
    after = solve(grid, route | rng.choice(idle))
    assert after is None or after[:2] == (pytest.approx(cost, rel=1e-9), arrived)
    return after is not None


def a_query_ends_with_the_same_answer_in_any_unit(rng, solve):
    grid, route = random_case(rng)
    # A blocked end costs 1 in any unit.
    route.pop("blocked_ends", None)
    scale, before = 10.0 ** rng.randint(-16, 16), solve(grid, route)
    if before is None:
        return False
    grid["cost"] *= scale
    grid["links"] = [(a, b, cost * scale) for a, b, cost in grid["links"]]
    route |= {name: route[name] * scale for name in route.keys() & {"limit", "turn_cost"}}
    assert solve(grid, route)[0] / scale == pytest.approx(before[0], rel=1e-9)
    return before[0] < INF


@pytest.mark.parametrize(
    "law",
    [
        more_freedom_never_costs_more,
        an_option_that_does_not_bind_changes_no_cost,
        a_query_ends_with_the_same_answer_in_any_unit,
    ],
)
def test_the_law_holds_in_each_front_end(law, tmp_path):
    checked = Counter()
    for seed in range(SEEDS):
        try:
            if law(random.Random(seed), in_python):
                checked["python"] += 1
                if checked["command"] <= seed // COMMAND_EVERY:
                    assert law(random.Random(seed), lambda *case: in_command(tmp_path, *case))
                    checked["command"] += 1
        except Exception as error:
            raise AssertionError(f"seed {seed}") from error
    assert checked["python"] >= SEEDS // 10
    assert checked["command"] >= SEEDS // COMMAND_EVERY // 2
