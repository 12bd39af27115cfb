"""Exact shortest-path distance fields and routes on grids.

A `Grid` is a map with its rules of movement. A `Field` is the distance of every cell from the
nearest source. A `Route` is one shortest path. A cell is ``(row, col)``.

>>> grid = wayfield.Grid([[1, 1, 1], [0, 0, 1], [1, 1, 1]])
>>> field = grid.field_from((0, 0))
>>> field.distance
array([[ 0.,  1.,  2.],
       [inf, inf,  3.],
       [ 6.,  5.,  4.]])
>>> field.route((2, 0)).turns.tolist()
[[0, 0], [0, 2], [2, 2], [2, 0]]
"""

from ._corridor import Corridor
from ._crowd import Crowd
from ._grid import Field, Grid
from ._native import AT_SOURCE, BY_LINK, STEPS, UNREACHED, __version__
from ._network import Network
from ._outputs import Coverage, Polygons
from ._plan import Plan
from ._read import read
from ._route import Route
from ._stack import Stack, stack
from ._volume import Volume, VolumeField, VolumeRoute

__all__ = [
    "AT_SOURCE",
    "BY_LINK",
    "STEPS",
    "UNREACHED",
    "Corridor",
    "Coverage",
    "Crowd",
    "Field",
    "Grid",
    "Network",
    "Plan",
    "Polygons",
    "Route",
    "Stack",
    "Volume",
    "VolumeField",
    "VolumeRoute",
    "__version__",
    "read",
    "stack",
]

# Pickles and help then refer to `wayfield.Grid`, and not to a private module that may move.
for _name in __all__:
    if callable(_public := globals()[_name]):
        _public.__module__ = __name__
