"""packs, following, rows and many traces"""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Row, Run, Variant, median

ROUNDS = 200
FOLLOWER = 'until test -s "$1"; do sleep 0.01; done; exec "$0" show --follow --json "$1"'
# Shows what the machine's two cores take from each other.
STRANGER = "exec sha512sum /dev/zero"


def record(bench: Bench, name: str, program: Path, rounds: int, options: str = "") -> Path:
    bench.run([program, rounds, 2], options)
    return bench.traces()[0].rename(bench.scratch / name)


def measure(bench: Bench) -> Iterator[Row]:
    service = bench.build("service", "service.cpp", "-pthread", "--lstrace-all")
    ring, pack = record(bench, "ring", service, ROUNDS), bench.scratch / "pack"
    bench.run([bench.lstrace, "pack", ring, "-o", pack])
    sizes = [path.stat().st_size / 1e6 for path in (pack, ring)]
    yield Row("a pack of a full ring, against the ring", sizes[0], sizes[1], "MB", limit=1 / 5)
    unpacked, packed = bench.compare(
        Variant([bench.lstrace, "stack", ring]), Variant([bench.lstrace, "stack", pack])
    )
    yield Row("stack of that pack, against the ring", packed, unpacked, "s", limit=2)

    def run_service(neighbour: str) -> Run:
        trace = bench.scratch / "followed"
        trace.unlink(missing_ok=True)
        words = ["sh", "-c", neighbour, bench.lstrace, trace]
        with subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL) as follower:
            run = bench.run([service, 3 * ROUNDS, 1], f"output={trace}")
            follower.terminate()
        return run

    alone, followed, crowded = bench.interleave(
        lambda: run_service(""), lambda: run_service(FOLLOWER), lambda: run_service(STRANGER)
    )
    yield Row("with an unrelated busy process, against none", median(crowded), median(alone), "s")
    yield Row("with a follower, against none", median(followed), median(alone), "s", limit=1.05)

    def megabytes(*words: str | Path) -> float:
        return bench.run([bench.lstrace, *words], quiet=True).peak_megabytes

    small, large = (
        megabytes("export", "--format=rows", record(bench, "all", service, n, "mode=all"), "-o=-")
        for n in (2, 20)
    )
    yield Row("memory for rows, at 10 times the trace", large, small, "MB", limit=1.1)

    traces = [record(bench, f"{number}.short", service, 0) for number in range(200)]
    few, many = megabytes("show", "--json", *traces[:20]), megabytes("show", "--json", *traces)
    yield Row("memory for show, at 10 times the traces", many, few, "MB", limit=2)
