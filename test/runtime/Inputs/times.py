"""Checks the times of clock.c's calls, in the JSON on standard input."""

import json
import sys

REST = 15_000_000

entered, pings, latest = {}, [], 0
for event in map(json.loads, sys.stdin):
    if event["event"] not in ("enter", "return"):
        continue
    name, time = event["function"], event["time"]
    if event["event"] == "enter":
        entered[event["call"]] = time
        if name == "lateCallback" and time - latest >= REST:
            print(name, "follows a rest")
    elif name == "ping":
        pings.append((time, event["value"]))
    elif name.startswith("slow") and time - entered[event["call"]] >= REST:
        print(name, "lasts")
    latest = time
if [number for _, number in sorted(pings)] == list(range(len(pings))):
    print(len(pings), "pings are in order")
