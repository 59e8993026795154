"""compile time and code size of whole libraries traced, against plain -O2 -g"""

from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Row, Variant
from library_workloads import INTERPRETER, JSON, PNG, chosen, sqlite


def text_kilobytes(bench: Bench, program: Path) -> float:
    sections = bench.run([bench.tool("llvm-size"), "-A", program]).stdout.splitlines()
    return sum(int(line.split()[1]) for line in sections if line.startswith(".text")) / 1024


def measure(bench: Bench) -> Iterator[Row]:
    plain, traced = bench.scratch / "plain", bench.scratch / "traced"
    for library in chosen(bench, PNG, INTERPRETER, JSON, *sqlite(bench)):
        name = library.driver
        untraced, cost = bench.compare(
            Variant(bench.compiler(name, [*library.flags, "-o", plain])),
            Variant(bench.compiler(name, [*library.flags, "-o", traced, library.selection])),
            figure="cpu_seconds",
            repeats=min(bench.repeats, 3),
        )
        yield Row(f"{name}, time", cost, untraced, "s", limit=1.7)
        sizes = text_kilobytes(bench, traced), text_kilobytes(bench, plain)
        yield Row(f"{name}, .text", *sizes, "KiB", limit=3)
