"""Checks `lstrace why` against a program that marks its own lines (model-labelled).

Each `// WHY NAME: function path [flags]` is a question. Its answer must have a step on each line
whose comment holds `+NAME`, and on none whose comment holds `-NAME`. With `// ORIGIN NAME: x`, some
step must have that origin; without, none may come from outside or be lost.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path


def problems_of(name: str, answer: str, case: Path) -> Iterator[str]:
    source = case.read_text()
    steps = [json.loads(line) for line in answer.splitlines()]
    named = {step["line"] for step in steps if Path(step["file"]).name == case.name}
    marks = [
        (number, sign)
        for number, line in enumerate(source.splitlines(), 1)
        for sign in re.findall(rf" ([+-]){name}\b", line.partition("//")[2])
    ]
    if not marks:
        yield "no line is marked"
    for number, sign in marks:
        if (number in named) != (sign == "+"):
            yield f"{'misses' if sign == '+' else 'wrongly names'} line {number}"
    origins = {step.get("origin") for step in steps}
    wanted = set(re.findall(rf"^// ORIGIN {name}: (.*)$", source, re.MULTILINE))
    if origins - {None, "constant"} != wanted - {"constant"} or not wanted <= origins:
        yield f"has the origins {origins}"
    ids = [step["id"] for step in steps]
    if sorted({source for step in steps for source in step["sources"]}) != sorted(ids[1:]):
        yield "is not the first step and its sources, each once"


def check(
    case: Path, flags: list[str], prefix: Path, runner: list[str], scratch: str
) -> Iterator[str]:
    suffix, standard = ("", "-std=gnu17") if case.suffix == ".c" else ("++", "-std=c++20")
    flags = [standard, "-w", "-pthread", "--lstrace-all", "--lstrace-flow", *flags]
    program, trace = f"{scratch}/program", f"{scratch}/trace"
    subprocess.check_call([f"{prefix}/bin/lstrace-clang{suffix}", case, *flags, "-o", program])
    environment = {**os.environ, "LSTRACE_OPTIONS": f"output={trace}"}
    status = subprocess.call([*runner, program], cwd=scratch, env=environment)
    if status:
        yield f"the program exits {status}"
    questions = re.findall(r"^// WHY (\w+): (.*)$", case.read_text(), re.MULTILINE)
    if not questions:
        yield "the case asks nothing"
    for name, question in questions:
        command = [f"{prefix}/bin/lstrace", "why", trace, "--steps=9999", "--json"]
        answer = subprocess.check_output(command + shlex.split(question), text=True)
        yield from (f"{name} {problem}" for problem in problems_of(name, answer, case))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path)
    parser.add_argument("--prefix", type=Path, required=True, help="holds bin/lstrace")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more flags for each build")
    parser.add_argument("--runner", type=shlex.split, default=[], help="an emulator's command")
    parser.add_argument("--levels", default="-O0,-O2", help="to build at, with commas")
    arguments = parser.parse_args()

    status = 0
    for level in arguments.levels.split(","):
        with tempfile.TemporaryDirectory() as scratch:
            flags = [level, *arguments.flags]
            problems = check(arguments.case, flags, arguments.prefix, arguments.runner, scratch)
            for problem in problems:
                print(f"{arguments.case.name} at {level}: {problem}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
