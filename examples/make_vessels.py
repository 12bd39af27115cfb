#!/usr/bin/env python3
"""Draw the invented scan of vessels in this folder. Needs nibabel."""

from pathlib import Path
from typing import Any

import nibabel
import numpy as np

SHAPE, SPACING = (120, 96, 40), (0.5, 0.5, 1.0)
# Each vessel's radius at its two ends, and the control points of its curve, in millimetres.
VESSELS = [
    ((5.0, 4.0), [(2, 24, 20), (14, 24, 20), (24, 24, 20)]),
    ((4.0, 2.0), [(24, 24, 20), (36, 4, 20), (56, 8, 20)]),
    ((4.0, 2.0), [(24, 24, 20), (34, 44, 20), (56, 38, 20)]),
    ((3.5, 1.5), [(16, 24, 20), (30, 24, 4), (54, 24, 6)]),
    ((3.5, 1.5), [(22, 24, 20), (30, 24, 38), (52, 26, 33)]),
]


def scan() -> Any:
    """Bright vessels with soft edges, on a dark ground."""
    centres = np.moveaxis(np.indices(SHAPE), 0, -1) * SPACING
    depth = np.full(SHAPE, -np.inf)
    for radii, points in VESSELS:
        for along in np.linspace(0, 1, 60):
            point = np.dot([(1 - along) ** 2, 2 * along * (1 - along), along**2], points)
            radius = np.interp(along, [0, 1], radii)
            depth = np.maximum(depth, radius - np.linalg.norm(centres - point, axis=-1))
    return (20 + 20 * np.clip(4 + 4 * depth, 0, 10).round()).astype(np.uint8)


if __name__ == "__main__":
    library: Any = nibabel
    image = library.Nifti1Image(scan(), np.diag([*SPACING, 1]))
    image.header.set_xyzt_units("mm")
    image.to_filename(Path(__file__).with_name("vessels.nii.gz"))
