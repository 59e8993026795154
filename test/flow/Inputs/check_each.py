"""Asks `lstrace why` about `result` in each function `uses_*` of a trace (model-labelled).

Each answer must have the store to `wanted`, and neither that to `decoy` nor a trail that ends
outside. Usage: check_each.py LSTRACE TRACE. Prints how many functions it checked.
"""

import json
import subprocess
import sys

lstrace, trace = sys.argv[1:]


def ask(command, *arguments):
    answer = subprocess.check_output([lstrace, command, "--json", trace, *arguments], text=True)
    return [json.loads(line) for line in answer.splitlines()]


events = ask("show")
names = [each["function"] for each in events if each.get("path") == "result"]
for name in names:
    steps = ask("why", name, "result")
    paths = {step.get("path") for step in steps}
    origins = {step.get("origin") for step in steps} - {None, "constant"}
    if "wanted" not in paths or "decoy" in paths or origins:
        sys.exit(f"{name}: the sources are {paths}, with the origins {origins}")
print(len(names), "functions")
