"""On worker processes of a real cluster, which listens on this machine alone."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from distributed import Client, LocalCluster
from worlds import GEOTIFF, World, assert_same_bits, random_world, raster, spiral

import wayfield
import wayfield.xarray


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("workers"),
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def friction(side):
    return (100 ** np.random.default_rng(5).random((side, side))).astype(np.float32)


def seeds_with_every_rule():
    """The first worlds of a few chunks that have, between them, each value of each rule."""
    seen = set()
    for seed in range(200):
        world = random_world(seed)
        rules = world.rules | {"spacing": np.ndim(world.rules["spacing"])}
        has = {(name, value) for name, value in rules.items() if value}
        is_fit = 1 < len(world.chunks[0]) * len(world.chunks[1]) <= 6
        if is_fit and world.grid().open_cells().sum() > 60 and has - seen:
            seen |= has
            yield seed


@pytest.mark.usefixtures("client")
@pytest.mark.parametrize("seed", list(seeds_with_every_rule()))
def test_random_worlds_with_every_rule(seed):
    random_world(seed).check_field(nearest=seed % 2)


@pytest.mark.usefixtures("client")
def test_a_spiral_and_its_route():
    world = World({"passable": spiral(9)}, {}, ((4, 5), (6, 3)), [(0, 0)])
    world.check_field()
    world.check_route()


def test_the_workers_do_the_work_from_zarr_to_zarr(client, tmp_path):
    def marked(block):
        (tmp_path / f"read-by-{os.getpid()}").touch()
        return block

    values = friction(48)
    raster(values, (20, 30)).rename("cost").to_zarr(tmp_path / "in", consolidated=False)
    cost = xr.open_zarr(tmp_path / "in", consolidated=False).cost
    cost = cost.copy(data=cost.data.map_blocks(marked, meta=values[:0, :0]))
    field = wayfield.xarray.field_from([(3, 4), (40, 40)], cost=cost, nearest=True)
    field.to_zarr(tmp_path / "out", consolidated=False)

    found = xr.open_zarr(tmp_path / "out", consolidated=False)
    expected = wayfield.Grid(cost=values, **GEOTIFF).field_from([(3, 4), (40, 40)])
    assert_same_bits(found.distance, expected.distance)
    assert_same_bits(found.nearest, expected.nearest)
    readers = {int(path.name.rpartition("-")[2]) for path in tmp_path.glob("read-by-*")}
    assert readers and readers <= set(client.run(os.getpid).values())


@pytest.mark.usefixtures("client")
def test_layers_that_are_persisted_on_the_workers():
    values = friction(24)
    cost = raster(values, (12, 24)).persist()
    expected = wayfield.Grid(cost=values, **GEOTIFF).field_from((0, 0)).distance
    assert_same_bits(wayfield.xarray.field_from((0, 0), cost=cost).distance, expected)
    assert_same_bits(wayfield.xarray.field_from((0, 0), cost=cost * 2).distance, expected * 2)


@pytest.mark.usefixtures("client")
def test_a_fault_on_a_worker_is_raised_with_its_place():
    values = friction(24)
    values[17, 21] = -3
    with pytest.raises(ValueError, match=r"cost at \(17, 21\) is negative"):
        wayfield.xarray.field_from((0, 0), cost=raster(values, (8, 8)), limit=1e9)


def test_a_worker_is_killed_in_the_middle_of_a_task(client, tmp_path):
    caller, doom, grave = os.getpid(), tmp_path / "doom", tmp_path / "grave"

    def deadly(block):
        try:
            # Only one worker can take the file away.
            Path(doom).rename(grave)
        except FileNotFoundError:
            return block
        assert os.getpid() != caller
        grave.write_text(str(os.getpid()))
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

    def condemn(progress):
        if (progress.stage, progress.tasks) == ("distance", 3):
            doom.touch()

    values, workers = friction(48), client.run(os.getpid).values()
    cost = raster(values, (16, 24))
    cost = cost.copy(data=cost.data.map_blocks(deadly, meta=values[:0, :0]))
    found = wayfield.xarray.field_from([(0, 0), (9, 40)], cost=cost, nearest=True, progress=condemn)

    assert int(grave.read_text()) in workers
    expected = wayfield.Grid(cost=values, **GEOTIFF).field_from([(0, 0), (9, 40)])
    found = found.compute()
    assert_same_bits(found.distance, expected.distance)
    assert_same_bits(found.nearest, expected.nearest)
    client.wait_for_workers(2, timeout=120)
    assert int(grave.read_text()) not in client.run(os.getpid).values()
