"""Pickles carry a format version. `tests/released` holds those of format 1."""

import inspect
import pickle

import numpy as np
import pytest

import wayfield
from wayfield import _native, _pickles

GRID = wayfield.Grid(cost=[[1, 2], [3, 4]])
RESULTS = [GRID, GRID.field_to((0, 0)), GRID.route((0, 0), (1, 1)), GRID.corridor((0, 0), (1, 1))]


@pytest.mark.parametrize("thing", RESULTS, ids=lambda it: type(it).__name__)
def test_a_pickle_of_a_newer_format_is_refused(thing, monkeypatch):
    assert repr(pickle.loads(pickle.dumps(thing))) == repr(thing)
    with monkeypatch.context() as newer:
        newer.setattr(_pickles, "FORMAT", 99)
        saved = pickle.dumps(thing)
    with pytest.raises(pickle.UnpicklingError, match="format 99, from a newer wayfield"):
        pickle.loads(saved)


@pytest.mark.parametrize("thing", RESULTS, ids=lambda it: type(it).__name__)
def test_a_pickle_names_no_private_module(thing):
    assert b"wayfield._" not in pickle.dumps(thing)


def test_an_error_of_the_engine_crosses_processes():
    with pytest.raises(ValueError, match="negative") as caught:
        wayfield.Grid(cost=np.full((1, 1), -1))
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_every_rule_is_a_keyword_whose_default_is_the_engines():
    assert set(_native.RULES) <= inspect.signature(wayfield.Grid).parameters.keys()
    assert wayfield.Grid([[1]]).rules == _native.DEFAULT_RULES
