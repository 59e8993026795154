"""whole programs with the list that `select` makes from a short run, in CPU time"""

import json
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Row, Variant
from library_workloads import INTERPRETER, JSON, PNG, Library, chosen, sqlite

# Each has a label, the workload's arguments after its rounds, and a target.
INPUTS: list[tuple[str, list[str], float]] = [
    ("the same input", [], 2.0),
    ("another input", ["other"], 2.5),
]


def record_short_run(bench: Bench, program: Path) -> Path:
    bench.run([program, 2], "mode=all")
    return bench.traces()[0].rename(bench.scratch / "short.lstrace")


def count_functions(bench: Bench, trace: Path) -> int:
    return len(json.loads(bench.run([bench.lstrace, "stats", "--json", trace]).stdout)["functions"])


def compare(bench: Bench, library: Library) -> Iterator[Row]:
    name, flags = library.driver, (*library.flags, library.selection)
    hot = bench.scratch / "hot.list"
    trace = record_short_run(bench, bench.build("whole", name, *flags))
    ran = count_functions(bench, trace)
    bench.run([bench.lstrace, "select", trace, "-o", hot])
    selected = bench.build("selected", name, *flags, f"--lstrace-list={hot}")
    left_out = ran - count_functions(bench, record_short_run(bench, selected))
    yield Row(f"{name}, functions left out", left_out, ran, "", limit=0.45)

    plain = bench.build("plain", name, *library.flags)
    for label, extra, limit in INPUTS:
        untraced, traced = bench.compare(
            Variant([plain, 3 * library.rounds, *extra]),
            Variant([selected, 3 * library.rounds, *extra], traced=True),
            figure="cpu_seconds",
        )
        yield Row(f"{name}, {label}", traced, untraced, "s", limit)


def measure(bench: Bench) -> Iterator[Row]:
    for library in chosen(bench, PNG, INTERPRETER, JSON, *sqlite(bench)):
        yield from compare(bench, library)
