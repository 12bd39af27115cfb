"""Two armies cross through one gate, and leave the map as they arrive."""

import numpy as np

import wayfield

passable = np.ones((9, 21), bool)
passable[:, 10] = False
passable[4, 10] = True  # The gate.
grid = wayfield.Grid(passable, moves=8, corners="avoid")

# Each army heads for the far edge. Its units share one field, so a tick's time is set by the units.
cols = np.indices(grid.shape)[1]
west, east = np.argwhere((cols > 1) & (cols < 8)), np.argwhere((cols > 12) & (cols < 19))
crowd = grid.crowd(west, cols == 20)
crowd.add(east, cols == 0)

# Removing units numbers the others anew, so the game's own arrays take the same mask.
marks = np.array(["w"] * len(west) + ["e"] * len(east))
tick = 0
while len(crowd):
    cells, tick = crowd.step(), tick + 1
    if tick == 30:
        picture = np.where(passable, ".", "#")
        picture[tuple(cells.T)] = marks
        print(*map("".join, picture), sep="\n")
        grid.set((0, 10), passable=True)  # A breach, which the crowd finds by itself.
    marks = marks[~crowd.arrived]
    crowd.remove(crowd.arrived)
print(f"all {len(west) + len(east)} are through after {tick} ticks")
