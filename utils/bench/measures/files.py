"""a program built from several files, where most calls cross from one to another, in CPU time"""

from collections.abc import Iterator

from harness import WORKLOADS, Bench, Row, Variant

ROUNDS = 500_000
MAIN = "calculator/main.c"
OTHERS = [f"{WORKLOADS}/calculator/{name}.c" for name in ("lexer", "parser")]


def measure(bench: Bench) -> Iterator[Row]:
    # With no inlining, both builds make the same calls.
    apart = ("-fno-inline", *OTHERS)
    together = ("-fno-inline", *(f"--include={path}" for path in OTHERS))
    plain, several, one = bench.compare(
        Variant([bench.build("plain", MAIN, *apart), ROUNDS]),
        Variant([bench.build("several", MAIN, *apart, "--lstrace-all"), ROUNDS], traced=True),
        Variant([bench.build("one", MAIN, *together, "--lstrace-all"), ROUNDS], traced=True),
        figure="cpu_seconds",
    )
    yield Row("three files, against the plain build", several, plain, "s")
    yield Row("three files, against the same code in one", several, one, "s")
