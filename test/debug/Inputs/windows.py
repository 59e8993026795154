"""Steps over many more events than the debugger holds at once, and checks each stop's values."""

import sys

from debug_client import DebugClient

lstrace, trace = sys.argv[1:]
ROUNDS, STEPPED, SUM_LINE = 6000, 500, 22
client = DebugClient(lstrace)
source = client.launch(trace)["source"]


def walk(command, rounds):
    for expected in rounds:
        while (frame := client.go(command))["line"] != SUM_LINE:
            pass
        total = (expected - 1) * expected * (2 * expected - 1) // 6
        values = {"round": expected, "squared": expected**2, "sum": total}
        values["tally"] = f"{{odd={expected // 2}, even={(expected + 1) // 2}}}"
        assert client.locals(frame) == {"unused": "null"} | {k: str(v) for k, v in values.items()}


def break_at_sum(condition):
    client.ask("setBreakpoints", source=source, breakpoints=[{"line": SUM_LINE, **condition}])


break_at_sum({"condition": "round == 4000"})
client.go("reverseContinue")
thread = client.stopped["threadId"]
walk("stepBack", range(3999, 4000 - STEPPED, -1))
walk("stepIn", range(4002 - STEPPED, 4100))
assert client.stopped["threadId"] == thread

# Each hit comes once, in either direction, though there are more than one search keeps.
break_at_sum({"condition": "round % 4 == 0"})
client.go("restart")
for command in ("reverseContinue", "continue"):
    hits = 0
    while client.go(command) and client.stopped["reason"] == "breakpoint":
        hits += 1
    assert hits == ROUNDS // 2, hits
client.close()
