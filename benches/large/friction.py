"""Fractal friction of any size, made chunk by chunk without seams, and a cluster to solve it on."""

from __future__ import annotations

from importlib import import_module
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

arrays: Any = import_module("dask.array")
distributed: Any = import_module("distributed")

# Each octave is this much stronger than the next finer one, as with amplitudes of 1 / f^1.2.
GROWTH = 2**0.2
OCTAVES = 12


def cluster(memory_limit: str) -> Any:
    """A client of two worker processes with one thread each, on this machine alone."""
    return distributed.Client(
        n_workers=2,
        threads_per_worker=1,
        memory_limit=memory_limit,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def friction(size: int, chunk: int) -> xr.DataArray:
    """Lazy float32 costs, nearly all from 1 to 100."""
    chunks = arrays.core.normalize_chunks(chunk, (size, size))
    return on_coordinates(arrays.map_blocks(_block, chunks=chunks, meta=np.empty((0, 0), "f4")))


def on_coordinates(values: Any) -> xr.DataArray:
    rows, cols = values.shape
    coords = {"y": np.arange(rows)[::-1] + 0.5, "x": np.arange(cols) + 0.5}
    return xr.DataArray(values, coords, ("y", "x"), name="cost")


def _block(block_info: Any) -> NDArray[np.float32]:
    (top, bottom), (left, right) = block_info[None]["array-location"]
    spread = np.sqrt(sum(GROWTH ** (2 * octave) for octave in range(OCTAVES)))
    noise = _noise(0, top, bottom, left, right)
    costs: NDArray[np.float32] = np.float32(100) ** (0.5 + noise * np.float32(0.5 / spread))
    return costs


def _noise(octave: int, top: int, bottom: int, left: int, right: int) -> NDArray[np.float32]:
    """This octave and the coarser ones, on a lattice that is 2 ** octave cells wide."""
    rows, cols = np.arange(top, bottom, dtype=np.uint32), np.arange(left, right, dtype=np.uint32)
    bits = _mixed(_mixed(rows + np.uint32(octave << 24))[:, None] + cols)
    noise: NDArray[np.float32] = bits.view(np.int32).astype(np.float32)
    noise *= np.float32(GROWTH**octave / 2**32)
    if octave + 1 < OCTAVES:
        coarse = _noise(octave + 1, top // 2, bottom // 2 + 2, left // 2, right // 2 + 2)
        fine = _doubled(_doubled(coarse.T).T)
        noise += fine[top % 2 :, left % 2 :][: len(rows), : len(cols)]
    return noise


def _doubled(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """With the mean of each two rows between them."""
    rows = np.empty((2 * len(values) - 1, values.shape[1]), np.float32)
    rows[::2], rows[1::2] = values, (values[1:] + values[:-1]) / 2
    return rows


def _mixed(bits: NDArray[np.uint32]) -> NDArray[np.uint32]:
    for factor in (0x9E3779B1, 0x85EBCA6B):
        bits = (bits ^ (bits >> 15)) * np.uint32(factor)
    bits ^= bits >> 16
    return bits
