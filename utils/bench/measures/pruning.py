"""the comparisons that the write-effect analysis keeps; the traces must be equal without it"""

import re
from collections.abc import Iterator

from harness import WORKLOADS, Bench, Row
from library_workloads import INTERPRETER, JSON, PNG, SELECT_LIBRARIES, Library, chosen


def trace_once(bench: Bench, library: Library, prune: int) -> int:
    """Leaves the trace in the scratch folder, and returns the number of checks in the code."""
    program = bench.scratch / "traced"
    # The checks are placed before the optimizer runs, so -O0 has the same, and is quicker.
    flags = ["-O0", *library.flags, SELECT_LIBRARIES, f"--lstrace-prune={prune}"]
    flags.append("-Rpass=lstrace")
    if library is JSON:
        # These show bytes that were left on a stack whose layout differs: past a text with no
        # NUL, and in an object being constructed. At -O0, so does a union that holds a bool.
        flags += ["-O2", bench.select("*::scan_literal=skip", "*::exception::exception=skip")]
    if library is INTERPRETER:
        flags.append(f"{WORKLOADS}/repeatable.c")
    remarks = bench.run([*bench.compiler(library.driver, flags), "-o", program]).stderr
    bench.run(["setarch", "--addr-no-randomize", program, 1], "mode=all")
    bench.traces()[0].rename(bench.scratch / f"{prune}.lstrace")
    return sum(map(int, re.findall(r"(\d+) checks for changes", remarks)))


def measure(bench: Bench) -> Iterator[Row]:
    for library in chosen(bench, PNG, INTERPRETER, JSON):
        kept, possible = trace_once(bench, library, 1), trace_once(bench, library, 0)
        bench.run([bench.lstrace, "diff", bench.scratch / "1.lstrace", bench.scratch / "0.lstrace"])
        yield Row(library.driver, kept, possible, "")
