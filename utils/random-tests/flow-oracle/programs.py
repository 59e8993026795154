"""Random C++ programs, each with the steps that its result came from.

The oracle is this file's own model of memory: each scalar and each character holds the set of steps
behind it. A step is named by its line, and by how many steps that line has made before.
"""

import random
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple


class Step(NamedTuple):
    line: int
    turn: int
    # It is a source only with --conditions.
    is_condition: bool = False


Steps = frozenset[Step]
# An object's scalars, by their paths within it.
Value = dict[str, Steps]

OUTSIDE = Step(0, 0)
# As a turn: the line has written the value, so a change from elsewhere there may be a source.
CHANGE = -1

SMALL = [".a", ".b", ".c"]
PARTS = {
    "Small": SMALL,
    "Bytes": [".w", ".x", ".y", ".z"],
    "Pair": [".d", ".e", ".low", ".high"],
    "Big": [*(f".small{part}" for part in SMALL), ".f", *(f".cells[{i}]" for i in range(20))],
}
BIT_FIELDS = (".low", ".high")

PRELUDE = """#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>
struct Small { uint8_t a; uint16_t b; uint32_t c; };
struct Bytes { uint8_t w, x, y, z; };
struct Pair { uint64_t d; uint32_t e; unsigned low : 5, high : 11; };
struct Big { Small small; uint64_t f; uint32_t cells[20]; };
extern "C" void rewrite(void *bytes, size_t size);
extern "C" int zeros(void);
static uint32_t global;"""

# Compiled without lstrace. No comparison of bytes can tell what `rewrite` has done.
LIBRARY = """#include <fcntl.h>
#include <stddef.h>
void rewrite(volatile char *bytes, size_t size) { while (size--) bytes[size] = bytes[size]; }
int zeros(void) { static int file; return file ? file : (file = open("/dev/zero", O_RDONLY)); }
"""


class Unit:
    """A translation unit of several programs, which its `main` runs in turn."""

    def __init__(self) -> None:
        self.lines = PRELUDE.splitlines()
        self.runs: Counter[int] = Counter()
        # By function and variable.
        self.expected: dict[tuple[str, str], Steps] = {}
        self.helpers: dict[str, list[int]] = {}
        self.helper("mix", "static uint32_t mix(", "uint16_t left,", "uint64_t unused,",
                    "uint32_t right) {", "return left * 3 + right; }")
        self.helper("put", "static void put(", "uint32_t *target,", "uint32_t value) {",
                    "*target = value; }")
        self.helper("poke", "static void poke(", "uint8_t *target,", "uint8_t value) {",
                    "*target = value; }")
        self.helper("fail", "static void fail(", "uint32_t code) {", "throw code; }")
        for kind in PARTS:
            self.helper(kind, f"static {kind} relay(", f"{kind} given) {{", "return given; }")

    def helper(self, name: str, *lines: str) -> None:
        self.helpers[name] = [self.add(line) for line in lines]

    def add(self, line: str) -> int:
        self.lines.append(line)
        return len(self.lines)

    def step(self, line: int, value: Value) -> Value:
        """The value after a step on that line has stored or returned it."""
        made = Step(line, self.runs[line])
        self.runs[line] += 1
        return {part: steps | {made} for part, steps in value.items()}

    def source(self) -> str:
        calls = "".join(f"{name}(); " for name in dict(self.expected.keys()))
        return "\n".join([*self.lines, f"int main() {{ {calls}}}", ""])


class Program:
    def __init__(self, unit: Unit, seed: int) -> None:
        self.unit = unit
        self.random = random.Random(seed)
        self.memory: dict[str, Steps] = {}
        self.objects: dict[str, list[str]] = {kind: [] for kind in PARTS}
        self.length = 0
        self.recent: list[str] = []
        self.name = f"program{seed}"

    def generate(self) -> None:
        self.unit.add(f"static void {self.name}() {{")
        self.declare()
        for result in ("first", "second", "third", "fourth"):
            for _ in range(10):
                self.random.choice(self.actions())()
            text, steps = self.expression(4)
            line = self.unit.add(f"uint64_t {result} = {text};")
            self.unit.expected[self.name, result] = self.unit.step(line, {"": steps})[""]
        self.unit.add("free(block); }")

    def actions(self) -> list[Callable[[], None]]:
        return [
            *[self.compute] * 4, *[self.copy] * 2, self.relay, self.call, self.put, self.poke,
            self.loop, self.branch, self.push, self.reorder, self.move_bytes, self.on_thread,
            self.throw, self.overwrite, self.reallocate, self.update_atomic,
        ]

    def written_here(self, steps: Steps) -> Steps:
        return steps | {Step(len(self.unit.lines), CHANGE)}

    def declare(self) -> None:
        for name, kind in (("byte", "uint8_t"), ("half", "uint16_t"), ("word", "uint32_t"),
                           ("wide", "uint64_t")):
            self.store(f"{kind} {name}", "1", {"": frozenset()})
        self.store("global", "2", {"": frozenset()})
        self.unit.add("std::unique_ptr<Big> owned(new Big()); std::map<int, Pair> table; "
                      "std::vector<Small> rows;")
        self.unit.add("uint32_t *block = (uint32_t *)malloc(16);")
        self.unit.add("std::atomic<uint32_t> hits;")
        line = self.unit.add("hits = 0;")
        self.hits = self.unit.step(line, {"": frozenset()})[""]
        for index in range(4):
            self.store(f"block[{index}]", "3", {"": frozenset()})
        for kind, name in (("Small", "Small small"), ("Small", "Small other"),
                           ("Pair", "Pair pair"), ("Big", "Big big"), ("Big", "(*owned)"),
                           ("Pair", "table[7]"), ("Pair", "table[2]"), ("Bytes", "Bytes bytes"),
                           ("Bytes", "Bytes flags")):
            zeros = "{}" if " " in name else f"{kind}()"
            self.store(name, zeros, dict.fromkeys(PARTS[kind], frozenset()))
            self.objects[kind].append(name.split()[-1])
        self.objects["Small"] += ["big.small", "(*owned).small"]

    def store(self, target: str, text: str, value: Value, around: str = "{}") -> Value:
        stored = self.unit.step(self.unit.add(around.format(f"{target} = {text};")), value)
        self.write(target.split()[-1], stored)
        return stored

    def write(self, target: str, value: Value) -> None:
        for part, steps in value.items():
            self.memory[target + part] = self.written_here(steps)
        self.recent = [*self.recent[-5:], target + self.random.choice(list(value))]

    def read(self, name: str, kind: str) -> Value:
        return {part: self.memory[name + part] for part in PARTS[kind]}

    def scalar(self, allowed: Callable[[str], bool] = lambda _: True) -> str:
        """Often one that was just written, so that chains grow long."""
        recent = [name for name in self.recent if allowed(name)]
        if recent and self.random.random() < 0.6:
            return self.random.choice(recent)
        return self.random.choice([name for name in self.memory if allowed(name)])

    def expression(self, most: int = 2) -> tuple[str, Steps]:
        names = [self.scalar() for _ in range(self.random.randint(1, most))]
        text = self.random.choice([" + ", " ^ ", " | "]).join(names)
        return text, frozenset().union(*(self.memory[name] for name in names))

    def compute(self, around: str = "{}") -> None:
        text, steps = ("9", frozenset[Step]()) if self.random.random() < 0.2 else self.expression()
        self.store(self.scalar(), text, {"": steps}, around)

    def on_thread(self) -> None:
        self.compute("std::thread([&] {{ {} }}).join();")

    def test(self, line: int, read: Steps) -> Steps:
        """The conditions of what a test on that line governs."""
        steps = self.unit.step(line, {"": read})[""]
        return frozenset(step._replace(is_condition=True) for step in steps)

    def branch(self) -> None:
        tested, holds = self.scalar(), self.random.random() < 0.5
        line = self.unit.add(f"if (({tested} | 1) {'!=' if holds else '=='} 0)")
        conditions = self.test(line, self.memory[tested])
        for way in (True, False):
            target, (text, steps) = self.scalar(), self.expression()
            if way == holds:
                self.store(target, text, {"": steps | conditions})
            else:
                self.unit.add(f"{target} = {text};")
            if way:
                self.unit.add("else")

    def loop(self) -> None:
        target, added = self.scalar(), self.scalar()
        head = self.unit.add("for (int turn = 0; turn < 3; ++turn)")
        line = self.unit.add(f"{target} += {added};")
        conditions: Steps = frozenset()
        for _ in range(3):
            conditions = self.test(head, self.unit.step(head, {"": conditions})[""])
            steps = self.memory[target] | self.memory[added] | conditions
            self.write(target, self.unit.step(line, {"": steps}))

    def two_objects(self) -> tuple[str, str, str]:
        kind = self.random.choice(list(PARTS))
        target, source = self.random.sample(self.objects[kind], 2)
        return kind, target, source

    def copy(self) -> None:
        kind, target, source = self.two_objects()
        self.store(target, source, self.read(source, kind))

    def relay(self) -> None:
        kind, target, source = self.two_objects()
        _, given, returned = self.unit.helpers[kind]
        value = self.unit.step(returned, self.unit.step(given, self.read(source, kind)))
        self.store(target, f"relay({source})", value)

    def call(self) -> None:
        _, *parameters, returned = self.unit.helpers["mix"]
        arguments = [self.expression() for _ in parameters]
        left, _, right = (self.unit.step(line, {"": steps})[""]
                          for line, (_, steps) in zip(parameters, arguments))
        value = self.unit.step(returned, {"": left | right})
        self.store(self.scalar(), f"mix({', '.join(text for text, _ in arguments)})", value)

    def put(self) -> None:
        self.write_through("put", ("word", ".c", ".e", "]"))

    def poke(self) -> None:
        self.write_through("poke", ("byte", ".a", *PARTS["Bytes"]))

    def write_through(self, helper: str, endings: tuple[str, ...]) -> None:
        _, pointer, parameter, stored = self.unit.helpers[helper]
        target = self.scalar(lambda name: name.endswith(endings))
        text, steps = self.expression()
        self.unit.add(f"{helper}(&{target}, {text});")
        self.unit.step(pointer, {})
        self.write(target, self.unit.step(stored, self.unit.step(parameter, {"": steps})))

    def throw(self) -> None:
        text, steps = self.expression()
        self.unit.add(f"try {{ fail({text}); }}")
        thrown = self.unit.step(self.unit.helpers["fail"][1], {"": steps})
        caught = self.unit.step(self.unit.add("catch (uint32_t caught) {"), thrown)
        self.store(self.scalar(), "caught", caught, "{} }}")

    def push(self) -> None:
        source = self.random.choice(self.objects["Small"])
        self.unit.add(f"rows.push_back({source});")
        self.write(f"rows[{self.length}]", self.read(source, "Small"))
        self.objects["Small"].append(f"rows[{self.length}]")
        self.length += 1

    def reorder(self) -> None:
        self.unit.add("std::reverse(rows.begin(), rows.end());")
        rows = [self.read(f"rows[{index}]", "Small") for index in range(self.length)]
        for index, row in enumerate(reversed(rows)):
            self.write(f"rows[{index}]", row)

    def move_bytes(self) -> None:
        to, start = self.random.sample(range(16), 2)
        self.unit.add(f"std::copy_n(big.cells + {start}, 4, owned->cells + {to});")
        for index in range(4):
            moved = self.memory[f"big.cells[{start + index}]"]
            self.write(f"(*owned).cells[{to + index}]", {"": moved})

    def reallocate(self) -> None:
        self.unit.add(f"block = (uint32_t *)realloc(block, {self.random.choice([16, 900, 9000])});")

    def overwrite(self) -> None:
        if self.random.random() < 0.5:
            # An unknown function may write on past an element, so it is handed none.
            target = self.scalar(lambda name: not name.endswith((*BIT_FIELDS, "]")))
            self.unit.add(f"rewrite(&{target}, sizeof {target});")
        else:
            target = self.scalar(lambda name: not name.endswith(BIT_FIELDS))
            self.unit.add(f"read(zeros(), &{target}, sizeof {target});")
        self.write(target, {"": frozenset({OUTSIDE})})

    def update_atomic(self) -> None:
        text, steps = self.expression()
        line = self.unit.add(f"hits.fetch_add({text});")
        self.hits = self.unit.step(line, {"": self.hits | steps})[""]
        self.store(self.scalar(), "hits.load()", {"": self.hits})
