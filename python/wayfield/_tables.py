"""Places in a dict or a table, whose columns go by the names that a CSV file's do."""

from __future__ import annotations

import csv
import io
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _amounts, _native, _notes
from ._arguments import Cell, as_pairs, with_masks


class Points(NamedTuple):
    """A table's cells, how far each point is from its cell's centre, and the rows they are of."""

    cells: NDArray[np.int64]
    offsets: NDArray[np.float64]
    kept: NDArray[np.bool_]


def column_names(table: Any) -> list[Any] | None:
    """The keys of a dict, a data frame or a record array, or None for any other thing."""
    if isinstance(table, (list, tuple)):
        return None
    if isinstance(table, (np.ndarray, np.void)):
        return list(table.dtype.names or ()) or None
    if isinstance(table, Mapping):
        # A Dataset's keys leave out its coordinates.
        return [*table, *getattr(table, "coords", ())]
    if hasattr(table, "keys"):
        names = list(table.keys())
    else:
        names = list(getattr(table, "column_names", getattr(table, "columns", ())))
    # A frame with numbered columns is an array, and one of booleans is a mask.
    is_named = any(isinstance(name, str) for name in names)
    return names if is_named and np.asarray(table).dtype.kind != "b" else None


def is_frame(value: object) -> bool:
    """Whether a value is a data frame or a record array with named columns, and no dict."""
    return not isinstance(value, Mapping) and column_names(value) is not None


def as_csv(frame: Any, infinity: str = "inf") -> bytes:
    """A data frame as a CSV file, to be read by the same rules. A named index is a column."""
    if any(name is not None for name in getattr(getattr(frame, "index", None), "names", ())):
        frame = frame.reset_index(allow_duplicates=True)

    def field(value: object) -> str:
        text = "" if _as_name(value) is None else _amounts.as_text(value)
        return infinity if text == "inf" else text

    keys = column_names(frame) or []
    if len(set(keys)) < len(keys):
        raise ValueError(f"two columns have one name, among {keys}; rename one of them")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(keys)
    writer.writerows(zip(*(map(field, frame[key]) for key in keys), strict=True))
    return text.getvalue().encode()


def has_cell_columns(table: Any) -> bool:
    """Whether a table has a column of rows and one of columns."""
    keys = {_plain(key) for key in column_names(table) or ()}
    return "row" in keys and not keys.isdisjoint(("col", "column"))


def points(
    name: str,
    table: Any,
    keys: list[Any],
    coordinates: _native.Coordinates | None,
    shape: Cell,
    dims: tuple[Hashable, ...] = (),
    xy_scales: tuple[float, float] = (1, 1),
) -> Points:
    """The places in the argument called `name`. A raster's `dims` may stand for y and x.

    `xy_scales` turn the table's x and y into the unit of the reference system.
    """
    pairs: dict[str, tuple[Any, ...]] = {}
    if dims and all(dim in keys for dim in dims):
        pairs["x and y"] = dims[::-1]
    for kind, *aliases in _native.PLACE_COLUMNS:
        pair = tuple(_key(name, keys, each) for each in aliases)
        if None not in pair and pair not in pairs.values():
            pairs.setdefault(kind, pair)
    if not pairs and (found := _native.lonlat_columns([_plain(key) for key in keys])):
        pairs["lon and lat"] = tuple(keys[at] for at in found)
    if not pairs:
        raise ValueError(
            f"{name} must name x and y, lon and lat, or row and col, but it has {keys[:8]}; "
            "rename them, or give a list of (row, col)"
        )
    is_usable = {
        "lon and lat": coordinates is not None and coordinates.has_lonlat,
        "x and y": coordinates is not None,
        "row and col": True,
    }
    kind = next((it for it in is_usable if it in pairs and is_usable[it]), next(iter(pairs)))
    first, second = pairs[kind]
    if len(pairs) > 1:
        _notes.warn([f"{name}: took places from the columns {first} and {second}"])
    axes = [_column(name, table, key) for key in (first, second)]
    if len(axes[0]) != len(axes[1]):
        raise ValueError(f"{name} has {len(axes[0])} of {first}, but {len(axes[1])} of {second}")
    both = np.stack(axes, axis=1)
    kept = ~(np.isnan(axes[0]) & np.isnan(axes[1]))
    if kept.any() and len(blank := np.flatnonzero(~kept)):
        which = ", ".join(f"row {it}" for it in blank[:5]) + ", …" * (len(blank) > 5)
        count = f"{len(blank)} of {len(kept)}"
        _notes.warn([f"{name}: left out {count} rows, with no coordinates: {which}"])
        both = both[kept]
    if kind == "row and col":
        # pandas makes floats of a whole row that has one float.
        if not np.all((both == both.round()) & (np.abs(both) < 2**53)):
            raise ValueError(f"{first} and {second} of {name} must be whole numbers")
        cells = as_pairs(name, both.astype(np.int64))
    elif coordinates is None:
        raise ValueError(
            f"{name} has {kind}, but the layers have no coordinates; "
            "name the columns row and col, or give a list of (row, col)"
        )
    else:
        both *= xy_scales if kind == "x and y" else 1
        both = coordinates.locate(shape, both, kind == "lon and lat")
        cells = both.round().astype(np.int64)
    return Points(cells, both - cells, kept)


def starts(
    name: str,
    table: Any,
    keys: list[Any],
    kept: NDArray[np.bool_],
    grid: _native.Grid,
    has_geometry: bool,
) -> NDArray[np.float64] | None:
    """The starts of a table's `kept` rows in the grid's own unit, if it has a column of them."""

    def kept_values(key: Any) -> NDArray[Any]:
        values = with_masks(_amounts.split_unit(table[key], grid)[0])
        if values.ndim and values.size != len(kept):
            raise ValueError(f"{name} has {len(kept)} places, but {values.size} of {key}")
        return np.ravel(values)[kept if values.ndim else np.zeros(kept.sum(), int)]

    def texts(key: Any) -> list[str]:
        return ["" if _as_name(it) is None else _amounts.as_text(it) for it in kept_values(key)]

    values = (
        [texts(key) if "start" in _plain(key) else [] for key in keys] if has_geometry else None
    )
    found, missing = _native.start_column(grid, name, list(map(str, keys)), values)
    _notes.warn([missing] if missing else [])
    if found is None:
        return None
    key, units = keys[found[0]], [texts(keys[at]) for at in found[2]]
    unit = found[1] or _amounts.split_unit(table[key], grid)[1]
    if not units:
        return _amounts.distances(str(key), kept_values(key), unit, grid)
    return np.array([
        _native.stated_distance(grid, str(key), text, unit, row) if text else np.nan
        for text, *row in zip(texts(key), *units, strict=True)
    ])  # fmt: skip


def place_names(table: Any, keys: list[Any], kept: NDArray[np.bool_]) -> list[str | None] | None:
    """The names of a table's `kept` rows, if it has a column of them."""
    found = (key for alias in _native.NAME_COLUMNS for key in keys if _plain(key) == alias)
    if (key := next(found, None)) is None:
        return None
    names = np.ravel(table[key])
    if len(names) not in (1, len(kept)):
        return None
    return [_as_name(it) for it in np.broadcast_to(names, kept.shape)[kept].tolist()]


def _as_name(value: object) -> str | None:
    """A name as a CSV file would hold it. pandas has NaN or NA for an empty one."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    is_missing = not isinstance(value, str) and text in ("None", "nan", "<NA>", "NaT")
    return None if is_missing else text.strip() or None


def _plain(key: object) -> str:
    return str(key).strip().lower()


def _key(name: str, keys: list[Any], aliases: list[str]) -> Any:
    found = [key for key in keys if _plain(key) in aliases]
    if len(found) > 1:
        raise ValueError(f"{name} has both {found[0]!r} and {found[1]!r}; keep one of them")
    return found[0] if found else None


def _column(name: str, table: Any, key: Any) -> NDArray[np.float64]:
    try:
        values = np.ma.filled(np.ma.asarray(table[key], np.float64), np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{key} of {name} must hold numbers: {error}") from None
    return np.ravel(values)
