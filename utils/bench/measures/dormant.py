"""whole libraries built dormant, beside XRay's unpatched build, against plain builds"""

from collections.abc import Iterator

from harness import Bench, Row, Variant
from library_workloads import INTERPRETER, JSON, PNG, SELECT_LIBRARIES, chosen
from tracers import XRAY


def measure(bench: Bench) -> Iterator[Row]:
    for library in chosen(bench, PNG, INTERPRETER, JSON):
        name = library.driver
        plain = bench.build("plain", name, *library.flags)
        sledded = bench.build("sledded", name, *library.flags, *XRAY)
        built = bench.build("dormant", name, *library.flags, SELECT_LIBRARIES, "--lstrace-dormant")
        bench.compare(Variant([built, 1], traced=True), repeats=1)
        untraced, xray, dormant = bench.compare_at_once(
            [plain, library.rounds], [sledded, library.rounds], [built, library.rounds]
        )
        yield Row(f"{name}, XRay unpatched", xray, untraced, "s")
        yield Row(f"{name}, dormant", dormant, untraced, "s", limit=1.02)
