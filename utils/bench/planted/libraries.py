"""Builds a header-only library with one-line changes, and runs its driver's cases."""

import re
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

DRIVERS = Path(__file__).resolve().parent / "drivers"
NO_SUCH_CASE, TIMED_OUT = 77, 124
MOST_CASES = 99

Outcome = tuple[int, bytes]


def increment(number: re.Match[str]) -> str:
    return str(int(number[0], 0) + 1)


OPERATORS: dict[str, tuple[str, str | Callable[[re.Match[str]], str]]] = {
    "lt": (" < ", " <= "),
    "le": (" <= ", " < "),
    "gt": (" > ", " >= "),
    "ge": (" >= ", " > "),
    "eq": (" == ", " != "),
    "ne": (" != ", " == "),
    "and": (" && ", " || "),
    "or": (r" \|\| ", " && "),
    "plus": (r" \+ ", " - "),
    "minus": (" - ", " + "),
    "true": (r"\btrue\b", "false"),
    "false": (r"\bfalse\b", "true"),
    "number": (r"(?<![\w.'\\])(0x[0-9a-fA-F]+|[1-9]\d*|0)(?![\w.'])", increment),
    "remove": (
        r"^\s*(?!return|break|continue|goto)[*+\-]*[\w.>\[\]-]+(\(| [-+|&]?= |\+\+|;).*(?<=;)\s*$",
        ";",
    ),
}


@dataclass(frozen=True, order=True)
class Change:
    line: int
    operator: str

    @staticmethod
    def parse(text: str) -> "Change":
        line, operator = text.split(":")
        return Change(int(line), operator)

    def __str__(self) -> str:
        return f"{self.line}:{self.operator}"

    def is_at(self, line: int) -> bool:
        """A statement that is gone has no line, so one near it counts."""
        return abs(line - self.line) <= (2 if self.operator == "remove" else 0)


def attempt(
    *command: object,
    timeout: int = 300,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> Outcome:
    try:
        result = subprocess.run(
            [str(word) for word in command],
            capture_output=True,
            timeout=timeout,
            cwd=folder,
            env=environment,
        )
    except subprocess.TimeoutExpired:
        return TIMED_OUT, b""
    return result.returncode, result.stdout


@dataclass
class Library:
    """A driver prints the result of one numbered case. Its first comments describe it."""

    driver: Path
    wrapper: Path

    def note(self, name: str) -> str:
        return str(re.findall(rf"^// {name} (.*)$", self.driver.read_text(), re.MULTILINE)[0])

    @property
    def header(self) -> Path:
        return Path(self.note("HEADER"))

    def tool(self, name: str) -> str:
        """One of the tools of the LLVM that lstrace was built for."""
        clang = Path(attempt(self.wrapper, "-print-prog-name=clang")[1].decode().strip())
        return str(clang.with_name(name))

    def lines(self) -> list[str]:
        return self.header.read_text(errors="replace").split("\n")

    def build(
        self, folder: Path, flags: Sequence[str], changes: Sequence[Change], shift: int = 0
    ) -> Path | None:
        """With the wrapper, if one of the flags is the wrapper's. `shift` moves every line."""
        lines = self.lines()
        for change in changes:
            pattern, replacement = OPERATORS[change.operator]
            lines[change.line - 1] = re.sub(pattern, replacement, lines[change.line - 1], count=1)
        copy = folder / self.header.relative_to("/usr/include")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text("\n" * shift + "\n".join(lines))
        is_traced = any(flag.startswith("--lstrace") for flag in flags)
        compiler = str(self.wrapper) if is_traced else self.tool("clang")
        suffix, standard = ("", "gnu17") if self.driver.suffix == ".c" else ("++", "c++17")
        words = [compiler + suffix, f"-std={standard}", "-w", f"-I{folder}", f"-I{DRIVERS}", *flags]
        status, _ = attempt(*words, self.driver, "-o", "app", folder=folder)
        return None if status else folder / "app"

    def outcomes(
        self, folder: Path, changes: Sequence[Change] = (), flags: Sequence[str] = ()
    ) -> list[Outcome]:
        """Of each case. Empty if the library does not build, or a case hangs."""
        app = self.build(folder, flags, changes)
        found: list[Outcome] = []
        while app and len(found) < MOST_CASES:
            outcome = attempt(app, len(found), timeout=2)
            if outcome[0] == TIMED_OUT:
                return []
            if outcome[0] == NO_SUCH_CASE:
                break
            found.append(outcome)
        return found

    def coverage(self, folder: Path, changes: Sequence[Change], cases: int) -> list[set[int]]:
        """The header's lines that each case runs."""
        app, covered = self.build(folder, ["--coverage"], changes), []
        for case in range(cases):
            for counts in folder.glob("*.gcda"):
                counts.unlink()
            attempt(app, case, timeout=2)
            notes = folder.glob("*.gcno")
            _, report = attempt(self.tool("llvm-cov"), "gcov", "-t", *notes, folder=folder)
            (part,) = (
                text
                for text in report.decode(errors="replace").split("0:Source:")
                if text.split("\n")[0].endswith(self.header.name)
            )
            lines = re.findall(r"^ *\d+\*?: *(\d+):", part, re.MULTILINE)
            covered.append(set(map(int, lines)))
        return covered
