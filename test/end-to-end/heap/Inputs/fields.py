"""Prints some fields of each event on standard input, in a fixed order."""

import json
import sys

FIELDS = ["line", "call_line", "this", "path", "address", "type", "what"]

for line in sys.stdin:
    event = json.loads(line)
    if event["event"] == "store":
        del event["type"]
    shown = (f"{name}={event[name]}" for name in FIELDS if name in event)
    print(event["event"], event["function"], *shown)
