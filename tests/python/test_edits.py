"""Changing a grid in place, updating its fields, and preparing it."""

import copy
import pickle
import threading

import numpy as np
import pytest

import wayfield

INF = float("inf")


def test_a_run_of_edits_gives_the_fields_of_a_fresh_grid():
    rng = np.random.default_rng(1)
    cost, sources = rng.integers(1, 9, (70, 90)).astype(np.uint8), [(3, 4), (60, 80)]
    rules = {"moves": 8, "wrap": "xy", "inflate": (2.5, 1)}
    grid, right = wayfield.Grid(cost=cost, **rules), cost.astype(float)
    field = grid.field_to(sources)
    distance = field.distance
    for _ in range(30):
        cells, values = rng.integers(10, 55, (4, 2)), rng.choice([0.5, 3, 400, INF], 4)
        before, right[tuple(cells.T)] = distance.copy(), values
        grid.set(cells, cost=values)
        fresh = wayfield.Grid(cost=right, **rules).field_to(sources)
        assert field.update() == (before != fresh.distance).sum()
        assert np.array_equal(distance, fresh.distance)
        assert np.array_equal(field.direction, fresh.direction)
        assert np.array_equal(field.nearest, fresh.nearest)


def test_a_borrowed_array_and_a_copy_stay_as_they_are():
    cost = np.ones((1, 3))
    grid = wayfield.Grid(cost=cost, copy=False)
    other = copy.copy(grid)
    grid.set((0, 1), cost=5)
    assert cost.tolist() == [[1, 1, 1]]
    assert [it.route((0, 0), (0, 2)).cost for it in (grid, other)] == [6, 2]


def test_pickles_and_replace_have_the_changes():
    grid = wayfield.Grid(np.ones((2, 3), bool), unknown=[[0, 0, 1], [0, 0, 1]])
    grid.set([(0, 2), (1, 1)], passable=[True, False], cost=2)
    for it in (grid, pickle.loads(pickle.dumps(grid)), grid.replace(moves=4)):
        assert it.field_from((0, 0)).distance.tolist() == [[0, 1, 3], [1, INF, INF]]
        assert it.unknown.tolist() == [[False, False, False], [False, False, True]]


@pytest.mark.filterwarnings("ignore:the mask of sources gives no place")
def test_a_mask_and_a_character_include_their_blocked_cells(tmp_path):
    (tmp_path / "m.txt").write_text("S#.#E\n")
    for places in ("#", np.array([[0, 1, 0, 1, 0]], bool)):
        grid = wayfield.read(tmp_path / "m.txt")
        field = grid.field_from(places) if not isinstance(places, str) else None
        grid.set(places, passable=True, cost=[2, 3])
        assert grid.route("S", "E").cost == 7
    assert (field.update(), field.distance.tolist()) == (5, [[1, 0, 1, 0, 1]])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"cost": [2, -1]}, r"\(0, 2\)"),
        ({"cost": [1, 2, 3]}, "each of 2 cells"),
        ({"cost": "high"}, "must be a number"),
        ({"passable": 2, "cost": 4}, "True or False"),
        ({"passable": False, "height": 1}, "no heights"),
    ],
)
def test_a_bad_value_changes_nothing(values, message):
    grid = wayfield.Grid([[1, 1, 1]])
    field = grid.field_from((0, 0))
    with pytest.raises(ValueError, match=message):
        grid.set([(0, 1), (0, 2)], **values)
    assert (field.route((0, 2)).cost, grid.route((0, 0), (0, 2)).cost) == (2, 2)


def test_a_field_that_is_out_of_date_gives_only_its_distances(tmp_path):
    grid = wayfield.Grid(np.ones((5, 5), bool))
    field = grid.field_from((0, 0))
    direction = field.direction
    before = direction.copy()
    grid.set((0, 1), passable=False)
    assert field.distance[0, 2] == 2
    for use in (
        lambda: field.direction,
        lambda: field.nearest,
        lambda: field.route((1, 1)),
        lambda: field.step((1, 1)),
        lambda: field.heading((1.0, 1.0)),
        lambda: field.save(tmp_path / "a.npy"),
        lambda: pickle.dumps(field),
    ):
        with pytest.raises(ValueError, match="out of date"):
            use()
    assert (field.update(), field.update(), field.distance[0, 2]) == (4, 0, 4)
    assert np.array_equal(direction, before)
    assert field.direction[0, 1] == 255


def test_a_blocked_source_raises_and_a_snapped_one_moves():
    grid = wayfield.Grid([[1, 1, 1]])
    listed, snapped = grid.field_from((0, 0)), grid.field_from((0, 0), snap=2)
    grid.set((0, 0), passable=False)
    with pytest.raises(ValueError, match="blocked"):
        listed.update()
    assert listed.distance.tolist() == [[0, 1, 2]]
    assert (snapped.update(), snapped.snapped) == (3, {(0, 0): (0, 1)})


def test_a_search_on_another_thread_sees_one_map():
    grid, seen, is_done = wayfield.Grid(cost=np.ones((200, 200))), set(), threading.Event()
    ends = [(row, col) for row in range(200) for col in (1, 198)]

    def edit():
        while not is_done.is_set():
            for cost in (3, 1):
                grid.set(ends, cost=cost)

    editor = threading.Thread(target=edit)
    editor.start()
    try:
        seen = {grid.field_from((0, 0)).distance[0, 199] for _ in range(200)}
    finally:
        is_done.set()
        editor.join()
    assert seen <= {199, 203}


def test_a_route_that_an_edit_blocks_keeps_its_cells():
    grid = wayfield.Grid([[1, 1, 1]])
    route = grid.route((0, 0), (0, 2))
    grid.set((0, 1), passable=False)
    assert pickle.loads(pickle.dumps(route)).cells.tolist() == [[0, 0], [0, 1], [0, 2]]


def test_a_prepared_grid_has_the_same_costs_before_and_after_edits():
    rng = np.random.default_rng(2)
    cost = rng.uniform(1, 9, (150, 150))
    plain, prepared = (wayfield.Grid(cost=cost, moves=8) for _ in range(2))
    prepared.prepare()
    starts, goals = rng.integers(0, 150, (2, 20, 2))
    for value in (50, 0.1, INF):
        found, right = (
            [it.cost for it in grid.routes(starts, goals)] for grid in (prepared, plain)
        )
        assert found == pytest.approx(right, rel=1e-12)
        for grid in (plain, prepared):
            grid.set([(75, col) for col in range(140)], cost=value)
    for memory in (-1, "1MB"):
        with pytest.raises(ValueError, match="bytes"):
            prepared.prepare(memory=memory)


def test_the_waypoints_of_a_route_that_an_edit_has_blocked_are_refused():
    grid = wayfield.Grid([[1, 1, 1]])
    route = grid.route((0, 0), (0, 2))
    grid.set((0, 1), passable=False)
    with pytest.raises(ValueError, match="search again after an edit"):
        route.waypoints()
