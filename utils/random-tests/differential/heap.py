#!/usr/bin/env python3
"""Tests lstrace on random programs over members, containers and smart pointers.

After each write, the last value recorded for its path must be the one that the program itself
finds there, and at the same address. The source files take turns at -O0 and -O2, and with
libstdc++ and libc++.
"""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from comparison import Event
from heap_programs import Expected, make_unit

MAX_NESTING = 3
HERE = Path(__file__).resolve().parent
# Debian may pair libc++'s headers with an older shared library, which lacks the hash of a string.
BUILDS = [
    [level, f"-stdlib={library}", "-static-libstdc++"]
    for level, library in itertools.product(("-O0", "-O2"), ("libstdc++", "libc++"))
]


def agree(shown: Any, own: Any, depth: int = 0) -> bool:
    """A container that is nested too deeply must be marked as not copied."""
    if shown == {"unknown": "not copied"}:
        return depth >= MAX_NESTING and isinstance(own, (list, str))
    if isinstance(shown, list) and isinstance(own, list) and len(shown) == len(own):
        return all(agree(one, other, depth + 1) for one, other in zip(shown, own))
    if isinstance(shown, dict) and isinstance(own, dict) and shown.keys() == own.keys():
        return all(agree(shown[name], own[name], depth) for name in own)
    return bool(shown == own)


def find_faults(
    by_line: dict[int, Expected], reports: list[Event], events: list[Event]
) -> Iterator[tuple[int, str]]:
    """Gives the line of each write that is wrong or missing, and what is the matter."""
    last = {(e["line"], e["path"]): e for e in events if e["event"] == "store"}
    own = {report["line"]: report for report in reports}
    for line, expected in by_line.items():
        event = last.get((line, expected.path))
        address = None if expected.is_local else own[line]["address"]
        if event is None:
            paths = [path for at, path in last if at == line]
            yield line, f"no store to {expected.path}, but to {paths}"
        elif not agree(event["value"], own[line]["value"]):
            yield line, f"{expected.path} is {own[line]['value']}, not {event['value']}"
        elif event.get("address") != address:
            yield line, f"{expected.path} is at {address}, not {event.get('address')}"


def check_unit(seed: int, programs: int, prefix: Path, folder: Path) -> tuple[int, int]:
    """Returns how many writes were compared, and how many programs differ."""

    def run(*command: str | Path) -> list[Event]:
        options = {**os.environ, "LSTRACE_OPTIONS": "output=trace:mode=all:contents=16384"}
        output = subprocess.check_output(command, cwd=folder, env=options, text=True)
        return [json.loads(line) for line in output.splitlines()]

    unit = make_unit(seed, programs)
    (folder / "programs.cpp").write_text("\n".join(unit.lines))
    flags = [*BUILDS[seed % len(BUILDS)], "-std=c++20", "-w", f"-I{HERE}"]
    run(prefix / "bin/lstrace-clang++", *flags, "-fverify-intermediate-code", "programs.cpp")
    reports = run("./a.out")
    events = run(prefix / "bin/lstrace", "show", "--json", "trace")
    faults = list(find_faults(unit.by_line, reports, events))
    for line, fault in faults:
        print(f"seed {seed}, line {line}: {unit.lines[line - 1]}\n  {fault}", flush=True)
    return len(reports), len({unit.by_line[line].program for line, _ in faults})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, default=Path("build"), help="holds bin/lstrace")
    parser.add_argument("--seed", type=int, default=1, help="the first source file's")
    parser.add_argument("--count", type=int, default=2000, help="programs to compare")
    parser.add_argument("--per-file", type=int, default=100, help="programs to a source file")
    parser.add_argument("--keep", type=Path, help="a folder for the files of those that differ")
    arguments = parser.parse_args()

    writes = differ = 0
    for seed, done in enumerate(range(0, arguments.count, arguments.per_file), arguments.seed):
        programs = min(arguments.per_file, arguments.count - done)
        with tempfile.TemporaryDirectory() as folder:
            compared, wrong = check_unit(seed, programs, arguments.prefix.resolve(), Path(folder))
            if wrong and arguments.keep:
                shutil.copytree(folder, arguments.keep / str(seed), dirs_exist_ok=True)
        writes += compared
        differ += wrong
    print(f"compared {writes} writes\n{arguments.count - differ} agree, {differ} differ")
    return 1 if differ else 0


if __name__ == "__main__":
    sys.exit(main())
