"""queries on a trace of 640 MB, against the same on 64 MB, for each byte"""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from debug_client import DebugClient
from harness import Bench, Row, Words

SMALL_TRACE_BYTES = 64 * 10**6
# Time that is linear in the trace varies by this much between the two sizes.
NOISE = 1.2
MOST_PACK_MEGABYTES = 300


def record(bench: Bench, name: str, program: Path, rounds: int, tighten_at: int) -> Path:
    bench.run([program, rounds, tighten_at], "mode=all")
    return bench.traces()[0].rename(bench.scratch / name)


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def first_look(bench: Bench, trace: Path) -> float:
    """At `this` in the last call of a method, which takes all of the trace before it."""
    client = DebugClient(bench.lstrace)
    client.launch(trace)
    while (frame := client.go("stepBack", granularity="instruction"))["name"] != "Meter::add":
        pass
    seconds = seconds_of(lambda: client.ask("evaluate", frameId=frame["id"], expression="*this"))
    client.close()
    return seconds


def compare(bench: Bench, one: Path, other: Path) -> float:
    # `diff` exits 1 where it finds a difference.
    command: Words = ["sh", "-c", '"$0" diff "$1" "$2"; test $? = 1', bench.lstrace, one, other]
    return bench.run(command, quiet=True).seconds


def measure(bench: Bench) -> Iterator[Row]:
    program = bench.build("debugged", "debugged.cpp", "--lstrace-all")
    sample_rounds = 200_000
    sample = record(bench, "one", program, sample_rounds, -1).stat().st_size
    diffs, looks = [], []
    for scale in (1, 10):
        rounds = scale * SMALL_TRACE_BYTES * sample_rounds // sample
        one = record(bench, "one", program, rounds, -1)
        other = record(bench, "other", program, rounds, rounds - 1)
        gigabytes = one.stat().st_size / 1e9
        diffs.append(compare(bench, one, other) / gigabytes)
        looks.append(first_look(bench, one) / gigabytes)
    yield Row("diff, where the runs part at the end", diffs[1], diffs[0], "s/GB", NOISE)
    yield Row("the debugger's first look at `this`", looks[1], looks[0], "s/GB", NOISE)
    packing = bench.run([bench.lstrace, "pack", one, "-o", bench.scratch / "pack"])
    label = "pack's memory, against its bound"
    yield Row(label, packing.peak_megabytes, MOST_PACK_MEGABYTES, "MiB", limit=1)
