"""The jobs of tests/timing/calls.c, which each binding does too."""

import ctypes
import time
import timeit
from functools import partial

from harness import BUILD, require

SAMPLE = BUILD / "tests/hosts/sample.vfr"
LIBRARY = BUILD / "tests/timing/libtime_calls.so"
NAMES = {
    "views": "A whole view, with every index read",
    "edits": "100 digs",
    "rays": "5,000 rays, each a call",
    "points": "5,000 points, each a call",
}
COUNTS = {"edits": 100, "rays": 5000, "points": 5000}
ROUNDS = 20


def time_in_c() -> dict[str, dict[str, float]]:
    """The least time of each job that has a count, and the sum that a binding must agree on."""
    library, sample, results = ctypes.CDLL(str(LIBRARY)), SAMPLE.read_bytes(), {}
    library.open_sample.restype = ctypes.c_bool
    require(library.open_sample(sample, ctypes.c_size_t(len(sample))), f"cannot load {SAMPLE}")
    for job, count in COUNTS.items():
        library_job = library[job]
        library_job.restype = ctypes.c_double
        times = timeit.repeat(partial(library_job, count), timer=time.thread_time, repeat=ROUNDS, number=1)
        results[job] = {"ms": 1000 * min(times), "sum": library_job(count)}
    return results
