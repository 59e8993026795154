"""--lstrace-flow, against the plain build and the same tracing without it"""

from collections.abc import Iterator

from harness import WORKLOADS, Bench, Row, Variant
from library_workloads import INTERPRETER, JSON, PNG, SERVICE, Library, chosen

FLOW = "--lstrace-flow"
FILLED_MEGABYTES = 256
PAGE_EVENTS = 250_000
LEDGER = WORKLOADS.parents[2] / "docs/examples/ledger.cpp"


def library_rows(bench: Bench, library: Library, limit: float | None) -> Iterator[Row]:
    programs = [bench.scratch / name for name in ("traced", "flow")]
    flags = (*library.flags, library.selection)
    compiling, compiling_flow = bench.compare(
        Variant(bench.compiler(library.driver, [*flags, "-o", programs[0]])),
        Variant(bench.compiler(library.driver, [*flags, FLOW, "-o", programs[1]])),
        figure="cpu_seconds",
        repeats=1,
    )
    plain, traced, flowing = bench.compare(
        Variant([bench.build("plain", library.driver, *library.flags), library.rounds]),
        *(Variant([program, library.rounds], traced=True) for program in programs),
        figure="cpu_seconds",
    )
    yield Row(f"{library.driver}, against the plain build", flowing, plain, "s", limit)
    yield Row(f"{library.driver}, against tracing", flowing, traced, "s")
    yield Row(f"{library.driver}, compiling", compiling_flow, compiling, "s", limit and 2)


def memory_row(bench: Bench) -> Row:
    variants: list[list[str]] = [[], ["--lstrace-all"], ["--lstrace-all", FLOW]]
    own, traced, flowing = (
        bench.run([bench.build("filled", "filled.c", *flags), FILLED_MEGABYTES]).peak_megabytes
        for flags in variants
    )
    return Row("filled.c, memory added against the program's own", flowing - traced, own, "MiB", 3)


def page_rows(bench: Bench) -> Iterator[Row]:
    exports, pages = [], []
    builds: dict[str, list[str]] = {"traced": [], "flow": [FLOW]}
    for name, flags in builds.items():
        # The example exits 1, as its total is wrong.
        program = bench.build(name, LEDGER, "--lstrace-all", *flags)
        bench.run(["sh", "-c", '"$0"; test $? = 1', program])
        trace = bench.traces()[0].rename(bench.scratch / f"{name}.lstrace")
        pages.append(bench.scratch / f"{name}.html")
        exports.append(Variant([bench.lstrace, "export", trace, "--format=html",
                                f"--last={PAGE_EVENTS}", "-o", pages[-1]]))
    traced, flowing = bench.compare(*exports, figure="cpu_seconds")
    yield Row("ledger.cpp, exporting a page", flowing, traced, "s", limit=10)
    size, flow_size = (page.stat().st_size / 1e6 for page in pages)
    yield Row("ledger.cpp, the page's size", flow_size, size, "MB", limit=3)


def measure(bench: Bench) -> Iterator[Row]:
    for library in chosen(bench, SERVICE, PNG, JSON):
        yield from library_rows(bench, library, limit=45)
    calls = Library("calls.c", 2_000_000, (), bench.select("descend", "churn"))
    stores = Library("stores.c", 20_000_000, (), calls.selection)
    for library in chosen(bench, INTERPRETER, calls, stores):
        yield from library_rows(bench, library, limit=None)
    if bench.only in "filled.c":
        yield memory_row(bench)
    if bench.only in LEDGER.name:
        yield from page_rows(bench)
