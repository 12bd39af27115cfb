"""The coordinates that `Grid` is given as a transform and a reference system."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _native


def as_coordinates(transform: Any, crs: Any) -> _native.Coordinates:
    """Coordinates from six numbers or an Affine, and a code, text or object with `to_wkt`."""
    if transform is None:
        raise ValueError("crs needs a transform, which says where the cells lie")
    try:
        numbers = np.array(tuple(transform), np.float64).ravel().tolist()
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) != 6 and numbers[6:] != [0, 0, 1]:
        raise ValueError(
            f"transform must be an Affine or its six numbers in rasterio's order, not {transform!r}"
        )
    if isinstance(crs, (int, np.integer)):
        crs = f"EPSG:{crs}"
    elif hasattr(crs, "to_wkt") and not str(crs).startswith("EPSG:"):
        crs = crs.to_wkt()
    return _native.Coordinates(numbers[:6], None if crs is None else str(crs))
