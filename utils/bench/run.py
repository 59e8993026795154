#!/usr/bin/env python3
"""Measures lstrace against plain builds and its peers, in interleaved runs.

Prints medians, ratios and targets, and exits 1 if a target is missed.
"""

import argparse
import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

import measures
from harness import Bench, Failure, Row


def print_row(row: Row) -> None:
    target = "" if row.limit is None else f"at most {row.limit:.3g}: " + row.verdict
    figures = f"{row.value:9.4g} {row.unit:5} {row.baseline:9.4g} {row.ratio:8.3g}"
    print(f"  {row.label:50} {figures}  {target}".rstrip(), flush=True)


def main() -> int:
    known = [module.name for module in pkgutil.iter_modules(measures.__path__)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="MEASURE", help=f"of {', '.join(known)}")
    parser.add_argument("--prefix", type=Path, default=Path("build"), help="holds bin/lstrace")
    parser.add_argument("--repeats", type=int, default=7, help="runs behind each median")
    parser.add_argument("--only", default="", help="only the libraries with this in their name")
    parser.add_argument("--sqlite", type=Path, help="SQLite's sources, after `make sqlite3.c`")
    arguments = parser.parse_args()
    if arguments.sqlite and not (arguments.sqlite / "sqlite3.c").is_file():
        parser.error(f"{arguments.sqlite} has no sqlite3.c; run ./configure && make sqlite3.c")
    if unknown := set(arguments.names) - set(known):
        parser.error(f"unknown measure {min(unknown)}; choose from {', '.join(known)}")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")

    print(f"{'':52} {'median':>9} {'':5} {'baseline':>9} {'ratio':>8}")
    missed = 0
    for name in arguments.names or known:
        module = importlib.import_module(f"measures.{name}")
        print(f"{name}: {module.__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            prefix = arguments.prefix.resolve()
            bench = Bench(
                prefix, Path(scratch), arguments.repeats, arguments.only, arguments.sqlite
            )
            for row in module.measure(bench):
                print_row(row)
                missed += row.missed
    return 1 if missed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
