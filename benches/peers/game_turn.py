"""Times a game's turn from Python: a move range against heapq, and a step for many monsters.

Usage: python benches/peers/game_turn.py [SEEDS]. Each time is in µs. It is the median over the
seeds of the best of five passes, in which every unit takes its turn.
"""

import heapq
import sys
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from workloads import Workload

import wayfield

Cell = tuple[int, int]

SIDE, UNITS, MONSTERS = 40, 20, 30
# The neighbours of a hexagon in an even row and in an odd one, in the layout "odd-r".
OFFSETS = (
    ((0, 1), (0, -1), (-1, -1), (-1, 0), (1, -1), (1, 0)),
    ((0, 1), (0, -1), (-1, 0), (-1, 1), (1, 0), (1, 1)),
)


def microseconds(work: Callable[[], object], calls: int = 1) -> float:
    """The time of each of the calls that `work` makes."""
    return min(timeit.repeat(work, number=20, repeat=5)) / 20 / calls * 1e6


def some_cells(mask: NDArray[np.bool_], count: int, rng: np.random.Generator) -> list[Cell]:
    return [(row, col) for row, col in rng.permutation(np.argwhere(mask))[:count].tolist()]


def with_heapq(
    cost: list[list[float]], start: Cell, points: int, taken: set[Cell], zones: set[Cell]
) -> dict[Cell, float]:
    """A move range as a game would find it by itself."""
    spent: dict[Cell, float] = {start: 0}
    queue: list[tuple[float, Cell]] = [(0, start)]
    while queue:
        so_far, cell = heapq.heappop(queue)
        if so_far > spent[cell] or (cell in zones and cell != start):
            continue
        row, col = cell
        for down, across in OFFSETS[row & 1]:
            r, c = row + down, col + across
            if 0 <= r < SIDE and 0 <= c < SIDE:
                total, to = so_far + cost[r][c], (r, c)
                if total <= points and to not in taken and total < spent.get(to, points + 1):
                    spent[to] = total
                    heapq.heappush(queue, (total, to))
    return spent


def move_range(points: int, seed: int) -> list[float]:
    """Two sides on plains, forests, hills and mountains. Enemies control their neighbours."""
    rng = np.random.default_rng(seed)
    cost = rng.choice([1, 2, 3, np.inf], (SIDE, SIDE), p=[0.6, 0.2, 0.12, 0.08])
    board, rows = wayfield.Grid(cost=cost, hex="odd-r"), cost.tolist()
    units = some_cells(cost < np.inf, UNITS, rng)
    own, taken = units[::2], set(units)
    zones = {cell for enemy in units[1::2] for cell in board.neighbours(enemy)}

    def ours() -> list[NDArray[np.float64]]:
        return [
            board.field_from(it, limit=points, avoid=taken, stop_at=zones).distance for it in own
        ]

    def theirs() -> list[dict[Cell, float]]:
        return [with_heapq(rows, it, points, taken, zones) for it in own]

    for distance, spent in zip(ours(), theirs(), strict=True):
        reached = map(tuple, np.argwhere(distance < np.inf).tolist())
        assert {cell: distance[cell] for cell in reached} == spent
    cells = float(np.mean([len(spent) for spent in theirs()]))
    return [cells, microseconds(ours, len(own)), microseconds(theirs, len(own))]


def chase(name: str, seed: int) -> list[float]:
    """Monsters anywhere on a map of 64², which step toward the player."""
    work, rng = Workload.make(name, 64, seed), np.random.default_rng(seed)
    layer: dict[str, Any] = {"passable" if work.grid.dtype == bool else "cost": work.grid}
    field = wayfield.Grid(**layer, moves=8, diagonal=1).field_to(work.source)
    monsters = some_cells((field.distance < np.inf) & (field.distance > 0), MONSTERS, rng)
    cells = np.array(monsters)
    routes = [field.route(cell) for cell in monsters]
    assert field.step(cells).tolist() == [route.cells[1].tolist() for route in routes if route]
    one = microseconds(lambda: [field.step(cell) for cell in monsters], MONSTERS)
    return [one, microseconds(lambda: field.step(cells))]


def main(seeds: int = 5) -> None:
    print("| movement points | cells in range | wayfield | heapq | lead |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    for points in (3, 6, 10, 20):
        cells, ours, theirs = np.median([move_range(points, it) for it in range(seeds)], axis=0)
        print(f"| {points} | {cells:.0f} | {ours:.1f} | {theirs:.0f} | {theirs / ours:.1f}× |")
    print(f"\n| map | one monster | {MONSTERS} at once | in single calls |")
    print("| --- | ---: | ---: | ---: |")
    for name in ("open", "rooms", "caves", "digits"):
        one, many = np.median([chase(name, it) for it in range(seeds)], axis=0)
        print(f"| {name} | {one:.2f} | {many:.1f} | {many / one:.1f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
