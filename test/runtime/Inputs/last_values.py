"""Writes a random program whose calls outlast the ring, or checks its stack by its output."""

import json
import random
import sys

seed, job = int(sys.argv[1]), sys.argv[2]
NAMES = [f"v{number}" for number in range(6)]
DEPTH = 3


def statement(rng, level):
    name, now = rng.choice(NAMES), f"(int)Round + {rng.randrange(1, 100)}"
    return rng.choice(
        [
            f"{name} = {now};",
            f"{name} = leaf({now});",
            f"{name} = inlined({now});",
            f"set(Round % 2 ? &{name} : &{rng.choice(NAMES)}, {now});",
            f"if (Rounds > 9) level{level}(3);",
            f"{name} = {now}; if (Rounds > 9) branch({rng.randrange(5, 13)}); ++{name};",
            f"for (int Step = 0; Step < {rng.choice([3, 500, 20000])} && Rounds > 9; ++Step) "
            f"{name} += Step & 3;",
        ]
    )


def program(rng):
    print("#include <signal.h>\n#include <stdio.h>")
    print("__attribute__((noinline)) static int leaf(int N) { return N + 1; }")
    print("__attribute__((noinline)) static void set(int *To, int N) { *To = N; }")
    print("static int inlined(int N) { return leaf(N) + 1; }")
    print("static int branch(int N) { return N < 1 ? leaf(N) : branch(N - 1) ^ branch(N - 2); }")
    print("static void spin(void) { for (int N = 0; N < 500000; ++N) leaf(N); raise(SIGKILL); }")
    for level in range(DEPTH):
        print(f"__attribute__((noinline)) static void level{level}(long Rounds) {{")
        print("int", ", ".join(f"{name} = {rng.randrange(9)}" for name in NAMES), ";")
        print("for (long Round = 0; Round < Rounds; ++Round) {")
        if rng.random() < 0.5:
            print("leaf(Round);")
        for _ in range(8):
            period = rng.choice([997, 5003, 30011])
            phase = rng.choice([1, rng.randrange(period)])
            print(f"if (Round % {period} == {phase}) {{", statement(rng, level), "}")
        print("}\nif (Rounds <= 9) return;")
        print(f'dprintf(1, "level{level}{" %d" * len(NAMES)}\\n", {", ".join(NAMES)});')
        print(f"level{level - 1}(Rounds);" if level else "spin();", "}")
    print(f"int main(void) {{ level{DEPTH - 1}(50000); }}")


def frames(node):
    if isinstance(node, dict) and "variables" in node:
        yield node["function"], node["variables"]
    elif isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from frames(child)


def check():
    shown = dict(frames([json.loads(line) for line in sys.stdin]))
    printed = [line.split() for line in open("printed")]
    assert len(printed) == DEPTH, printed
    for function, *values in printed:
        found = [shown[function].get(name) for name in NAMES]
        assert found == list(map(int, values)), (seed, function, found, values)


program(random.Random(seed)) if job == "program" else check()
