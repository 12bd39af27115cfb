"""Layers of any type and layout, and who owns their memory."""

import gc
import tracemalloc
from math import inf

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from wayfield import Grid

COSTS = np.random.default_rng(1).integers(0, 9, (37, 45))
SOURCE = (5, 7)
REAL_TYPES = [order + code for code in "bBhHiIlLqQefdg" for order in "<>"]


def unaligned(array):
    moved = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[:] = array
    return moved


def read_only(array):
    array = array.copy()
    array.setflags(write=False)
    return array


def member(array):
    records = np.zeros(array.shape, [("tag", "u1"), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


class Wrapper:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


LAYOUTS = {
    "fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 3, axis=1)[:, ::3],
    "reversed": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "read-only": read_only,
    "member of records": member,
    "lists": np.ndarray.tolist,
    "objects": lambda array: array.astype(object),
    "memoryview": memoryview,
    "array-like": Wrapper,
    "nothing masked": np.ma.masked_array,
}


def distances(**arguments):
    return Grid(**arguments).field_from(SOURCE).distance


@pytest.mark.parametrize("copy", [True, False])
@pytest.mark.parametrize("dtype", REAL_TYPES)
def test_every_real_type_gives_the_same_field(dtype, copy):
    assert_array_equal(distances(cost=COSTS.astype(dtype), copy=copy), distances(cost=COSTS))


@pytest.mark.parametrize("copy", [True, False])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_field_of_its_c_order_copy(layout, copy):
    passable = np.not_equal(COSTS, (COSTS[SOURCE] + 1) % 9)
    layers = {"passable": passable, "cost": COSTS / 4, "height": COSTS.astype(np.int16)}
    changed = {name: LAYOUTS[layout](layer) for name, layer in layers.items()}
    found = distances(**changed, max_climb=6, copy=copy)
    assert_array_equal(found, distances(**layers, max_climb=6))
    assert np.isfinite(found).mean() > 0.5


@pytest.mark.parametrize("copy", [True, False])
def test_a_broadcast_layer(copy):
    grid = Grid(cost=np.broadcast_to(2.0, (2, 3)), copy=copy)
    assert_array_equal(grid.field_from((0, 0)), [[0, 2, 4], [2, 4, 6]])


@pytest.mark.parametrize("copy", [True, False])
def test_a_memory_mapped_layer(tmp_path, copy):
    np.save(tmp_path / "costs.npy", COSTS)
    mapped = np.load(tmp_path / "costs.npy", mmap_mode="r")
    assert_array_equal(distances(cost=mapped, copy=copy), distances(cost=COSTS))


@pytest.mark.parametrize("copy", [True, False])
def test_any_byte_but_zero_in_a_boolean_is_true(copy):
    odd = np.array([[255, 2, 1, 0]], np.uint8).view(bool)
    assert_array_equal(Grid(odd, copy=copy).field_from((0, 0)), [[0, 1, 2, inf]])
    with pytest.warns(UserWarning, match="cost is boolean"):
        assert_array_equal(Grid(cost=odd, copy=copy).field_from((0, 0)), [[0, 1, 2, 2]])
    assert_array_equal(Grid([[1, 1, 1, 1]]).field_from(odd).nearest, [[0, 1, 2, 2]])


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", ">i4", "i8", "u8", "f2", "f4", "f8"])
@pytest.mark.parametrize("layer", ["passable", "cost", "height"])
@pytest.mark.filterwarnings("ignore:cost is boolean")
def test_masked_cells_are_blocked_and_the_input_is_left_alone(layer, dtype):
    masked = np.ma.masked_array(np.ones((1, 4), dtype), [[0, 0, 1, 0]])
    rules = {"max_climb": 1} if layer == "height" else {}
    for given in (masked, Wrapper(masked), list(masked)):
        field = Grid(**{layer: given}, **rules, copy=False).field_from((0, 0))
        assert_array_equal(field, [[0, 1, inf, inf]])
    assert masked.data.all()


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.uint32])
def test_a_masked_layer_may_hold_the_greatest_value_of_its_type(dtype):
    most = np.iinfo(dtype).max
    masked = np.ma.masked_array(np.array([[0, most, 1]], dtype), [[0, 0, 1]])
    assert_array_equal(Grid(cost=masked).field_from((0, 0)), [[0, most, inf]])


def test_a_grid_is_a_snapshot():
    passable, cost = np.ones((1, 3), bool), np.ones((1, 3))
    grid = Grid(passable, cost=cost)
    passable[0, 1], cost[0, 2] = False, 7
    assert_array_equal(grid.field_from((0, 0)), [[0, 1, 2]])


def bytes_kept(make):
    tracemalloc.start()
    kept = make()
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del kept
    return size


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int16, np.float32])
@pytest.mark.filterwarnings("ignore:cost is boolean")
def test_a_layer_keeps_its_type_and_a_borrowed_one_is_not_copied(dtype):
    layer = np.ones((500, 500), dtype)
    assert bytes_kept(lambda: Grid(cost=layer)) == pytest.approx(layer.nbytes, rel=0.05)
    assert bytes_kept(lambda: Grid(cost=layer, copy=False)) < layer.nbytes / 20


def test_a_borrowed_array_cannot_be_freed_under_its_grid():
    cost = np.full((200, 200), 2.0)
    grid = Grid(cost=cost, copy=False)
    with pytest.raises(ValueError, match="resize"):
        cost.resize((5000, 5000))
    del cost
    gc.collect()
    assert grid.field_from((0, 0)).distance[-1, -1] == 4 * 199


def test_results_outlive_their_field_and_are_read_only():
    field = Grid(np.ones((1500, 1500), bool)).field_from((0, 0))
    arrays = field.distance, field.nearest, field.direction
    del field
    gc.collect()
    assert [array[-1, -1] for array in arrays] == [2998, 0, 4]
    for array in arrays:
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 1


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ({}, "needs a layer"),
        ({"passable": [1, 1]}, "2 dimensions"),
        ({"cost": np.ones((1, 3, 3))}, "pick one band"),
        ({"cost": np.ones((0, 3))}, "0 × 3"),
        ({"passable": np.ones((3, 0), bool), "copy": False}, "3 × 0"),
        ({"cost": [[1, 2], [3]]}, "cost must"),
        ({"cost": [[1j]]}, "real numbers"),
        ({"cost": [[{}]]}, "real numbers"),
        ({"passable": [["#", "."]]}, "real numbers"),
        ({"passable": ["#.", ".."]}, "rows of text"),
        ({"passable": "map.txt"}, "wayfield.read"),
        ({"passable": [[1, 255]]}, r"255 at \(0, 1\)"),
        ({"passable": [[1, np.nan]]}, r"NaN at \(0, 1\)"),
        ({"passable": [[1, 1]], "cost": [[1], [1]]}, "1 × 2.*2 × 1"),
        ({"height": [[0, inf]], "max_climb": 1}, r"\(0, 1\) is infinite"),
    ],
)
def test_a_bad_layer_is_refused(layers, message):
    with pytest.raises(ValueError, match=message):
        Grid(**layers)


def test_a_grid_too_large_for_memory_is_a_memory_error():
    with pytest.raises(MemoryError):
        Grid(np.broadcast_to(True, (2**30, 2**30)))
