"""Finds the files and layers that GDAL reads through another file, so that no output replaces one.

pyogrio lists none. rasterio misses those of masks, of nested VRTs and of tile indexes.
"""

from __future__ import annotations

import html
import os
import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeAlias

# A file, or a layer of it if it is a GeoPackage.
Source: TypeAlias = tuple[str, str | None]

# GDAL takes XML that a parser refuses, such as tags that differ in letter case.
_SOURCE = re.compile(
    r"<(?:SrcDataSource|SourceFilename|SourceDataset)\b[^>]*>\s*(?:<!\[CDATA\[(.*?)]]>|([^<]*))",
    re.IGNORECASE | re.DOTALL,
)
# A file that SQL joins, as in JOIN 'b.csv'.b.
_JOINED = re.compile(r"""['"]([^'"<>]+)['"]\.""")
_VRT = re.compile(rb"<(VRTDataset|OGRVRTDataSource)", re.IGNORECASE)
# What surrounds the path in CSV:a.csv, GTIFF_DIR:1:a.tif, NETCDF:"a.nc":z and vrt://a.tif?bands=1.
_PREFIX = re.compile(r"vrt://|\w+:", re.IGNORECASE)
_OPTIONS = re.compile(r'".*|\?.*')


def sources(files: Iterable[Path]) -> list[Source]:
    """These files, and all that they name, however deeply."""
    found: list[Source] = []
    waiting, seen = list(files), set()
    while waiting:
        file = waiting.pop()
        if (real := os.path.realpath(file)) in seen:
            continue
        seen.add(real)
        found.append((real, None))
        # GDAL has read all that it needed, so it did not need a file that cannot be opened.
        with suppress(OSError, sqlite3.Error):
            if file.name.lower().endswith(".gti.gpkg"):
                tables = dict(_layers(file))
                found += tables.values()
                waiting += _tiles(file, tables)
            elif text := _vrt_text(file):
                named = _named_in(text, file)
                waiting += named
                found += _layers_mentioned(text, named)
    return found


def _vrt_text(file: Path) -> str | None:
    if not file.is_file():
        return None
    with file.open("rb") as stream:
        head = stream.read(1 << 14)
        return (
            (head + stream.read()).decode(errors="surrogateescape") if _VRT.search(head) else None
        )


def _named_in(vrt: str, file: Path) -> set[Path]:
    """The files and folders that the text of a VRT names."""
    names = _JOINED.findall(html.unescape(vrt))
    for literal, escaped in _SOURCE.findall(vrt):
        name = literal or html.unescape(escaped)
        names += [name, name.strip()]
        while prefix := _PREFIX.match(names[-1]):
            names.append(_OPTIONS.sub("", names[-1][prefix.end() :].lstrip('"')))
    return _existing(names, file)


def _existing(names: Iterable[str], file: Path) -> set[Path]:
    """What these names in `file` may stand for: beside it or its link's target, or from here."""
    folders = {file.parent, file.resolve().parent, Path.cwd()}
    # Unlike Path.exists, this never fails on text that cannot be a path.
    return set(filter(os.path.exists, (at / name for name in names if name for at in folders)))


def _layers_mentioned(vrt: str, sources: Iterable[Path]) -> list[Source]:
    """The layers of its sources that a VRT mentions: as its own name, as `SrcLayer`, or in SQL."""
    text = html.unescape(_SOURCE.sub("", vrt))
    layers = (layer for source in sources for layer in _layers(source))
    return [it for name, it in layers if re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", text)]


def _layers(source: Path) -> list[tuple[str, Source]]:
    """The tables of a GeoPackage, or the files of a folder, each with its name as a layer."""
    with suppress(OSError, sqlite3.Error):
        if source.is_dir():
            return [(file.stem, (str(file), None)) for file in source.iterdir()]
        if source.suffix.lower() == ".gpkg":
            with closing(_database(source)) as database:
                tables = database.execute("SELECT table_name FROM gpkg_contents")
                return [(name, (str(source), name)) for (name,) in tables]
    return []


def _tiles(index: Path, tables: Iterable[str]) -> set[Path]:
    """The rasters in the tables of a tile index. Any column may hold their paths."""
    names: set[str] = set()
    with closing(_database(index)) as database:
        database.text_factory = os.fsdecode
        for table in tables:
            quoted = table.replace('"', '""')
            with suppress(sqlite3.Error):
                rows = database.execute(f'SELECT * FROM "{quoted}"')
                names.update(it for row in rows for it in row if isinstance(it, str))
    return _existing(names, index)


def _database(file: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)
