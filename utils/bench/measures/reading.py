"""decoding a trace, against md5sum of the same file"""

import json
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Row, median
from library_workloads import JSON, PNG, SERVICE, chosen

SMALL_TRACE_BYTES = 50 * 10**6


def record(bench: Bench, name: str, program: Path, rounds: int) -> Path:
    bench.run([program, rounds], "mode=all")
    return bench.traces()[0].rename(bench.scratch / name)


def read_traces_of(bench: Bench, label: str, program: Path, sample_rounds: int) -> Iterator[Row]:
    rounds = bench.rounds_for(SMALL_TRACE_BYTES, program, sample_rounds)
    small = record(bench, "small.lstrace", program, rounds)
    large = record(bench, "large.lstrace", program, 10 * rounds)
    hashing, small_stats, large_stats = bench.interleave(
        lambda: bench.run(["md5sum", large]),
        lambda: bench.run([bench.lstrace, "stats", "--json", small]),
        lambda: bench.run([bench.lstrace, "stats", "--json", large]),
    )
    size = f"{large.stat().st_size / 1e6:.0f} MB"
    yield Row(f"{label}, stats of {size}", median(large_stats), median(hashing), "s", limit=2)
    peaks = median(large_stats, "peak_megabytes"), median(small_stats, "peak_megabytes")
    yield Row(f"{label}, its memory against a tenth's", *peaks, "MiB", limit=1.2)

    showing = bench.run([bench.lstrace, "show", "--json", small], quiet=True)
    million_events = json.loads(small_stats[0].stdout)["events"] / 1e6
    rates = million_events / showing.seconds, million_events / median(small_stats)
    yield Row(f"{label}, show --json's events against stats'", *rates, "M/s")


def measure(bench: Bench) -> Iterator[Row]:
    calls = bench.build("calls", "calls.c", bench.select("descend"))
    yield from read_traces_of(bench, "calls.c", calls, 200_000)
    for library in chosen(bench, SERVICE, PNG, JSON):
        program = bench.build("library", library.driver, *library.flags, library.selection)
        yield from read_traces_of(bench, library.driver, program, 2)
