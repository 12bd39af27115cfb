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
OCCUPIED, UNKNOWN, FREE = 0, 205, 254
# The cells of the office from which the robot has looked round.
POSES = [
    *((row, col) for row in (165, 240) for col in (30, 100, 155)),
    *((row, col) for row in (20, 80) for col in (18, 60, 100)),
    *((125, col) for col in (30, 95)),
]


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


def island_for_browsers() -> None:
    """The playground's copy, whose heights are 256 × green + red. Blue marks the sea."""
    heights = island_heights().round().astype(int)
    land = np.where(heights == SEA, 0, heights)
    channels = np.dstack([land % 256, land // 256, (heights == SEA) * 255]).astype(np.uint8)
    Image.fromarray(channels).save(HERE.parent / "js/playground/src/island.png", optimize=True)


def office() -> None:
    """24 m by 13 m at 5 cm, in the greys that ROS saves."""
    image = Image.new("L", (480, 260), UNKNOWN)
    draw = ImageDraw.Draw(image)
    draw.rectangle((6, 6, 473, 253), FREE, OCCUPIED, 3)
    for left, right in ((6, 120), (118, 240), (238, 350)):
        draw.rectangle((left, 6, right, 100), None, OCCUPIED, 3)
        draw.rectangle((right - 36, 98, right - 14, 100), FREE)
        draw.rectangle((left + 24, 36, left + 70, 62), OCCUPIED)
    for left, right in ((6, 170), (168, 300)):
        draw.rectangle((left, 150, right, 253), None, OCCUPIED, 3)
        draw.rectangle((left + 16, 150, left + 38, 152), FREE)
        draw.ellipse((left + 56, 180, right - 36, 224), OCCUPIED)
    draw.rectangle((298, 196, 300, 205), FREE)  # A gap too narrow for a robot.
    draw.rectangle((348, 100, 350, 190), OCCUPIED)
    for top in range(40, 220, 56):
        draw.rectangle((384, top, 446, top + 18), OCCUPIED)
    draw.rectangle((200, 112, 216, 128), OCCUPIED)
    image.save(HERE / "office.png", optimize=True)


def explored() -> None:
    """What a laser with a range of 6 m has seen of the office, amid 10 m of unknown space."""
    world = np.asarray(Image.open(HERE / "office.png"))
    seen = np.full_like(world, UNKNOWN)
    angles, reach = np.linspace(0, 2 * np.pi, 3000)[:, None], np.arange(0, 120, 0.25)
    for row, col in POSES:
        rows = (row + reach * np.sin(angles)).round().astype(int).clip(0, world.shape[0] - 1)
        cols = (col + reach * np.cos(angles)).round().astype(int).clip(0, world.shape[1] - 1)
        # A ray sees a little way into the first wall that it meets.
        lit = np.cumsum(np.cumsum(world[rows, cols] == OCCUPIED, axis=1) > 0, axis=1) <= 6
        seen[rows[lit], cols[lit]] = world[rows[lit], cols[lit]]
    padded = np.pad(seen, 200, constant_values=UNKNOWN)
    Image.fromarray(padded).save(HERE / "explored.png", optimize=True)


if __name__ == "__main__":
    island()
    island_for_browsers()
    office()
    explored()
