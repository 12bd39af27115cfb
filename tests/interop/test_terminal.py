"""What the command does only on a terminal."""

import contextlib
import os
import re
import signal
import struct
import subprocess

import pytest

pty = pytest.importorskip("pty")
fcntl = pytest.importorskip("fcntl")
termios = pytest.importorskip("termios")


@pytest.fixture
def on_terminal(program, tmp_path):
    """Runs the command on 24 rows of 80 columns, and interrupts it once it shows `stop_at`."""

    def run(line, stop_at=None, **variables):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        child = subprocess.Popen(
            [program, *line.split()],
            cwd=tmp_path,
            env={"TERM": "xterm", **variables},
            stdout=theirs,
            stderr=theirs,
            # A shell starts its background jobs with this signal ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(theirs)
        shown = b""
        # Linux reports the end of a terminal as an error.
        with os.fdopen(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):
            while part := screen.read(4096):
                shown += part
                if stop_at and stop_at in shown:
                    child.send_signal(signal.SIGINT)
        return child.wait(), shown.decode()

    return run


def test_a_field_too_wide_for_the_terminal_becomes_a_summary(on_terminal, tmp_path):
    (tmp_path / "narrow.txt").write_text("S..")
    (tmp_path / "wide.txt").write_text("S" + "." * 39)
    assert "0 1 2" in on_terminal("field narrow.txt --from S")[1]
    status, shown = on_terminal("field wide.txt --from S")
    assert status == 0
    assert "40 reached, the farthest at 39" in shown
    assert "-o result.png" in shown
    assert "38 39" in on_terminal("field wide.txt --from S --format txt")[1]


def test_colour_obeys_no_color(on_terminal):
    assert "\x1b[" in on_terminal("info missing.txt")[1]
    assert on_terminal("info missing.txt", NO_COLOR="1")[1].startswith("error: cannot read")


def test_long_work_shows_progress_and_ctrl_c_leaves_the_old_files(on_terminal, tmp_path):
    (tmp_path / "m.txt").write_text("S..")
    (tmp_path / "old.csv").write_text("old")
    # The second output is a pipe that nobody reads, so writing never ends.
    os.mkfifo(tmp_path / "stuck.csv")
    status, _ = on_terminal("field m.txt --from S -o old.csv -o stuck.csv", stop_at=b"writing")
    assert status == -signal.SIGINT
    assert (tmp_path / "old.csv").read_text() == "old"


def test_progress_comes_as_lines_if_asked_for(wayfield, on_terminal, tmp_path):
    (tmp_path / "m.txt").write_text("S..")
    line = "field m.txt --from S -o field.csv --quiet"
    assert wayfield(line).stderr == ""
    for shown in wayfield(line, "--progress").stderr, on_terminal(f"{line} --progress")[1]:
        steps = [re.fullmatch(r"progress: (\w+) \d+%", it)[1] for it in shown.splitlines()]
        assert list(dict.fromkeys(steps)) == ["reading", "searching", "writing"]
