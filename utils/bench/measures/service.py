"""a threaded C++ service, wholly traced with default options, in CPU time"""

import json
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Row, Variant, median
from library_workloads import WHOLLY_TRACED_LIMITS

ROUNDS = 100


def count_reading_calls(bench: Bench, program: Path, rounds: int) -> int:
    """Those that read memory, or make sure that it may be read."""
    calls = "process_vm_readv,sigaltstack,rt_sigaction,rt_sigpending"
    log = bench.run(["strace", "-fqq", "-e", f"trace={calls}", program, rounds, 2]).stderr
    return sum("resumed" not in line for line in log.splitlines())


def count_events(bench: Bench, program: Path, rounds: int, options: str = "mode=all") -> int:
    bench.run([program, rounds, 2], options)
    trace = bench.traces()[0].rename(bench.scratch / "counted")
    return int(json.loads(bench.run([bench.lstrace, "stats", "--json", trace]).stdout)["events"])


def measure(bench: Bench) -> Iterator[Row]:
    flags = ("-pthread", "--lstrace-all")
    plain = bench.build("plain", "service.cpp", "-pthread")
    traced = bench.build("traced", "service.cpp", *flags)
    static = bench.build("static", "service.cpp", *flags, "-static")
    sanitized = bench.build("sanitized", "service.cpp", *flags, "-fsanitize=address")
    library = bench.build("library.so", "service.cpp", *flags, "-shared", "-fPIC")
    loader = bench.build("loader", "loader.c", "-pthread")

    untraced, on_main, one, early, late, kernel, linked, checked = bench.compare(
        Variant([plain, ROUNDS, 1]),
        Variant([traced, ROUNDS, 0], traced=True),
        Variant([traced, ROUNDS, 1], traced=True),
        Variant([loader, "early", library, ROUNDS, 1], traced=True),
        Variant([loader, "late", library, ROUNDS, 1], traced=True),
        Variant([traced, ROUNDS, 1], "reads=kernel", traced=True),
        Variant([static, ROUNDS, 1], traced=True),
        Variant([sanitized, ROUNDS, 1], traced=True),
        figure="cpu_seconds",
    )
    yield Row("one worker, against the plain build", one, untraced, "s")
    yield Row("one worker, against no thread", one, on_main, "s", limit=1.15)
    yield Row("by dlopen before any thread, against linked", early, one, "s")
    yield Row("by dlopen after a thread, against linked", late, one, "s", limit=5)
    yield Row("reads=kernel, against default options", kernel, one, "s", limit=5)
    yield Row("-static, against dynamic", linked, one, "s", limit=5)
    yield Row("-fsanitize=address, against none", checked, one, "s", limit=5)

    # Each worker does all the rounds, so these two make as many events.
    single, pair, plain_pair = bench.interleave(
        lambda: bench.run([traced, 2 * ROUNDS, 1]),
        lambda: bench.run([traced, ROUNDS, 2]),
        lambda: bench.run([plain, ROUNDS, 2]),
    )
    two, alone, base = (median(runs, "cpu_seconds") for runs in (pair, single, plain_pair))
    yield Row("two workers, against the plain build", two, base, "s",
              limit=WHOLLY_TRACED_LIMITS["service.cpp"])
    yield Row("two workers, against one", two, alone, "s", limit=1.2)

    few, more = 5, 10
    calls = count_reading_calls(bench, traced, more) - count_reading_calls(bench, traced, few)
    events = count_events(bench, traced, more) - count_events(bench, traced, few)
    yield Row("system calls for reading, against events", calls, events, "", limit=0.001)

    held = count_events(bench, traced, ROUNDS, options="")
    size = (bench.scratch / "counted").stat().st_size
    yield Row("bytes of a full ring, against its events", size, held, "", limit=20)
