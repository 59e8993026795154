"""Checks that each request of requests.cpp is whole and in order, and counts them."""

import json
import sys
from collections import defaultdict

values, children, threads = defaultdict(list), defaultdict(int), defaultdict(set)
for event in map(json.loads, sys.stdin):
    assert event["event"] != "gap", event
    if event["function"] == "price" and event["event"] == "enter":
        children[event["caller"]] += 1
    elif event["function"] == "serve":
        threads[event["call"]].add(event["thread"])
        if event.get("path") in ("request", "total"):
            values[event["call"]].append(event["value"])
for call, (request, *totals) in values.items():
    assert totals == [0, request * 10, request * 20 + 1, request * 30 + 3], (request, totals)
    assert children[call] == 3, request
assert all(len(ran_on) > 1 for ran_on in threads.values())
print(len({request for request, *_ in values.values()}), "requests")
