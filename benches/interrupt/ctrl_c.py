"""How long Ctrl-C takes to stop each kind of long call, in Python and in the command.

Each is interrupted at several moments, and the longest wait is shown. It needs a POSIX system.

    python benches/interrupt/ctrl_c.py [SIDE]
"""

from __future__ import annotations

import functools
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import wayfield

SIDE = 4000
MOMENTS = (0.02, 0.05, 0.11, 0.23, 0.47, 0.95)
# Hexagons make the distances to walls slow to work out.
SLOW_RULES: dict[str, Any] = {"hex": "odd-r", "clearance": 1.5, "inflate": (200, 2)}


class Scene:
    """A file of random costs, whose last corner is walled in."""

    def __init__(self, folder: Path, side: int) -> None:
        self.folder, self.path, last = folder, folder / "cost.npy", side - 1
        self.cost = np.random.default_rng(1).integers(1, 100, (side, side)).astype(np.float32)
        self.cost[-2, -2:] = self.cost[-1, -2] = np.inf
        np.save(self.path, self.cost)
        self.starts = [(0, col) for col in range(3)]
        self.goals = [(last, last - back) for back in range(5, 8)]
        self.ends, self.shut_in = (self.starts[0], self.goals[0]), (last, last)

    @functools.cached_property
    def grid(self) -> wayfield.Grid:
        return wayfield.read(cost=self.path, moves=16, corners="avoid", threads=1)

    @functools.cached_property
    def field(self) -> wayfield.Field:
        return self.grid.field_from(self.starts)

    def volume(self, **rules: Any) -> wayfield.Volume:
        """A cube of the same costs."""
        side = int(self.cost.size ** (1 / 3))
        cost = self.cost.ravel()[: side**3].reshape(side, side, side)
        return wayfield.Volume(cost=cost, moves=26, charge="mean", copy=False, **rules)

    def on_slopes(self) -> wayfield.Grid:
        height = np.minimum(self.cost, 100) / 50
        return wayfield.Grid(height=height, walk="tobler", moves="any")

    def edited_field(self) -> wayfield.Field:
        grid = wayfield.Grid(cost=self.cost, moves=16, corners="avoid")
        field = grid.field_from((0, 0), threads=1)
        grid.set([(0, 1), (1, 0), (1, 1)], cost=1e4)
        return field

    def long_plan(self) -> Callable[[], object]:
        """Most of its time goes to the graph and the distances."""
        starts, goals = ([(row, col) for col in range(40)] for row in (0, 990))
        return on_one_thread(wayfield.Grid(cost=self.cost[:1000, :1000]).plan, starts, goals)


def endless_plan() -> Callable[[], object]:
    """Two units cannot pass in the first row, and the others have too many states to prove that."""
    passable = np.ones((10, 10), bool)
    passable[1] = False
    starts = np.argwhere(passable)[::3]
    return functools.partial(wayfield.Grid(passable).plan, starts, starts[[1, 0, *range(2, 30)]])


Call = Callable[[], object]


def on_one_thread(method: Callable[..., object], *places: object, **options: object) -> Call:
    return functools.partial(method, *places, threads=1, **options)


# Each does what must come first, and gives the call to interrupt.
CALLS: dict[str, Callable[[Scene], Call]] = {
    "field": lambda it: on_one_thread(it.grid.field_from, it.starts),
    "update": lambda it: it.edited_field().update,
    "route": lambda it: on_one_thread(it.grid.route, *it.ends),
    "route, via": lambda it: on_one_thread(it.grid.route, *it.ends, via=it.starts[1:]),
    "route, turn cost": lambda it: on_one_thread(it.grid.route, *it.ends, turn_cost=50),
    "route, closest": lambda it: on_one_thread(
        it.grid.route, (0, 0), it.shut_in, closest=True, limit=1e9
    ),
    "field, any angle": lambda it: on_one_thread(it.on_slopes().field_from, it.starts),
    "route, any angle": lambda it: on_one_thread(it.on_slopes().route, *it.ends),
    "routes": lambda it: functools.partial(it.grid.routes, it.starts, it.goals),
    "routes, each": lambda it: on_one_thread(it.grid.routes, it.starts, it.goals, each=True),
    "all routes": lambda it: functools.partial(it.grid.all_routes, it.starts, it.goals),
    "matrix": lambda it: functools.partial(it.grid.matrix, it.starts, it.goals),
    "corridor": lambda it: on_one_thread(it.grid.corridor, *it.ends),
    "network": lambda it: functools.partial(it.grid.network, it.ends),
    "mosaic": lambda it: on_one_thread(it.grid.network(it.ends).mosaic),
    "plan": Scene.long_plan,
    "plan, endless": lambda _: endless_plan(),
    "crowd": lambda it: it.grid.replace(moves=8).crowd(it.starts, it.goals).step,
    "prepare": lambda it: on_one_thread(it.grid.replace().prepare, 16 * it.cost.size),
    "Grid": lambda it: functools.partial(wayfield.Grid, cost=it.cost, copy=False, **SLOW_RULES),
    "wall_distance": lambda it: wayfield.Grid(cost=it.cost, hex="odd-r").wall_distance,
    "read": lambda it: functools.partial(wayfield.read, cost=it.path, **SLOW_RULES),
    "Volume": lambda it: functools.partial(it.volume, clearance=3),
    "volume, field": lambda it: on_one_thread(it.volume().field_from, (0, 0, 0)),
    "volume, route": lambda it: on_one_thread(
        (volume := it.volume()).route, (0, 0, 0), np.subtract(volume.shape, 1)
    ),
    "volume, nearest": lambda it: functools.partial(
        getattr, it.volume().field_from([(0, 0, 0), (9, 9, 9)]), "nearest"
    ),
    "save .csv": lambda it: functools.partial(it.field.save, it.folder / "out.csv"),
    "save .tif": lambda it: functools.partial(it.field.save, it.folder / "out.tif"),
}

COMMANDS = {
    "field": "field --from {start}",
    "route": "route --from {start} --to {goal}",
    "route, turn cost": "route --from {start} --to {goal} --turn-cost 50",
    "all routes": "route --from {start} --from {goal} --all-pairs",
    "matrix": "matrix --from {start} --to {goal}",
    "corridor": "corridor --from {start} --to {goal}",
    "network": "network --places {start} --places {goal}",
}


def start_command(name: str, scene: Scene) -> subprocess.Popen[str]:
    """Starts a command, and returns once it has printed its rules and begun to search."""
    start, goal = ("cell:{},{}".format(*cell) for cell in scene.ends)
    words = COMMANDS[name].format(start=start, goal=goal).split()
    program = os.environ.get("WAYFIELD_BIN")
    child = subprocess.Popen(
        [
            *([Path(program).resolve()] if program else [sys.executable, "-m", "wayfield"]),
            *words,
            *("--cost", scene.path, "--moves", "16", "--threads", "1"),
            *("-o", scene.folder / "out.csv"),
        ],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        # A job in the background inherits the signal as ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    if not any(line.startswith("rules") for line in child.stderr or ()):
        raise RuntimeError(f"the command {name} ended with status {child.wait()}")
    return child


def wait_in_command(name: str, scene: Scene, moment: float) -> float | None:
    """The seconds from the signal to the end, or None if the command had ended before it."""
    with start_command(name, scene) as child:
        time.sleep(moment)
        sent = time.perf_counter()
        child.send_signal(signal.SIGINT)
        return time.perf_counter() - sent if child.wait() == -signal.SIGINT else None


def wait_in_python(name: str, scene: Scene, moment: float) -> float | None:
    """The same for a call. A timer stands in for the key, since a thread would need the GIL."""
    call = CALLS[name](scene)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        due = time.perf_counter() + moment
        signal.setitimer(signal.ITIMER_REAL, moment)
        call()
        signal.setitimer(signal.ITIMER_REAL, 0)
    except KeyboardInterrupt:
        waited = time.perf_counter() - due
        let_work_end()
        return waited
    return None


def let_work_end() -> None:
    """Waits until no work that was left behind takes time from the next call."""
    used = -1.0
    while time.process_time() - used > 0.005:
        used = time.process_time()
        time.sleep(0.05)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scene = Scene(Path(folder), int(sys.argv[1]) if sys.argv[1:] else SIDE)
        print("| Front end | Call | Interrupts | Longest wait |\n| --- | --- | --- | --- |")
        for front_end, names, wait in [
            ("Python", list(CALLS), wait_in_python),
            ("command", list(COMMANDS), wait_in_command),
        ]:
            for name in names:
                waits = []
                for moment in MOMENTS:
                    if (waited := wait(name, scene, moment)) is None:
                        break
                    waits.append(waited)
                longest = f"{max(waits):.3f} s" if waits else "it had ended"
                print(f"| {front_end} | {name} | {len(waits)} | {longest} |", flush=True)


if __name__ == "__main__":
    main()
