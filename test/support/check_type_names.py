"""check_type_names.py FOLDER...: no two files of these folders define a class of one name.

Two such classes in one program break the one-definition rule. The linker then keeps one copy of
each inline member for both, which an optimized build can hide by inlining them. This relies on the
project's formatting: namespaces and their classes start at the left margin.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

DEFINITION = re.compile(
    r"(?:template <.*> )?(?:struct|class|union|enum(?: class)?) (?:\[\[.*?\]\] )?([\w:]+)"
    r"(?: final)?(?:$| :| \{)"
)


def external_types(source: Path) -> Iterator[str]:
    scopes: list[str] = []
    for line in source.read_text().splitlines():
        if opened := re.fullmatch(r"namespace ([\w:]*) ?\{", line):
            scopes.append(opened[1])
        elif line.startswith("} // namespace"):
            scopes.pop()
        elif (defined := DEFINITION.match(line)) and all(scopes):
            yield "::".join([*scopes, defined[1]])


def main() -> None:
    files: dict[str, set[str]] = defaultdict(set)
    for folder in sys.argv[1:]:
        for source in [*Path(folder).rglob("*.h"), *Path(folder).rglob("*.cpp")]:
            for name in external_types(source):
                files[name].add(str(source))
    assert files, "no class was found"
    clashes = [f"{name}: {' '.join(sorted(each))}" for name, each in files.items() if len(each) > 1]
    sys.exit("\n".join(clashes) or None)


if __name__ == "__main__":
    main()
