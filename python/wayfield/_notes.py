"""The command's notes, as warnings."""

import inspect
import warnings
from collections.abc import Iterable


def warn(notes: Iterable[str]) -> None:
    """Warns of each note at the line that called this package, however deep the call has gone."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("wayfield."):
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, stacklevel=level)
