"""Checks a program against the comments that say what its trace holds.

It is built with the wrapper and with plain clang, and must print and end the same both ways.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from expectations import BadCase, Event, observe, read_expectations

Command = list[str | Path]

TIME_LIMIT_SECONDS = 300
PLAIN_HEADER = "#define LSTRACE\n#define LSTRACE_SKIP\n#define LSTRACE_VIEW(pointer, length)\n"


class Failure(Exception):
    pass


def read_setting(case: Path, name: str) -> str:
    match = re.search(rf"^// {name}: (.*)$", case.read_text(), re.MULTILINE)
    return match.group(1) if match else ""


def output_of(command: Command) -> str:
    return subprocess.check_output(command, text=True, timeout=TIME_LIMIT_SECONDS)


def build(case: Path, flags: list[str], prefix: Path, scratch: Path) -> None:
    """Leaves the programs `plain` and `traced` in the scratch folder."""
    suffix, standard = ("", "-std=c17") if case.suffix == ".c" else ("++", "-std=c++20")
    common: Command = [standard, "-g", "-pthread", case]
    flags = [*flags, *shlex.split(read_setting(case, "FLAGS"))]
    wrapper = prefix / f"bin/lstrace-clang{suffix}"
    output_of([wrapper, *common, *flags, "-o", scratch / "traced"])

    clang = output_of([wrapper, "-print-prog-name=clang"]).strip() + suffix
    plain_flags = [flag for flag in flags if not flag.startswith("--lstrace")]
    (scratch / "lstrace").mkdir()
    (scratch / "lstrace/lstrace.h").write_text(PLAIN_HEADER)
    output_of([clang, *common, *plain_flags, "-I", scratch, "-o", scratch / "plain"])


def behaviour_of(program: Path, runner: list[str]) -> tuple[int, bytes, bytes]:
    options = f"output={program.parent}/%p.lstrace:{os.environ.get('LSTRACE_OPTIONS', '')}"
    result = subprocess.run(
        [*runner, program],
        cwd=program.parent,
        env={**os.environ, "LSTRACE_OPTIONS": options.rstrip(":")},
        capture_output=True,
        timeout=TIME_LIMIT_SECONDS,
    )
    return result.returncode, result.stdout, result.stderr


def read_event(line: str) -> Event:
    def without_repeats(fields: list[tuple[str, object]]) -> Event:
        if len(dict(fields)) < len(fields):
            raise Failure(f"an object has a key twice: {line}")
        return dict(fields)

    event: Event = json.loads(line, object_pairs_hook=without_repeats)
    return event


def read_traces(prefix: Path, scratch: Path) -> list[Event]:
    files = sorted(scratch.glob("*.lstrace"), key=lambda file: int(file.stem))
    if not files:
        raise Failure("no trace was written")
    texts = (output_of([prefix / "bin/lstrace", "show", "--json", file]) for file in files)
    events = [read_event(line) for text in texts for line in text.splitlines()]
    if any(event["event"] == "gap" for event in events):
        raise Failure("the trace has a gap")
    return events


def check(case: Path, flags: list[str], prefix: Path, runner: list[str], scratch: Path) -> None:
    expectations = list(read_expectations(case.read_text()))
    if not expectations:
        raise Failure("the case expects nothing")

    build(case, flags, prefix, scratch)
    plain, traced = (behaviour_of(scratch / name, runner) for name in ("plain", "traced"))
    if plain[0] != int(read_setting(case, "STATUS") or 0):
        raise Failure(f"the case is broken: untraced, it exits {plain[0]}")
    if traced != plain:
        raise Failure(f"status and output are {traced}, but untraced {plain}")

    trace = read_traces(prefix, scratch)
    results = [(expectation, *observe(expectation, trace)) for expectation in expectations]
    if unmet := [f"{e.text}\n  got {got}" for e, got, wanted in results if got != wanted]:
        raise Failure("\n".join(unmet))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path)
    parser.add_argument("--prefix", type=Path, required=True, help="holds bin/lstrace")
    parser.add_argument("--opt", default="-O0,-O2", help="levels to build at, with commas")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more flags for each build")
    parser.add_argument("--runner", type=shlex.split, default=[], help="an emulator's command")
    arguments = parser.parse_args()

    status = 0
    for level in arguments.opt.split(","):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                flags = [level, *arguments.flags]
                check(arguments.case, flags, arguments.prefix, arguments.runner, Path(scratch))
            except (BadCase, Failure, subprocess.SubprocessError) as failure:
                print(f"{arguments.case.name} at {level}:\n{failure}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
