"""whole programs under XRay's flight recorder and uftrace, against plain builds, in CPU time"""

import re
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Failure, Row, Variant
from library_workloads import INTERPRETER, JSON, PNG, SERVICE, Library, chosen, sqlite
from library_workloads import WHOLLY_TRACED_LIMITS as LIMITS
from tracers import UFTRACE, XRAY_RECORDING


def build_empty_hooks(bench: Bench) -> Path:
    """A library to preload, with which a traced program pays only for its calls of the hooks."""
    runtime = bench.lstrace.parents[1] / "lib/liblstrace.so"
    symbols = bench.run([bench.tool("llvm-nm"), "--dynamic", "--defined-only", runtime]).stdout
    hooks = re.findall(r" T (__lstrace_\w+)", symbols)
    source = bench.scratch / "empty-hooks.s"
    source.write_text(
        "".join(f".globl {hook}\n.type {hook}, @function\n{hook}: ret\n" for hook in hooks)
        + '.section .note.GNU-stack, "", @progbits\n'
    )
    return bench.build("empty-hooks.so", source, "-shared")


def compare(bench: Bench, library: Library) -> Iterator[Row]:
    def built(name: str, *flags: str) -> list[str]:
        program = bench.build(name, library.driver, *library.flags, *flags)
        return [str(program), str(library.rounds)]

    plain = Variant(built("plain"))
    whole = built("traced", library.selection)
    untraced, traced, floor, xray = bench.compare(
        plain,
        Variant(whole, traced=True),
        Variant(["env", f"LD_PRELOAD={build_empty_hooks(bench)}", *whole]),
        Variant(built("sledded", *XRAY_RECORDING)),
        figure="cpu_seconds",
    )
    yield Row(f"{library.driver}, lstrace", traced, untraced, "s", LIMITS.get(library.driver))
    yield Row(f"{library.driver}, lstrace with empty hooks", floor, untraced, "s")
    yield Row(f"{library.driver}, XRay (no values)", xray, untraced, "s")

    # It takes seconds and gigabytes, and crashes some of these programs.
    uftrace = Variant([*UFTRACE, *built("profiled", "-pg")])
    try:
        untraced, cost = bench.compare(plain, uftrace, figure="cpu_seconds", repeats=1)
    except Failure as failure:
        print(f"  {library.driver}, uftrace: {str(failure).splitlines()[0]}")
    else:
        yield Row(f"{library.driver}, uftrace record -a", cost, untraced, "s")


def measure(bench: Bench) -> Iterator[Row]:
    for library in chosen(bench, SERVICE, PNG, INTERPRETER, JSON, *sqlite(bench)):
        yield from compare(bench, library)
