"""a small traced program from start to exit, against the plain one"""

from collections.abc import Iterator

from harness import Bench, Row, Variant


def measure(bench: Bench) -> Iterator[Row]:
    plain = bench.build("plain", "calls.c")
    traced = bench.build("traced", "calls.c", bench.select("descend"))
    untraced, cost = bench.compare(
        Variant([plain]), Variant([traced], traced=True), repeats=50 * bench.repeats
    )
    yield Row("default options", cost * 1e3, untraced * 1e3, "ms", limit=2)
