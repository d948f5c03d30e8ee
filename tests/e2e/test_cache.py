"""The cache of compiled kernels saves work, and can never change a result."""

import json

import pytest

from scenes import LOPSIDED, OWN_SHAPE


def outcome(result):
    return result["hash"], result["kernels_compiled"], result["kernels_cached"]


def test_a_second_run_compiles_nothing_even_with_another_param(cold_vfrc):
    expected = cold_vfrc.json("bench", OWN_SHAPE, "--backend", "interp")["hash"]
    assert outcome(cold_vfrc.json("bench", OWN_SHAPE)) == (expected, 1, 0)
    assert outcome(cold_vfrc.json("bench", OWN_SHAPE)) == (expected, 0, 1)
    assert outcome(cold_vfrc.json("bench", OWN_SHAPE, "--no-cache")) == (expected, 1, 0)
    assert outcome(cold_vfrc.json("bench", OWN_SHAPE, "-D", "tube=1m"))[1:] == (0, 1)


def test_an_edited_shape_is_compiled_again(cold_vfrc):
    before = cold_vfrc.json("bench", OWN_SHAPE)["hash"]
    edited = cold_vfrc.write("edited.cave", OWN_SHAPE.read_text().replace("q.z * q.z", "2 * q.z * q.z"))
    expected = cold_vfrc.json("bench", edited, "--backend", "interp")["hash"]
    assert expected != before and outcome(cold_vfrc.json("bench", edited)) == (expected, 1, 0)


DAMAGE = {
    "emptied": lambda own, other: b"",
    "cut off": lambda own, other: own[: len(own) // 2],
    "one bit": lambda own, other: own[:500] + bytes([own[500] ^ 1]) + own[501:],
    "zeroed": lambda own, other: bytes(len(own)),
    "swapped": lambda own, other: other,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_entries_are_replaced(cold_vfrc, damage):
    path = cold_vfrc.write("cave.cave", LOPSIDED)
    expected = cold_vfrc.json("bench", path)["hash"]
    entries = {entry: entry.read_bytes() for entry in cold_vfrc.cache.iterdir()}
    contents = list(entries.values())
    for index, entry in enumerate(entries):
        entry.write_bytes(DAMAGE[damage](contents[index], contents[index - 1]))
    assert outcome(cold_vfrc.json("bench", path)) == (expected, 3, 0)
    assert outcome(cold_vfrc.json("bench", path)) == (expected, 0, 3)


def test_runs_at_the_same_time_share_a_cache(cold_vfrc):
    path = cold_vfrc.write("cave.cave", LOPSIDED)
    processes = [cold_vfrc.start("bench", path, "--json") for _ in range(6)]
    hashes = {json.loads(process.communicate()[0])["hash"] for process in processes}
    assert {process.returncode for process in processes} == {0} and len(hashes) == 1
    assert len(list(cold_vfrc.cache.iterdir())) == 3
    assert outcome(cold_vfrc.json("bench", path)) == (*hashes, 0, 3)


def test_a_cache_that_cannot_be_written_is_no_failure(cold_vfrc):
    result = cold_vfrc.json("bench", OWN_SHAPE, env={"VFR_CACHE": str(cold_vfrc.write("file", "") / "cache")})
    assert (result["kernels_compiled"], result["diagnostics"]) == (1, [])


@pytest.mark.parametrize("variable, folder", [("XDG_CACHE_HOME", "vfr"), ("HOME", ".cache/vfr")])
def test_where_the_cache_lies(cold_vfrc, variable, folder):
    cold_vfrc.run(
        "bench", OWN_SHAPE, env={"VFR_CACHE": "", "XDG_CACHE_HOME": "", variable: str(cold_vfrc.folder)}
    )
    assert len(list((cold_vfrc.folder / folder).iterdir())) == 1
