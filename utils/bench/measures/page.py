"""the page at 200,000 events, against one of 2,000; it needs `npm ci`"""

import json
import statistics
from collections.abc import Callable, Iterator

from harness import WORKLOADS, Bench, Row, Run, median

ACTIONS = {
    "open": "opening it",
    "step": "a step, with a history shown",
    "history": "listing and plotting a history",
    "search": "the first search",
}


def measure(bench: Bench) -> Iterator[Row]:
    program = bench.build("debugged", "debugged.cpp", "--lstrace-all")
    bench.run([program, 50_000, 1])
    trace = bench.traces()[0].rename(bench.scratch / "trace")
    pages = {events: bench.scratch / f"{events}.html" for events in (200_000, 2000)}

    def exporting(events: int) -> Callable[[], Run]:
        flags = ["--format=html", f"--last={events}", "-o", str(pages[events])]
        return lambda: bench.run([bench.lstrace, "export", trace, *flags])

    def browsing(events: int) -> Callable[[], Run]:
        return lambda: bench.run(["node", WORKLOADS / "time-page.mjs", pages[events]])

    large, small = bench.interleave(*map(exporting, pages))
    yield Row("exporting it", median(large), median(small), "s")
    size, small_size = (page.stat().st_size / 1e6 for page in pages.values())
    yield Row("its size", size, small_size, "MB")
    results = bench.interleave(*map(browsing, pages))
    for key, label in ACTIONS.items():
        figure, baseline = (
            statistics.median(json.loads(run.stdout)[key] for run in runs) for runs in results
        )
        yield Row(label, figure, baseline, "ms")
