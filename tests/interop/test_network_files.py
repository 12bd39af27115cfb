"""What `wayfield network` writes, as GDAL reads it."""

import csv
from pathlib import Path

import numpy as np
import pytest

import wayfield as package

gpd = pytest.importorskip("geopandas")
rasterio = pytest.importorskip("rasterio")

ISLAND = Path(__file__).parents[2] / "examples/island"


def test_every_format_has_the_links_of_the_python_call(wayfield, tmp_path):
    cover, legend, places = (
        ISLAND / it for it in ("landcover.tif", "resistance.csv", "reserves.geojson")
    )
    outputs = "-o a.gpkg -o a.geojson -o a.csv -o a.png --mosaic m.tif --mosaic a.gpkg --within 3km"
    done = wayfield(
        f"network --unit km {outputs} --cost", cover, "--legend", legend, "--places", places
    )
    network = package.read(cost=cover, legend=legend).network(places)
    assert done.stdout == f"{len(network.pairs)} links among 9 places, in 1 group\n"

    names = gpd.read_file(places)["name"].to_numpy()[network.pairs]
    tables = [
        gpd.read_file(tmp_path / "a.gpkg", layer="links"),
        gpd.read_file(tmp_path / "a.geojson"),
    ]
    for table in [*tables, gpd.pd.read_csv(tmp_path / "a.csv")]:
        assert table[["from", "to"]].to_numpy().tolist() == names.tolist()
        np.testing.assert_allclose(table["cost"], network.costs / 1000)
        assert set(table["group"]) == {0}
    with rasterio.open(tmp_path / "m.tif") as file, rasterio.open(cover) as source:
        assert (file.transform, file.crs) == (source.transform, source.crs)
        mosaic = file.read(1, masked=True).filled(np.inf)
    np.testing.assert_allclose(mosaic, network.mosaic(3000).distance / 1000)
    corridors = gpd.read_file(tmp_path / "a.gpkg", layer="corridor")
    assert corridors.geometry[0].covers(tables[0].union_all())


def test_places_that_are_apart_or_blocked_are_named(wayfield, tmp_path):
    (tmp_path / "map.txt").write_text("....#.\n")
    (tmp_path / "sites.csv").write_text("name,row,col\n=a,0,0\nb,0,3\nwall,0,4\nfar,0,5\n")
    done = wayfield("network map.txt --places sites.csv --format csv")
    assert list(csv.reader(done.stdout.splitlines()))[1:] == [["'=a", "b", "3", "3", "0"]]
    assert "'wall' at cell:0,4 is blocked, so it has no links" in done.stderr
    assert "not linked to the largest group: 'far' at cell:0,5\n" in done.stderr
    wayfield("network map.txt --places sites.csv --limit 2", status=1)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--places A", "needs two places"),
        ("--places A --places B --moves any", "must be 4, 8 or 16"),
        ("--places A --places B --avoid 0,1", "--avoid and --stop-at do not go with a network"),
        ("--places A --places B --within 3", "--mosaic"),
        ("--places A --places B --mosaic m.npy --within 5%", "must be a distance"),
        ("--places A --places B --mosaic m.npy --within -1", "0 or more"),
        ("--places A --places B --mosaic m.gpkg", "add --within, the longest detour"),
        ("--places A --places B --keep 0", "a whole number from 1"),
        ("--places A --places B --threads 0", "a whole number from 1"),
        ("--places A --places B -o links.tif", "cannot write a network"),
        ("--places A --places B --mosaic map.txt", "map.txt"),
    ],
)
def test_what_cannot_be_done_is_refused_and_nothing_is_written(wayfield, tmp_path, flags, words):
    (tmp_path / "map.txt").write_text("A..B\n")
    assert words in wayfield(f"network map.txt -o links.csv {flags}", status=2).stderr
    assert {it.name: it.read_text() for it in tmp_path.iterdir()} == {"map.txt": "A..B\n"}


@pytest.mark.parametrize(
    ("line", "is_noted"),
    [
        ("network --places A --places B -o links.csv", True),
        ("network --places A --places B -o links.csv --mosaic m.npy", False),
        ("matrix --from A --to B -o costs.npy", True),
        ("field --from A -o field.csv", True),
    ],
)
def test_a_dtype_that_no_file_takes_is_noted(wayfield, tmp_path, line, is_noted):
    (tmp_path / "map.txt").write_text("A..B\n")
    done = wayfield(f"{line} --dtype float32 map.txt")
    assert ("--dtype changes nothing" in done.stderr) == is_noted


def test_a_matrix_of_the_same_places_notes_them_once(wayfield, tmp_path):
    (tmp_path / "map.txt").write_text("...#\n")
    (tmp_path / "sites.csv").write_text("name,row,col\na,0,0\nb,0,2\nwall,0,3\n")
    done = wayfield("matrix map.txt --from sites.csv --to sites.csv --skip-blocked --format csv")
    assert done.stderr.count("'wall'") == 1
    assert done.stdout.splitlines()[1:] == ["a,0,2", "b,2,0"]


@pytest.mark.parametrize(
    ("command", "unlisted"),
    [
        ("network", ["--avoid", "--stop-at"]),
        ("plan", ["--avoid", "--stop-at", "--unit", "--dtype"]),
        ("matrix", ["--title", "--overlay"]),
        ("route", []),
    ],
)
def test_help_lists_only_the_flags_that_a_command_uses(wayfield, command, unlisted):
    listed = wayfield(f"{command} --help").stdout
    flags = ["--avoid", "--stop-at", "--unit", "--dtype", "--title", "--overlay"]
    assert [flag for flag in flags if f"{flag} <" not in listed] == unlisted


@pytest.mark.parametrize(
    ("last_row", "flags", "is_noted"),
    [
        ("##.B", "", True),
        ("##.B", "--join tree", True),
        ("###B", "", False),
        ("##.B", "--corners avoid", False),
        ("#..B", "--limit 1", False),
    ],
)
def test_places_that_only_corners_keep_apart_get_the_hint(
    wayfield, tmp_path, last_row, flags, is_noted
):
    (tmp_path / "map.txt").write_text(f"AC##\n{last_row}\n")
    done = wayfield(f"network map.txt --places A --places B --places C --moves 8 {flags}")
    assert ("--corners squeeze connects them" in done.stderr) == is_noted


def test_python_gives_a_network_that_hint_too():
    grid = package.Grid(np.eye(2, dtype=bool), moves=8)
    # A grid gives the hint once, and a blocked place does not use it up.
    with pytest.warns(UserWarning, match="a blocked place has no links"):
        grid.network([(0, 0), (0, 1)])
    with pytest.warns(UserWarning, match="touch only at their corners"):
        grid.network([(0, 0), (1, 1)])


@pytest.mark.parametrize(
    ("flag", "takers"),
    [
        ("--title Walks", ["--direction d.png"]),
        ("--overlay line.csv", ["-o f.png"]),
        ("--bands 1,2", ["-o f.png", "-o f.gpkg", "--table t.csv"]),
    ],
)
def test_an_option_that_no_output_shows_is_noted(wayfield, tmp_path, flag, takers):
    (tmp_path / "map.txt").write_text("A..B\n")
    (tmp_path / "line.csv").write_text('wkt\n"LINESTRING (0 0, 2 0)"\n')
    line = f"field map.txt --from A -o f.npy {flag}"
    assert f"{flag.split()[0]} changes nothing" in wayfield(line).stderr
    for output in takers:
        assert "changes nothing" not in wayfield(f"{line} {output}").stderr


@pytest.mark.parametrize("ends", ["--via cell:2,0 --to cell:0,2", "--to cell:2,0"])
def test_a_blocked_place_that_all_routes_share_is_told_once(wayfield, tmp_path, ends):
    (tmp_path / "map.txt").write_text("SS.\n###\n###\n")
    done = wayfield(f"route map.txt --from S --each {ends} --snap 1.5", status=1)
    assert done.stderr.count("is blocked") == 1
    assert done.stderr.count("no open cell is within 1.5 cells of it") == 1


def test_a_density_has_the_numbers_and_the_overlay_colours_of_routes(wayfield, tmp_path):
    image = pytest.importorskip("PIL.Image")
    (tmp_path / "map.txt").write_text(("." * 20 + "\n") * 20)
    (tmp_path / "bare.csv").write_text("row,col\n16,9\n3,16\n3,3\n")
    (tmp_path / "named.csv").write_text("row,col,name\n16,9,0\n3,16,1\n3,3,2\n")
    (tmp_path / "line.csv").write_text('wkt\n"LINESTRING (0 10, 19 10)"\n')
    line = "route map.txt --all-pairs --overlay line.csv"
    for name in ("bare", "named"):
        wayfield(f"{line} --from {name}.csv --density {name}.png")
    bare, named = (np.asarray(image.open(tmp_path / it)) for it in ("bare.png", "named.png"))
    assert np.array_equal(bare, named)
    assert (bare == (0, 125, 125)).all(axis=2).any()
