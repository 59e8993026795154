"""whole libraries traced, against plain builds"""

from collections.abc import Iterator

from harness import WORKLOADS, Bench, Row, Variant
from library_workloads import INTERPRETER, JSON, PNG, REQUESTS, chosen, sqlite
from library_workloads import WHOLLY_TRACED_LIMITS as LIMITS

LEAN = "clock=coarse:contents=0"
THREADED = (WORKLOADS / "threaded.cpp", "-pthread", "-lstdc++", "-Wl,--wrap=main")


def measure(bench: Bench) -> Iterator[Row]:
    for library in chosen(bench, PNG, INTERPRETER, JSON, REQUESTS, *sqlite(bench)):
        name = library.driver
        plain = bench.build("plain", name, *library.flags)
        traced = bench.build("traced", name, *library.flags, *THREADED, library.selection)
        untraced, lean, default, threaded = bench.compare(
            Variant([plain, library.rounds]),
            Variant([traced, library.rounds], LEAN, traced=True),
            Variant([traced, library.rounds], traced=True),
            Variant([traced, library.rounds, "threaded"], traced=True),
        )
        yield Row(f"{name}, {LEAN}", lean, untraced, "s")
        yield Row(f"{name}, default options", default, untraced, "s", LIMITS.get(name))
        yield Row(f"{name}, the same on a thread", threaded, untraced, "s", LIMITS.get(name))
