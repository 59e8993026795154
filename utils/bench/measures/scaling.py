"""compile time of a function ten times as large, against the small one"""

from collections.abc import Callable, Iterator

from harness import Bench, Row, Variant

# Ten times the time, and half as much again for noise and for n log n.
LIMIT = 15


def with_statements(count: int) -> str:
    steps = (f"a += b * {n}; if (a & 8) b ^= step(a);" for n in range(count))
    return f"int step(int); int big(int a, int b) {{ {' '.join(steps)} return a + b; }}"


def with_escaped_variables(count: int) -> str:
    steps = (f"int v{n} = a; a += keep(&v{n});" for n in range(count))
    return f"int keep(int *); int big(int a) {{ {' '.join(steps)} return a; }}"


def with_cases(count: int) -> str:
    cases = " ".join(f"case {n}: a = step(a + {n}); b ^= a * {n}; break;" for n in range(count))
    return f"int step(int); int big(int a, int b) {{ switch (a) {{ {cases} }} return b; }}"


def compare_sizes(
    bench: Bench, label: str, write: Callable[[int], str], largest: int
) -> Iterator[Row]:
    sources = []
    for count in (largest // 10, largest):
        sources.append(bench.scratch / f"{count}.c")
        sources[-1].write_text(write(count).replace(";", ";\n"))
    flag_sets = (["-c"], ["-c", bench.select("big")])
    variants = [Variant(bench.compiler(source, flags)) for flags in flag_sets for source in sources]
    plain_small, plain_large, small, large = bench.compare(
        *variants, figure="cpu_seconds", repeats=min(bench.repeats, 3)
    )
    yield Row(f"{label}, plain", plain_large, plain_small, "s")
    yield Row(f"{label}, traced", large, small, "s", LIMIT)
    yield Row(f"{largest} {label}, against plain", large, plain_large, "s")


def measure(bench: Bench) -> Iterator[Row]:
    yield from compare_sizes(bench, "statements", with_statements, 2000)
    yield from compare_sizes(bench, "escaped variables", with_escaped_variables, 2000)
    yield from compare_sizes(bench, "cases", with_cases, 5000)
