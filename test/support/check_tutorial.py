"""Runs the commands in a page's `console` blocks, and checks that they print what it shows.

A line of `...` stands for any lines. What differs from run to run is not compared.
"""

import re
import subprocess
import sys
from pathlib import Path

MAX_LINES = 150
VARYING = re.compile(
    r"0x[0-9a-f]+|(?i:process|thread|instance|call) \d+|(?<=resume) after .*|(?<=--at) \S+"
)


def steady(text: str) -> str:
    return VARYING.sub("*", text)


def pattern_of(shown: str) -> str:
    lines = steady(shown).splitlines()
    return "".join(r"(.*\n)*?" if line == "..." else re.escape(f"{line}\n") for line in lines)


def main() -> None:
    blocks = re.findall(r"```console\n(.*?)```", Path(sys.argv[1]).read_text(), re.DOTALL)
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE)
    assert steps, "the page has no commands"
    for command, shown in steps:
        printed = subprocess.run(command, shell=True, stdout=subprocess.PIPE, text=True).stdout
        if not re.fullmatch(pattern_of(shown), steady(printed)) or printed.count("\n") >= MAX_LINES:
            sys.exit(f"$ {command}\n{printed}")


if __name__ == "__main__":
    main()
