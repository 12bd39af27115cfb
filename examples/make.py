#!/usr/bin/env python3
"""Draw the invented island and office in this folder. Needs scipy, rasterio and Pillow."""

from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from rasterio.transform import from_origin
from scipy import ndimage

HERE = Path(__file__).parent
ROWS, COLS, SEA = 290, 480, -9999


def island_heights() -> NDArray[np.float64]:
    """Ridged noise on a dome, in metres."""
    rng = np.random.default_rng(11)

    def noise(size: float) -> NDArray[np.float64]:
        smooth = ndimage.gaussian_filter(rng.normal(size=(ROWS, COLS)), size, mode="wrap")
        return np.asarray(smooth / smooth.std())

    y, x = np.mgrid[-1 : 1 : ROWS * 1j, -1 : 1 : COLS * 1j]
    dome = 1 - np.hypot(x / 0.9, y / 0.85) ** 2 + 0.13 * noise(16) + 0.03 * noise(4)
    ridges = sum(np.exp(-np.abs(noise(size))) * size / 24 for size in (24, 12, 6, 3, 1.5))
    return np.where(dome > 0, 650 * np.tanh(1.5 * dome) * np.maximum(ridges - 0.25, 0.02), SEA)


def island() -> None:
    place = {"crs": "EPSG:32626", "transform": from_origin(400_000, 4_000_000, 30, 30)}
    shape = {"width": COLS, "height": ROWS, "count": 1, "dtype": "int16", "nodata": SEA}
    packing = {"compress": "deflate", "predictor": 2, "blockysize": 64}
    with rasterio.open(HERE / "island.tif", "w", **place, **shape, **packing) as file:
        file.write(island_heights().round().astype(np.int16), 1)


def office() -> None:
    """24 m by 13 m at 5 cm, in the greys that ROS saves."""
    occupied, unknown, free = 0, 205, 254
    image = Image.new("L", (480, 260), unknown)
    draw = ImageDraw.Draw(image)
    draw.rectangle((6, 6, 473, 253), free, occupied, 3)
    for left, right in ((6, 120), (118, 240), (238, 350)):
        draw.rectangle((left, 6, right, 100), None, occupied, 3)
        draw.rectangle((right - 36, 98, right - 14, 100), free)
        draw.rectangle((left + 24, 36, left + 70, 62), occupied)
    for left, right in ((6, 170), (168, 300)):
        draw.rectangle((left, 150, right, 253), None, occupied, 3)
        draw.rectangle((left + 16, 150, left + 38, 152), free)
        draw.ellipse((left + 56, 180, right - 36, 224), occupied)
    draw.rectangle((298, 196, 300, 205), free)  # A gap too narrow for a robot.
    draw.rectangle((348, 100, 350, 190), occupied)
    for top in range(40, 220, 56):
        draw.rectangle((384, top, 446, top + 18), occupied)
    draw.rectangle((200, 112, 216, 128), occupied)
    image.save(HERE / "office.png", optimize=True)


if __name__ == "__main__":
    island()
    office()
