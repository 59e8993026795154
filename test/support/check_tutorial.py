"""Runs the commands in a page's `console` blocks, and checks that they print what it shows.

All of a page's commands run in one shell, in the current folder. A line of `...` stands for any
lines. What differs from run to run is not compared, and neither is standard error.
"""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

MAX_LINES = 150
BAD_USAGE, NOT_FOUND = 2, 127
VARYING = re.compile(
    r"0x[0-9a-f]+|(?i:process|thread|instance|call) \d+|(?<=resume) after .*|(?<=--at) \S+"
    r"|^\d+(?=: \d+ switchable)",
    re.MULTILINE,
)


def steady(text: str) -> str:
    return VARYING.sub("*", text)


def pattern_of(shown: str) -> str:
    lines = steady(shown).splitlines()
    return "".join(r"(.*\n)*?" if line == "..." else re.escape(f"{line}\n") for line in lines)


def run_in_one_shell(commands: list[str]) -> list[tuple[str, int]]:
    """Returns what each command printed, and its exit status."""
    script = "".join(f"{command}\nprintf '\\0%d\\0' $?\n" for command in commands)
    with tempfile.TemporaryFile("w+") as output:
        shell = subprocess.Popen(["bash", "-c", script], stdout=output, start_new_session=True)
        shell.wait()
        # A command may have left a server running.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
        output.seek(0)
        fields = output.read().split("\0")
    return [(printed, int(status)) for printed, status in zip(fields[::2], fields[1::2])]


def main() -> None:
    blocks = re.findall(r"```console\n(.*?)```", Path(sys.argv[1]).read_text(), re.DOTALL)
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE)
    assert steps, "the page has no commands"
    results = run_in_one_shell([command for command, _ in steps])
    for (command, shown), (printed, status) in zip(steps, results, strict=True):
        if (
            status in (BAD_USAGE, NOT_FOUND)
            or not re.fullmatch(pattern_of(shown), steady(printed))
            or printed.count("\n") >= MAX_LINES
        ):
            sys.exit(f"$ {command}\n{printed}(exit status {status})")


if __name__ == "__main__":
    main()
