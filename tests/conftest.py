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


@pytest.fixture
def vfrc(tmp_path: Path, tmp_path_factory: pytest.TempPathFactory) -> Vfrc:
    """Runs in the test's own empty folder, with an empty kernel cache outside it."""
    program = Path(os.environ.get("VFRC", REPOSITORY / "build/bin/vfrc")).resolve()
    return Vfrc(program, folder=tmp_path, cache=tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("shared_cache")


@pytest.fixture
def warm_vfrc(vfrc: Vfrc, shared_cache: Path) -> Vfrc:
    """The same, with one kernel cache for the whole run, as the geology's kernels are slow to compile."""
    return replace(vfrc, cache=shared_cache)


@pytest.fixture
def cave(warm_vfrc: Vfrc) -> Callable[..., Cave]:
    """Makes a recipe of its own from some statements."""
    numbers = itertools.count()
    return lambda *lines: Cave(warm_vfrc, warm_vfrc.write(f"cave{next(numbers)}.cave", recipe(*lines)))
