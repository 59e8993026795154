"""Chooses bugs for a library: one-line changes that some of its cases survive."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from libraries import OPERATORS, Change, Library

MOST_HARMLESS = 5


@dataclass
class Bug:
    change: Change
    case: int  # The first that it breaks.
    harmless: list[Change]  # These break nothing. The older build has them.

    @staticmethod
    def parse(row: str) -> "Bug":
        change, case, *harmless = row.split()
        return Bug(Change.parse(change), int(case), list(map(Change.parse, harmless)))

    def __str__(self) -> str:
        return " ".join(map(str, [self.change, self.case, *self.harmless]))


def candidates(library: Library, covered: set[int]) -> list[Change]:
    lines = library.lines()
    return [
        Change(number, name)
        for number in sorted(covered)
        for name, (pattern, _) in OPERATORS.items()
        if re.search(pattern, lines[number - 1].split("//")[0])
        and "assert" not in lines[number - 1].lower()
    ]


def plant(library: Library, count: int, seed: int, scratch: Path) -> list[Bug]:
    right = library.outcomes(scratch)
    covered = library.coverage(scratch, [], len(right))
    changes = candidates(library, set().union(*covered))
    random.Random(seed).shuffle(changes)
    bugs: list[Bug] = []
    harmless: list[Change] = []
    for change in changes:
        if len(bugs) == count:
            break
        got = library.outcomes(scratch, [change])
        broken = [case for case, (own, wanted) in enumerate(zip(got, right)) if own != wanted]
        is_taken = any(bug.change.line == change.line for bug in bugs)
        if len(got) != len(right) or len(broken) > len(right) // 2 or is_taken:
            continue
        # A bug that is undefined behaviour would differ from build to build.
        checks = ["-fsanitize=address", "-ftrivial-auto-var-init=pattern"]
        if library.outcomes(scratch, [change], checks) != got:
            continue
        if not broken:
            harmless.append(change)
        elif got[broken[0]][0] == 0:
            bugs.append(Bug(change, broken[0], []))
    for bug in bugs:
        run = covered[bug.case] - {bug.change.line}
        by_line = {other.line: other for other in harmless if other.line in run}
        bug.harmless = list(by_line.values())[:MOST_HARMLESS]
        while library.outcomes(scratch, bug.harmless) != right:
            bug.harmless.pop()
    return sorted(bugs, key=lambda bug: bug.change)
