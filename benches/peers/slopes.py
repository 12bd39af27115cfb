"""Any-angle fields and routes on slopes, beside those of 16 moves. It prints Markdown tables.

    WAYFIELD_DATA=FOLDER python benches/peers/slopes.py [--pairs N] [MAP]...

The maps are Zion and Mount Hood, which are left out without their folder, and a town of 1000 x 1000
cells of 1 m with buildings. The pairs are random, and every ten share their start. Times are on one
thread. The exit status is 1 if a route costs more than the route of 16 moves.
"""

import argparse
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import thread_time
from typing import Any, NamedTuple, TypeVar

import numpy as np
from any_angle import print_head
from compare import print_row
from numpy.typing import NDArray

import wayfield

T = TypeVar("T")

FILES = {"zion": "zion/srtm.tif", "hood": "dem/lf_elev_220_mt_hood_utm.tif"}
PAIRS_PER_START = 10


class Pair(NamedTuple):
    """The ratios for one pair of cells. Those of times come last."""

    cost_over_steps: float
    cost_over_field: float
    field_over_steps: float
    route_over_field: float
    route_over_steps: float


def town(side: int = 1000) -> NDArray[Any]:
    """Gentle hills, with a building 3 to 30 m tall on most blocks of 40 m."""
    rng, (rows, cols) = np.random.default_rng(1), np.indices((side, side))
    height: NDArray[Any] = 10 * np.sin(rows / 170) + 8 * np.cos(cols / 130 + rows / 400)
    for block in np.ndindex(side // 40, side // 40):
        top, left = 40 * np.array(block) + rng.integers(4, 10, 2)
        tall, wide = rng.integers(10, 28, 2)
        if rng.random() < 0.8:
            height[top : top + tall, left : left + wide] = height[top, left] + rng.uniform(3, 30)
    return height


def grid_of(name: str, walk: Any, moves: Any) -> wayfield.Grid:
    if name == "town":
        return wayfield.Grid(height=town(), walk=walk, moves=moves, charge="mean")
    path = Path(os.environ["WAYFIELD_DATA"], FILES[name])
    return wayfield.read(height=path, walk=walk, moves=moves)


def timed(call: Callable[[], T]) -> tuple[T, float]:
    began = thread_time()
    return call(), thread_time() - began


def measure(name: str, walk: str, count: int) -> list[Pair]:
    free, steps = (grid_of(name, walk, moves) for moves in ("any", 16))
    rng, cells, pairs = np.random.default_rng(1), np.argwhere(free.open_cells()), list[Pair]()
    while len(pairs) < count:
        start, *goals = map(tuple, rng.choice(cells, 1 + PAIRS_PER_START))
        field, field_time = timed(partial(free.field_from, start, threads=1))
        _, steps_field_time = timed(partial(steps.field_from, start, threads=1))
        for goal in goals:
            line, line_time = timed(partial(free.route, start, goal, threads=1))
            stepped, steps_time = timed(partial(steps.route, start, goal, threads=1))
            if line is not None and stepped is not None and start != goal:
                costs = line.cost / stepped.cost, line.cost / field.distance[goal]
                times = (
                    field_time / steps_field_time,
                    line_time / field_time,
                    line_time / steps_time,
                )
                pairs.append(Pair(*costs, *times))
    return pairs[:count]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("maps", nargs="*", metavar="MAP", help="zion, hood or town")
    parser.add_argument("--pairs", type=int, default=200, help="how many on each map (200)")
    args = parser.parse_args()
    names = args.maps or [*(FILES if "WAYFIELD_DATA" in os.environ else ()), "town"]
    print_head(
        "map, walk",
        "cost over 16 moves': median, most",
        "cost over the field's: least, most",
        "median gap to the field",
        "field's time over 16 moves'",
        "route's time over its field's: most",
        "route's time over 16 moves'",
    )
    is_bounded = True
    for name in names:
        for walk in ("tobler", "langmuir"):
            bound, agreement, field, own, route = np.array(measure(name, walk, args.pairs)).T
            is_bounded &= bool(bound.max() <= 1 + 1e-9)
            row = [
                f"{np.median(bound):.3f}, {bound.max():.3f}",
                f"{agreement.min():.3f}, {agreement.max():.3f}",
                f"{np.median(abs(agreement - 1)):.1%}",
                *(f"{ratio:.1f}×" for ratio in (np.median(field), own.max(), np.median(route))),
            ]
            print_row([f"{name}, {walk}", *row])
    return int(not is_bounded)


if __name__ == "__main__":
    sys.exit(main())
