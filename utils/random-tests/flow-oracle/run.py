#!/usr/bin/env python3
"""Checks `lstrace why` on random programs, against an independent model of their data flow.

Changes from elsewhere are left out of the comparison: they only repeat what a callee wrote.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from programs import LIBRARY, OUTSIDE, Program, Step, Unit

PROGRAMS_IN_UNIT = 25


def events_of(*command: str | Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def name_steps(events: list[dict[str, Any]]) -> dict[str, Step]:
    runs: Counter[int] = Counter()
    names = {}
    for event in events:
        if "value" in event and not event.get("indirect"):
            names[event["id"]] = (event["line"], runs[event["line"]])
            runs[event["line"]] += 1
    return names


def check(unit: Unit, level: str, prefix: Path, scratch: Path) -> int:
    """Returns how many programs are wrong."""
    source, library, trace = scratch / "unit.cpp", scratch / "library.c", scratch / f"trace{level}"
    source.write_text(unit.source())
    library.write_text(LIBRARY)
    lstrace = prefix / "bin/lstrace"
    subprocess.check_call([prefix / "bin/lstrace-clang", "-c", library], cwd=scratch)
    flags = [level, "-w", "-std=c++20", "-pthread", "--lstrace-all", "--lstrace-flow"]
    subprocess.check_call(
        [prefix / "bin/lstrace-clang++", *flags, source, "library.o", "-o", "unit"], cwd=scratch
    )
    options = f"output={trace}:mode=all"
    subprocess.check_call(scratch / "unit", env={**os.environ, "LSTRACE_OPTIONS": options})

    names = name_steps(events_of(lstrace, "show", "--json", trace))
    wrong = 0
    for function, expected in unit.expected.items():
        steps = events_of(lstrace, "why", trace, function, "result", "--steps=99999", "--json")
        named = {names[step["id"]] for step in steps if not step.get("indirect")}
        if any(step.get("origin") in ("outside", "lost") for step in steps):
            named.add(OUTSIDE)
        wrong += named != expected
        for problem, found in (("false", named - expected), ("missing", expected - named)):
            for line, turn in sorted(found):
                text = unit.lines[line - 1] if line else "an origin outside"
                print(f"{function} {level}: {problem}: line {line}, turn {turn}: {text}")
    return wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, default=Path("build"), help="holds bin/lstrace")
    parser.add_argument("--count", type=int, default=2000, help="programs")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--opt", default="-O0,-O2", help="levels to build at, with commas")
    parser.add_argument("--keep", type=Path, help="a folder for the last unit and its traces")
    arguments = parser.parse_args()

    wrong = steps = 0
    end = arguments.seed + arguments.count
    for first in range(arguments.seed, end, PROGRAMS_IN_UNIT):
        unit = Unit()
        for seed in range(first, min(first + PROGRAMS_IN_UNIT, end)):
            Program(unit, seed)
        steps += sum(map(len, unit.expected.values()))
        with tempfile.TemporaryDirectory() as scratch:
            folder = (arguments.keep or Path(scratch)).resolve()
            for level in arguments.opt.split(","):
                wrong += check(unit, level, arguments.prefix.resolve(), folder)
    print(f"{arguments.count} programs, {steps} steps expected at each level, {wrong} wrong")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
