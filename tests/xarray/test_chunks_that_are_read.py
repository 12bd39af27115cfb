"""Which chunks are read, how often, and what the caller is told and holds."""

import pickle
import subprocess
import sys
from collections import Counter

import dask
import dask.array as da
import numpy as np
import pytest
import xarray as xr
from worlds import GEOTIFF, assert_same_bits, raster

import wayfield
import wayfield.xarray


def counted(values, side):
    """A raster, and how often each of its chunks has been read."""
    reads = Counter()

    def read(block, block_id):
        reads[block_id] += 1
        return block

    array = da.from_array(values, side).map_blocks(read, meta=values[:0, :0])
    return xr.DataArray(array, dims=("y", "x")), reads


def with_neighbours(is_reached, side):
    chunks = {tuple(cell) for cell in (np.argwhere(is_reached) // side).tolist()}
    return {(row + a, col + b) for row, col in chunks for a in (-1, 0, 1) for b in (-1, 0, 1)}


@pytest.mark.parametrize("nearest", [False, True])
@pytest.mark.parametrize("rules", [{}, {"moves": 16, "clearance": 3}])
def test_a_limit_reads_only_reached_chunks_and_their_neighbours(nearest, rules):
    values = 1 + np.random.default_rng(1).random((100, 100))
    cost, reads = counted(values, 10)
    query = {"limit": 11, "nearest": nearest}
    found = wayfield.xarray.field_from((44, 51), cost=cost, **query, **rules).compute()
    expected = wayfield.Grid(cost=values, **GEOTIFF | rules).field_from((44, 51), limit=11)
    assert_same_bits(found.distance, expected.distance)
    assert set(reads) <= with_neighbours(np.isfinite(expected.distance), 10)
    assert 9 < len(reads) <= 25


def test_an_overlap_reads_no_more_chunks_and_saves_visits(monkeypatch):
    monkeypatch.setattr("wayfield.xarray._query._CELLS_PER_OVERLAP", 1)
    cost, reads = counted(np.ones((70, 70)), 10)
    wayfield.xarray.field_from((35, 35), cost=cost, limit=4).compute()
    assert set(reads) == {(row, col) for row in (2, 3, 4) for col in (2, 3, 4)}

    # A corridor that weaves from one side of a border to the other.
    passable = np.zeros((40, 20), bool)
    passable[::2, 8:12] = passable[1::4, 11] = passable[3::4, 8] = True
    visits = []
    for memory in (0, "1 MB"):
        told = []
        with dask.config.set({"wayfield.overlap-memory": memory}):
            layer = raster(passable, (40, 10))
            field = wayfield.xarray.field_from((0, 8), passable=layer, progress=told.append)
        assert field.distance[39, 8] == 99
        visits.append(told[-1].tasks)
    assert visits[0] > 20 and visits[1] == 2


def test_a_route_reads_no_further_than_its_goal():
    cost, reads = counted(np.ones((100, 100)), 10)
    assert wayfield.xarray.route((3, 3), (5, 16), cost=cost).cells[-1].tolist() == [5, 16]
    assert max(max(chunk) for chunk in reads) <= 4


def test_a_chunk_runs_once_if_its_halo_never_improves_it():
    cost, reads = counted(np.ones((10, 60)), 10)
    told = []
    field = wayfield.xarray.field_from((0, 0), cost=cost, progress=told.append)
    # Once for its rim, and once for its visit.
    assert reads == {(0, col): 2 for col in range(6)}
    assert [(it.stage, it.tasks, it.reached) for it in told] == [
        (stage, count, count) for stage in ("layers", "distance") for count in range(1, 7)
    ]
    assert (told[-1].chunks, told[-1].waiting) == (6, 0)
    assert field.distance[0, 25].values == 25
    assert reads.total() == 13


def test_the_lowest_chunks_run_first():
    cost, reads = counted(np.ones((1, 30)), 10)
    with dask.config.set(scheduler="synchronous"):
        told = []
        wayfield.xarray.field_from(
            [(0, 29), (0, 0)], start=[100, 0], cost=cost, progress=told.append
        )
    # Had the dear source gone first, its chunk would have needed a second visit.
    assert told[-1].tasks == 3 and reads.total() == 6


def test_the_lazy_result_holds_borders_only():
    cost = xr.DataArray(da.ones((1024, 1024), chunks=512), dims=("y", "x"))
    field = wayfield.xarray.field_from((0, 0), cost=cost)
    borders = 4 * 4 * 512 * 8
    assert borders < len(pickle.dumps(field)) < 1.5 * borders


def test_progress_goes_to_standard_error_only_if_asked_or_on_a_terminal(capsys):
    cost = raster(np.ones((2, 4)), (2, 2))
    wayfield.xarray.field_from((0, 0), cost=cost)
    assert capsys.readouterr() == ("", "")
    wayfield.xarray.field_from((0, 0), cost=cost, progress=True)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.endswith("\rdistance: 2 of 2 chunks, 2 tasks done, 0 waiting\n")


def test_without_the_extra_the_import_says_what_to_install():
    code = "import sys; sys.modules['dask'] = None; import wayfield; import wayfield.xarray"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "wayfield.xarray needs dask: pip install 'wayfield[xarray]'" in done.stderr
