"""Bad input is named by its place in the whole raster."""

import dask.array as da
import numpy as np
import pytest
import xarray as xr
from worlds import raster

import wayfield.xarray

pytestmark = pytest.mark.filterwarnings("ignore:the map has no")

CHUNKS = 5, 6


def ones(**changes):
    coords = {"y": 100 - 10.0 * np.arange(12), "x": 10.0 * np.arange(14)} | changes
    return raster(np.ones((12, 14)), CHUNKS).assign_coords(coords)


def having(value, fill=1.0):
    values = np.full((12, 14), fill, float)
    values[10, 11] = value
    return ones().copy(data=values).chunk(CHUNKS[0])


def in_crs(crs):
    return ones().assign_attrs(crs=crs)


UNEVEN = np.r_[0:70:10, 75:145:10]
FAULTS = {
    r"cost at \(10, 11\) is negative \(-2\).*cost.where": {"cost": having(-2)},
    r"cost at \(10, 11\) is negative": {"cost": having(-2), "limit": 500, "wrap": "xy"},
    r"passable is 2 at \(10, 11\)": {"passable": having(2)},
    r"height at \(10, 11\) is infinite": {"height": having(np.inf), "walk": "tobler"},
    r"source at \(10, 11\) is blocked; move it$": {"passable": having(0), "sources": (10, 11)},
    r"source at \(10, 10\) is blocked": {
        "passable": having(0),
        "clearance": 15,
        "sources": (10, 10),
    },
    r"source at \(10, 11\) starts at nan": {"sources": (10, 11), "start": having(np.nan)},
    r"source at \(10, 11\) starts at inf": {"sources": having(1, 0) > 0, "start": [np.inf]},
    r"mask of sources has 0.5 at \(10, 11\)": {"sources": having(0.5, 0)},
    r"one for each of the 168 sources": {"sources": ones() > 0, "start": [1, 2]},
    r"one for each of the 1 sources": {"start": [1, 2]},
    r"x goes from 60 to 75 between columns 6 and 7": {"cost": ones(x=UNEVEN)},
    r"uneven: y goes from 0 to 0": {"cost": ones(y=np.zeros(12))},
    r"uneven: x goes from 60 to nan": {"cost": ones(x=np.where(UNEVEN == 75, np.nan, UNEVEN))},
    r"no numbers as coordinates along 'x'": {"cost": ones().drop_vars("x")},
    r"column 7 lies at x = 75 in cost, but 70 in passable": {
        "passable": ones(),
        "cost": ones(x=UNEVEN),
    },
    r"row 0 lies at y = -10 in sources, but 100 in cost": {"sources": ones()[::-1] > 0},
    r"different reference systems": {
        "passable": in_crs("EPSG:32633"),
        "cost": in_crs("EPSG:32634"),
    },
    r"cost has shape \(12, 14\), but passable \(11, 14\)": {"passable": ones()[1:], "cost": ones()},
    r"dimensions \('y', 'lon'\)": {"sources": ones().rename(x="lon")},
    r"cost.transpose\('y', 'x'\)": {"cost": ones().T},
    r"isel\(band=0\)": {"cost": ones().expand_dims(band=3)},
    r"must be a DataArray, not ndarray": {"cost": np.ones((2, 2))},
    r"real numbers or booleans": {"cost": ones().astype(complex)},
    r"has no cells": {"cost": ones()[:0]},
    r"needs a layer": {"cost": None},
    r"integers, not floats; give map coordinates": {"sources": (10.0, 20.0)},
    r"must name x and y": {"sources": {"east": 1, "north": 2}},
    r"has 2 of x, but 1 of y": {"sources": {"x": [1, 2], "y": [2]}},
    r"layers have no coordinates": {"cost": raster([[1]]), "sources": {"x": 0, "y": 0}},
    r"text or a path.*read_csv": {"sources": "clinics.csv"},
    r"cannot be text": {"sources": ["cell:0,0"]},
    r"tuple of two arrays.*argwhere": {"sources": np.where([[0, 1, 1]])},
    r"has 1 places, but 2 of start": {"sources": {"row": 0, "col": 0, "start": [1, 2]}},
    r"limit must be a number": {"limit": np.nan},
    r"progress must be": {"progress": "yes"},
    r"no rule named move": {"move": 8},
    r"walk needs heights": {"walk": "tobler"},
    r"clearance needs cells of one size": {"clearance": 1, "spacing": [(1, 2)] * 12},
}


@pytest.mark.parametrize("message", FAULTS, ids=range(len(FAULTS)))
def test_a_fault_is_refused_by_the_call(message):
    arguments = {"sources": (0, 0)} | FAULTS[message]
    if not arguments.keys() & {"passable", "cost", "height"}:
        arguments["cost"] = ones()
    with pytest.raises(ValueError, match=message):
        wayfield.xarray.field_from(**arguments)


@pytest.mark.parametrize("sources", [(12, 0), (0, -1), {"x": 500, "y": 50}])
def test_a_place_outside_is_refused(sources):
    with pytest.raises(IndexError, match="outside"):
        wayfield.xarray.field_from(sources, cost=ones())


def test_a_fault_is_found_in_a_chunk_that_no_route_reaches():
    cost = having(-2).where(ones().x != 20)
    with pytest.raises(ValueError, match=r"\(10, 11\)"):
        wayfield.xarray.field_from((0, 0), cost=cost)


def test_spacing_stands_in_for_uneven_coordinates():
    assert wayfield.xarray.field_from((0, 0), cost=ones(x=UNEVEN), spacing=2).distance[0, 13] == 26


def test_layers_that_change_between_reads_end_a_route_with_an_error():
    reads = iter(range(1, 1000))
    rising = da.ones((1, 8), chunks=4).map_blocks(lambda it: it * next(reads), meta=np.ones((0, 0)))
    with pytest.raises(ValueError, match="other values when they were read again"):
        wayfield.xarray.route((0, 0), (0, 7), cost=xr.DataArray(rising))


@pytest.mark.parametrize("moves", [4, "any"])
def test_a_route_beyond_its_limit_is_none(moves):
    def route(limit):
        return wayfield.xarray.route((0, 0), (0, 13), cost=ones(), moves=moves, limit=limit)

    assert route(130).cost == pytest.approx(130)
    assert route(129) is None


@pytest.mark.parametrize(
    "name",
    ["via", "snap", "closest", "turn_cost", "facing", "ties", "blocked_ends", "avoid", "stop_at"],
)
def test_an_option_that_needs_a_grid_says_so(name):
    with pytest.raises(ValueError, match=f"does not take {name}; use a wayfield.Grid"):
        wayfield.xarray.route((0, 0), (0, 13), cost=ones(), **{name: 1})
