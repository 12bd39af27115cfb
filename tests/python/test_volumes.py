"""Volumes from Python: arrays in and out, the peers' answers, copies, and what is refused."""

import copy
import pickle
import tracemalloc

import numpy as np
import pytest
from scipy import ndimage

import wayfield

SHAPE = (18, 21, 34)
OPEN = np.ones((2, 3, 4), bool)


@pytest.fixture
def cost():
    return np.random.default_rng(1).uniform(1, 9, SHAPE).astype(np.float32)


@pytest.mark.parametrize("moves", [6, 18, 26])
def test_a_weighted_field_of_32_bits_equals_dijkstra3ds(cost, moves):
    dijkstra3d = pytest.importorskip("dijkstra3d")
    volume = wayfield.Volume(cost=cost, moves=moves, diagonal=1 if moves > 6 else None)
    field = volume.field_from((3, 4, 5), dtype=np.float32)
    assert np.array_equal(field.distance, dijkstra3d.distance_field(cost, (3, 4, 5), moves))


def test_a_field_by_the_mean_is_scikit_images(cost):
    graph = pytest.importorskip("skimage.graph")
    cost, spacing = np.where(cost < 7, cost, np.inf).astype(float), (4, 0.8, 0.7)
    source = tuple(np.argwhere(cost < 7)[0].tolist())
    theirs, _ = graph.MCP_Geometric(cost, sampling=spacing).find_costs([source])
    volume = wayfield.Volume(cost=cost, moves=26, corners="squeeze", charge="mean", spacing=spacing)
    np.testing.assert_allclose(volume.field_from(source).distance, theirs, 1e-12)


def test_clearance_is_scipys_distance_transform(cost):
    room = ndimage.distance_transform_edt(cost > 1.02, sampling=(2, 1, 0.5))
    volume = wayfield.Volume(cost > 1.02, spacing=(2, 1, 0.5), clearance=2.5)
    assert np.array_equal(volume.open_cells(), room >= 2.5)


def test_every_layout_gives_the_same_field_and_keeps_its_order(cost):
    rules = {"moves": 26, "spacing": (3, 1, 2), "wrap": (0,), "contrast": 0.5}
    layouts = {
        "C": lambda it: it,
        "F": np.asfortranarray,
        "strided": lambda it: np.repeat(it, 2, 2)[..., ::2],
        "swapped": lambda it: it.astype(it.dtype.newbyteorder()),
        "masked": lambda it: np.ma.masked_array(np.asfortranarray(it), cost >= 8),
    }
    right = wayfield.Volume(cost < 8, cost=cost, image=cost, **rules).field_to(cost < 1.01)
    for name, layout in layouts.items():
        volume = wayfield.Volume(cost < 8, cost=layout(cost), image=layout(cost), **rules)
        field = volume.field_to(cost < 1.01)
        assert np.array_equal(field.distance, right.distance), name
        assert np.array_equal(field.nearest, right.nearest), name
        assert field.farthest == right.farthest, name
        assert field.distance.flags.f_contiguous == (name in ("F", "masked"))


@pytest.mark.parametrize("order", "CF")
def test_a_borrowed_layer_is_not_copied_in_either_order(order):
    cost, out = (np.ones((60, 70, 80), np.float32, order) for _ in range(2))
    tracemalloc.start()
    wayfield.Volume(cost=cost, copy=False).field_from((0, 0, 0), out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < cost.size / 4
    assert out[-1, -1, -1] == 59 + 69 + 79


def test_sources_have_starts_and_a_masks_blocked_cells_are_left_out():
    line = wayfield.Volume([[[1, 1, 1, 1, 0]]])
    mask = np.array([[[1, 0, 0, 1, 1]]], bool)
    for start in [2, 0, 0], [[[2, 9, 9, 0, 0]]]:
        field = line.field_from(mask, start=start)
        assert field.distance.tolist() == [[[2, 2, 1, 0, np.inf]]]
        assert field.nearest.tolist() == [[[0, 1, 1, 1, -1]]]
    assert line.field_from((0, 0, 0), limit=2).farthest == ((0, 0, 2), 2)
    assert line.field_from([]).farthest is None


def test_routes_matrices_and_fields_agree(cost):
    volume, cells = wayfield.Volume(cost=cost, moves=18), [(0, 0, 0), (17, 3, 30), (9, 20, 1)]
    matrix = volume.matrix(cells)
    field, routes = volume.field_from(cells[0]), volume.routes(cells[0], cells)
    for cell, route, right in zip(cells, routes, matrix[0], strict=True):
        costs = [route.cost, field.route(cell).cost, field.distance[cell]]
        assert costs == pytest.approx([right] * 3, 1e-9)
        assert route.cells[[0, -1]].tolist() == [[0, 0, 0], list(cell)]
    assert volume.route(cells[1:], cells[0]).cost == pytest.approx(matrix[1:, 0].min())
    assert volume.route(*cells[:2], limit=matrix[0, 1] / 2) is None


def test_a_field_that_is_given_as_out_is_spent():
    volume = wayfield.Volume(OPEN)
    first = volume.field_from((0, 0, 0), dtype=np.float32)
    memory = first.distance
    second = volume.field_from((1, 2, 3), out=first)
    assert np.shares_memory(memory, second.distance)
    assert second.distance[0, 0, 0] == 6
    with pytest.raises(ValueError, match="spent"):
        first.route((0, 0, 0))


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_has_the_same_cells_and_numbers(cost, copied):
    rules = {"moves": 26, "spacing": (1, 2, 3), "wrap": 1, "clearance": 1.5, "contrast": 2}
    volume = wayfield.Volume(cost.T > 1.01, cost=cost.T, image=cost.T, **rules)
    field = volume.field_to([(0, 0, 0), (9, 9, 9)], start=[0, 3], limit=400, dtype=np.float32)
    route = field.route(field.farthest[0])
    assert copied(volume).rules == volume.rules
    assert copied(field).distance.tobytes() == field.distance.tobytes()
    assert np.array_equal(copied(field).nearest, field.nearest)
    assert np.array_equal(copied(route).cells, route.cells)
    assert (copied(route).cost, copied(route).length) == (route.cost, route.length)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"passable": None}, "needs a layer"),
        ({"passable": np.ones((3, 3))}, "3 dimensions.*Grid"),
        ({"passable": np.ones((2, 2, 2, 2))}, "3 dimensions"),
        ({"passable": np.ones((2, 0, 2))}, "from 1 to"),
        ({"passable": 2 * OPEN}, r"passable is 2.0 at \(0, 0, 0\)"),
        ({"cost": np.ones((4, 3, 2))}, "one shape"),
        ({"cost": -1.0 * OPEN}, "cost is -1.0"),
        ({"moves": 8}, "6, 18 or 26"),
        ({"corners": "cut"}, "avoid or squeeze"),
        ({"spacing": (1, 2)}, "each of three axes"),
        ({"wrap": "x"}, "axes 0, 1 and 2"),
        ({"wrap": (True, False, True)}, "axes 0, 1 and 2"),
        ({"diagonal": True, "moves": 26}, "must be a number"),
        ({"image": OPEN}, "needs contrast"),
    ],
)
def test_a_bad_volume_is_refused(given, words):
    with pytest.raises(ValueError, match=words):
        wayfield.Volume(**{"passable": OPEN, **given})


@pytest.mark.parametrize(
    ("given", "error", "words"),
    [
        ({"sources": (0, 0)}, ValueError, r"cell \(i, j, k\)"),
        ({"sources": (0, 0, 0.5)}, ValueError, "integers"),
        ({"sources": np.nonzero(OPEN)}, ValueError, "np.argwhere"),
        ({"sources": OPEN.T}, ValueError, "mask of sources"),
        ({"sources": (0, -1, 0)}, IndexError, "outside"),
        ({"sources": (2, 0, 0)}, IndexError, "outside"),
        ({"start": [1, 2]}, ValueError, "start must be"),
        ({"start": 1e39, "dtype": np.float32}, OverflowError, "64-bit"),
        ({"limit": "2h"}, ValueError, "limit must be"),
        ({"dtype": np.uint32}, ValueError, "dtype must be"),
        ({"out": np.empty(OPEN.shape, order="F")}, ValueError, "C order"),
        ({"out": np.empty(3)}, ValueError, "out has shape"),
        ({"snap": 1}, TypeError, "snap"),
    ],
)
def test_a_bad_query_is_refused(given, error, words):
    with pytest.raises(error, match=words):
        wayfield.Volume(OPEN).field_from(**{"sources": (0, 0, 0), **given})


def test_a_field_is_not_solved_into_a_borrowed_layer(cost):
    with pytest.raises(ValueError, match="shares memory"):
        wayfield.Volume(cost=cost, copy=False).field_from((0, 0, 0), out=cost)


def test_a_grid_names_volumes():
    with pytest.raises(ValueError, match=r"wayfield\.Volume"):
        wayfield.Grid(OPEN)


def test_a_data_array_keeps_its_nodata_and_its_dimensions():
    xr = pytest.importorskip("xarray")
    cost = xr.DataArray(np.array([[[1, 255, 1]]], np.uint8), attrs={"_FillValue": 255})
    assert wayfield.Volume(cost=cost).route((0, 0, 0), (0, 0, 2)) is None
    cube = xr.DataArray(np.ones((2, 2, 2), bool), dims=("z", "y", "x"))
    with pytest.raises(ValueError, match="differ in their dimensions"):
        wayfield.Volume(cube, cost=cube.T * 1.0)


def test_costs_under_walls_do_not_count():
    is_open = np.array([[[1, 1, 0, 1]]], bool)
    volume = wayfield.Volume(is_open, cost=np.where(is_open, 2, 1e308), charge="mean")
    field = volume.field_from((0, 0, 0), dtype=np.float32)
    assert field.distance.tolist() == [[[0, 2, np.inf, np.inf]]]


def test_a_broadcast_layer_does_not_choose_the_order():
    volume = wayfield.Volume(OPEN, image=np.broadcast_to(np.arange(4.0), OPEN.shape), contrast=1)
    assert volume.field_from((0, 0, 0), out=np.empty(OPEN.shape)).distance[0, 0, 3] == 6


def test_arguments_that_would_do_nothing_are_named(tmp_path):
    volume = wayfield.Volume(OPEN)
    with pytest.raises(ValueError, match="start is masked"):
        volume.field_from([(0, 0, 0), (1, 1, 1)], start=np.ma.array([0, 5], mask=[0, 1]))
    with pytest.raises(ValueError, match=r"needs a \.png"):
        volume.field_from((0, 0, 0)).save(tmp_path / "field.npy", through=(1, 1, 1))
    with pytest.warns(UserWarning, match="marks no open cell"):
        volume.field_from(~OPEN)


def test_a_mask_that_nibabel_scaled_is_a_mask(tmp_path):
    nibabel = pytest.importorskip("nibabel")
    for dtype in (np.uint8, np.int16):
        scan = nibabel.Nifti1Image(np.array([[[1.0, 1, 0, 1]] * 2] * 2), np.eye(4), dtype=dtype)
        nibabel.save(scan, tmp_path / "mask.nii")
        assert wayfield.read(tmp_path / "mask.nii").open_cells()[0, 0].tolist() == [1, 1, 0, 1]


def test_scans_that_drift_apart_are_refused(tmp_path):
    nibabel = pytest.importorskip("nibabel")
    for name, size in (("a.nii", 1), ("b.nii", 1.004)):
        scan = nibabel.Nifti1Image(np.ones((500, 2, 2), np.uint8), np.diag([size, 1, 1, 1]))
        nibabel.save(scan, tmp_path / name)
    with pytest.raises(ValueError, match="different affines"):
        wayfield.read(tmp_path / "a.nii", cost=tmp_path / "b.nii")
