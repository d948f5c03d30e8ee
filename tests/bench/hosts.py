"""Objects and libraries

The showcase is laid out and meshed with an object's kernels and with the JIT's, in turn in one process, and
the best of 5 counts. The libraries are release builds, stripped. Those for x86-64 have code for three
instruction sets.
"""

from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from harness import BUILD, NO_TILES, REPOSITORY, Bench, build, example, prepare

COMPILING, ITS_SIZE, EVERY_SET = "Compiling the showcase's object", "Its size", "Every instruction set"
# By the JIT's lanes.
ONE_SET = {8: ("--target", "x86_64-linux-avx2"), 16: ("--target", "x86_64-linux-avx512")}

# The toolchain, its package, the prefix of its tools, and the library.
OTHER_SYSTEMS = {
    "Arm": (
        "arm64-linux",
        "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
        "aarch64-linux-gnu-",
        "runtime/libvfr.so",
    ),
    "Windows": ("x86_64-windows", "gcc-mingw-w64-x86-64-win32", "x86_64-w64-mingw32-", "bin/libvfr.dll"),
}


def stripped_size(bench: Bench, system: str, tools: str, library: Path) -> Figure:
    stripped = bench.folder / "stripped"
    prepare(f"{tools}strip", "-o", stripped, library)
    return Figure(f"`{library.name}` for {system}", "kB", stripped.stat().st_size / 1000, at_most=500)


def compile_object(bench: Bench, module: Path, case: str, *target: str) -> Iterator[Figure]:
    emitted = bench.vfrc("emit", module, "-o", "timed.o", "--no-cache", *target)
    yield Figure(COMPILING, "s", emitted["process_cpu_ms"] / 1000, case=case)
    yield Figure(ITS_SIZE, "MB", (bench.folder / "timed.o").stat().st_size / 1e6, case=case)


def measure_objects(bench: Bench) -> Iterator[Figure]:
    module, library = bench.compile(example("showcase")), bench.folder / "timed.so"
    target = ONE_SET.get(bench.mesh(module, *NO_TILES)["lanes"], ())
    yield from compile_object(bench, module, "This processor's instruction set", *target)
    if bench.is_long:
        yield from compile_object(bench, module, EVERY_SET)
    else:
        yield from (Figure(name, "", None, case=EVERY_SET) for name in (COMPILING, ITS_SIZE))
    prepare("cc", "-shared", "-o", library, bench.folder / "timed.o")
    times = bench.program("kernels", module, kernels=library)
    yield Figure(
        "Time with an object against the JIT's", "×", times["given_ms"] / times["jit_ms"], at_most=1.05
    )


def measure(bench: Bench) -> Iterator[Figure]:
    yield from measure_objects(bench)
    build("vfr_shared")
    yield stripped_size(bench, "this machine", "", BUILD / "runtime/libvfr.so")
    for system, (toolchain, packages, tools, path) in OTHER_SYSTEMS.items():
        folder = BUILD / "bench" / toolchain
        prepare("install_packages", *packages.split())
        prepare("build_in", folder, "--toolchain", REPOSITORY / f"cmake/toolchains/{toolchain}.cmake")
        yield stripped_size(bench, system, tools, folder / path)
