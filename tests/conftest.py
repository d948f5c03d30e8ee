"""Fixtures for tests that use `vfrc` from outside. $VFRC names the program if it is not the usual build."""

import itertools
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pytest

from caves import Cave
from runner import REPOSITORY, Vfrc
from scenes import recipe


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """New for each run, so that every kernel is compiled, and shared by its workers, to do so once."""
    own = tmp_path_factory.getbasetemp()
    return (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "kernels"


@pytest.fixture
def vfrc(tmp_path: Path, shared_cache: Path) -> Vfrc:
    """Runs in the test's own empty folder."""
    program = Path(os.environ.get("VFRC", REPOSITORY / "build/bin/vfrc")).resolve()
    return Vfrc(program, folder=tmp_path, cache=shared_cache)


@pytest.fixture
def cold_vfrc(vfrc: Vfrc, tmp_path_factory: pytest.TempPathFactory) -> Vfrc:
    """The same, with an empty cache of its own."""
    return replace(vfrc, cache=tmp_path_factory.mktemp("cache"))


@pytest.fixture
def cave(vfrc: Vfrc) -> Callable[..., Cave]:
    """Makes a recipe of its own from some statements."""
    numbers = itertools.count()
    return lambda *lines: Cave(vfrc, vfrc.write(f"cave{next(numbers)}.cave", recipe(*lines)))
