"""Maps drawn in text, with / between rows."""

import numpy as np

import wayfield


def drawn(picture, **rules):
    """A grid in which # is blocked."""
    return wayfield.Grid([[c != "#" for c in row.strip()] for row in picture.split("/")], **rules)


def numbers(text, dtype=np.float64):
    return np.array([row.split() for row in text.split("/")], np.float64).astype(dtype)


def open_grid(rows, cols, **rules):
    return wayfield.Grid(np.ones((rows, cols), bool), **rules)
