"""Running out of memory raises `MemoryError`, wherever in a job it happens.

Each job runs in forked children whose address space is capped, as by `ulimit -v`, at a rising
series of limits until it succeeds. The children are forked from a fresh process with no threads.
"""

import json
import os
import pickle
import subprocess
import sys
import traceback
import warnings
from pathlib import Path

import numpy as np
import pytest

import wayfield

resource = pytest.importorskip("resource", reason="needs a limit on address space")

SIDE = int(os.environ.get("WAYFIELD_MEMORY_SIDE", "500"))
POINTS = SIDE * SIDE // 8
ONE = {"threads": 1}


def read(**more):
    return wayfield.read(cost="cost.tif", **ONE, **more)


def snake():
    passable = np.ones((SIDE, SIDE), bool)
    passable[1::4, 1:] = passable[3::4, :-1] = False
    return wayfield.Grid(passable)


def cells():
    return np.random.default_rng(1).integers(0, SIDE, (POINTS, 2))


def use_route(route):
    return route.cells, route.turns, route.costs, route._repr_png_(), route.save("route.json")


def use_field(field):
    return field.nearest, field.direction, field.snapped, field._repr_png_()


JOBS = {
    "one strip": lambda: read(clearance=1, spacing=1).layers(),
    "text": lambda: pickle.loads(pickle.dumps(wayfield.read("map.txt"))).field_from(".", **ONE),
    "legend": lambda: read(legend=dict.fromkeys(range(POINTS), 2)),
    "polygon": lambda: read().field_from("area.geojson", **ONE).save("field.png"),
    "points in GeoJSON": lambda: read().field_from("points.geojson", **ONE),
    "points in CSV": lambda: read().field_from("points.csv", **ONE).save("field.tif"),
    "table": lambda: read().field_from(
        dict(zip("xy", read().xy(cells()).T, strict=True), id=np.arange(POINTS)), **ONE
    ),
    "mask": lambda: use_field(read().field_from(np.ones((SIDE, SIDE), bool), **ONE)),
    "mask file": lambda: read().field_from("cost.tif", **ONE).nearest,
    "snap": lambda: use_field(snake().field_from(cells(), snap=2, **ONE)),
    "long route": lambda: use_route(snake().route((0, 0), (SIDE // 2 * 2 - 2, 0), **ONE)),
    "many routes": lambda: read().routes(cells(), cells(), **ONE),
    "matrix": lambda: read().matrix(cells(), (0, 0), **ONE),
    "corridor": lambda: read().corridor(cells(), (0, 0), **ONE).save("corridor.npy"),
    "spacing by row": lambda: (
        wayfield.Grid(np.ones((POINTS, 1)), spacing=np.ones((POINTS, 2))).rules
    ),
    "threads": lambda: wayfield.read(cost="cost.tif").field_from(cells()).save("field.tif"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    from test_files import write_tif

    path, transform = tmp_path_factory.mktemp("memory"), (1 / SIDE, 0, 0, 0, -1 / SIDE, 1)
    costs = np.random.default_rng(0).integers(1, 9, (SIDE, SIDE)).astype(np.float64)
    write_tif(path / "cost.tif", costs, transform, "EPSG:4326", blockysize=SIDE, compress="deflate")
    (path / "map.txt").write_text(("." * SIDE + "\n") * SIDE)
    ring = [[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9], [0.1, 0.1]]
    (path / "area.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    points = ((cells() + 0.5) / SIDE).tolist()
    shapes = ({"type": "Point", "coordinates": it} for it in points)
    features = [{"type": "Feature", "properties": {"name": "a"}, "geometry": it} for it in shapes]
    collection = {"type": "FeatureCollection", "features": features}
    (path / "points.geojson").write_text(json.dumps(collection))
    (path / "points.csv").write_text("name,x,y\n" + "".join(f"a,{x},{y}\n" for x, y in points))
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on address space")
@pytest.mark.parametrize("job", JOBS)
def test_a_job_succeeds_or_raises_memory_error_under_every_limit(job, folder):
    # With these, NumPy starts no threads, and large blocks go back to the system when freed.
    settings = os.environ | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_MMAP_THRESHOLD_": "131072"}
    command = [sys.executable, __file__, job]
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 0, "the job never ran out of memory"


def run_capped(job, room):
    """The exit code of a child with `room` more bytes: 0 for success, and 3 for MemoryError."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    try:
        limit = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + room
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        job()
    except MemoryError:
        os._exit(3)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    cells()
    room, refusals = 1 << 20, 0
    while (code := run_capped(JOBS[sys.argv[1]], room)) == 3 and room < 1 << 32:
        room, refusals = (
            int(room * float(os.environ.get("WAYFIELD_MEMORY_STEP", "1.25"))),
            refusals + 1,
        )
    print(refusals)
    sys.exit(f"exit code {code} with room for {room} bytes" if code else 0)
