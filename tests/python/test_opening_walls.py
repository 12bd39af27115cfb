"""`set(passable=True)` opens the walls of a map, however they were read."""

import pickle

import numpy as np
import pytest

import wayfield


@pytest.mark.parametrize(
    ("text", "layer", "options"),
    [
        ("S#E~", "map", {}),
        ("S#E~", "map", {"legend": "~=5"}),
        ("S^E~", "map", {"legend": "~=5,^=wall"}),
        ("STE~", "map", {"legend": "~=5", "walls": "T"}),
        ("S#E~", "cost", {"legend": "~=5"}),
        ("1#15", "cost", {}),
        ("1,9,1,2", "map", {"legend": "1=1,2=5", "nodata": 9}),
        ("1,9,1,5", "cost", {"walls": ">8"}),
    ],
)
def test_a_wall_opens_as_plain_ground(text, layer, options, tmp_path):
    (tmp_path / "m.txt").write_text(text + "\n")
    read = wayfield.read(**{layer: tmp_path / "m.txt"}, **options)
    for grid in (pickle.loads(pickle.dumps(read)), read.replace(moves=8), read):
        field = grid.field_from((0, 0))
        assert field.distance[0, 2] == np.inf
        grid.set([(0, 1), (0, 3)], passable=True)
        field.update()
        assert field.distance.tolist() == [[0, 1, 2, 7 if layer == "cost" or options else 3]]


def test_a_cost_of_the_users_own_is_not_replaced():
    grid = wayfield.Grid(cost=[[1, np.inf, np.nan]])
    grid.set([(0, 1), (0, 2)], passable=True)
    assert grid.open_cells().tolist() == [[True, False, False]]


def test_a_wall_among_speeds_needs_a_cost(tmp_path):
    (tmp_path / "m.txt").write_text("1,2,1\n")
    (tmp_path / "speeds.csv").write_text("class,speed\n1,3.6\n2,0\n")
    grid = wayfield.read(cost=tmp_path / "m.txt", legend=tmp_path / "speeds.csv", spacing=1)
    with pytest.raises(ValueError, match=r"\(0, 1\) no speed"):
        grid.set((0, 1), passable=True)
    grid.set((0, 1), passable=True, cost=4)
    assert grid.route((0, 0), (0, 2)).cost == 5
