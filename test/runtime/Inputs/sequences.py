"""Checks the sequences of stress.c in `lstrace show --json`, and prints a summary."""

import json
import sys
from collections import Counter


def mix(step):
    return step * 0x9E3779B97F4A7C15 % 2**64


def check(lines):
    """A step may be missing only where its thread has a gap."""
    steps, open_calls, totals = {}, {}, Counter()
    gapped = set()
    for event in map(json.loads, lines):
        thread, kind, function = event["thread"], event["event"], event.get("function")
        key = (thread, function)
        if kind == "gap":
            totals[f"gap: {event['cause']}"] += 1
            gapped |= {(thread, "count"), (thread, "onSignal")}
            open_calls.pop(thread, None)
        elif kind == "enter":
            open_calls.setdefault(thread, []).append(event["call"])
            totals[f"{'restated' if event.get('restated') else 'entered'} {function}"] += 1
            if function == "count" and not event.get("restated"):
                steps.pop(key, None)
                gapped.discard(key)
        elif kind == "return":
            assert (open_calls.get(thread) or [event["call"]]).pop() == event["call"], event
            totals[f"returned {function}"] += 1
        elif event.get("restated"):
            # The last of these must be the step that the events after the gap go on from.
            if event.get("path") == "Step":
                steps[key] = event["value"]
                gapped.discard(key)
        elif event.get("path") == "Step":
            expected = steps.get(key, -1) + 1
            assert event["value"] == expected or key in gapped, (expected, event)
            gapped.discard(key)
            steps[key] = event["value"]
            totals[f"steps of {function}"] += 1
        elif event.get("path") == "Mixed" and key not in gapped:
            assert event["value"] == mix(steps[key]), event
        elif event.get("path") == "Large" and key not in gapped:
            assert event["value"] == {"Copies": [mix(steps[key])] * 6}, event
            totals["large values"] += 1
    return totals


if __name__ == "__main__":
    for name, total in sorted(check(sys.stdin).items()):
        print(f"{name} = {total}")
