#!/usr/bin/env python3
"""Tests lstrace on random programs from Csmith.

Each must keep its checksum when traced, and give the same events at -O0 and -O2. With --gdb,
the values that gdb sees in a plain -O0 build must also be in the -O2 trace, in order.
"""

import argparse
import itertools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from comparison import Difference, Event, Step, compare_events, find_steps

CSMITH_FLAGS = ["-w", "-isystem", "/usr/include/csmith", "program.c"]
# Some of Csmith's programs run for ever, or nearly.
PLAIN_RUN_SECONDS = 0.5
MAX_TRACE_BYTES = 8 << 20
TOOL_SECONDS = 600


class TooLong(Exception):
    pass


class Program:
    """One Csmith program, with its builds and traces in a folder."""

    def __init__(self, seed: int, folder: Path, arguments: argparse.Namespace) -> None:
        prefix = arguments.prefix.resolve()
        self.flags = ["--lstrace-all", *arguments.flags, *CSMITH_FLAGS]
        self.folder = folder
        self.lstrace = prefix / "bin/lstrace"
        self.wrapper = prefix / "bin/lstrace-clang"
        self.run("csmith", "--seed", str(seed), "--output", "program.c", *arguments.csmith)

    def run(self, *command: str | Path, options: str = "", timeout: float = TOOL_SECONDS) -> str:
        environment = {**os.environ, "LSTRACE_OPTIONS": options}
        return subprocess.check_output(
            command, cwd=self.folder, env=environment, text=True, timeout=timeout
        )

    def plain_checksum(self) -> str:
        clang = self.run(self.wrapper, "-print-prog-name=clang").strip()
        self.run(clang, "-O0", "-g", *CSMITH_FLAGS, "-o", "plain")
        try:
            return self.run("./plain", timeout=PLAIN_RUN_SECONDS)
        except subprocess.TimeoutExpired:
            raise TooLong from None

    def traced_checksum(self, level: str) -> str:
        self.run(self.wrapper, f"-{level}", *self.flags, "-o", level)
        checksum = self.run(f"./{level}", options=f"mode=all:output={level}.lstrace")
        if (self.folder / f"{level}.lstrace").stat().st_size > MAX_TRACE_BYTES:
            raise TooLong
        return checksum

    def events(self, level: str) -> Iterator[Event]:
        lines = self.run(self.lstrace, "show", "--json", f"{level}.lstrace").splitlines()
        return map(json.loads, lines)

    def debugger_steps(self) -> list[Step]:
        script = Path(__file__).resolve().with_name("gdb_steps.py")
        self.run("gdb", "-nx", "-batch-silent", "-x", script, "plain")
        return list(json.loads((self.folder / "steps.json").read_text()))


def check(program: Program, with_gdb: bool) -> Counter[str]:
    """Returns how much was compared."""
    checksum = program.plain_checksum()
    for level in ("O0", "O2"):
        if program.traced_checksum(level) != checksum:
            raise Difference(f"tracing changes the checksum at -{level}")
    compared = Counter(events=compare_events(program.events("O0"), program.events("O2")))
    if with_gdb:
        compared["gdb"] = find_steps(program.debugger_steps(), program.events("O2"))
    return compared


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, default=Path("build"), help="holds bin/lstrace")
    parser.add_argument("--seed", type=int, default=1, help="the first program's")
    parser.add_argument("--count", type=int, default=20, help="programs to compare")
    parser.add_argument("--gdb", action="store_true", help="compare with gdb too")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more for clang")
    parser.add_argument("--csmith", type=shlex.split, default=[], help="more flags for Csmith")
    parser.add_argument("--keep", type=Path, help="a folder for the files of those that differ")
    arguments = parser.parse_args()

    totals: Counter[str] = Counter()
    for seed in itertools.count(arguments.seed):
        if totals["same"] + totals["differ"] >= arguments.count:
            break
        with tempfile.TemporaryDirectory() as folder:
            program = Program(seed, Path(folder), arguments)
            try:
                totals.update(check(program, arguments.gdb), same=1)
            except TooLong:
                totals["too long"] += 1
            except (Difference, subprocess.SubprocessError) as difference:
                totals["differ"] += 1
                print(f"seed {seed}: {difference}", flush=True)
                if arguments.keep:
                    shutil.copytree(folder, arguments.keep / str(seed), dirs_exist_ok=True)
    print(f"compared {totals['events']} events and {totals['gdb']} values from gdb")
    print(f"{totals['same']} agree, {totals['differ']} differ, {totals['too long']} ran too long")
    return 1 if totals["differ"] else 0


if __name__ == "__main__":
    sys.exit(main())
