"""a call with its argument and result, against the faster of XRay and uftrace"""

from collections.abc import Iterator

from harness import Bench, Row, Variant
from tracers import UFTRACE, XRAY_RECORDING

ROUNDS = 1_000_000


def measure(bench: Bench) -> Iterator[Row]:
    plain = bench.build("plain", "calls.c")
    traced = bench.build("traced", "calls.c", bench.select("descend"))
    profiled = bench.build("profiled", "calls.c", "-pg")
    sledded = bench.build("sledded", "calls.c", *XRAY_RECORDING)

    untraced, xray, uftrace, timed, coarse = bench.compare(
        Variant([plain, ROUNDS]),
        Variant([sledded, ROUNDS]),
        Variant([*UFTRACE, profiled, ROUNDS]),
        Variant([traced, ROUNDS], "clock=calls", traced=True),
        Variant([traced, ROUNDS], "clock=coarse", traced=True),
        figure="reported",
    )
    peer = min(xray, uftrace)
    yield Row("untraced", untraced, peer, "ns")
    yield Row("XRay's flight recorder (no values)", xray, peer, "ns")
    yield Row("uftrace record -a", uftrace, peer, "ns")
    yield Row("clock=calls", timed, peer, "ns", limit=1 / 6)
    yield Row("clock=coarse", coarse, peer, "ns", limit=1 / 15)
