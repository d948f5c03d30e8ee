"""Objects and libraries

The showcase is laid out and meshed with an object's kernels and with the JIT's, in turn in one process, and
the best of 5 counts. The libraries are release builds, stripped. Those for x86-64 have code for three
instruction sets.
"""

from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from harness import BUILD, REPOSITORY, Bench, build, example, prepare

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


def measure(bench: Bench) -> Iterator[Figure]:
    module = bench.compile(example("showcase"))
    kernels, library = bench.folder / "timed.o", bench.folder / "timed.so"
    emitted = bench.vfrc("emit", module, "-o", kernels, "--no-cache")
    prepare("cc", "-shared", "-o", library, kernels)
    times = bench.program("kernels", module, kernels=library)
    yield Figure(
        "Time with an object against the JIT's", "×", times["given_ms"] / times["jit_ms"], at_most=1.05
    )
    yield Figure("Compiling that object", "s", emitted["process_cpu_ms"] / 1000)
    yield Figure("Its size", "MB", kernels.stat().st_size / 1e6)

    build("vfr_shared")
    yield stripped_size(bench, "this machine", "", BUILD / "runtime/libvfr.so")
    for system, (toolchain, packages, tools, path) in OTHER_SYSTEMS.items():
        folder = BUILD / "bench" / toolchain
        prepare("install_packages", *packages.split())
        prepare("build_in", folder, "--toolchain", REPOSITORY / f"cmake/toolchains/{toolchain}.cmake")
        yield stripped_size(bench, system, tools, folder / path)
