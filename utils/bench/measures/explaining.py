"""explain on a full ring with flow, against md5sum of its file"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Bench, Row, Words, median
from library_workloads import SERVICE

RING_MEGABYTES = 64
GIGABYTE = 1024


def record(bench: Bench, program: Path, name: str, megabytes: int) -> tuple[Path, str]:
    """A ring that has wrapped, and the last word that the program printed."""
    rounds = bench.rounds_for(2 * megabytes << 20, program, 2)
    printed = bench.run([program, rounds], f"size={megabytes}M").stdout
    return bench.traces()[0].rename(bench.scratch / name), printed.split()[-1]


def measure(bench: Bench) -> Iterator[Row]:
    flags = (*SERVICE.flags, SERVICE.selection, "--lstrace-flow")
    program = bench.build("service", SERVICE.driver, *flags)
    small: dict[str, float] = {}
    for megabytes in (RING_MEGABYTES, 10 * RING_MEGABYTES):
        trace, word = record(bench, program, "failing", megabytes)
        other, _ = record(bench, program, "passing", megabytes)
        alone: Words = [bench.lstrace, "explain", trace, f"--output={word}"]
        commands: list[Words] = [["md5sum", trace], alone, [*alone, f"--against={other}"]]
        hashing, *results = bench.interleave(
            *(partial(bench.run, command, quiet=True) for command in commands)
        )
        for label, limit, runs in zip(("alone", "against one other"), (10, 30), results):
            if label not in small:
                small[label] = median(runs)
                yield Row(f"service.cpp, {label}", median(runs), median(hashing), "s", limit)
                continue
            yield Row(f"{label}, at 10 times the size", median(runs), small[label], "s", 12)
            peak = median(runs, "peak_megabytes")
            yield Row(f"{label}, its memory against 1 GB", peak, GIGABYTE, "MiB", 1)
