"""How far a unit can move on a board of hexagons, with rivers along the edges and an enemy near."""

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
UNIT, FRIEND, ENEMY = (2, 3), (3, 2), (1, 1)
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
# No two units share a hexagon, and a unit that comes up to the enemy must stop there.
units, zone_of_control = {UNIT: "@", FRIEND: "F", ENEMY: "E"}, list(board.neighbours(ENEMY))
moves = board.field_from(UNIT, limit=3, avoid=list(units), stop_at=zone_of_control)

shown = np.where(moves.distance < np.inf, np.char.mod("%.0f", moves.distance), terrain)
for cell, letter in units.items():
    shown[cell] = letter
for row, marks in enumerate(shown):
    print(" " * (row % 2) + " ".join(marks))

route = moves.route((3, 4))
assert route is not None
print("round the river:", route.cells.tolist())
