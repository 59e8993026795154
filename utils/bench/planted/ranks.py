#!/usr/bin/env python3
"""Plants bugs in real libraries, and measures how soon `lstrace explain` names the line.

Each driver has a list of bugs beside it. These are the ways to ask:

    alone     explain BAD --expect RIGHT_OUTPUT
    passing   the same, with --against each passing case of the same build
    older     explain BAD --against OLD, the same case in a build that lacks the bug. That build
              also has other line numbers, two renamed functions, and changes that do no harm.
    coverage  no lstrace: lines by their Ochiai score over the same cases, ties at their mean place

A bug's rank is its line's place among the distinct lines of the answer.
"""

import argparse
import json
import math
import os
import sys
import tempfile
from pathlib import Path

from libraries import DRIVERS, Change, Library, Outcome, attempt
from planting import Bug, plant

WAYS = ("alone", "passing", "older", "coverage")
FLAGS = ["-O1", "--lstrace-all", "--lstrace-flow"]
OLDER_SHIFT = 7


def rank_by_coverage(covered: list[set[int]], broken: set[int], change: Change) -> float:
    def score(line: int) -> float:
        cases = {case for case, lines in enumerate(covered) if line in lines}
        return len(cases & broken) / math.sqrt(len(broken) * len(cases))

    scores = {line: score(line) for line in set().union(*covered)}
    best = max((value for line, value in scores.items() if change.is_at(line)), default=0)
    above = sum(value > best for value in scores.values())
    return above + (list(scores.values()).count(best) + 1) / 2


def record(app: Path | None, case: int, trace: Path) -> Outcome:
    environment = {**os.environ, "LSTRACE_OPTIONS": f"output={trace}"}
    return attempt(app, case, timeout=20, environment=environment)


def rank_by_explain(library: Library, change: Change, *arguments: object) -> float:
    _, answer = attempt(library.wrapper.with_name("lstrace"), "explain", "--json", *arguments)
    steps = map(json.loads, answer.splitlines())
    places = dict.fromkeys((Path(step["file"]).name, step["line"]) for step in steps)
    for rank, (file, line) in enumerate(places, 1):
        if file == library.header.name and change.is_at(line):
            return rank
    return math.inf


def ranks(
    library: Library, bug: Bug, right: list[Outcome], ways: list[str], scratch: Path
) -> dict[str, float]:
    app = library.build(scratch / "new", FLAGS, [bug.change])
    traces = [scratch / f"case{case}" for case in range(len(right))]
    broken = {case for case, trace in enumerate(traces) if record(app, case, trace) != right[case]}
    if bug.case not in broken:
        sys.exit(f"{library.driver.name} {bug.change}: the traced build does not fail")
    expected = scratch / "right"
    expected.write_bytes(right[bug.case][1])
    options = {"alone": [f"--expect={expected}"]}
    options["passing"] = options["alone"] + [
        f"--against={trace}" for case, trace in enumerate(traces) if case not in broken
    ]
    if "older" in ways:
        renames = [f"-D{name}={name}_before" for name in library.note("RENAMED").split()]
        older = library.build(scratch / "old", FLAGS + renames, bug.harmless, OLDER_SHIFT)
        record(older, bug.case, scratch / "older")
        options["older"] = [f"--against={scratch / 'older'}"]
    found = {
        way: rank_by_explain(library, bug.change, traces[bug.case], *options[way])
        for way in ways
        if way != "coverage"
    }
    if "coverage" in ways:
        covered = library.coverage(scratch / "plain", [bug.change], len(right))
        found["coverage"] = rank_by_coverage(covered, broken, bug.change)
    return found


def measure(library: Library, bugs: Path, ways: list[str]) -> list[dict[str, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        right = library.outcomes(Path(scratch))
    if not right:
        sys.exit(f"{library.driver.name} does not build; is {library.header} installed?")
    results = []
    for bug in map(Bug.parse, bugs.read_text().splitlines()):
        with tempfile.TemporaryDirectory() as scratch:
            results.append(ranks(library, bug, right, ways, Path(scratch)))
        print(library.driver.stem, bug.change, results[-1], flush=True)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("drivers", nargs="*", type=Path, default=sorted(DRIVERS.glob("*.c*")))
    parser.add_argument("--prefix", type=Path, default=Path("build"), help="holds bin/lstrace")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--set", default="bugs", help="the lists' suffix: bugs, or tuning")
    parser.add_argument("--make", type=int, metavar="COUNT", help="write new lists")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    results = []
    for driver in options.drivers:
        library = Library(driver.resolve(), options.prefix.resolve() / "bin/lstrace-clang")
        bugs = driver.with_suffix(f".{options.set}")
        if options.make:
            with tempfile.TemporaryDirectory() as scratch:
                planted = plant(library, options.make, options.seed, Path(scratch))
            bugs.write_text("".join(f"{bug}\n" for bug in planted))
        elif bugs.exists():
            results += measure(library, bugs, options.ways)
    for way in options.ways if results else ():
        one, three, ten = (sum(found[way] <= top for found in results) for top in (1, 3, 10))
        print(f"{way}: of {len(results)} bugs, {one} first, {three} within 3, {ten} within 10")


if __name__ == "__main__":
    main()
