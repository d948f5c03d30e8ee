"""C#

The same calls are made from C and from C#, in turn in one process, on `tests/hosts/game/sample.cave` with
compiled kernels. These are the least times of 40 rounds, with .NET 8.
"""

from collections.abc import Iterator

import calls
from figures import Figure
from harness import BUILD, Bench, build, prepare


def measure(bench: Bench) -> Iterator[Figure]:
    build("time_calls")
    prepare(".ci/hosts", "csharp")
    program = [BUILD / "dotnet/lib/dotnet/dotnet", BUILD / "csharp/bin/Benchmark/release/Benchmark.dll"]
    times = bench.run("env", f"LD_LIBRARY_PATH={BUILD / 'runtime'}", *program, calls.SAMPLE, calls.LIBRARY)
    for job, name in calls.NAMES.items():
        native, managed = times[job]
        yield Figure(name, "ms", native, case="C")
        yield Figure(name, "ms", managed, case="C#")
        yield Figure(name, "×", managed / native, case="Against C", at_most=1.05)
