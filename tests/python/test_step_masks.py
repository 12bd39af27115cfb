"""Integers of 0 and 1 on a step could forbid it or make it free, so an array of them is refused."""

import pickle

import numpy as np
import pytest
import xarray as xr

import wayfield
import wayfield.xarray
from wayfield import Grid

INF = np.inf
OPEN = np.ones((1, 4), bool)


def chunked(factor):
    layer = factor if isinstance(factor, xr.DataArray) else xr.DataArray(factor)
    options = {"passable": xr.DataArray(OPEN).chunk(1), "moves": 4, "spacing": 1}
    return wayfield.xarray.field_from((0, 0), steps={"E": layer.chunk(1)}, **options).distance[0]


def in_memory(factor):
    return Grid(OPEN, steps={"E": factor}).field_from((0, 0)).distance[0]


def replaced(factor):
    return Grid(OPEN).replace(steps={"E": factor}).field_from((0, 0)).distance[0]


def read(factor):
    return wayfield.read("row.txt", steps={"E": factor}).field_from((0, 0)).distance[0]


@pytest.fixture(autouse=True)
def row(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "row.txt").write_text("....\n")


@pytest.mark.parametrize("solve", [in_memory, replaced, read, chunked])
@pytest.mark.parametrize(
    "factor",
    [
        np.zeros((1, 4), np.uint8),
        [[1, 0, 1, 1]],
        np.array([[255, 255, 255, 0]], np.uint8),
        xr.DataArray([[1, 1, 0, 1]]),
        xr.DataArray([[1, -9, 0, 1]], attrs={"_FillValue": -9}),
    ],
)
def test_integers_that_could_be_a_mask_are_refused(solve, factor):
    with pytest.raises(ValueError, match=r"(?s)step E holds integers.*booleans.*floats"):
        solve(factor)


def test_masked_cells_do_not_make_a_mask_into_factors():
    with pytest.raises(ValueError, match="could be a mask"):
        in_memory(np.ma.masked_equal([[1, 7, 0, 1]], 7))


@pytest.mark.parametrize("solve", [in_memory, replaced, read, chunked])
@pytest.mark.parametrize(
    ("factor", "expected"),
    [
        ([[True, False, True, True]], [0, 1, INF, INF]),
        ([[1.0, 0.0, 1.0, 1.0]], [0, 1, 1, 2]),
        (xr.DataArray([[1.0, 0.0, 1.0, 1.0]]), [0, 1, 1, 2]),
        ([[1, 1, 1, 1]], [0, 1, 2, 3]),
        # Only the last chunk shows that these are factors.
        ([[1, 0, 1, 2]], [0, 1, 1, 2]),
    ],
)
def test_any_other_layer_has_one_meaning(solve, factor, expected):
    assert np.asarray(solve(factor)).tolist() == expected


@pytest.mark.parametrize("solve", [in_memory, read])
@pytest.mark.parametrize("first", [2, 2.0])
def test_false_among_numbers_forbids_the_step(solve, first):
    assert solve([[first, False, 1, 1]]).tolist() == [0, 2, INF, INF]


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_a_file_of_0_and_1_is_a_mask(dtype):
    np.save("mask.npy", np.array([[1, 0, 1, 1]], dtype))
    assert read("mask.npy").tolist() == [0, 1, INF, INF]


def test_free_steps_survive_a_pickle_that_packs_them_into_bytes():
    grid = wayfield.read("row.txt", steps={"E": [[1.0, 0.0, 1.0, 1.0]]})
    for copy in (pickle.loads(pickle.dumps(grid)), grid.replace(clearance=0)):
        assert copy.field_from((0, 0)).distance.tolist() == [[0, 1, 1, 2]]
