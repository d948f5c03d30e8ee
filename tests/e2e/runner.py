"""Runs `vfrc` as a user would, and checks its exit status every time."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mesh_files import Mesh, read_mesh

REPOSITORY = Path(__file__).resolve().parents[2]
HANG_SECONDS = 300
# GCC 12's leak sanitizer can crash if it follows the thread-local storage of a loaded module.
FOREIGN_LEAKS = Path(__file__).with_name("foreign_leaks.txt")
LEAK_OPTIONS = f"suppressions='{FOREIGN_LEAKS}':print_suppressions=0:intercept_tls_get_addr=0"


@dataclass
class Vfrc:
    program: Path
    folder: Path
    cache: Path

    def write(self, name: str, content: str | bytes) -> Path:
        """Puts a file in the working folder, with its line endings as they are."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def start(self, *arguments: object, **options: Any) -> subprocess.Popen[str]:
        """Starts a process with three pipes. Options go to Popen; `env` adds to the environment."""
        environment = {
            **os.environ,
            "VFR_CACHE": str(self.cache),
            "LSAN_OPTIONS": LEAK_OPTIONS,
            **options.pop("env", {}),
        }
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        options = {"cwd": self.folder, **pipes, **options}
        command = [str(self.program), *map(str, arguments)]
        return subprocess.Popen(command, encoding="utf-8", env=environment, **options)

    def run(
        self, *arguments: object, status: int = 0, stdin: str = "", **options: Any
    ) -> subprocess.CompletedProcess[str]:
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(stdin, timeout=HANG_SECONDS)
            finally:
                process.kill()
        assert process.returncode == status, f"{process.args!r} gave {process.returncode}:\n{stderr}"
        return subprocess.CompletedProcess(process.args, status, stdout, stderr)

    def json(self, *arguments: object, **options: Any) -> Any:
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def mesh(self, recipe: str | Path, *arguments: object, ending: str = "ply") -> Mesh:
        """Emits `mesh.ENDING` in the working folder and reads it back."""
        output = self.folder / f"mesh.{ending}"
        self.run("emit", recipe, "-o", output, *arguments)
        return read_mesh(output)
