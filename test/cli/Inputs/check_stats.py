"""check_stats.py LSTRACE TRACE...: `stats` counts just the events that `show` prints."""

import json
import subprocess
import sys
from collections import Counter

for trace in sys.argv[2:]:
    stats = json.loads(subprocess.check_output([sys.argv[1], "stats", "--json", trace]))
    shown = subprocess.check_output([sys.argv[1], "show", "--json", trace]).splitlines()
    events = [json.loads(line) for line in shown]
    calls = {(each["call"], each["function"]) for each in events if "call" in each}
    assert stats["events"] == len(events) > 10_000
    assert stats["gaps"] == sum(each["event"] == "gap" for each in events)
    assert {each["function"]: each["events"] for each in stats["functions"]} == Counter(
        each["function"] for each in events if "function" in each
    )
    assert {each["function"]: each["calls"] for each in stats["functions"]} == Counter(
        function for _, function in calls
    )
