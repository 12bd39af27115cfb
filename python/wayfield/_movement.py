"""The arguments that give layers, as one flat dict of named layers, and back."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _native
from ._attributes import Encoding
from ._layers import Layer, as_layer
from ._native import CURRENT, LAYERS

ARGUMENTS = (*LAYERS, "steps", "current")
_STEP = "step "


def flattened(steps: object, current: Any) -> dict[str, Any]:
    """Each factor and each part of the current, by the name that the native module gives it.

    One that is the same everywhere becomes a float.
    """
    named: dict[str, Any] = {}
    if steps is not None and not isinstance(steps, Mapping):
        raise ValueError(f"steps must be a dict such as {{'E': 2}}, not {type(steps).__name__}")
    for step, factor in (steps or {}).items():
        if (name := _STEP + str(step).strip().upper()) in named:
            raise ValueError(f"steps names {step} twice")
        named[name] = _number_or_layer(name, factor)
    if current is not None:
        if (
            isinstance(current, (str, Mapping))
            or not hasattr(current, "__len__")
            or len(current) != 2
        ):
            raise ValueError("current must be a pair (east, north) of numbers or layers")
        named |= {name: _number_or_layer(name, current[at]) for at, name in enumerate(CURRENT)}
    return named


def nested(named: dict[str, Any]) -> dict[str, Any]:
    """The arguments `steps` and `current` that give these layers, as far as there are any."""
    steps = {name.removeprefix(_STEP): it for name, it in named.items() if is_step(name)}
    current = tuple(named[name] for name in CURRENT if name in named)
    return {name: it for name, it in (("steps", steps), ("current", current)) if it}


def is_step(name: str) -> bool:
    return name.startswith(_STEP)


def argument(name: str) -> str:
    """The argument that gives the layer of this name."""
    return "steps" if is_step(name) else "current" if name in CURRENT else name


def by_name(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The layers among `arguments`, by the names that the native module gives them."""
    plain = {name: it for name in LAYERS if (it := arguments.get(name)) is not None}
    return plain | flattened(arguments.get("steps"), arguments.get("current"))


def as_layers(arguments: Mapping[str, Any], copy: bool) -> dict[str, Layer | float]:
    """The same, in the forms that it takes."""
    if isinstance(unknown := arguments.get("unknown"), str):
        raise ValueError(f"unknown must be a mask; unknown={unknown!r} is for wayfield.read")
    return {name: as_quantity(name, it, copy) for name, it in by_name(arguments).items()}


def as_quantity(name: str, value: Any, copy: bool) -> Layer | float:
    """A float as it is, and any other value as a layer. In a factor, False is a missing value."""
    if isinstance(value, float) and name not in LAYERS:
        return value
    layer = as_layer(name, value, copy)
    if not is_step(name):
        return layer
    dtype = (value if hasattr(value, "dtype") else np.asarray(value)).dtype
    if dtype == np.bool_:
        return Layer((layer.samples == 1).view(np.uint8), nodata=0)
    if dtype.kind == "O" or isinstance(value, (list, tuple)):
        # Among numbers, NumPy makes 0 of False.
        items = np.array(value, object)
        is_false = np.array([it is False or it is np.False_ for it in items.flat])
        if is_false.any():
            blocked = is_false.reshape(items.shape) | (layer.samples == layer.nodata)
            layer = as_layer(name, np.ma.masked_array(layer.samples, blocked), copy)
    check_factors(name, dtype, layer)
    return layer


def check_factors(name: str, dtype: np.dtype[Any], layer: Layer) -> None:
    """Refuses a step's layer that was given as integers, if it may be meant as a mask."""
    if may_be_mask(name, dtype, layer):
        _native.check_integer_layer(name, [telling_values(layer)])


def may_be_mask(name: str, dtype: np.dtype[Any], scaling: Layer | Encoding) -> bool:
    """Whether it is a step's layer of integers. Those that are scaled stand for floats."""
    return is_step(name) and dtype.kind in "iu" and (scaling.scale, scaling.offset) == (1, 0)


def telling_values(layer: Layer) -> list[float]:
    """A layer's least and greatest sample, and one between: enough to tell whether it is a mask."""
    samples = layer.samples
    if layer.nodata is not None or samples.dtype.kind == "f":
        samples = samples[(samples != layer.nodata) & ~np.isnan(samples)]
    if not samples.size:
        return []
    least, greatest = samples.min(), samples.max()
    between = samples.flat[((samples > least) & (samples < greatest)).argmax()]
    return [float(least), float(greatest), float(between)]


def _number_or_layer(name: str, value: Any) -> Any:
    if getattr(value, "ndim", None) == 0:
        value = np.asarray(value).item()
    if value is None or (isinstance(value, bool) and not is_step(name)):
        raise ValueError(f"{name} must be a number or a layer, not {value}")
    if value is False:
        return np.inf
    return float(value) if isinstance(value, (int, float)) else value
