"""Checks exported rows against `show --json` of the same traces."""

import json
import sys

rows, events = ([json.loads(line) for line in open(path)] for path in sys.argv[1:])
assert len(rows) == len(events) > 0
for column in rows[0]:
    assert len({type(row[column]) for row in rows} - {type(None)}) <= 1, column
for row, event in zip(rows, events):
    assert list(row) == list(rows[0])
    for column in "id", "event", "process", "thread", "host", "call", "function", "line":
        assert row[column] == event.get(column), (column, row, event)
    # Traces that are read together share a clock.
    assert abs((row["time"] or 0) - event.get("time", 0)) < 1e6, (row, event)
    assert json.loads(row["value"] or "null") == event.get("value"), (row, event)
