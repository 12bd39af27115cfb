"""The Python package keeps the names and arguments in python.txt. It may add others."""

import inspect
import pkgutil
from inspect import Parameter
from pathlib import Path

import pytest

import wayfield
import wayfield.xarray

LINES = (Path(__file__).parent / "python.txt").read_text().splitlines()[1:]
POSITIONAL = Parameter.POSITIONAL_OR_KEYWORD
RULES = {
    "moves": 8,
    "corners": "cut",
    "diagonal": 1.5,
    "wrap": "xy",
    "spacing": 2,
    "charge": "mean",
    "max_climb": 1,
    "max_drop": 2,
    "max_slope": 45,
    "walk": "langmuir",
    "clearance": 0.5,
}


@pytest.mark.parametrize("path", [line.partition("(")[0] for line in LINES])
def test_a_released_name_is_still_public(path):
    owner_path, _, name = path.rpartition(".")
    owner = pkgutil.resolve_name(owner_path)
    if inspect.ismodule(owner):
        assert name in owner.__all__ and hasattr(owner, name)
    else:
        assert hasattr(owner, name) or name in inspect.get_annotations(owner)


@pytest.mark.parametrize("line", [line for line in LINES if "(" in line])
def test_a_released_function_takes_its_released_arguments(line):
    path, _, arguments = line.partition("(")
    released = inspect.signature(eval(f"lambda {arguments[:-1]}: None")).parameters
    current = inspect.signature(pkgutil.resolve_name(path)).parameters
    takes_any_keyword = any(it.kind is Parameter.VAR_KEYWORD for it in current.values())

    positional = [name for name, it in released.items() if it.kind is POSITIONAL]
    assert [name for name, it in current.items() if it.kind is POSITIONAL][
        : len(positional)
    ] == positional
    for name, old in released.items():
        if old.kind is Parameter.VAR_KEYWORD:
            assert takes_any_keyword or RULES.keys() <= current.keys()
        elif name not in current:
            assert name in RULES and takes_any_keyword, f"{name} is gone"
        elif old.default is not Parameter.empty:
            assert current[name].default == old.default, f"the default of {name} has changed"
    for name in current.keys() - released.keys():
        new = current[name]
        assert new.default is not Parameter.empty or new.kind is Parameter.VAR_KEYWORD, name


def test_the_released_rules_are_taken_as_keywords(tmp_path):
    (tmp_path / "hill.txt").write_text("ab\nbc\n")
    assert wayfield.Grid(height=[[0, 1], [1, 2]], **RULES).rules == RULES
    assert wayfield.read(height=tmp_path / "hill.txt", **RULES).rules == RULES


def test_the_default_rules_are_as_released():
    chosen = {"moves": 4, "corners": "avoid", "spacing": 1, "charge": "enter", "clearance": 0}
    assert wayfield.Grid([[1]]).rules == dict.fromkeys(RULES) | chosen


def test_direction_codes_are_as_released():
    assert (wayfield.AT_SOURCE, wayfield.UNREACHED) == (254, 255)
    ring = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
    knights = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
    assert list(wayfield.STEPS[:16]) == ring + knights
