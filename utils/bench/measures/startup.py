"""a small traced program from start to exit, against the plain one"""

from collections.abc import Iterator

from harness import Bench, Row, Variant

PROCESSES = 1000


def measure(bench: Bench) -> Iterator[Row]:
    plain = bench.build("plain", "calls.c")
    traced = bench.build("traced", "calls.c", bench.select("descend"))
    untraced, cost = bench.compare(
        Variant([plain]), Variant([traced], traced=True), repeats=50 * bench.repeats
    )
    yield Row("default options", cost * 1e3, untraced * 1e3, "ms", limit=2)

    plain = bench.build("plain", "short.c")
    traced = bench.build("traced", "short.c", "--lstrace-all")
    loop = f'for round in $(seq {PROCESSES}); do "$0"; done'
    untraced, kept, removed = bench.compare(
        Variant(["sh", "-c", loop, plain]),
        Variant(["sh", "-c", loop, traced], traced=True),
        Variant(["sh", "-c", loop, traced], "keep=failure"),
    )
    yield Row(f"{PROCESSES} short processes", kept, untraced, "s", limit=1.5)
    yield Row(f"{PROCESSES} short processes, keep=failure", removed, untraced, "s", limit=1.5)

    bench.run([traced])
    kilobytes = bench.traces()[0].stat().st_blocks / 2
    yield Row("disk for 100 events, against the most allowed", kilobytes, 256, "KB", limit=1)
