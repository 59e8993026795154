"""queries on a full default ring, against md5sum of its file"""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Bench, Row, Words, median
from library_workloads import SERVICE

ROUNDS_THAT_WRAP = 300
ROUNDS_OF_CALLS = 3_000_000
FEW_TRACES = 10


def record(bench: Bench, name: str, command: Words, options: str = "") -> Path:
    bench.run(command, options)
    return bench.traces()[0].rename(bench.scratch / name)


def time_queries(bench: Bench, trace: Path, queries: dict[str, tuple[Words, int]]) -> Iterator[Row]:
    commands: list[Words] = [[bench.lstrace, *words] for words, _ in queries.values()]
    hashing, *results = bench.interleave(
        *(partial(bench.run, command, quiet=True) for command in [["md5sum", trace], *commands])
    )
    for (label, (_, limit)), runs in zip(queries.items(), results):
        yield Row(label, median(runs), median(hashing), "s", limit)


def memory_row(bench: Bench, label: str, more: Words, fewer: Words) -> Row:
    large, small = (bench.run([bench.lstrace, *words], quiet=True) for words in (more, fewer))
    return Row(label, large.peak_megabytes, small.peak_megabytes, "MiB", limit=2)


def measure(bench: Bench) -> Iterator[Row]:
    service = bench.build("service", SERVICE.driver, *SERVICE.flags, SERVICE.selection)
    ring = record(bench, "ring", [service, ROUNDS_THAT_WRAP])
    yield from time_queries(
        bench,
        ring,
        {
            "service.cpp, show --last 50": (["show", "--last", 50, ring], 1),
            "service.cpp, stack": (["stack", ring], 2),
            "service.cpp, history of one variable": (["history", ring, "work", "checksum"], 2),
        },
    )

    debugged = bench.build("debugged", "debugged.cpp", "--lstrace-all")
    calls = record(bench, "calls", [debugged, ROUNDS_OF_CALLS, ROUNDS_OF_CALLS - 1000])
    showing, listing = bench.interleave(
        lambda: bench.run([bench.lstrace, "show", "--function", "tighten", calls]),
        lambda: bench.run([bench.lstrace, "history", calls, "tighten", "*limit"]),
    )
    label = "show --function of a rare one, against its history"
    yield Row(label, median(showing), median(listing), "s", limit=2)

    tenth = record(bench, "tenth", [service, ROUNDS_THAT_WRAP], "size=6M")
    for query in (["show", "--last", "50"], ["stack"], ["stats"]):
        label = f"{' '.join(query)}, memory at 10 times the trace"
        yield memory_row(bench, label, [*query, ring], [*query, tenth])

    small = record(bench, "small", [service, 1], "size=256K")
    copies = [shutil.copy(small, f"{small}-{number}") for number in range(10 * FEW_TRACES)]
    label = "show, memory at 10 times the traces"
    yield memory_row(bench, label, ["show", *copies], ["show", *copies[:FEW_TRACES]])

    flow = bench.build("flow", SERVICE.driver, *SERVICE.flags, SERVICE.selection, "--lstrace-flow")
    ring = record(bench, "ring", [flow, ROUNDS_THAT_WRAP])
    why: Words = ["why", "--steps", 200, ring, "work", "checksum"]
    yield from time_queries(bench, ring, {"service.cpp, why, 200 steps": (why, 3)})
