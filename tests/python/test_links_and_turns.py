"""Links, the options of a route, single steps, and grids that are placed or replaced."""

import heapq
import json
import os
import pickle
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import wayfield

FLOORS = [[1, 1, 1, 1], [0, 0, 0, 0], [1, 1, 1, 1]]
STAIRS = [((0, 3), (2, 0), 2.0)]
UTM = {"transform": (30, 0, 500000, 0, -30, 5000000), "crs": "EPSG:32633"}


@pytest.fixture(autouse=True)
def floors_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("floors.txt").write_text("S..a\n####\nb..E\n")


def test_links_survive_pickles_rules_and_replacing():
    grid = wayfield.Grid(FLOORS, links=STAIRS)
    assert grid.rules["links"] == STAIRS
    assert "links" not in wayfield.Grid(FLOORS).rules
    again = pickle.loads(pickle.dumps(grid)), wayfield.Grid(**grid.layers(), **grid.rules)
    for other in (grid, *again, grid.replace(moves=8)):
        assert other.matrix([(0, 0), (2, 3)]).tolist() == [[0, 8], [np.inf, 0]]
    assert grid.replace(links=None).route((0, 0), (2, 3)) is None
    assert pickle.loads(pickle.dumps(grid.route((0, 0), (2, 3)))).jumps.tolist() == [3]


@pytest.mark.parametrize(
    ("link", "words"),
    [
        (((0, 0), (0, 1)), "link 1 must be"),
        (((0, 0), (0, 1), None), "cost of link 1"),
        (((0, 0), (0, 1), -1), "link 1, from .* costs -1"),
        (((0, 0), (9, 1), 1), "link 1 has an end"),
        (((0, 0.5), (0, 1), 1), "link 1 must be integers"),
    ],
)
def test_a_bad_link_is_named(link, words):
    with pytest.raises((ValueError, IndexError), match=words):
        wayfield.Grid(FLOORS, links=[*STAIRS, link])


LINE = {"type": "LineString", "coordinates": [[3, 0], [1, 1], [0, 2]]}
FEATURE = {"type": "Feature", "geometry": LINE, "properties": {"cost": 2, "both": True}}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("links.csv", "from_row,from_col,to_row,to_col,cost,both\n0,3,2,0,2,TRUE\n"),
        ("links.csv", "\ufeffCost;From;To\r\n2,0;a;b\r\n2;cell:2,0;a\r\n"),
        ("links.geojson", json.dumps({"type": "FeatureCollection", "features": [FEATURE]})),
    ],
)
def test_links_are_read_from_files(name, text):
    Path(name).write_bytes(text.encode())
    assert wayfield.read("floors.txt", links=name).matrix(["S", "E"]).tolist() == [[0, 8], [8, 0]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b,c\n1,2,3\n", "no header"),
        ("from,to\na,b\n", "no column called cost"),
        ("from,to,cost\na,b,-2\n", "must be 0 or more"),
        ("from,to,cost\na,.,2\n", "several cells"),
        ("from,to,cost,both\na,b,2,maybe\n", "neither true nor false"),
    ],
)
def test_a_bad_file_of_links_is_refused(text, words):
    Path("links.csv").write_text(text)
    with pytest.raises(ValueError, match=words):
        wayfield.read("floors.txt", links="links.csv")


def test_a_link_with_a_blocked_end_gets_a_note():
    Path("links.csv").write_text('from,to,cost\na,"cell:1,1",2\n')
    with pytest.warns(UserWarning, match="1 of 1 links have a blocked end"):
        wayfield.read("floors.txt", links="links.csv")


def test_the_ends_of_listed_links_may_be_characters():
    assert wayfield.read("floors.txt", links=[("a", "b", 2)]).route("S", "E").cost == 8


@pytest.mark.parametrize("moves", [4, "any"])
def test_outputs_show_a_jump_as_a_jump(moves):
    grid = wayfield.Grid(FLOORS, links=[((0, 1), (2, 2), 1)], moves=moves, **UTM)
    route = grid.route((0, 0), (2, 3))
    geometry = route.__geo_interface__["geometry"]
    assert geometry["type"] == "MultiLineString"
    parts = grid.lonlat([(0, 0), (0, 1), (2, 2), (2, 3)]).reshape(2, 2, 2)
    np.testing.assert_allclose(geometry["coordinates"], parts, atol=1e-8)
    assert grid.density([route]).tolist() == [[1, 1, 0, 0], [0, 0, 0, 0], [0, 0, 1, 1]]
    route.save("route.json")
    assert json.loads(Path("route.json").read_text())["jumps"] == [1]


def test_the_options_of_a_route_reach_routes_and_matrices():
    grid = wayfield.Grid(np.ones((4, 4), bool))
    assert len(grid.route((0, 0), (3, 3), ties="fewest_turns").turns) == 3
    assert [it.cost for it in grid.routes((0, 0), [(3, 3), (0, 3)], turn_cost=2)] == [8, 3]
    assert grid.matrix((0, 0), [(3, 3), (0, 3)], turn_cost=2).tolist() == [[8, 3]]
    assert [bool(it) for it in grid.routes([(0, 0), (3, 0)], (3, 3), each=True, limit=3)] == [0, 1]
    with pytest.raises(ValueError, match="ties must be one of"):
        grid.route((0, 0), (3, 3), ties="few")
    with pytest.raises(ValueError, match="turn_cost"):
        grid.replace(moves="any").route((0, 0), (3, 3), turn_cost=1)


def test_turns_cost_by_their_angle_from_one_heading_to_another():
    grid = wayfield.Grid(np.ones((2, 3), bool), moves=8, diagonal=1)
    ends, turn_cost = ((0, 0), (1, 2)), {45: 1, 90: 10}
    route = grid.route(*ends, turn_cost=turn_cost, facing="S")
    assert (route.cost, route.facing) == (4, "E")
    parked = grid.route(*ends, turn_cost=turn_cost, facing="E", arrive_facing="S")
    assert (parked.cost, pickle.loads(pickle.dumps(parked)).facing) == (4, "S")
    assert grid.route((0, 0), (0, 0)).facing is None
    assert grid.field_from((0, 0)).route((1, 0)).facing == "S"
    assert grid.matrix(*ends, turn_cost=turn_cost).tolist() == [[3]]
    assert "an angle that turn_cost= forbids" in grid.explain(*ends, turn_cost={}, limit=50)
    timed = grid.replace(speed=1).route(*ends, turn_cost={45: "1min"})
    assert timed.cost == 62


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"turn_cost": {50: 1}}, "turn_cost has no angle 50"),
        ({"turn_cost": {"sharp": 1}}, "an angle of turn_cost must be a number"),
        ({"turn_cost": {90: -1}}, "turn_cost must be a finite number"),
        ({"turn_cost": {60: 1}}, "which square cells do not have"),
        ({"facing": "up"}, "facing must be the name of a step"),
        ({"arrive_facing": "NE"}, "arrive_facing is NE, but this grid's steps are E, S, W, N"),
    ],
)
def test_a_bad_angle_or_heading_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        wayfield.Grid([[1, 1]]).route((0, 0), (0, 1), **options)


def test_explain_tells_each_reason():
    grid = wayfield.Grid([[1, 1, 0], [0, 0, 1]], moves=8)
    assert grid.explain((0, 0), (0, 1)) is None
    assert grid.explain((1, 0), (0, 1)) == "the start at (1, 0) is blocked"
    assert (
        grid.explain((0, 0), (0, 1), limit=0.5)
        == "(0, 0) and (0, 1) are not within limit= of each other"
    )
    why = grid.explain((0, 0), (1, 2), via=[(0, 1)])
    assert why.startswith("(0, 1) and (1, 2) are not connected")
    assert "squeeze" in why


def test_a_step_avoids_a_set_or_a_mask():
    field, mask = wayfield.Grid(np.ones((2, 2), bool)).field_to((1, 1)), np.zeros((2, 2), bool)
    assert field.step((0, 0), avoid=mask) == field.step((0, 0), avoid=set()) == (0, 1)
    mask[0, 1] = True
    assert field.step((0, 0), avoid=mask) == (1, 0)
    assert field.step((0, 0), avoid={(0, 1), (1, 0)}) is field.step((1, 1)) is None


def test_a_transform_gives_an_array_coordinates_and_its_spacing():
    grid = pickle.loads(pickle.dumps(wayfield.Grid(FLOORS, **UTM)))
    assert (grid.crs, grid.transform, grid.unit) == (UTM["crs"], UTM["transform"], "metres")
    assert grid.route("xy:500010,4999990", (0, 2)).cost == 60
    assert wayfield.Grid(FLOORS, spacing=1, **UTM).route((0, 0), (0, 2)).cost == 2
    degrees = wayfield.Grid(FLOORS, transform=(1, 0, 10, 0, -1, 60.5, 0, 0, 1), crs=4326)
    assert degrees.route((0, 0), (0, 1)).cost == pytest.approx(55_800, rel=0.005)
    for wrong, words in (({"crs": 4326}, "needs a transform"), ({"transform": (1, 2)}, "Affine")):
        with pytest.raises(ValueError, match=words):
            wayfield.Grid(FLOORS, **wrong)


def test_replace_keeps_all_that_it_is_not_given():
    grid = wayfield.read("floors.txt", steps={"E": 2}, links=STAIRS, clearance=0.5)
    dearer = grid.replace(cost=np.full(grid.shape, 10))
    assert (grid.route("S", "E").cost, dearer.route("S", "E").cost) == (14, 122)
    assert dearer.replace(cost=None, steps=None, clearance=None).route("S", "E").cost == 8
    with pytest.raises(ValueError, match="shape"):
        grid.replace(passable=[[1]])
    with pytest.raises(TypeError, match="mvoes"):
        grid.replace(mvoes=8)


def test_xarray_refuses_links_by_name():
    xr, solver = pytest.importorskip("xarray"), pytest.importorskip("wayfield.xarray")
    with pytest.raises(ValueError, match="does not take links"):
        solver.field_from((0, 0), passable=xr.DataArray(FLOORS), links=STAIRS)


def fewest_steps_then_turns(is_open, start, goal):
    heap, done = [(0, 0, start, (0, 0))], set()
    while True:
        steps, turns, cell, heading = heapq.heappop(heap)
        if cell == goal:
            return steps, turns
        for step in ((0, 1), (1, 0), (0, -1), (-1, 0)) if (cell, heading) not in done else ():
            if is_open[there := (cell[0] + step[0], cell[1] + step[1])]:
                turn = heading not in (step, (0, 0))
                heapq.heappush(heap, (steps + 1, turns + turn, there, step))
        done.add((cell, heading))


@pytest.mark.skipif("WAYFIELD_DATA" not in os.environ, reason="needs WAYFIELD_DATA")
def test_fewest_turns_in_a_warehouse_equal_a_plain_search():
    path = Path(os.environ["WAYFIELD_DATA"], "movingai/warehouse-10-20-10-2-1.map")
    grid = wayfield.read(path, moves=4)
    is_open = grid.open_cells()
    cells = np.random.default_rng(1).permutation(np.argwhere(is_open))[:21].tolist()
    for start, goal in pairwise(map(tuple, cells)):
        route = grid.route(start, goal, ties="fewest_turns")
        assert (route.cost, len(route.turns) - 2) == fewest_steps_then_turns(is_open, start, goal)
