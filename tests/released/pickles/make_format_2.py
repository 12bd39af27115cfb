"""Makes the format-2 pickles, and records what the objects in them answer. See ../README.md."""

import json
import pickle
import tempfile
from pathlib import Path

import numpy as np
from make import HERE, facts

import wayfield


def objects(folder):
    """Each thing to pickle, by name. Files that the grids are read from go into `folder`."""
    free_east = wayfield.Grid(np.ones((1, 4), bool), steps={"E": np.array([[1, 0, 1, 0]], "u1")})
    (folder / "row.txt").write_text("......\n")
    (folder / "east.csv").write_text("1,0,1,1,1,1\n")
    (folder / "canal.csv").write_text("from_row,from_col,to_row,to_col,cost\n0,0,0,5,12\n")
    (folder / "depots.csv").write_text("name,row,col,start\nWest,0,0,15\nEast,0,4,45\n")
    in_minutes = wayfield.read(
        folder / "row.txt",
        steps={"E": folder / "east.csv"},
        links=folder / "canal.csv",
        spacing=100,
        speed=2,
        unit="min",
        bands=[1, 2],
    )
    return {
        "grid_with_integer_steps": free_east,
        "grid_with_links_in_minutes": in_minutes,
        "field_with_starts_in_minutes": in_minutes.field_from(folder / "depots.csv", limit=1.5),
        "route_by_a_link_in_minutes": in_minutes.route((0, 0), (0, 5)),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name, thing in objects(Path(scratch)).items():
            (HERE / f"{name}.pickle").write_bytes(pickle.dumps(thing, protocol=4))
            (HERE / f"{name}.json").write_text(json.dumps(facts(thing)) + "\n")
