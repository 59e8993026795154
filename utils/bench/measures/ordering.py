"""recording threads in the program's order, against the same code with no clock read for that"""

from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Row, median
from library_workloads import SERVICE

UNORDERED = Path(__file__).resolve().parents[1] / "workloads" / "unordered.cpp"
ROUNDS = 300


def measure(bench: Bench) -> Iterator[Row]:
    flags = [*SERVICE.flags, SERVICE.selection]
    ordered = bench.build("ordered", SERVICE.driver, *flags)
    wrap: list[str | Path] = ["-Wl,--wrap=__libc_single_threaded", UNORDERED]
    unordered = bench.build("unordered", SERVICE.driver, *flags, *wrap)
    with_order, without = bench.interleave(
        lambda: bench.run([ordered, ROUNDS]), lambda: bench.run([unordered, ROUNDS])
    )
    yield Row("service.cpp, two threads", median(with_order), median(without), "s", limit=1.1)
