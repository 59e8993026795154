"""a store with mode=all over 1 GB, against the ring"""

from collections.abc import Iterator

from harness import Bench, Row, Variant


def measure(bench: Bench) -> Iterator[Row]:
    traced = bench.build("traced", "stores.c", bench.select("churn"))
    # The workload times the second half of its run.
    command = [str(traced), str(bench.rounds_for(2 * 10**9, traced, 4_000_000))]
    ring, everything = bench.compare(
        Variant(command, traced=True), Variant(command, "mode=all", traced=True), figure="reported"
    )
    yield Row("mode=all", everything, ring, "ns", limit=5)
