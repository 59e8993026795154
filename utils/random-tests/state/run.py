#!/usr/bin/env python3
"""Compares random programs' own values with those of `stack`, `--where`, the debugger and the page.

Each value has to be right, or else marked or not shown. So that marking everything does not pass,
a share of each command's values has to be right and unmarked.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from programs import wraps_ring, write_programs

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1] / "bench"))
from debug_client import DebugClient  # type: ignore[import]  # noqa: E402

PROGRAMS_IN_FILE = 25
PROBES_CHECKED = 2
# `--where` and the debugger are also asked for members that nothing traced has stored.
LEAST_RIGHT = {"stack": 0.75, "page": 0.8, "where": 0.5, "debugger": 0.5}
MEMBERS = "count part.x part.y low high cells[1] items[0] items[1] many[35] rows[0].x rows[1].y"
PATHS = [box + member for box in ("this->", "other.") for member in MEMBERS.split()]
PATHS += ["local.x", "local.y", "*cell"]

Values = dict[str, Any]


class Unreported(Exception):
    """The path starts at a variable that the program does not report."""


def look_up(frame: Values, path: str) -> Any:
    root, *steps = re.findall(r"\*?\w+", path)
    if root not in frame:
        raise Unreported
    value = frame[root]
    for before, step in zip([root, *steps], steps):
        if before == "stock":
            value = {entry["first"]: entry["second"] for entry in value}.get(int(step))
        else:
            value = value[int(step)] if step.isdigit() else value[step]
    return value


def agrees(shown: Any, real: Any) -> bool:
    """A value may have fewer parts than the real one, or parts that are not known."""
    if isinstance(shown, dict):
        return "unknown" in shown or all(
            agrees(part, real[int(name)] if name.isdigit() else real[name])
            for name, part in shown.items()
        )
    if isinstance(shown, list):
        return len(shown) <= len(real) and all(map(agrees, shown, real))
    return bool(shown == real)


class Page:
    """The variables in a page's data, as page/model.js reads them."""

    def __init__(self, html: str) -> None:
        self.data = json.loads(html.split('type="application/json">')[1].split("</script>")[0])

    def leaves(self, path: str, value: int, known: dict[str, str]) -> None:
        strings = self.data["strings"]
        tree = self.data["trees"][~value] if value < 0 else [value, False]
        if not tree[1]:
            for old in [each for each in known if re.match(re.escape(path) + r"($|[.[])", each)]:
                del known[old]
        if value >= 0:
            known[path] = strings[value]
        for name, part in zip(tree[2::2], tree[3::2]):
            self.leaves(path + strings[name], part, known)

    def variables(self, probe: int) -> Iterator[tuple[str, str, bool]]:
        """Each number or string of the call at that probe, and whether it is marked."""
        strings = self.data["strings"]
        index, call = next(
            (index, row[1])
            for index, row in enumerate(self.data["events"])
            if len(row) > 9 and strings[row[9]] == "probe" and strings[row[7]] == str(probe)
        )
        values: dict[str, dict[str, str]] = {}
        stale: dict[str, list[str]] = {}
        for event, own, variable, *state in self.data["states"]:
            name = strings[self.data["variables"][variable][0]]
            if own == call and event <= index and not state:
                del values[name]
            elif own == call and event <= index:
                self.leaves(name, state[0], values.setdefault(name, {}))
                stale[name] = strings[state[1]].split()
        for name, known in values.items():
            marked = tuple(name if part == "*" else f"{name}.{part}" for part in stale[name])
            yield from ((path, text, path.startswith(marked)) for path, text in known.items())


class Checker:
    def __init__(self, lstrace: Path, folder: Path) -> None:
        self.lstrace, self.trace = lstrace, folder / "trace"
        self.counts: Counter[tuple[str, str]] = Counter()
        self.label = ""

    def ask(self, command: str, *arguments: str) -> list[Values]:
        words = [str(self.lstrace), command, "--json", str(self.trace), *arguments]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"{self.label}: {command} failed: {done.stderr}")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def judge(self, command: str, frame: Values, path: str, shown: Any, is_marked: bool) -> None:
        try:
            real = look_up(frame, path)
        except Unreported:
            return
        verdict = "marked" if is_marked else "right" if agrees(shown, real) else "wrong"
        self.counts[command, verdict] += 1
        if verdict == "wrong":
            print(f"{self.label}: {command} has {path} = {shown}, but it is {real}", flush=True)

    def judge_text(self, command: str, frame: Values, path: str, text: str, stale: bool) -> None:
        is_marked = stale or not re.fullmatch(r'-?\d+|"\w*"', text)
        self.judge(command, frame, path, None if is_marked else json.loads(text), is_marked)

    def check_stack(self, event: Values, frames: list[Values]) -> None:
        calls = [
            call
            for call in self.ask("stack", "--recent=0", f"--at={event['id']}")
            if call.get("function") == "Box::step" and call["thread"] == event["thread"]
        ]
        assert len(calls) == len(frames), (self.label, calls)
        for call, frame in zip(calls, frames):
            for path, shown in call["variables"].items():
                members = [m for m in call.get("stale_members", []) if m.startswith(f"{path}.")]
                for name in shown if members else []:
                    part = f"{path}.{name}"
                    self.judge("stack", frame, part, shown[name], part in members)
                if not members:
                    self.judge("stack", frame, path, shown, path in call.get("stale", []))

    def check_debugger(self, client: DebugClient, event: Values, frames: list[Values]) -> None:
        client.go("lstraceGoTo", id=event["id"])
        calls = [call for call in client.frames() if call["name"] == "Box::step"]
        assert len(calls) == len(frames), (self.label, calls)
        for call, frame in list(zip(calls, frames))[:2]:
            for path in PATHS:
                answer = client.request("evaluate", frameId=call["id"], expression=path)
                text = answer["body"]["result"] if answer["success"] else ""
                self.judge_text("debugger", frame, path, text, False)

    def check_where(self, probe: int, frame: Values, path: str) -> None:
        """`probe` is the last of its call."""

        def matches(condition: str) -> bool:
            found = self.ask("show", "--first=9", f"--where=probe == {probe} && ({condition})")
            return any(event["event"] != "gap" for event in found)

        if matches(" || ".join(f"{each} != {look_up(frame, each)}" for each in PATHS)):
            path = next(each for each in PATHS if matches(f"{each} != {look_up(frame, each)}"))
            return self.judge("where", frame, path, "another value", False)
        real = look_up(frame, path)
        self.judge("where", frame, path, real, not matches(f"{path} == {real}"))

    def check(self, program: Path, seed: int) -> None:
        self.trace.unlink(missing_ok=True)
        options = f"output={self.trace}" + (":size=256K" if wraps_ring(seed) else "")
        output = subprocess.check_output([program, str(seed)], env={"LSTRACE_OPTIONS": options})
        reports = output.splitlines()
        events = self.ask("show", "--exclude=spin")
        probes = [e for e in events if e.get("path") == "probe" and not e.get("restated")]
        export = [str(self.lstrace), "export", "--format=html", "--exclude=spin", "-o", "-"]
        page = Page(subprocess.check_output([*export, str(self.trace)], text=True))
        client = DebugClient(self.lstrace)
        client.launch(self.trace)
        rng = random.Random(seed)
        for event in rng.sample(probes, min(len(probes), PROBES_CHECKED)):
            self.label = f"seed {seed}, probe {event['value']}"
            frames = json.loads(reports[event["value"]])
            self.check_stack(event, frames)
            self.check_debugger(client, event, frames)
            for path, text, stale in page.variables(event["value"]):
                self.judge_text("page", frames[0], path, text, stale)
        client.close()
        last = rng.choice(list({event["call"]: event["value"] for event in probes}.values()))
        self.label = f"seed {seed}, probe {last}"
        self.check_where(last, json.loads(reports[last])[0], rng.choice(PATHS))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parents[2] / "build")
    parser.add_argument("--seed", type=int, default=1, help="of the first program")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--level", help="to build at; by default -O2 and -O0 take turns")
    parser.add_argument("--keep", type=Path, help="a folder for the last program and its trace")
    options = parser.parse_args()
    tools = options.build.resolve() / "bin"
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        os.makedirs(folder, exist_ok=True)
        checker = Checker(tools / "lstrace", folder)
        seeds = range(options.seed, options.seed + options.count)
        for number, start in enumerate(range(0, len(seeds), PROGRAMS_IN_FILE)):
            batch = seeds[start:][:PROGRAMS_IN_FILE]
            source, program = folder / "programs.cpp", folder / "programs"
            source.write_text(write_programs(batch))
            level = options.level or ("-O0" if number % 4 else "-O2")
            flags = [level, "-std=c++20", "-w", "--lstrace-all", f"-isystem{HERE / 'include'}"]
            subprocess.check_call([tools / "lstrace-clang++", *flags, source, "-o", program])
            for seed in batch:
                checker.check(program, seed)

    passes = True
    for command, least in LEAST_RIGHT.items():
        right, marked, wrong = (checker.counts[command, v] for v in ("right", "marked", "wrong"))
        share = right / (right + marked + wrong)
        print(f"{command}: {right} right ({share:.0%}), {marked} marked or unknown, {wrong} wrong")
        passes &= wrong == 0 and share >= least
    return 0 if passes else 1


if __name__ == "__main__":
    sys.exit(main())
