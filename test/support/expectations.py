"""What a case's comments expect of its trace. docs/testing.md gives their grammar."""

import copy
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

Event = dict[str, Any]
Steps = tuple[str, ...]

CONTROL = {"enter", "return", "unwind", "suspend", "resume", "destroy", "throw", "catch"}
KINDS = "VALUES|CHANGES|LAST|EVENTS|RETURNS|EACH-CALL|ALIAS|FIELDS|INSTANCES|ABSENT"
EXPECTATION = re.compile(rf"// ({KINDS}) (.+?)(?:: (.*))?$")
TAKES_NO_PATH = {"EVENTS", "RETURNS", "INSTANCES"}
UNKNOWN = object()


@dataclass
class Expectation:
    text: str
    kind: str
    function: str
    path: str
    value: Any


def read_expectations(source: str) -> Iterator[Expectation]:
    for line in source.splitlines():
        if match := EXPECTATION.match(line.rstrip()):
            kind, subject, value = match.groups()
            function, path = (subject, "") if kind in TAKES_NO_PATH else subject.rsplit(" ", 1)
            yield Expectation(line[3:], kind, function, path, json.loads(value or "null"))


def steps_of(path: str) -> Steps:
    """'p.rows[2]' gives ('p', 'rows', '2'). '->' and a leading '*' are steps too."""
    name = path.lstrip("*")
    return tuple(re.findall(r"->|[^.\[\]\->]+", name)) + ("->",) * (len(path) - len(name))


def comparable(value: Any) -> Any:
    """Arrays become maps by index, so one element can be set. true is not 1."""
    if isinstance(value, list):
        return {str(index): comparable(item) for index, item in enumerate(value)}
    if isinstance(value, dict):
        parts = {key: comparable(item) for key, item in value.items()}
        return UNKNOWN if list(parts) == ["unknown"] else parts
    return ("bool", value) if isinstance(value, bool) else value


def part_of(value: Any, steps: Steps) -> Any:
    for step in steps:
        if not isinstance(value, dict) or step not in value:
            return UNKNOWN
        value = value[step]
    return value


def with_part(whole: Any, steps: Steps, part: Any) -> Any:
    if not steps:
        return part
    whole = copy.copy(whole) if isinstance(whole, dict) else {}
    whole[steps[0]] = with_part(whole.get(steps[0]), steps[1:], part)
    return whole


def history(events: list[Event], path: str) -> list[tuple[Any, Any]]:
    """(call, value) after each store to the path, to a part of it, or to its whole."""
    wanted = steps_of(path)
    current: dict[Any, Any] = {}
    found = []
    for event in events:
        if event["event"] != "store":
            continue
        call = (event["process"], event["call"])
        stored, value = steps_of(event["path"]), comparable(event["value"])
        if wanted[:len(stored)] == stored:
            value = part_of(value, wanted[len(stored):])
        elif stored[:len(wanted)] == wanted and "->" not in stored[len(wanted):]:
            value = with_part(current.get(call), stored[len(wanted):], value)
        else:
            continue
        if value is not UNKNOWN:
            current[call] = value
            found.append((call, value))
    return found


def as_multiset(sequences: Any) -> list[str]:
    return sorted(json.dumps(sequence, sort_keys=True) for sequence in sequences)


def observe(expectation: Expectation, trace: list[Event]) -> tuple[Any, Any]:
    """What the trace holds and what the expectation wants, in one form."""
    events = [event for event in trace if event.get("function") == expectation.function]
    kind, path, wanted = expectation.kind, expectation.path, expectation.value
    if kind == "ABSENT":
        return [e for e in events if path in ("*", e.get("variable"), e.get("path"))], []
    if kind == "EVENTS":
        return [e["event"] for e in events if e["event"] in CONTROL], wanted
    if kind == "INSTANCES":
        return len({(e["process"], e["instance"]) for e in events if "instance" in e}), wanted
    if kind == "ALIAS":
        aliases = (e for e in events if e["event"] == "alias" and e["variable"] == path)
        return {e["target"] for e in aliases}, {wanted}
    if kind == "FIELDS":
        offered = [{key: e.get(key) for key in wanted} for e in events if e.get("path") == path]
        return wanted if wanted in offered else offered, wanted
    if kind == "RETURNS":
        values = [comparable(e.get("value")) for e in events if e["event"] == "return"]
        return values, [comparable(value) for value in wanted]
    stores = history(events, path)
    values = [value for _, value in stores]
    if kind == "LAST":
        return values[-1:], [comparable(wanted)]
    if kind == "EACH-CALL":
        by_call = defaultdict(list)
        for call, value in stores:
            by_call[call].append(value)
        calls = ([comparable(value) for value in call] for call in wanted)
        return as_multiset(by_call.values()), as_multiset(calls)
    if kind == "CHANGES":
        values = [value for value, _ in groupby(values)]
    return values, [comparable(value) for value in wanted]
