"""a hot throw after profiling and recompiling, against plain clang"""

from collections.abc import Iterator

from harness import Bench, Row, Variant

TRAINING_ROUNDS = 1000
ROUNDS = 400_000
SPEEDUPS = {"validate.cpp": 8, "missing-key.cpp": 4}


def measure(bench: Bench) -> Iterator[Row]:
    for source, speedup in SPEEDUPS.items():
        bench.run([bench.build("traced", source, "--lstrace-all"), TRAINING_ROUNDS], "mode=all")
        trace = bench.traces()[0].replace(bench.scratch / "training.lstrace")
        profile = bench.scratch / "exceptions.profile"
        bench.run([bench.lstrace, "exceptions", trace, "-o", profile])

        plain = bench.build("plain", source)
        optimized = bench.build("optimized", source, f"--lstrace-exception-profile={profile}")
        before, after = bench.compare(
            Variant([plain, ROUNDS]), Variant([optimized, ROUNDS]), figure="reported"
        )
        yield Row(source, after, before, "ns", limit=1 / speedup)
