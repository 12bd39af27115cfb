"""The arrays that fields are solved into: their types, and the checks of ``out``."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._layers import Layer


class Buffers(NamedTuple):
    """What the fields of a grid, or of a volume, may be solved into."""

    # What messages call the map, and the class of its fields.
    owner: str
    field: str
    dtypes: tuple[np.dtype[Any], ...]

    def as_dtype(self, dtype: DTypeLike | None) -> np.dtype[Any]:
        """The argument `dtype`, where None is ``np.float64``."""
        try:
            known = np.dtype(dtype)
        except TypeError:
            raise ValueError(f"dtype must be {self._dtype_names()}, not {dtype!r}") from None
        if known not in self.dtypes:
            raise ValueError(f"dtype must be {self._dtype_names()}, not {known}")
        return known

    def checked(
        self,
        out: object,
        dtype: DTypeLike | None,
        shape: tuple[int, ...],
        layers: Iterable[object],
        order: Literal["C", "F"] = "C",
    ) -> NDArray[Any]:
        """`out` as a plain array, if a field of this shape and order may be written to it."""
        if not isinstance(out, np.ndarray):
            raise ValueError(f"out must be an array or a {self.field}, not {type(out).__name__}")
        if out.shape != shape:
            raise ValueError(f"out has shape {out.shape}, but the {self.owner} {shape}")
        if out.dtype not in self.dtypes:
            raise ValueError(f"out must hold {self._dtype_names()}, not {out.dtype}")
        if dtype is not None and self.as_dtype(dtype) != out.dtype:
            raise ValueError(f"out holds {out.dtype}, but dtype is {np.dtype(dtype)}")
        flags = out.flags
        if not flags.writeable:
            raise ValueError(
                f"out is read-only; to reuse a field's memory, pass the {self.field} itself"
            )
        if not (flags.aligned and (flags.c_contiguous if order == "C" else flags.f_contiguous)):
            name = "C" if order == "C" else "Fortran"
            raise ValueError(f"out must be aligned and in {name} order, like the {self.owner}")
        if any(isinstance(it, Layer) and np.may_share_memory(out, it.samples) for it in layers):
            raise ValueError(f"out shares memory with a layer that the {self.owner} borrows")
        return out.view(np.ndarray)

    def _dtype_names(self) -> str:
        *others, last = (f"np.{it}" for it in self.dtypes)
        return f"{', '.join(others)} or {last}"


_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
GRID_BUFFERS = Buffers("grid", "Field", (*_FLOATS, np.dtype(np.uint32)))
VOLUME_BUFFERS = Buffers("volume", "VolumeField", _FLOATS)
