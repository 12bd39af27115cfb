"""Times a whole accessibility study, from its files to its files, beside the same steps in GRASS.

    python benches/study/against_grass.py FOLDER [--scale 10] [--seeds 3] [--only wayfield]

The inputs are made in FOLDER, and kept for later runs. WAYFIELD_BIN names the command.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

import country
import pandas as pd
import rasterio

STUDY = """field --height dem.tif --cost landcover.tif --align height --legend speeds.csv
    --road roads.shp:kind --barrier rivers.gpkg --to clinics.gpkg --snap 500
    --unit min --bands 30,60,120 -o minutes.tif -o bands.gpkg -o map.png --nearest catchments.gpkg
    --population people.tif --zones districts.shp --table coverage.csv --quiet"""
COMMANDS = {
    "wayfield": [os.environ.get("WAYFIELD_BIN", "wayfield"), *STUDY.split()],
    "grass": [
        *("grass", "--tmp-location", country.CRS, "--exec"),
        *("sh", str(Path(__file__).with_name("grass.sh").absolute())),
    ],
}


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    bytes_per_cell: float


def measure(command: list[str], folder: Path) -> Usage:
    """Runs a command under GNU time, whose peak memory is that of the largest process."""
    timed = ["time", "--format=%e %U %S %M", "--output=usage.txt", *command]
    done = subprocess.run(timed, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    seconds, user, system, kibibytes = map(float, (folder / "usage.txt").read_text().split())
    with rasterio.open(folder / "dem.tif") as dem:
        return Usage(seconds, user + system, 1024 * kibibytes / (dem.width * dem.height))


def check(folder: Path) -> None:
    """Refuses a table whose areas do not make up the map, or that reaches hardly anyone."""
    table = pd.read_csv(folder / "coverage.csv")
    with rasterio.open(folder / "dem.tif") as dem:
        area = dem.width * dem.height * country.CELL**2
    unreached = table.population[table.up_to == "unreached"].sum() / table.population.sum()
    if abs(table.area.sum() / area - 1) > 1e-9 or not unreached < 0.05:
        raise SystemExit(f"the table in {folder} is wrong")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the cells and features")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", choices=[*COMMANDS, "inputs"])
    args = parser.parse_args()
    folders = [args.folder / f"scale-{args.scale}-seed-{seed}" for seed in range(args.seeds)]
    for seed, folder in enumerate(folders):
        if not (folder / "districts.shp").exists():
            folder.mkdir(parents=True, exist_ok=True)
            country.write(folder, args.scale, seed)
    for name, command in COMMANDS.items():
        if args.only in (None, name):
            runs = [measure(command, folder) for folder in folders]
            if name == "wayfield":
                for folder in folders:
                    check(folder)
            usage = Usage(*map(statistics.median, zip(*runs, strict=True)))
            print(
                f"{name:9}{usage.seconds:8.2f} s{usage.cpu_seconds:8.2f} s of CPU"
                f"{usage.bytes_per_cell:7.1f} bytes a cell"
            )


if __name__ == "__main__":
    main()
