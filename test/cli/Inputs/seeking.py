"""seeking.py LSTRACE TRACE: queries that seek give what a whole reading does."""

import json
import random
import re
import subprocess
import sys

lstrace, trace = sys.argv[1:]


def ask(command, *arguments):
    text = subprocess.check_output([lstrace, command, "--json", trace, *arguments], text=True)
    return [json.loads(line) for line in text.splitlines()]


def open_calls(events):
    """The last values of each open call's numbers and of its array's elements."""
    calls, callers = {}, {}
    for event in events:
        if event["event"] == "enter":
            calls.setdefault(event["call"], {})
            callers[event["call"]] = event.get("caller")
        elif event["event"] in ("return", "unwind"):
            del calls[event["call"]]
        elif event["event"] == "store" and not event.get("global"):
            values = calls[event["call"]]
            if element := re.fullmatch(r"slots\[(\d)\]", event["path"]):
                values["slots"][int(element[1])] = event["value"]
            elif event["path"] == "slots":
                values["slots"] = list(event["value"])
            elif event["type"] == "int" and event["path"].isidentifier():
                values[event["path"]] = event["value"]
            # There, `total` refers to its caller's `sum`.
            if event["function"] == "bump" and event["path"] == "total":
                calls[callers[event["call"]]]["sum"] = event["value"]
    return calls


def check_stack(frames, events):
    got = {f["call"]: f["variables"] for f in frames if f["state"] in ("open", "suspended")}
    wanted = open_calls(events)
    assert got.keys() == wanted.keys(), (got, wanted)
    for call, values in wanted.items():
        assert {name: got[call].get(name) for name in values} == values, (got[call], values)


whole = ask("show")
assert len({event["id"] for event in whole}) == len(whole)
assert len({event["id"].split(".")[0] for event in whole}) > 30, "too few chunks"
entries = [event["call"] for event in whole if event["event"] == "enter"]
assert sorted(entries) == list(range(1, len(entries) + 1))

for count in (1, 50, 3000):
    assert ask("show", f"--last={count}") == whole[-count:], count
thread = whole[0]["thread"]
on_thread = [event for event in whole if event["thread"] == thread]
assert ask("show", "--last=70", f"--thread={thread}") == on_thread[-70:]

for function, path in (("serve", "caught"), ("descend", "sum"), ("count", "reached")):
    wanted = [e for e in whole if e.get("function") == function and e.get("path") == path]
    got = ask("history", function, path)
    assert wanted and len(got) == len(wanted), path
    assert all(event.items() <= entry.items() for event, entry in zip(wanted, got)), path

check_stack(ask("stack"), whole)
random.seed(1)
stores = [index for index, event in enumerate(whole) if event["event"] == "store"]
for index in random.sample(stores, 15):
    check_stack(ask("stack", f"--at={whole[index]['id']}"), whole[:index + 1])

for ending in random.sample([event for event in whole if event["event"] == "return"], 5):
    frame = ask("stack", f"--call={ending['call']}")[0]
    wanted = open_calls(whole[:whole.index(ending)])[ending["call"]]
    assert frame["call"] == ending["call"] and wanted.items() <= frame["variables"].items()
    own = ask("show", f"--call={ending['call']}", "--depth=0")
    assert own == [event for event in whole if event["call"] == ending["call"]]
