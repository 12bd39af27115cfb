"""Finds the wayfield command, and runs it in a process of its own."""

from __future__ import annotations

import os
import queue
import shutil
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path
from typing import Callable

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsProcessingException, QgsProcessingFeedback

SETTING = "WAYFIELD_COMMAND"
# Windows would run a `wayfield.bat` through a shell, so only this name is searched for.
PROGRAM = "wayfield.exe" if sys.platform == "win32" else "wayfield"
# How long to wait for a line before looking whether the user has cancelled.
POLL_SECONDS = 0.1

HOW_TO_GET_IT = (
    "To install it, run `pip install .` or `cargo install --path crates/wayfield-cli` in a clone "
    "of wayfield. If QGIS does not find it then, give its path under Settings > Options > "
    "Processing > Providers > wayfield."
)


def find() -> str:
    """The path in the settings, or else that of the first command in the usual folders."""
    chosen = ProcessingConfig.getSetting(SETTING)
    if chosen:
        if not Path(chosen).is_file():
            why = f"The wayfield command is not at {chosen}, where the settings have it."
            raise QgsProcessingException(f"{why} {HOW_TO_GET_IT}")
        return str(Path(chosen).absolute())
    # A program that is started from the desktop may have a shorter PATH than a terminal has.
    usual = [sysconfig.get_path("scripts"), Path.home() / ".cargo/bin", Path.home() / ".local/bin"]
    found = shutil.which(PROGRAM, path=os.pathsep.join([*os.get_exec_path(), *map(str, usual)]))
    if found is None:
        raise QgsProcessingException(f"The wayfield command was not found. {HOW_TO_GET_IT}")
    return str(Path(found).absolute())


def run(line: list[str], feedback: QgsProcessingFeedback, hear: Callable[[str], None]) -> int:
    """Runs a command line, gives `hear` each line of its messages, and returns its exit status."""
    try:
        process = subprocess.Popen(
            line,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=_environment(line[0]),
            encoding="utf-8",
            errors="replace",
            # Windows would otherwise open a console for it.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        why = f"The wayfield command at {line[0]} cannot be run: {error.strerror}."
        raise QgsProcessingException(f"{why} {HOW_TO_GET_IT}") from None

    # A pipe cannot be read with a timeout on Windows, so a thread reads it. None marks its end.
    messages: queue.Queue[str | None] = queue.Queue()

    def read() -> None:
        assert process.stderr is not None
        with process.stderr:
            for message in process.stderr:
                messages.put(message.rstrip("\n"))
        messages.put(None)

    threading.Thread(target=read, daemon=True).start()
    try:
        while True:
            stop_if_cancelled(feedback)
            try:
                message = messages.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            if message is None:
                return process.wait()
            hear(message)
    finally:
        # The command puts no file in place until all are written, so this leaves none half done.
        process.terminate()
        process.wait()


def stop_if_cancelled(feedback: QgsProcessingFeedback) -> None:
    if feedback.isCanceled():
        raise QgsProcessingException("Cancelled.")


def _environment(program: str) -> dict[str, str]:
    environment = {**os.environ, "NO_COLOR": "1"}
    # QGIS may set these for its own Python. They would break a command that another one installed.
    if Path(program).parent != Path(sysconfig.get_path("scripts")):
        environment.pop("PYTHONHOME", None)
        environment.pop("PYTHONPATH", None)
    return environment
