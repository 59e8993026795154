"""check_options.py LSTRACE DOCS: the manual names each command and option that the help lists."""

import re
import subprocess
import sys
from pathlib import Path


def listed(pattern, *command):
    printed = subprocess.check_output([sys.argv[1], *command, "--help"], text=True)
    return re.findall(pattern, printed.split("Generic Options")[0], re.MULTILINE)


docs = Path(sys.argv[2])
manual = "".join(page.read_text() for page in docs.glob("[gr]*/*.md"))
commands = listed(r"^  ([a-z][a-z-]*) +- ")
assert commands
table = (docs / "reference/commands.md").read_text()
missing = [name for name in commands if not re.search(rf"`{name}[ `]", table)]
for name in commands:
    options = listed(r"^  (--?[a-z][a-z-]*)", name)
    missing += [f"{name} {each}" for each in options if not re.search(rf"{each}(?![\w-])", manual)]
sys.exit("\n".join(missing) or None)
