"""a store, against a hand-written append"""

from collections.abc import Iterator

from harness import Bench, Row, Variant

ROUNDS = 30_000_000


def measure(bench: Bench) -> Iterator[Row]:
    by_hand = bench.build("by-hand", "stores.c", "-DFLOOR")
    traced = bench.build("traced", "stores.c", bench.select("churn"))
    floor, cost = bench.compare(
        Variant([by_hand, ROUNDS]), Variant([traced, ROUNDS], traced=True), figure="reported"
    )
    yield Row("default options", cost, floor, "ns", limit=1.25)
