"""check_code_map.py LSTRACE BINARY: compares `lstrace code` with nm and llvm-symbolizer.

Each code symbol must be listed once, with its address and size, under the function that the debug
info gives for its address. Prints the number of parts of each kind.
"""

import json
import re
import subprocess
import sys
from collections import Counter


def output(*command: str, given: str = "") -> list[str]:
    done = subprocess.run(command, input=given, check=True, text=True, stdout=subprocess.PIPE)
    return done.stdout.splitlines()


def signatures(names: list[str]) -> list[str]:
    """Without clone suffixes, and with a thunk named as its target."""
    bare = "\n".join(re.sub(r"(?<!^)\..*", "", name) for name in names)
    return [re.sub(r".*thunk to ", "", line) for line in output("llvm-cxxfilt", given=bare)]


def main(lstrace: str, binary: str) -> None:
    parts = [
        {**part, "owner": function["signature"]}
        for function in map(json.loads, output(lstrace, "code", "--json", binary))
        for part in function["parts"]
        if part["size"]
    ]
    listed = Counter((part["symbol"], part["address"], part["size"]) for part in parts)
    rows = [line.split("|") for line in output("nm", "--format=sysv", binary) if "|" in line]
    symbols = Counter(
        (name.strip(), int(address, 16), int(size, 16))
        for name, address, _, _, size, _, section in rows
        if section.startswith(".text") and size.strip()
    )
    if listed != symbols:
        sys.exit(f"missing: {symbols - listed}\nextra: {listed - symbols}")

    addresses = "\n".join(hex(part["address"]) for part in parts)
    symbolizer = ("llvm-symbolizer", "--no-demangle", "--output-style=JSON", "-e", binary)
    frames = [json.loads(line)["Symbol"][-1] for line in output(*symbolizer, given=addresses)]
    expected = signatures([frame["FunctionName"] for frame in frames])
    for part, owner in zip(parts, expected, strict=True):
        if part["owner"] != owner and not part["symbol"].startswith("_GLOBAL__sub_I_"):
            sys.exit(f"{part['symbol']} is under {part['owner']}, and belongs to {owner}")
    for kind, count in sorted(Counter(part["kind"] for part in parts).items()):
        print(kind, count)


if __name__ == "__main__":
    main(*sys.argv[1:])
