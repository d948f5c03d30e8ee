"""WebAssembly

Whole views are streamed natively, in Chromium and under Node, and must have the same hash. Each time is the
better of two runs, of which the first also pays for the engine's compiling. Caves with relief spend their
time in kernels, and WebAssembly's vectors have only 4 lanes. Single calls are those of the C# part, made
under Node, as the best of 20 rounds.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import calls
import make_scene
from figures import Figure
from harness import REPOSITORY, Bench, build, example, prepare, require

BINDING = REPOSITORY / "bindings/web"
TSX = BINDING / "node_modules/.bin/tsx"
RUNS = 2

# The eye, the view's distance and its error. The first is the scene of make_scene.py.
VIEWS = {
    "scene": ("0,0,0", 1000, 6),
    "endless": ("-235,-25,42", 300, 24),
    "mirror_hall": ("28,10,-14", 100, 24),
    "showcase": ("-28.7,-13,-12.7", 100, 24),
}


def compile_for_web(bench: Bench, module: Path) -> Path:
    kernels = bench.folder / f"{module.stem}.o"
    bench.vfrc("emit", module, "-o", kernels, "--target", "wasm32")
    return kernels


def measure_view(bench: Bench, module: Path) -> Iterator[Figure]:
    eye, distance, error = VIEWS[module.stem]
    view = ("--eye", eye, "--view-distance", distance, "--error", error)
    native, narrow = bench.mesh(module, *view, "--runs", RUNS), bench.mesh(module, *view, "--lanes", 4)
    kernels = compile_for_web(bench, module)
    timings = bench.run(TSX, BINDING / "test/time_views.ts", module, kernels, eye, distance, error, RUNS)
    figure = partial(Figure, case=f"`{module.stem}`")
    yield figure("Triangles", "million", native["triangles"] / 1e6)
    yield figure(f"Native, {native['lanes']} lanes", "ms", native["mesh_cpu_ms"])
    yield figure("Native, held to 4 lanes", "ms", narrow["mesh_cpu_ms"])
    for engine in ("Chromium", "Node"):
        found, times = timings[engine]["hash"], timings[engine]["cpu_ms"]
        require(
            found == native["hash"], f"{module.stem} has the hash {found} in {engine}, not {native['hash']}"
        )
        yield figure(engine, "ms", min(times))
        yield figure(f"{engine}'s first run", "ms", times[0])
        yield figure(f"{engine} against native", "×", min(times) / native["mesh_cpu_ms"], at_most=3)
        yield figure(f"{engine} against 4 lanes", "×", min(times) / narrow["mesh_cpu_ms"])


def measure_calls(bench: Bench) -> Iterator[Figure]:
    build("time_calls")
    node = bench.run(TSX, BINDING / "test/time_calls.ts", calls.SAMPLE, compile_for_web(bench, calls.SAMPLE))
    for job, native in calls.time_in_c().items():
        require(node[job]["sum"] == native["sum"], f"{job} give {node[job]} under Node, and {native} in C")
        yield Figure(calls.NAMES[job], "ms", native["ms"], case="C")
        yield Figure(calls.NAMES[job], "ms", node[job]["ms"], case="Node")
        yield Figure(calls.NAMES[job], "×", node[job]["ms"] / native["ms"], case="Against C", at_most=3)


def measure(bench: Bench) -> Iterator[Figure]:
    prepare("install_packages", "chromium")
    prepare("build_web")
    scene = bench.write("scene.cave", make_scene.as_recipe(make_scene.build(bench.seed, 10)))
    for name in VIEWS:
        yield from measure_view(bench, bench.compile(scene if name == "scene" else example(name)))
    yield from measure_calls(bench)
    page = bench.folder / "page"
    bench.vfrc("page", bench.folder / "showcase.vfr", "-o", page)
    yield Figure("The showcase's page", "MB", sum(file.stat().st_size for file in page.rglob("*")) / 1e6)
    yield Figure("`vfr.wasm`", "MB", (BINDING / "dist/vfr.wasm").stat().st_size / 1e6)
