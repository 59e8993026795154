"""a store to one element of a local container of a million, against one of ten"""

from collections.abc import Iterator

from harness import Bench, Row, Variant


def measure(bench: Bench) -> Iterator[Row]:
    program = bench.build("traced", "elements.cpp", "-std=c++20", bench.select("storeInto"))
    for kind in ("vector", "deque", "string", "map"):
        variants = (Variant([program, kind, size], traced=True) for size in (1_000_000, 10))
        large, small = bench.compare(*variants, figure="reported")
        # Untraced, a lookup in the larger map is slower too.
        yield Row(kind, large, small, "ns", limit=None if kind == "map" else 1.25)
