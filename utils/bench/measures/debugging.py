"""lstrace debug on a full default ring, against md5sum of its file"""

import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from debug_client import DebugClient
from harness import Bench, Row

ROUNDS = 3_000_000
# Enough to move the debugger's window of events several times.
STEPS = 4000

Times = dict[str, list[float]]


@contextmanager
def timing(times: Times, name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    times[name].append(time.perf_counter() - start)


def record(bench: Bench, program: Path, tighten_at: int) -> Path:
    bench.run([program, ROUNDS, tighten_at])
    return bench.traces()[0].rename(bench.scratch / "ring.lstrace")


def first_kept_round(bench: Bench, trace: Path) -> int:
    client = DebugClient(bench.lstrace)
    frame = client.launch(trace, "first")
    while "amount" not in (values := client.locals(frame)):
        frame = client.go("stepIn")
    client.close()
    return int(values["amount"].split()[0])


def debug(bench: Bench, trace: Path, times: Times) -> None:
    times["md5sum"].append(bench.run(["md5sum", trace]).seconds)
    with timing(times, "launch"):
        client = DebugClient(bench.lstrace)
        frame = client.launch(trace)
    client.break_on_write(frame, "limits.timeout")
    with timing(times, "reverseContinue"):
        frame = client.go("reverseContinue")
    if frame["name"] != "tighten":
        raise SystemExit(f"the data breakpoint was hit in {frame['name']}")
    client.go("continue")
    for command in ("stepBack", "stepIn"):
        for _ in range(STEPS):
            with timing(times, command):
                client.locals(client.go(command))
    client.close()


def measure(bench: Bench) -> Iterator[Row]:
    program = bench.build("debugged", "debugged.cpp", "--lstrace-all")
    kept = first_kept_round(bench, record(bench, program, -1))
    trace = record(bench, program, kept + (ROUNDS - kept) // 50)
    times: Times = defaultdict(list)
    for _ in range(bench.repeats):
        debug(bench, trace, times)

    def row(label: str, seconds: float, limit: float | None = None) -> Row:
        return Row(label, 1000 * seconds, 1000 * statistics.median(times["md5sum"]), "ms", limit)

    yield row("launch to the first stop", statistics.median(times["launch"]), 3)
    for command in ("stepBack", "stepIn"):
        yield row(f"{command} with its variables, the mean", statistics.mean(times[command]), 0.2)
        yield row(f"{command} that moves the window", sorted(times[command])[-bench.repeats])
    label = "reverseContinue to a data breakpoint at the far end"
    yield row(label, statistics.median(times["reverseContinue"]), 5)
