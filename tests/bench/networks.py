"""Networks and routes

A network of 1.5 by 1.2 km is laid out, which runs the library's `.cave` code in an interpreter. Two squares
of `examples/endless.cave`, 384 m across, are meshed at 50 cm. Routes are verified with the JIT, which is
mostly meshing.
"""

from collections.abc import Iterator

from figures import Figure, ns_a_triangle
from harness import NO_TILES, Bench, example

WIDE = "cave 1\nnetwork { within: (0, 0, -90) m .. (1500, 1200, 0) m }\n"
NEAR, FAR = "0,0,-80,383,383,100", "1000032,0,-80,1000415,383,100"


def measure(bench: Bench) -> Iterator[Figure]:
    wide, endless = bench.write("wide.cave", WIDE), bench.compile(example("endless"))
    walked = [bench.compile(example(name)) for name in ("river_cave", "mirror_hall", "joint_maze")]
    for seed in bench.seeds:
        layout = bench.mesh(wide, "--seed", seed, "--runs", 2, *NO_TILES)
        yield Figure(
            "Layout of 50,000 shapes", "ms", 50_000 * layout["mesh_cpu_ms"] / layout["shapes"], at_most=60
        )
        near, far = (
            ns_a_triangle(bench.mesh(endless, "--seed", seed, "--region", region, "--cell", "50cm"))
            for region in (NEAR, FAR)
        )
        yield Figure(
            "Time a triangle 1,000 km out, against that near the origin", "×", far / near, at_most=1.1
        )
        for module in walked:
            checked = bench.check_routes(module, seed)
            time = 1000 * checked["route_cpu_ms"] / sum(route["length"] for route in checked["routes"])
            yield Figure(f"Verifying a kilometre of `{module.stem}`'s route", "ms", time, at_most=100)
