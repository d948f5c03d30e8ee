"""Fixtures for tests that use `vfrc` from outside. $VFRC names the program if it is not the usual build."""

import os
from pathlib import Path

import pytest

from runner import REPOSITORY, Vfrc


@pytest.fixture
def vfrc(tmp_path: Path, tmp_path_factory: pytest.TempPathFactory) -> Vfrc:
    """Runs in the test's own empty folder, with an empty kernel cache outside it."""
    program = Path(os.environ.get("VFRC", REPOSITORY / "build/bin/vfrc")).resolve()
    return Vfrc(program, folder=tmp_path, cache=tmp_path_factory.mktemp("cache"))
