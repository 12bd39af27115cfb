"""Fields of 32-bit floats, and the short cut that small calls take."""

import heapq
import pickle

import numpy as np
import pytest
import xarray as xr

import wayfield
import wayfield.xarray


def friction(seed, shape=(70, 45)):
    return np.random.default_rng(seed).uniform(0.1, 30, shape)


def dijkstra_in_singles(cost, source):
    """8 moves that pay the mean, with every operation in float32."""
    cost, found = cost.astype(np.float32), np.full(cost.shape, np.inf, np.float32)
    heap = [(np.float32(0), source)]
    while heap:
        distance, (row, col) = heapq.heappop(heap)
        if distance < found[row, col]:
            found[row, col] = distance
            for down, across in wayfield.STEPS[:8]:
                to, length = (row + down, col + across), np.float32(np.hypot(down, across))
                if 0 <= to[0] < cost.shape[0] and 0 <= to[1] < cost.shape[1]:
                    step = (cost[row, col] + cost[to]) / np.float32(2) * length
                    heapq.heappush(heap, (distance + step, to))
    return found


def test_a_field_is_dijkstras_in_that_arithmetic():
    grid = wayfield.Grid(cost=friction(1), moves=8, charge="mean")
    right = dijkstra_in_singles(friction(1), (3, 40))
    field = grid.field_from((3, 40), dtype=np.float32)
    assert field.distance.dtype == np.float32
    assert np.array_equal(field.distance, right)
    assert not np.array_equal(right, grid.field_from((3, 40)).distance.astype(np.float32))
    out = np.empty(grid.shape, np.float32)
    assert np.array_equal(grid.field_from([(3, 40)], out=out).distance, right)
    assert np.array_equal(pickle.loads(pickle.dumps(field)).distance, right)
    assert field.route((60, 2)).cost == pytest.approx(right[60, 2], rel=1e-6)


def test_it_is_updated_saved_and_summed(tmp_path):
    grid = wayfield.Grid(cost=friction(2), moves=8, corners="cut")
    field = grid.field_to([(0, 0), (69, 44)], dtype="float32", start=[-20_000, 0])
    grid.set((1, 1), cost=np.inf)
    assert field.update() > 0
    fresh = grid.field_to([(0, 0), (69, 44)], dtype="float32", start=[-20_000, 0])
    assert np.array_equal(field.distance, fresh.distance)
    field.save(tmp_path / "field.npy")
    assert np.array_equal(np.load(tmp_path / "field.npy"), field.distance)
    assert np.load(tmp_path / "field.npy").dtype == np.float32
    field.save(tmp_path / "field.png")
    assert np.array_equal(field.to_xarray(), field.distance)
    near = grid.field_to((0, 0), dtype=np.float32)
    table = near.coverage(bands=[100])
    assert table["area"][table["up_to"].index(100)] == (near.distance <= 100).sum()


@pytest.mark.parametrize("nearest", [False, True])
@pytest.mark.parametrize("rules", [{}, {"moves": 16}, {"moves": 4, "limit": 300}])
def test_chunks_give_the_same_bits(nearest, rules):
    rules = {"moves": 8, "charge": "mean", "spacing": 0.7} | rules
    sources, limit, cost = [(5, 5), (60, 30)], rules.pop("limit", None), friction(3)
    whole = wayfield.Grid(cost=cost, **rules).field_from(sources, dtype=np.float32, limit=limit)
    cost = xr.DataArray(cost, dims=("y", "x")).chunk(16)
    field = wayfield.xarray.field_from(
        sources, cost=cost, dtype=np.float32, limit=limit, nearest=nearest, **rules
    )
    assert field.distance.dtype == field.distance.values.dtype == np.float32
    assert np.array_equal(field.distance, whole.distance)
    assert not nearest or np.array_equal(field.nearest, whole.nearest)


def test_what_they_cannot_hold_is_refused():
    with pytest.raises(ValueError, match=r"any-angle moves .* dtype=np\.float64"):
        wayfield.Grid([[1, 1]], moves="any").field_from((0, 0), dtype=np.float32)
    with pytest.raises(ValueError, match="outside their range"):
        wayfield.Grid(cost=[[1, 1e300]]).field_from((0, 0), dtype=np.float32)
    cost = xr.DataArray(friction(4), dims=("y", "x")).chunk(16)
    with pytest.raises(ValueError, match="any-angle moves"):
        wayfield.xarray.field_from((0, 0), cost=cost, moves="any", dtype=np.float32)
    with pytest.raises(ValueError, match="not uint32"):
        wayfield.xarray.field_from((0, 0), cost=cost, dtype=np.uint32)


@pytest.mark.parametrize("dtype", [None, np.float64, np.float32, np.uint32])
@pytest.mark.parametrize("samples", ["u1", "i2", ">i4", "f2", "f4", "f8"])
def test_a_small_call_equals_the_general_one(dtype, samples):
    rng = np.random.default_rng(5)
    cost, mask = rng.integers(1, 9, (20, 30)).astype(samples), rng.integers(0, 5, (20, 30), "u1")
    mask[4, 4] = 2
    small = wayfield.Grid(mask.view(bool), cost=cost, wrap="x")
    general = wayfield.Grid((mask > 0).tolist(), cost=cost.tolist(), wrap="x")
    # Both have copies.
    cost[:], mask[:] = 1, 1
    found, right = small.field_to((4, 4), dtype=dtype), general.field_to([(4, 4)], dtype=dtype)
    assert repr(found) == repr(right)
    assert not found.distance.flags.writeable
    assert np.array_equal(found.distance, right.distance)
    for field in (pickle.loads(pickle.dumps(found)), small.field_to((4, 4), out=found)):
        assert np.array_equal(field.distance, right.distance)
        assert np.array_equal(field.nearest, right.nearest)
