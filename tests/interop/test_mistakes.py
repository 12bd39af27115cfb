"""Each mistake in tests/mistakes.json gets one explanation, from the command and from Python.

A row asks for a route, or with no goals for a field. js/test/mistakes.test.js runs the same rows.
"""

import json
import re
from pathlib import Path

import pytest

import wayfield as library

MISTAKES = json.loads((Path(__file__).parents[1] / "mistakes.json").read_text())


@pytest.fixture(params=MISTAKES, ids=lambda row: row["mistake"])
def row(request, tmp_path):
    (tmp_path / "map.txt").write_text(request.param["map"].replace("/", "\n"))
    return {"goals": [], "via": [], "rules": {}, "options": {}} | request.param


def words(text):
    """A message without the way that its front end spells options and cells."""
    return re.sub(r"cell:|at (?=\()|help:|[^a-z0-9]", "", text.lower())


def flag(name, value):
    shown = ",".join(map(str, value)) if isinstance(value, list) else value
    return f"--{name.replace('_', '-')}" + ("" if value is True else f"={shown}")


def explanation(row, path):
    try:
        grid = library.read(path, **row["rules"])
        if not row["goals"]:
            grid.field_from(row["starts"], **row["options"])
        else:
            return grid.explain(row["starts"], row["goals"], via=row["via"], **row["options"])
    except ValueError as error:
        return str(error)
    return "it was accepted"


def test_python_explains(row, tmp_path):
    assert words(explanation(row, tmp_path / "map.txt")).startswith(words(row["says"]))


def test_the_command_explains(row, wayfield):
    roles = {"from": "starts", "via": "via", "to": "goals"}
    places = [flag(name, cell) for name, key in roles.items() for cell in row[key]]
    others = [flag(*given) for given in (row["rules"] | row["options"]).items()]
    query, status = "route" if row["goals"] else "field", 1 if row.get("no_route") else 2
    done = wayfield(f"{query} map.txt --quiet", *places, *others, status=status)
    assert words(row["says"]) in words(done.stderr)
