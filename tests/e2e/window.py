"""Drives `vfrc view` on a display of its own, with real key and mouse events."""

import os
import queue
import re
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import numpy as np
from numpy.typing import NDArray
from PIL import ImageGrab  # type: ignore[import]

from runner import HANG_SECONDS, Vfrc

Pixels = NDArray[np.int16]
Point = NDArray[np.float64]
POINT = r"(-?[\d.]+,-?[\d.]+,-?[\d.]+)"
POLL_SECONDS = 0.03


def point_of(text: str) -> Point:
    return np.array([float(number) for number in text.split(",")])


class Window:
    def __init__(self, process: subprocess.Popen[str], display: str) -> None:
        self.process, self.display = process, display
        self.lines: queue.Queue[str] = queue.Queue()
        self.reader = threading.Thread(target=self._read)
        self.reader.start()

    def _read(self) -> None:
        for line in self.process.stdout or ():
            self.lines.put(line)
        self.lines.put("")

    def hear(self, pattern: str) -> re.Match[str]:
        """Waits for a line of output that matches, and passes over those before it."""
        passed = []
        with suppress(queue.Empty):
            while line := self.lines.get(timeout=HANG_SECONDS):
                if found := re.search(pattern, line):
                    return found
                passed.append(line)
        raise AssertionError(f"the viewer never said {pattern!r}:\n{''.join(passed)}")

    def do(self, events: str) -> None:
        """Takes xdotool's commands."""
        subprocess.run(["xdotool", *events.split()], env={**os.environ, "DISPLAY": self.display}, check=True)

    def camera(self) -> tuple[Point, Point]:
        """The eye, and the direction in which it looks."""
        self.do("key p")
        eye, look = map(point_of, self.hear(f"--camera {POINT} --look {POINT}").groups())
        return eye, (look - eye) / np.linalg.norm(look - eye)

    def wait_for_frames(self) -> None:
        """An answer comes only once the frame before it is drawn, and its own frame redraws only the text."""
        self.camera()
        self.camera()

    def see(self, is_wanted: Callable[[Pixels], object]) -> Pixels:
        """Waits until the screen shows what is wanted."""
        deadline = time.monotonic() + HANG_SECONDS
        while not is_wanted(pixels := np.asarray(ImageGrab.grab(xdisplay=self.display), dtype=np.int16)):
            assert self.process.poll() is None and time.monotonic() < deadline
            time.sleep(POLL_SECONDS)
        return pixels

    def close(self) -> None:
        self.do("keydown Escape keyup Escape")
        status = self.process.wait(HANG_SECONDS)
        assert status == 0, "".join(iter(self.lines.get, ""))


@contextmanager
def virtual_display(size: str) -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout and server.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            server.terminate()


@contextmanager
def view(vfrc: Vfrc, display: str, *arguments: object) -> Iterator[Window]:
    """Closes it as a user would, which must succeed."""
    with vfrc.start("view", *arguments, env={"DISPLAY": display}, stderr=subprocess.STDOUT) as process:
        window = Window(process, display)
        try:
            yield window
            window.close()
        finally:
            process.kill()
            window.reader.join()
