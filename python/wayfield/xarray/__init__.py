"""Exact fields and routes on xarray rasters of any size.

Layers that are backed by Dask are solved chunk by chunk, on Dask's default scheduler or on the
current ``dask.distributed`` client. Results equal those of `wayfield.Grid`, bit for bit.

>>> import xarray as xr
>>> cost = xr.DataArray([[1.0, 1.0, 3.0, 1.0]], dims=("y", "x")).chunk(2)
>>> wayfield.xarray.field_from((0, 0), cost=cost).distance.values
array([[0., 1., 3., 5.]])
"""

from importlib.util import find_spec

for _needed in ("xarray", "dask"):
    if find_spec(_needed) is None:
        raise ModuleNotFoundError(
            f"wayfield.xarray needs {_needed}: pip install 'wayfield[xarray]'", name=_needed
        )

from ._field import field_from, field_to  # noqa: E402
from ._progress import Progress  # noqa: E402
from ._route import route  # noqa: E402

__all__ = ["Progress", "field_from", "field_to", "route"]

for _public in (Progress, field_from, field_to, route):
    _public.__module__ = __name__
