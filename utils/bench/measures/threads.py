"""a store in the slower of two threads, against one thread alone"""

from collections.abc import Iterator

from harness import Bench, Row, Variant

ROUNDS = 100_000_000


def measure(bench: Bench) -> Iterator[Row]:
    plain = bench.build("plain", "threads.c", "-pthread")
    traced = bench.build("traced", "threads.c", "-pthread", bench.select("churn"))
    # Two processes share nothing of lstrace's, so they show what the machine itself costs.
    pair = f'"$0" {ROUNDS} 1 > /dev/null & "$0" {ROUNDS} 1; wait'
    plain_one, plain_two, one, two, apart = bench.compare(
        Variant([plain, ROUNDS, 1]),
        Variant([plain, ROUNDS, 2]),
        Variant([traced, ROUNDS, 1], traced=True),
        Variant([traced, ROUNDS, 2], traced=True),
        Variant(["sh", "-c", pair, traced], traced=True),
        figure="reported",
    )
    yield Row("untraced", plain_two, plain_one, "ns")
    yield Row("traced, in two processes", apart, one, "ns")
    yield Row("traced", two, one, "ns", limit=1.15)
