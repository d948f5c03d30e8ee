"""Runs `vfrc` with 1 GB of memory and 5 s of processor time, within which any refusal must come."""

import functools
import os
import resource
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runner import Vfrc

CAPS = {resource.RLIMIT_AS: 1 << 30, resource.RLIMIT_CPU: 5}


@functools.cache
def is_sanitized(program: Path) -> bool:
    return b"__asan_init" in program.read_bytes()


def apply_caps() -> None:
    for kind, most in CAPS.items():
        resource.setrlimit(kind, (most, most))


@dataclass
class CappedVfrc(Vfrc):
    """A sanitizer needs terabytes of addresses, and several times as long, so it runs with no cap."""

    def start(self, *arguments: object, **options: Any) -> Any:
        return super().start(
            *arguments, preexec_fn=None if is_sanitized(self.program) else apply_caps, **options
        )

    def peak_memory(self, *arguments: object) -> int:
        """Of a run that succeeds, in bytes."""
        with open(os.devnull, "w") as nowhere, self.start(*arguments, stdout=nowhere) as process:
            errors = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, (status, errors)
        return int(usage.ru_maxrss) << 10
