#!/usr/bin/env python3
"""Checks `lstrace why` on random programs, against an independent model of their data flow.

Each result is asked about twice: alone, and with --conditions. A change from elsewhere only repeats
what a callee wrote, so it need not be named, but it may be only where that call wrote the value.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from programs import CHANGE, LIBRARY, OUTSIDE, Step, Steps, Unit
from text_programs import TextProgram

PROGRAMS_IN_UNIT = 25


def events_of(*command: str | Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def name_steps(events: list[dict[str, Any]]) -> dict[str, Step]:
    runs: Counter[int] = Counter()
    names = {}
    for event in events:
        if event.get("indirect"):
            names[event["id"]] = Step(event["line"], CHANGE)
        elif "value" in event:
            names[event["id"]] = Step(event["line"], runs[event["line"]])
            runs[event["line"]] += 1
    return names


def problems_of(named: set[Step], model: Steps, conditions: bool) -> list[tuple[str, Step]]:
    allowed = {Step(step.line, step.turn) for step in model if conditions or not step.is_condition}
    expected = {step for step in allowed if step.turn != CHANGE}
    if conditions:
        # An origin is told only of the step that has the value as data.
        expected.discard(OUTSIDE)
    return [*(("false", step) for step in sorted(named - allowed)),
            *(("missing", step) for step in sorted(expected - named))]


def check(unit: Unit, level: str, standard: str, prefix: Path, scratch: Path) -> int:
    """Returns how many programs are wrong."""
    source, library, trace = scratch / "unit.cpp", scratch / "library.c", scratch / f"trace{level}"
    source.write_text(unit.source())
    library.write_text(LIBRARY)
    lstrace = prefix / "bin/lstrace"
    subprocess.check_call([prefix / "bin/lstrace-clang", "-c", library], cwd=scratch)
    flags = [level, "-w", f"-std=c++{standard}", "-pthread", "--lstrace-all", "--lstrace-flow"]
    subprocess.check_call(
        [prefix / "bin/lstrace-clang++", *flags, source, "library.o", "-o", "unit"], cwd=scratch
    )
    options = f"output={trace}:mode=all"
    subprocess.check_call(scratch / "unit", env={**os.environ, "LSTRACE_OPTIONS": options})

    names = name_steps(events_of(lstrace, "show", "--branches", "--json", trace))
    wrong = set()
    for (asked, model), conditions in itertools.product(unit.expected.items(), (False, True)):
        steps = events_of(lstrace, "why", trace, *asked, "--steps=99999", "--json",
                          f"--conditions={conditions}")
        named = {names[step["id"]] for step in steps}
        if any(step.get("origin") in ("outside", "lost") for step in steps):
            named.add(OUTSIDE)
        for problem, step in problems_of(named, model, conditions):
            wrong.add(asked[0])
            text = unit.lines[step.line - 1] if step.line else "an origin outside"
            print(*asked, level, f"C++{standard}", "--conditions" * conditions,
                  f"{problem}: line {step.line}, turn {step.turn}: {text}")
    return len(wrong)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, default=Path("build"), help="holds bin/lstrace")
    parser.add_argument("--count", type=int, default=2000, help="programs")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--opt", default="-O0,-O2", help="levels to build at, with commas")
    parser.add_argument("--std", default="11,17,20", help="standards that the units take in turn")
    parser.add_argument("--keep", type=Path, help="a folder for the last unit and its traces")
    arguments = parser.parse_args()

    wrong = steps = 0
    standards = itertools.cycle(arguments.std.split(","))
    end = arguments.seed + arguments.count
    for first in range(arguments.seed, end, PROGRAMS_IN_UNIT):
        unit = Unit()
        for seed in range(first, min(first + PROGRAMS_IN_UNIT, end)):
            TextProgram(unit, seed).generate()
        steps += sum(step.turn != CHANGE for model in unit.expected.values() for step in model)
        standard = next(standards)
        with tempfile.TemporaryDirectory() as scratch:
            folder = (arguments.keep or Path(scratch)).resolve()
            for level in arguments.opt.split(","):
                wrong += check(unit, level, standard, arguments.prefix.resolve(), folder)
    print(f"{arguments.count} programs, {steps} steps expected at each level, {wrong} wrong")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
