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
    monkeypatch.setattr(compare, "with_wayfield", lambda work: lambda: right(work)() * 1.001)
    assert compare.main() == 1
    assert capsys.readouterr().out.count("wrong") == len(compare.GRIDS)
