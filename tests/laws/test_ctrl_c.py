"""Ctrl-C stops every kind of long call, in Python and in the command. The benchmark times that."""

import runpy
import signal
import sys
import threading
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benches/interrupt/ctrl_c.py"))


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    return BENCHMARK["Scene"](tmp_path_factory.mktemp("scene"), BENCHMARK["SIDE"])


def is_stopped_under_way(call):
    """Whether `call` hears SIGINT while native code runs, and then stops.

    Python runs a handler once after a deaf call, however many signals came. So this sends many, and
    raises only when the handler runs twice running for one instruction.
    """
    heard, ended, main = [None], threading.Event(), threading.get_ident()

    def handle(_, frame):
        heard.append((frame, frame.f_lasti))
        if heard[-1] == heard[-2] and not ended.is_set():
            ended.set()
            raise KeyboardInterrupt

    def press():
        while not ended.wait(0.005):
            signal.pthread_kill(main, signal.SIGINT)

    previous, presser = signal.signal(signal.SIGINT, handle), threading.Thread(target=press)
    presser.start()
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        ended.set()
        presser.join()
        signal.signal(signal.SIGINT, previous)
    return False


def test_a_deaf_call_is_told_from_one_that_listens(scene):
    assert not is_stopped_under_way(lambda: scene.cost.flatten().sort())


@pytest.mark.parametrize("name", BENCHMARK["CALLS"])
def test_ctrl_c_stops_a_call_which_writes_nothing_and_leaves_the_grid_working(scene, name):
    assert is_stopped_under_way(BENCHMARK["CALLS"][name](scene))
    assert list(scene.folder.iterdir()) == [scene.path]
    assert scene.grid.route((0, 0), (0, 1), limit=scene.cost[0, 1]).arrived


@pytest.mark.parametrize("name", BENCHMARK["COMMANDS"])
def test_ctrl_c_stops_the_command_which_writes_nothing(scene, name):
    with BENCHMARK["start_command"](name, scene) as child:
        child.send_signal(signal.SIGINT)
        assert child.wait(timeout=60) == -signal.SIGINT
    assert list(scene.folder.iterdir()) == [scene.path]
