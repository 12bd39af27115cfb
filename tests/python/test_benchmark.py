"""The comparison with peers runs, and tells a wrong field from a right one."""

import importlib
import sys
from pathlib import Path

import pytest


@pytest.fixture
def compare(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benches" / "peers")
    quickly = ["--size=40", "--repeat=1", "--seconds=0", "--peer=tcod", "--peer=scikit-image"]
    monkeypatch.setattr(sys, "argv", ["compare.py", *quickly])
    return importlib.import_module("compare")


def test_every_library_agrees_on_every_grid(compare, capsys):
    assert compare.main() == 0
    table = capsys.readouterr().out
    assert table.count("×") == len(compare.GRIDS)
    assert "wrong" not in table


def test_a_wrong_field_gets_no_time(compare, capsys, monkeypatch):
    right = compare.with_wayfield
    monkeypatch.setattr(compare, "with_wayfield", lambda *args: lambda: right(*args)() * 1.001)
    assert compare.main() == 1
    assert capsys.readouterr().out.count("wrong") == len(compare.GRIDS)


def test_any_angle_fields_are_no_further_off_than_fast_marching(compare, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["any_angle.py", "--size=240", "--seeds=1", "--degrees=2"])
    assert importlib.import_module("any_angle").main() == 0
    rows = [line.split("|") for line in capsys.readouterr().out.splitlines() if " cells |" in line]
    errors = [[float(cell.strip(" %")) for cell in row[3:6]] for row in rows]
    assert len(errors) == 4
    assert all(ours <= min(theirs) for *theirs, ours in errors)


def test_routes_in_a_town_keep_their_bound(compare, capsys, monkeypatch):
    slopes = importlib.import_module("slopes")
    monkeypatch.setattr(slopes.town, "__defaults__", (120,))
    monkeypatch.setattr(sys, "argv", ["slopes.py", "town", "--pairs=10"])
    assert slopes.main() == 0
    assert capsys.readouterr().out.count("town, ") == 2


def test_a_games_turn_agrees_with_heapq_and_with_routes(compare, capsys):
    importlib.import_module("game_turn").main(seeds=1)
    assert capsys.readouterr().out.count("×") == 4


def test_a_matrix_with_turns_equals_scipy_on_the_graph_of_headings(compare, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["routes.py", "matrix", "--size=36", "--seeds=1"])
    importlib.import_module("routes").main()
    assert capsys.readouterr().out.count("×") == 5


def test_dijkstra3d_agrees_on_every_volume(compare, capsys, monkeypatch):
    pytest.importorskip("dijkstra3d")
    monkeypatch.setattr(sys, "argv", ["volumes.py", "--size=40", "--seeds=1", "--repeat=1"])
    volumes = importlib.import_module("volumes")
    assert volumes.main() == 0
    assert capsys.readouterr().out.count(", 26 |") == len(volumes.VOLUMES)


@pytest.mark.skipif(sys.platform != "linux", reason="reads its peak memory from /proc")
def test_a_network_agrees_with_a_whole_corridor(compare, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["networks.py", "--size=128", "--areas=20", "--seeds=1"])
    importlib.import_module("networks").main()
    assert "| 20 |" in capsys.readouterr().out
