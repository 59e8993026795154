"""Makes random C++ programs that write to members, containers and smart pointers.

Each statement is on a line of its own, and is followed there by a report of its target.
"""

from dataclasses import dataclass, field
from random import Random

NUMBERS = ["int", "long", "short", "double"]
SEQUENCES = ["std::vector", "std::deque", "std::list", "std::array"]
TABLES = ["std::map", "std::unordered_map"]
POINTERS = ["std::unique_ptr", "std::shared_ptr", "std::optional", "*"]
STRING = "std::string"
ATOMIC = "std::atomic<int>"
STATEMENTS = 8
CLASSES = 4


@dataclass(frozen=True)
class Type:
    kind: str
    element: "Type | None" = None
    key: str = ""
    members: tuple["Type", ...] = ()

    def __str__(self) -> str:
        if self.element is None:
            return self.kind
        if self.kind == "*":
            return f"{self.element} *"
        count = ", 3" if self.kind == "std::array" else ""
        return f"{self.kind}<{self.key and self.key + ', '}{self.element}{count}>"


@dataclass(frozen=True)
class Target:
    """An expression, and the path that lstrace should give it."""

    code: str
    path: str
    type: Type
    is_local: bool = False


def then(text: str, step: str) -> str:
    """Adds a member, a call or a subscript, as one would write it."""
    if not text.startswith("*"):
        return text + step
    inner = f"({text[1:]})" if text.startswith("**") else text[1:]
    return f"{inner}->{step[1:]}" if step.startswith(".") else f"({text}){step}"


@dataclass
class Expected:
    program: int
    path: str
    is_local: bool


@dataclass
class Unit:
    """One source file, with many programs."""

    random: Random
    lines: list[str] = field(default_factory=lambda: ['#include "heap_support.h"'])
    by_line: dict[int, Expected] = field(default_factory=dict)
    structs: int = 0

    def make_type(self, depth: int) -> Type:
        choose = self.random.choice
        if depth == 0:
            return Type(choose([*NUMBERS, STRING]))
        kind = choose([*SEQUENCES, *TABLES, *POINTERS, "struct", "struct"])
        if kind == "struct":
            return self.make_struct([self.make_type(choose([0, depth - 1])) for _ in range(2)])
        element = self.make_type(choose([0, depth - 1, depth - 1]))
        return Type(kind, element, choose(["int", STRING]) if kind in TABLES else "")

    def make_struct(self, members: list[Type]) -> Type:
        self.structs += 1
        fields = "".join(f"{member} m{index}{{}}; " for index, member in enumerate(members))
        visits = "".join(f'Visit("m{index}", m{index}); ' for index in range(len(members)))
        self.lines.append(
            f"struct S{self.structs} {{ {fields}void forEach(auto Visit) {{ {visits}}}"
            " template <int> void run(int one); };"
        )
        return Type(f"S{self.structs}", members=tuple(members))

    def step_into(self, outer: Target) -> Target:
        def step(code: str, path: str, inner: Type, stays: bool = False) -> Target:
            is_local = outer.is_local and stays
            return Target(then(outer.code, code), then(outer.path, path), inner, is_local)

        choose, number = self.random.choice, self.random.randrange(3)
        kind, element = outer.type.kind, outer.type.element
        if element is None:
            index = self.random.randrange(len(outer.type.members))
            return step(f".m{index}", f".m{index}", outer.type.members[index], stays=True)
        if kind in POINTERS:
            return Target(f"*{outer.code}", f"*{outer.path}", element)
        index_code = choose([str(number), f"one * {number}"])
        if kind in TABLES:
            key = f'"key{number}"' if outer.type.key == STRING else str(number)
            code = key if outer.type.key == STRING else index_code
            if self.random.randrange(4) == 0:
                return step(f".find({code})->second", ".find()->second", element)
            return step(choose([f"[{code}]", f".at({code})"]), f"[{key}]", element)
        if kind != "std::list" and self.random.randrange(3):
            code = choose([f"[{index_code}]", f".at({index_code})"])
            return step(code, f"[{number}]", element, stays=kind == "std::array")
        end = choose([".front()", ".back()", ".begin()"])
        found = step(end, end, element)
        return Target(f"*{found.code}", f"*{found.path}", element) if end == ".begin()" else found

    def make_write(self, target: Target, fresh: int) -> str:
        """`fresh` is a number that no value holds yet."""
        code, kind, element = target.code, target.type.kind, target.type.element
        if kind == ATOMIC:
            calls = [f".store({fresh})", f".fetch_add({fresh})", f".exchange({fresh})"]
            options = [f"++{code}", f"{code}--", f"{code} |= 4", *(code + call for call in calls)]
        elif kind in NUMBERS:
            options = [f"{code} = {fresh}", f"{code} -= {fresh}", f"++{code}", f"({code})--"]
        elif kind == STRING:
            text = f'"{"long " * self.random.choice([0, 9])}{fresh}"'
            options = [f"{code} = {text}", f"{code} += {text}", then(code, f".append({text})")]
        else:
            options = [f"{code} = made<{target.type}>()"]
        if kind in SEQUENCES and kind != "std::array":
            options.append(then(code, f".push_back(made<{element}>())"))
            options.append(then(code, f".insert({then(code, '.end()')}, made<{element}>())"))
        if kind in ("std::vector", "std::deque") and element and element.kind in NUMBERS:
            options.append(f"std::fill({then(code, '.begin()')}, {then(code, '.end()')}, {fresh})")
        if kind in TABLES:
            key = f"keyOf<{target.type.key}>({fresh})"
            options.append(then(code, f".emplace({key}, made<{element}>())"))
        return self.random.choice(options)

    def add_program(self, number: int, state: Type) -> str:
        """Returns the code that runs it."""
        name = self.random.choice(["*this", "given", "*pointer", f"global{number}", "local"])
        start = f"{state} state; fill(state);"
        if name == "*this":
            self.lines.append(f"template <> LSTRACE void {state}::run<{number}>(int one) {{")
            call = f"state.run<{number}>(1);"
        else:
            self.lines.append(f"{state} global{number};" if name.startswith("global") else "")
            self.lines.append(
                f"LSTRACE void run{number}({state} &given, {state} *pointer, int one) {{"
            )
            if name == "local":
                self.lines.append(f"{state} local; fill(local);")
            elif name.startswith("global"):
                start += f" fill({name});"
            call = f"run{number}(state, &state, 1);"
        for statement in range(STATEMENTS):
            target = self.step_into(Target(name, name, state, is_local=name == "local"))
            while (target.type.element or target.type.members) and self.random.randrange(5):
                target = self.step_into(target)
            write = self.make_write(target, 1000 * (statement + 1) + self.random.randrange(1000))
            self.lines.append(f"{write}; report(__LINE__, {target.code});")
            self.by_line[len(self.lines)] = Expected(number, target.path, target.is_local)
        self.lines.append("}")
        return f"[]() __attribute__((noinline)) {{ {start} {call} }}();"


def make_unit(seed: int, programs: int) -> Unit:
    unit = Unit(Random(seed))
    states = [
        unit.make_struct([*(unit.make_type(depth) for depth in (0, 1, 2, 3)), Type(ATOMIC)])
        for _ in range(CLASSES)
    ]
    calls = [unit.add_program(number, unit.random.choice(states)) for number in range(programs)]
    unit.lines += ["int main() {", *calls, "}", ""]
    return unit
