"""How far a unit can move on a board of hexagons, where rivers run along the edges."""

import numpy as np

import wayfield

# Odd rows are shifted right by half a cell, which is the layout "odd-r".
BOARD = """
. . f f . . . .
 . . f . . m . .
. . . . . m m .
 . h . . . . . .
. h h . . f . .
 . . . . . f . .
"""
COSTS = {".": 1, "f": 2, "h": 2, "m": np.inf}  # Plain, forest, hill and mountain.
# Each stretch of river lies between a hexagon and its neighbour in that direction.
RIVER = [((1, 3), "E"), ((2, 4), "NE"), ((2, 4), "E"), ((3, 4), "NW"), ((3, 3), "E")]
FORDING = 3
OPPOSITE = {"E": "W", "SE": "NW", "SW": "NE", "W": "E", "NW": "SE", "NE": "SW"}


def neighbour(cell: tuple[int, int], name: str) -> tuple[int, int]:
    """The hexagon across one edge."""
    row, col = cell
    if name in ("E", "W"):
        return row, col + (1 if name == "E" else -1)
    return row + (1 if name[0] == "S" else -1), col + row % 2 - (name[1] == "W")


terrain = np.array([line.split() for line in BOARD.strip().splitlines()])
cost = np.array([[COSTS[kind] for kind in row] for row in terrain])
steps = {name: np.ones(cost.shape) for name in OPPOSITE}
for bank, name in RIVER:
    steps[name][bank] = steps[OPPOSITE[name]][neighbour(bank, name)] = FORDING

board = wayfield.Grid(cost=cost, hex="odd-r", steps=steps)
moves = board.field_from((2, 3), limit=3)

for row, (kinds, points) in enumerate(zip(terrain, moves.distance, strict=True)):
    marks = [f"{it:.0f}" if it < np.inf else kind for kind, it in zip(kinds, points, strict=True)]
    print(" " * (row % 2) + " ".join(marks))

route = moves.route((3, 4))
assert route is not None
print("round the river:", route.cells.tolist())
