"""Makes the format-1 pickles, and records what the objects in them answer. See ../README.md."""

import json
import pickle
import tempfile
from pathlib import Path

import numpy as np

import wayfield

HERE = Path(__file__).parent
DUNGEON = HERE.parent / "manual/examples/dungeon.txt"


def objects(folder):
    """Each thing to pickle, by name. Files that the grids are read from go into `folder`."""
    import rasterio

    rows, cols = np.mgrid[:5, :6]
    heights = (rows * 3 + cols * cols).astype(np.int16)
    arrays = wayfield.Grid(
        (rows != 2) | (cols != 2),
        cost=np.ma.masked_equal((1 + (rows * 7 + cols * 3) % 9).astype(np.uint8), 9),
        height=heights.astype(np.float32) / 8,
        moves=8,
        corners="cut",
        diagonal=1.5,
        wrap="x",
        spacing=2,
        charge="mean",
        max_climb=2,
        max_drop=3,
        max_slope=60,
    )
    arrays.title = "an attribute of the user's"
    by_row = wayfield.Grid(np.ones((3, 4), bool), moves=16, spacing=[(1, 0.5), (1, 0.75), (1, 1)])

    heights[1, 4] = -9999
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500000, 0, -30, 5600000)}
    form = {"width": 6, "height": 5, "count": 1, "dtype": "int16", "nodata": -9999}
    with rasterio.open(folder / "dem.tif", "w", **place, **form) as file:
        file.write(heights, 1)
    geotiff = wayfield.read(height=folder / "dem.tif", walk="tobler", z_scale=0.5, clearance=31)
    text = wayfield.read(DUNGEON, legend={"~": 5, "+": "wall"})
    (folder / "wells.csv").write_text("name,row,col,start\nNorth,0,0,0\nSouth,4,5,10\n")
    return {
        "grid_from_arrays": arrays,
        "grid_spaced_by_row": by_row,
        "grid_from_geotiff": geotiff,
        "grid_from_text": text,
        "field_from_cells": arrays.field_from([(0, 0), (2, 2)], start=[0, 3], snap=2, limit=20),
        "field_to_named_places": geotiff.field_to(str(folder / "wells.csv")),
        "field_of_whole_numbers": text.field_from("g", dtype=np.uint32),
        "field_from_mask": by_row.field_from(np.eye(3, 4, dtype=bool)),
        "route": arrays.route([(0, 0), (2, 2)], [(4, 0), (4, 4)], via=[(0, 3)], snap=2),
        "corridor": geotiff.corridor((0, 0), (1, 4), snap=50),
    }


def facts(thing):
    """All that `thing` tells of itself, and the answers to a few queries, as JSON holds them."""
    if isinstance(thing, wayfield.Grid):
        first, last = np.argwhere(thing.open_cells())[[0, -1]]
        found = attributes(thing, "shape rules unit transform crs") | {
            "layers": thing.layers(),
            "open": thing.open_cells(),
            "distance": thing.field_from(first).distance,
            "route_cost": thing.route(first, last).cost,
            "xy": thing.transform and thing.xy(last),
        }
    elif isinstance(thing, wayfield.Field):
        found = attributes(thing, "distance nearest direction") | {
            "dtype": str(thing.distance.dtype),
            "snapped": list(thing.snapped.items()),
            "grid": facts(thing.grid),
        }
    elif isinstance(thing, wayfield.Route):
        names = "cells turns costs cost length arrived start_index goal_index"
        found = attributes(thing, names) | {"snapped": list(thing.snapped.items())}
    else:
        found = attributes(thing, "distance cost") | {"snapped": list(thing.snapped.items())}
    return json.loads(json.dumps(found, default=lambda array: array.tolist()))


def attributes(thing, names):
    return {name: getattr(thing, name) for name in names.split()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name, thing in objects(Path(scratch)).items():
            (HERE / f"{name}.pickle").write_bytes(pickle.dumps(thing, protocol=4))
            (HERE / f"{name}.json").write_text(json.dumps(facts(thing)) + "\n")
