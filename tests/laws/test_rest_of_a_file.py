"""What is not understood is refused, never dropped: the rest of a file.

Each seed writes a sound file of some format, and checks that it reads. Then it harms the file in a
way that the format can show, and checks that it is refused by name.
"""

import io
import json
import os
import random
import struct
import subprocess
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

import wayfield

SEEDS = int(os.environ.get("WAYFIELD_SEEDS", "1000"))
OPEN = {"map": "open.txt"}


def lines(rng, rows):
    end = rng.choice(["\n", "\r\n"])
    return (end.join(rows) + end).encode()


def digits(rng, rows, cols):
    return [[rng.choice("3456789") for _ in range(cols)] for _ in range(rows)]


def harmed_rows(rng, rows, gap, head=(), harms=()):
    """The text of some rows, and of the same with each harm that their widths give away."""

    def text(at=None, fields=None):
        return lines(rng, [*head, *(gap.join(fields if it == at else rows[it]) for it in order)])

    order = range(len(rows))
    at = rng.choice(order)
    row, field = rows[at], rng.randrange(len(rows[at]))
    opened = [*row[:field], '"' + row[field].strip('"'), *row[field + 1 :]]
    all_harms = {
        "extra field": text(at, [*row, "7"]),
        "missing field": text(at, row[:-1]),
        "open quote": text(at, opened),
        "cut in the last row": text(order[-1], rows[-1][:-1]).rstrip(),
        "words after the end": text() + b"and so on\n",
        "twice over": text() + text(),
        "extra row": text() + lines(rng, [gap.join(row)]),
        "missing row": lines(rng, [*head, *map(gap.join, rows[1:])]),
    }
    usual = ["extra field", "missing field", "cut in the last row", "words after the end"]
    return text(), {name: all_harms[name] for name in [*usual, *harms]}


def harmed_bytes(rng, data, tail=b"\x07"):
    """A file that states its length or marks its end, and the same with another end."""
    cut = data[: rng.randrange(len(data) // 2, len(data))]
    return data, {"cut short": cut, "twice over": data + data, "bytes after the end": data + tail}


SIZED = ["extra row", "missing row", "twice over"]


def text_map(rng, rows, cols):
    cells = [[".", *rng.choices(".#", k=cols - 1)] for _ in range(rows)]
    head = rng.choice([[], [f"{cols} {rows}"]])
    return "f.txt", {"map": "f.txt"}, harmed_rows(rng, cells, "", head, SIZED if head else [])


def moving_ai(rng, rows, cols):
    cells = [[".", *rng.choices(".@T", k=cols - 1)] for _ in range(rows)]
    head = ["type octile", f"height {rows}", f"width {cols}", "map"]
    return "f.map", {"map": "f.map"}, harmed_rows(rng, cells, "", head, SIZED)


def csv_grid(rng, rows, cols):
    grid = harmed_rows(rng, digits(rng, rows, cols), rng.choice(",;\t "), harms=["open quote"])
    return "f.csv", {"cost": "f.csv"}, grid


def asc(rng, rows, cols):
    head = [f"ncols {cols}", f"nrows {rows}", "xllcorner 0.3", "yllcorner 7.1", "cellsize 2.9"]
    grid = harmed_rows(rng, digits(rng, rows, cols), " ", head, [*SIZED, "open quote"])
    return "f.asc", {"cost": "f.asc"}, grid


def xyz(rng, rows, cols):
    points = [[f"{2.5 * x}", f"{-0.7 * y:.1f}", "3"] for y in range(rows) for x in range(cols)]
    harms = ["open quote", "twice over", "extra row"]
    return "f.xyz", {"cost": "f.xyz"}, harmed_rows(rng, points, rng.choice(", "), harms=harms)


def lists(rng, rows, cols):
    array = np.array(digits(rng, rows, cols), int)
    text = rng.choice([str(array.tolist()), str(array), repr(array), repr(array.astype("f4"))])
    return "f.txt", {"cost": "f.txt"}, harmed_bytes(rng, text.encode(), b"\n[7, 7]")


def npy(rng, rows, cols):
    np.save(file := io.BytesIO(), np.ones((rows, cols), rng.choice(["u1", ">i2", "f8"])))
    return "f.npy", {"cost": "f.npy"}, harmed_bytes(rng, file.getvalue())


def pgm(rng, rows, cols):
    greys = digits(rng, rows, cols)
    if rng.random() < 0.5:
        grid = harmed_rows(rng, greys, " ", ["P2", f"{cols} {rows}", "255"], SIZED)
    else:
        grid = harmed_bytes(rng, f"P5 {cols} {rows} 255\n{''.join(np.ravel(greys))}".encode())
    return "f.pgm", {"cost": "f.pgm"}, grid


def beside_an_image(name, rows, cols):
    Path("f.pgm").write_bytes(f"P5 {cols} {rows} 255\n{'7' * rows * cols}".encode())
    return name, {"cost": "f.pgm"}


def world_file(rng, rows, cols):
    terms = ["2.5", "0", "0", "-2.5", "101.25", "198.75"]
    harmed = {"cut short": terms[: rng.randrange(1, 6)], "extra row": [*terms, "7"]}
    files = lines(rng, terms), {name: lines(rng, it) for name, it in harmed.items()}
    return *beside_an_image("f.wld", rows, cols), files


def aux_xml(rng, rows, cols):
    band = b'<PAMDataset><PAMRasterBand band="1"><Scale>2</Scale></PAMRasterBand></PAMDataset>'
    return *beside_an_image("f.pgm.aux.xml", rows, cols), harmed_bytes(rng, band, b"<Scale/>")


def table(rng, header, rows):
    """A table whose last column is needed, with a column of remarks somewhere before it."""
    gap, at = rng.choice(",;\t"), rng.randrange(len(header))
    header, *rows = [
        [*row[:at], rng.choice(["remark", '"a remark"']), *row[at:]] for row in [header, *rows]
    ]
    return harmed_rows(rng, rows, gap, [gap.join(header)], ["open quote", "twice over"])


def points(rng, rows, cols):
    cells = [[str(row), str(row % cols)] for row in range(rows)]
    return "f.csv", {**OPEN, "from": "f.csv"}, table(rng, ["row", "col"], cells)


def wkt(rng, rows, cols):
    shapes = [[f'"LINESTRING ({row} 0, {row} 1)"', "2"] for row in range(rows)]
    return "f.csv", {**OPEN, "road": "f.csv:cost"}, table(rng, ["WKT", "cost"], shapes)


def links(rng, rows, cols):
    ends = [["0", "0", str(row), "1", "2"] for row in range(rows)]
    header = ["from_row", "from_col", "to_row", "to_col", "cost"]
    return "f.csv", {**OPEN, "links": "f.csv"}, table(rng, header, ends)


def legend(rng, rows, cols):
    classes = [[key, "2"] for key in ".abcdef"[:rows]]
    return "f.csv", {**OPEN, "legend": "f.csv"}, table(rng, ["class", "cost"], classes)


def walk(rng, rows, cols):
    speeds = [[str(row - 1), "4"] for row in range(rows)]
    return "f.csv", {"height": "flat.csv", "walk": "f.csv"}, table(rng, ["slope", "speed"], speeds)


def geojson(rng, rows, cols):
    shapes = [{"type": "Point", "coordinates": [row, 0]} for row in range(rows)]
    features = [{"type": "Feature", "geometry": it, "properties": {"a": np.nan}} for it in shapes]
    text = json.dumps({"type": "FeatureCollection", "features": features})
    sound, harmed = harmed_bytes(rng, text.encode(), b"\n{}")
    harmed["second list"] = f'{text[:-1]}, "features": {json.dumps(features[:1])}}}'.encode()
    return "f.geojson", {**OPEN, "from": "f.geojson"}, (sound, harmed)


def shapefile(rng, rows, cols):
    def shp(count):
        header = struct.pack(">7i", 9994, *[0] * 5, 50 + 14 * count)
        shapes = [struct.pack(">2i", 1, 10) + struct.pack("<i2d", 1, it, 0) for it in range(count)]
        return header + struct.pack("<2i64x", 1000, 1) + b"".join(shapes)

    def dbf(count):
        header = struct.pack("<B3xIHH20x11sc4xB15x", 3, count, 65, 2, b"name", b"C", 1)
        return header + b"\r" + b" a" * count

    Path("f.shp").write_bytes(shp(rows))
    Path("f.dbf").write_bytes(dbf(rows))
    name, write = rng.choice([("f.shp", shp), ("f.dbf", dbf)])
    sound, harmed = harmed_bytes(rng, write(rows))
    # dBase leaves old bytes after the rows that it counts.
    harmed = harmed if name == "f.shp" else {"cut short": harmed["cut short"]}
    harmed |= {"extra row": write(rows + 1), "missing row": write(rows - 1)}
    return name, {**OPEN, "from": "f.shp"}, (sound, harmed)


GRIDS = [text_map, moving_ai, csv_grid, asc, xyz, lists, npy, pgm, world_file, aux_xml]
FORMATS = [*GRIDS, points, wkt, links, legend, walk, geojson, shapefile]


def in_python(options):
    """The shape of the field, or else the message of the refusal."""
    try:
        grid = wayfield.read(**{key: it for key, it in options.items() if key != "from"})
        return grid.field_from(options.get("from", (0, 0))).distance.shape
    except ValueError as error:
        return str(error)


def by_command(options):
    options = {"from": "cell:0,0", **options}
    flags = [it if key == "map" else f"--{key}={it}" for key, it in options.items()]
    command = [os.environ["WAYFIELD_BIN"], "field", *flags, "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stderr if done.returncode == 2 else np.shape(json.loads(done.stdout))


def test_the_rest_of_a_file_is_never_dropped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    warnings.simplefilter("ignore")
    Path("open.txt").write_text("......\n" * 6)
    Path("flat.csv").write_text("0,0,0,0,0,0\n" * 6)
    checked = Counter()
    for seed in range(SEEDS):
        rng, kind = random.Random(seed), FORMATS[seed % len(FORMATS)]
        rows, cols = rng.randint(3, 6), rng.randint(3, 6)
        name, options, (sound, harmed) = kind(rng, rows, cols)
        read = by_command if seed % 300 == 0 and "WAYFIELD_BIN" in os.environ else in_python
        Path(name).unlink(missing_ok=True)
        Path(name).write_bytes(sound)
        assert read(options) == ((rows, cols) if kind in GRIDS else (6, 6)), f"seed {seed}"
        harm = rng.choice(list(harmed))
        # Some file systems flush a file that is overwritten, which is slow.
        Path(name).unlink()
        Path(name).write_bytes(harmed[harm])
        assert "f." in read(options), f"seed {seed}: {kind.__name__}, {harm}: {harmed[harm]}"
        checked[kind] += 1
        for path in Path().glob("f.*"):
            path.unlink()
    assert all(checked[kind] >= SEEDS // len(FORMATS) for kind in FORMATS)
