"""round_trip.py SEED program|events: a random C program, and the events that it must give."""

import json
import random
import sys

chance = random.Random(int(sys.argv[1]))
WIDTHS = {"signed char": 8, "short": 16, "int": 32, "long": 64}
lines, events = [], []


def number(kind):
    limit = 2 ** (WIDTHS[kind] - 1)
    return chance.choice([-limit + 1, -1, 0, limit - 1, chance.randrange(-limit + 1, limit)])


def spelt(value):
    """A constant goes in the table, and a hidden value in the record."""
    return chance.choice([f"{value}L", f"hide({value}L)"])


def define(name, callees):
    """Returns the function's arguments, and its events."""
    kinds = [chance.choice(list(WIDTHS)) for _ in range(chance.randrange(7))]
    values = [number(kind) for kind in kinds]
    made = [["enter", name, None, None]]
    made += [["store", name, f"p{index}", value] for index, value in enumerate(values)]
    body = []
    for index in range(chance.randrange(1, 12)):
        kind, choice = chance.choice(list(WIDTHS)), chance.random()
        if choice < 0.25 and callees:
            callee, arguments, inner = chance.choice(callees)
            times = chance.randrange(1, 3)
            body += [f"{callee}({', '.join(map(spelt, arguments))});"] * times
            made += inner * times
        elif choice < 0.45:
            items = [number("long") for _ in range(chance.choice([1, 3, 5, 70, 128]))]
            at = chance.randrange(len(items))
            body += [f"long v{index}[] = {{{', '.join(f'{item}L' for item in items)}}};"]
            body += [f"v{index}[hide({at})] = 5;"]
            made += [["store", name, f"v{index}", items], ["store", name, f"v{index}[{at}]", 5]]
        else:
            value = number(kind)
            body += [f"{kind} v{index} = {spelt(value)};"]
            made += [["store", name, f"v{index}", value]]
    result = number("long")
    parameters = ", ".join(f"{kind} p{index}" for index, kind in enumerate(kinds)) or "void"
    inlining = chance.choice(["", "__attribute__((noinline))"])
    lines.append(f"LSTRACE {inlining} static long {name}({parameters}) {{")
    lines.extend([*body, f"return {spelt(result)};", "}"])
    return values, [*made, ["return", name, None, result]]


lines.append("#include <lstrace/lstrace.h>")
lines.append('static long hide(long Value) { __asm__("" : "+r"(Value)); return Value; }')
functions = []
for count in range(40):
    small = [function for function in functions if len(function[2]) < 200]
    functions.append((f"f{count}", *define(f"f{count}", small)))
lines.append("int main(void) {")
for function, arguments, made in functions:
    lines.append(f"{function}({', '.join(map(spelt, arguments))});")
    events += made
lines.append("}")

if sys.argv[2] == "program":
    print("\n".join(lines))
else:
    fields = ("event", "function", "path", "value")
    shown = [[event.get(field) for field in fields] for event in map(json.loads, sys.stdin)]
    for position, (got, wanted) in enumerate(zip(shown, events)):
        assert got == wanted, (position, got, wanted)
    assert len(shown) == len(events), (len(shown), len(events))
