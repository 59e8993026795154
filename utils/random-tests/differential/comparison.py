"""Compares a trace with another, and with what a debugger saw."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

Event = dict[str, Any]
# A function's name, and the values by path that changed in one step of it.
Step = tuple[str, dict[str, int]]


class Difference(Exception):
    pass


def without_addresses(value: Any) -> Any:
    if isinstance(value, list):
        return [without_addresses(element) for element in value]
    if isinstance(value, dict):
        return {name: without_addresses(member) for name, member in value.items()}
    return "address" if isinstance(value, str) and value.startswith("0x") else value


def repeatable(events: Iterable[Event]) -> Iterator[Event]:
    """The events, less what may change from one run to the next."""
    calls: dict[int, int] = {}
    for event in events:
        if event["event"] == "gap":
            raise Difference(f"a trace has a gap: {event}")
        for field in ("process", "thread", "time", "id"):
            event.pop(field, None)
        for field in ("call", "caller"):
            if field in event:
                event[field] = calls.setdefault(event[field], len(calls))
        yield without_addresses(event)


def compare_events(first: Iterable[Event], second: Iterable[Event]) -> int:
    """Returns how many there are."""
    count = 0
    for count, (one, other) in enumerate(zip_longest(repeatable(first), repeatable(second)), 1):
        if one != other:
            raise Difference(f"event {count} differs:\n  {one}\n  {other}")
    if not count:
        raise Difference("the traces are empty")
    return count


def integers_in(path: str, value: Any) -> Iterator[tuple[str, int]]:
    if isinstance(value, list):
        for index, element in enumerate(value):
            yield from integers_in(f"{path}[{index}]", element)
    elif isinstance(value, dict):
        for name, member in value.items():
            yield from integers_in(f"{path}.{name}", member)
    elif isinstance(value, int):
        yield path, value


def find_steps(steps: Iterable[Step], events: Iterable[Event]) -> int:
    """Finds each function's steps in order among its stores. Returns how many values they hold."""
    positions: dict[tuple[str, str, int], list[int]] = defaultdict(list)
    for position, event in enumerate(events):
        if event["event"] == "store":
            for path, value in integers_in(event["path"], event["value"]):
                positions[event["function"], path, value].append(position)

    unread: dict[str, int] = defaultdict(int)
    count = 0
    for function, changes in steps:
        # Within one step, the order is not known.
        start = unread[function]
        for path, value in changes.items():
            candidates = positions[function, path, value]
            index = bisect_left(candidates, start)
            if index == len(candidates):
                raise Difference(f"gdb saw {path} = {value} in {function}, after event {start}")
            unread[function] = max(unread[function], candidates[index] + 1)
        count += len(changes)
    return count
