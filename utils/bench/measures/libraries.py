"""whole libraries traced, against plain builds"""

from collections.abc import Iterator

from harness import WORKLOADS, Bench, Row, Variant
from library_workloads import INTERPRETER, JSON, PNG, REQUESTS, SELECT_LIBRARIES, chosen

LEAN = "clock=coarse:contents=0"
THREADED = (WORKLOADS / "threaded.cpp", "-pthread", "-Wl,--wrap=main")
LIMITS = {PNG.driver: 4, INTERPRETER.driver: 8, JSON.driver: 12}


def measure(bench: Bench) -> Iterator[Row]:
    for library in chosen(bench, PNG, INTERPRETER, JSON, REQUESTS):
        name = library.driver
        plain = bench.build("plain", name, *library.flags)
        traced = bench.build("traced", name, *library.flags, *THREADED, SELECT_LIBRARIES)
        untraced, lean, default, threaded = bench.compare(
            Variant([plain, library.rounds]),
            Variant([traced, library.rounds], LEAN, traced=True),
            Variant([traced, library.rounds], traced=True),
            Variant([traced, library.rounds, "threaded"], traced=True),
        )
        yield Row(f"{name}, {LEAN}", lean, untraced, "s", LIMITS.get(name))
        yield Row(f"{name}, default options", default, untraced, "s")
        yield Row(f"{name}, default options, on a thread", threaded, untraced, "s")
