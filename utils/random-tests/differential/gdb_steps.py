"""Run by gdb: steps through a Csmith program, and writes each step's changes to steps.json."""

import json
from collections.abc import Iterator
from pathlib import Path

import gdb  # type: ignore[import]

MAX_STEPS = 1000
# lstrace copies no more of an object than this.
MAX_VALUE_BYTES = 1024


def integers_in(path: str, value: gdb.Value) -> Iterator[tuple[str, int]]:
    """Leaves out pointers, what gdb cannot read, and unions, whose other members mean nothing."""
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_ARRAY:
        for index in range(kind.range()[1] + 1):
            yield from integers_in(f"{path}[{index}]", value[index])
    elif kind.code == gdb.TYPE_CODE_STRUCT:
        for field in kind.fields():
            if field.name:
                yield from integers_in(f"{path}.{field.name}", value[field])
    elif kind.code == gdb.TYPE_CODE_INT and not value.is_optimized_out:
        yield path, int(value)


def variables_of(frame: gdb.Frame) -> Iterator[gdb.Symbol]:
    block = frame.block()
    while not block.is_static:
        yield from (symbol for symbol in block if symbol.needs_frame)
        block = block.superblock


def return_addresses(frame: gdb.Frame) -> tuple[int, ...]:
    caller = frame.older()
    return (*return_addresses(caller), caller.pc()) if caller else ()


class Call:
    def __init__(self) -> None:
        # By name and line of declaration.
        self.variables: dict[tuple[str, int], dict[str, int]] = {}

    def changes(self, frame: gdb.Frame) -> dict[str, int]:
        """A local holds garbage when gdb can first read it, but a parameter does not."""
        changed: dict[str, int] = {}
        seen, self.variables = self.variables, {}
        for symbol in variables_of(frame):
            if symbol.type.sizeof > MAX_VALUE_BYTES:
                continue
            now = dict(integers_in(symbol.name, symbol.value(frame)))
            key = symbol.name, symbol.line
            before = ({} if symbol.is_argument else now) | seen.get(key, {})
            changed.update(now.items() - before.items())
            self.variables[key] = now
        return changed


def main() -> None:
    # With its debug info, gdb would step into libc.
    gdb.execute("set debug-file-directory")
    gdb.execute("skip -gfi /usr/include/csmith/*")
    gdb.execute("break func_1")
    gdb.execute("run > /dev/null")
    calls: dict[tuple[int, ...], Call] = {}
    steps = []
    for _ in range(MAX_STEPS):
        frame = gdb.newest_frame()
        if frame.name() == "main":
            break
        stack = return_addresses(frame)
        calls = {key: call for key, call in calls.items() if key == stack[:len(key)]}
        steps.append((frame.name(), calls.setdefault(stack, Call()).changes(frame)))
        gdb.execute("step")
    Path("steps.json").write_text(json.dumps(steps))


main()
