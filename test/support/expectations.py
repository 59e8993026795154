"""What a case's comments expect of its trace. docs/internals/testing.md gives their grammar."""

import copy
import difflib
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
SETTING = re.compile(r"// (FLAGS|STATUS): .")
COMMENT = re.compile(r"\s*//+\s*([A-Za-z][A-Za-z_-]*)(.*)")
LIT_KEYWORDS = {"RUN", "REQUIRES", "UNSUPPORTED", "XFAIL", "DEFINE", "REDEFINE"}
TAKES_NO_PATH = {"EVENTS", "RETURNS", "INSTANCES"}
MISSING = object()


@dataclass
class Expectation:
    text: str
    kind: str
    function: str
    path: str
    value: Any


class BadCase(Exception):
    pass


def looks_like_directive(line: str, source: str) -> bool:
    """Whether a comment is nearly one of ours, and is neither lit's nor FileCheck's."""
    if not (match := COMMENT.match(line)):
        return False
    word, rest = match.groups()
    prefix = word.split("-")[0]
    if word in LIT_KEYWORDS or prefix == "CHECK" or re.search(rf"prefix\S*[=,]{prefix}\b", source):
        return False
    has_shape = bool(re.fullmatch(r'( [^ ]+){0,2}: ([-\d\[{"].*|true|false|null)', rest))
    known = [*KINDS.split("|"), "FLAGS", "STATUS"]
    is_near = bool(difflib.get_close_matches(word.upper(), known, cutoff=0.75))
    return word.isupper() + has_shape + is_near >= 2


def parse_expectation(match: re.Match[str], code: str) -> Expectation:
    kind, subject, value = match.groups()
    if (value is None) != (kind == "ABSENT"):
        raise ValueError("ABSENT takes no value, and each of the others takes one")
    function, path = (subject, "") if kind in TAKES_NO_PATH else subject.rsplit(" ", 1)
    # What is misspelt would always be absent. The compiler's own names start with "__".
    for name in re.findall(r"\b(?!__)[A-Za-z_]\w*", subject) if kind == "ABSENT" else []:
        if name not in ("lambda", "this") and not re.search(rf"\b{name}\b", code):
            raise ValueError(f"the program has no '{name}'")
    return Expectation(match.string[3:], kind, function, path, json.loads(value or "null"))


def read_expectations(source: str) -> Iterator[Expectation]:
    code = re.sub(r"//.*", "", source)
    for number, line in enumerate(source.splitlines(), 1):
        try:
            if match := EXPECTATION.match(line.rstrip()):
                yield parse_expectation(match, code)
            elif not SETTING.match(line) and looks_like_directive(line, source):
                raise ValueError("no such directive")
        except ValueError as error:
            raise BadCase(f"line {number}: {error}: {line.strip()}") from error


def steps_of(path: str) -> Steps:
    """'p.rows[2]' gives ('p', 'rows', '2'). '->' and a leading '*' are steps too."""
    name = path.lstrip("*")
    return tuple(re.findall(r"->|[^.\[\]\->]+", name)) + ("->",) * (len(path) - len(name))


def comparable(value: Any) -> Any:
    """Arrays become maps by index, so one element can be set. true is not 1.

    An unknown value has no parts, and equals only one that is unknown for the same reason.
    """
    if isinstance(value, list):
        return {str(index): comparable(item) for index, item in enumerate(value)}
    if isinstance(value, dict):
        if list(value) == ["unknown"]:
            return ("unknown", value["unknown"])
        return {key: comparable(item) for key, item in value.items()}
    return ("bool", value) if isinstance(value, bool) else value


def part_of(value: Any, steps: Steps) -> Any:
    for step in steps:
        if isinstance(value, tuple) and value[0] == "unknown" and step != "->":
            return value
        if not isinstance(value, dict) or step not in value:
            return MISSING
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
        if value is not MISSING:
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
        is_met = comparable(wanted) in map(comparable, offered)
        return wanted if is_met else offered, wanted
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
