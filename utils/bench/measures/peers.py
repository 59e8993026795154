"""whole programs under XRay's flight recorder and uftrace, against plain builds, in CPU time"""

from collections.abc import Iterator

from harness import Bench, Failure, Row, Variant
from library_workloads import INTERPRETER, JSON, PNG, SERVICE, Library, chosen, sqlite
from tracers import UFTRACE, XRAY_RECORDING


def compare(bench: Bench, library: Library) -> Iterator[Row]:
    def built(name: str, *flags: str) -> list[str]:
        program = bench.build(name, library.driver, *library.flags, *flags)
        return [str(program), str(library.rounds)]

    plain = Variant(built("plain"))
    untraced, traced, xray = bench.compare(
        plain,
        Variant(built("traced", library.selection), traced=True),
        Variant(built("sledded", *XRAY_RECORDING)),
        figure="cpu_seconds",
    )
    yield Row(f"{library.driver}, lstrace", traced, untraced, "s")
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
