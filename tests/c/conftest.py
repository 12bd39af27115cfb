"""Installs libwayfield in a temporary folder, from the build that holds the command under test."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
BUILT = Path(os.environ.get("WAYFIELD_BIN", ROOT / "target/debug/wayfield")).parent


class Tools:
    root = ROOT
    programs = Path(__file__).parent / "programs"

    @staticmethod
    def need(*programs):
        if missing := [name for name in programs if not shutil.which(name)]:
            stop = pytest.fail if os.environ.get("WAYFIELD_NEEDS_C") else pytest.skip
            stop(f"needs {' and '.join(missing)}")

    @staticmethod
    def run(*command, env=None, cwd=None):
        """What the command prints. It must succeed."""
        environment = {**os.environ, **(env or {})}
        done = subprocess.run(
            command, env=environment, cwd=cwd, capture_output=True, encoding="utf-8", timeout=600
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    @staticmethod
    def examples(language):
        """The manual's examples in one language."""
        blocks = (ROOT / "docs/c.md").read_text("utf-8").split(f"```{language}\n")[1:]
        assert blocks
        return [block.split("```")[0] for block in blocks]

    @staticmethod
    def claims(code, printer):
        """What an example says that it prints. Each line that prints must say."""
        lines = [line for line in code.splitlines() if printer in line]
        assert lines
        return [line.split("  // ")[1] for line in lines]

    @staticmethod
    def check_maze(*command, env=None):
        maze = ROOT / "examples/maze.txt"
        assert Tools.run(*command, maze, env=env).split() == [
            "##1#######",
            "7#0123#.#8",
            "6####4###7",
            "543455#876",
            "##2#######",
        ]


@pytest.fixture(scope="session")
def tools():
    return Tools


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The installation. It has been moved since, which its package files must allow."""
    Tools.need("cmake", "cc")
    folder = tmp_path_factory.mktemp("libwayfield")
    options = [f"-DWAYFIELD_BUILT={BUILT}", "-DCMAKE_INSTALL_LIBDIR=lib"]
    Tools.run("cmake", "-S", ROOT / "crates/wayfield-c", "-B", folder / "build", *options)
    Tools.run("cmake", "--build", folder / "build")
    Tools.run("cmake", "--install", folder / "build", "--prefix", folder / "first")
    shutil.rmtree(folder / "build")
    return (folder / "first").rename(folder / "prefix")


@dataclass
class Cases:
    """The seeded calls that `c-cases` wrote, and Rust's answers to them."""

    calls: Path
    answers: np.ndarray
    # The first index, the length, the seed and the command of each answer.
    queries: list[list[str]]

    def check(self, *command, env=None):
        given = self.calls.with_name("given")
        given.unlink(missing_ok=True)
        Tools.run(*command, self.calls, given, env=env)
        bits = np.fromfile(given, np.uint64)
        for first, length, seed, *query in self.queries:
            part = slice(int(first), int(first) + int(length))
            assert np.array_equal(bits[part], self.answers[part]), f"{query} of seed {seed}"
        assert len(bits) == len(self.answers)


@pytest.fixture(scope="session")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    listed = Tools.run(BUILT / "examples/c-cases", folder / "calls", folder / "answers")
    answers = np.fromfile(folder / "answers", np.uint64)
    return Cases(folder / "calls", answers, [line.split() for line in listed.splitlines()])
