"""Checks the JSON steps on standard input against the marks in a source file.

The first ten of the file's lines in the answer must hold each line that ends in `// cause`, and
the answer must hold no line that ends in `// decoy`.
"""

import json
import sys
from pathlib import Path

NEAR_THE_TOP = 10


def marked(source: Path, mark: str) -> set[int]:
    lines = source.read_text().splitlines()
    return {number for number, line in enumerate(lines, 1) if line.endswith(f"// {mark}")}


def main() -> None:
    source = Path(sys.argv[1])
    steps = [json.loads(line) for line in sys.stdin]
    own = (step["line"] for step in steps if Path(step["file"]).name == source.name)
    named = list(dict.fromkeys(own))
    causes = marked(source, "cause")
    if not causes:
        sys.exit(f"{source} marks no cause")
    if missed := causes - set(named[:NEAR_THE_TOP]):
        sys.exit(f"the lines {named} lack {sorted(missed)}")
    if decoys := marked(source, "decoy") & set(named):
        sys.exit(f"the lines {named} have the decoys {sorted(decoys)}")


if __name__ == "__main__":
    main()
