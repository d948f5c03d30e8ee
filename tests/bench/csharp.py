"""C#

The same calls are made from C and from C#, in turn in one process, on `tests/hosts/game/sample.cave` with
compiled kernels. These are the least times of 40 rounds, with .NET 8.
"""

from collections.abc import Iterator

from figures import Figure
from harness import BUILD, Bench, build, prepare

# The jobs of tests/timing/calls.c.
JOBS = {
    "views": "A whole view, with every index read",
    "edits": "100 digs",
    "rays": "5,000 rays, each a call",
    "points": "5,000 points, each a call",
}


def measure(bench: Bench) -> Iterator[Figure]:
    build("time_calls")
    prepare(".ci/hosts", "csharp")
    program = [BUILD / "dotnet/lib/dotnet/dotnet", BUILD / "csharp/bin/Benchmark/release/Benchmark.dll"]
    inputs = [BUILD / "tests/hosts/sample.vfr", BUILD / "tests/timing/libtime_calls.so"]
    times = bench.run("env", f"LD_LIBRARY_PATH={BUILD / 'runtime'}", *program, *inputs)
    for job, name in JOBS.items():
        native, managed = times[job]
        yield Figure(name, "ms", native, case="C")
        yield Figure(name, "ms", managed, case="C#")
        yield Figure(name, "×", managed / native, case="Against C", at_most=1.05)
