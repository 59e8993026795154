"""--lstrace-flow, against the same tracing without it"""

from collections.abc import Iterator

from harness import Bench, Row, Variant
from library_workloads import INTERPRETER, JSON, PNG, SERVICE, Library, chosen

FLOW = "--lstrace-flow"
FILLED_MEGABYTES = 256


def time_row(bench: Bench, library: Library) -> Row:
    flags = (*library.flags, library.selection)
    traced, flowing = bench.compare(
        Variant([bench.build("traced", library.driver, *flags), library.rounds], traced=True),
        Variant([bench.build("flow", library.driver, *flags, FLOW), library.rounds], traced=True),
    )
    return Row(library.driver, flowing, traced, "s", limit=3)


def memory_row(bench: Bench) -> Row:
    variants: list[list[str]] = [[], ["--lstrace-all"], ["--lstrace-all", FLOW]]
    own, traced, flowing = (
        bench.run([bench.build("filled", "filled.c", *flags), FILLED_MEGABYTES]).peak_megabytes
        for flags in variants
    )
    return Row("filled.c, memory added against the program's own", flowing - traced, own, "MiB", 3)


def measure(bench: Bench) -> Iterator[Row]:
    calls = Library("calls.c", 2_000_000, (), bench.select("descend", "churn"))
    stores = Library("stores.c", 20_000_000, (), calls.selection)
    for library in chosen(bench, SERVICE, PNG, INTERPRETER, JSON, calls, stores):
        yield time_row(bench, library)
    yield memory_row(bench)
