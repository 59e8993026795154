#!/usr/bin/env python3
"""Runs random programs that pass skipped data about, and searches for it in what lstrace writes.

A secret is three bytes that no source has, and a fourth that tells the programs of a unit apart.
Each unit is built with and without flow, at a level and with a library that its seed picks.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from programs import write_unit

SECRET_START = b"Qz~"
EXPORTS = ["rows", "html", "perfetto"]
VARIANTS = [["-O0"], ["-O2"], ["-O0", "-stdlib=libc++"], ["-O1"]]


def leaks_in(data: bytes) -> set[int]:
    """The last bytes of the secrets in `data`: as they are, in hex, or as part of a number."""
    plain = re.findall(re.escape(SECRET_START) + b"([0-o])", data)
    in_hex = re.findall(SECRET_START.hex().encode() + b"([3-6][0-9a-f])", data)
    found = {last[0] for last in plain} | {int(last, 16) for last in in_hex}
    for digits in set(re.findall(rb"(?<![0-9a-fx.])[0-9]{9,20}(?![0-9a-f.])", data)):
        number = (int(digits) % 2**64).to_bytes(8, "little")
        if number[:3] == SECRET_START:
            found.add(number[3])
    return found


def check(seeds: range, flags: list[str], prefix: Path, folder: Path) -> set[int]:
    """Returns the seeds of the programs that leak."""
    lstrace = prefix / "bin/lstrace"
    (folder / "unit.cpp").write_text(write_unit(seeds))
    support = f"-I{Path(__file__).resolve().parent}"
    compiling = [*flags, "-std=c++20", "-w", "--lstrace-all", support, "unit.cpp", "-o", "unit"]
    subprocess.check_call([prefix / "bin/lstrace-clang++", *compiling], cwd=folder)
    (folder / "trace").unlink(missing_ok=True)
    settings = {"LSTRACE_OPTIONS": "output=trace:mode=all", "SECRET_START": SECRET_START.decode()}
    subprocess.check_call("./unit", cwd=folder, env={**os.environ, **settings})

    shown = subprocess.check_output([lstrace, "show", "--json", "trace"], cwd=folder)
    (folder / "shown").write_bytes(shown)
    controls = [json.loads(line)["value"] for line in shown.splitlines() if b'"control"' in line]
    assert controls == list(seeds), "some programs were not recorded to their end"
    subprocess.check_call([lstrace, "pack", "trace", "-o", "pack.zst"], cwd=folder)
    subprocess.check_call(["zstd", "--decompress", "--quiet", "--force", "pack.zst"], cwd=folder)
    for kind in EXPORTS:
        export = ["export", f"--format={kind}", "trace", "-o", kind]
        subprocess.check_call([lstrace, *export], cwd=folder)

    leaking = set()
    for name in ["trace", "shown", "pack", *EXPORTS]:
        found = leaks_in((folder / name).read_bytes())
        for seed in seeds:
            if ord("0") + seed % 64 in found:
                print(f"program {seed}, {' '.join(flags)}: its secret is in {name}")
                leaking.add(seed)
    return leaking


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, default=Path("build"), help="holds bin/lstrace")
    parser.add_argument("--count", type=int, default=2000, help="programs")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--per-file", type=int, default=50, choices=range(1, 65), metavar="N")
    parser.add_argument("--flags", default="", help="more for clang, with spaces between")
    parser.add_argument("--keep", type=Path, help="a folder for the last unit and its files")
    arguments = parser.parse_args()

    leaking: set[int] = set()
    end = arguments.seed + arguments.count
    for first in range(arguments.seed, end, arguments.per_file):
        seeds = range(first, min(first + arguments.per_file, end))
        flags = VARIANTS[first // arguments.per_file % len(VARIANTS)] + arguments.flags.split()
        with tempfile.TemporaryDirectory() as scratch:
            for flow in ([], ["--lstrace-flow"]):
                folder = arguments.keep or Path(scratch)
                leaking |= check(seeds, flags + flow, arguments.prefix.resolve(), folder)
    print(f"{arguments.count} programs, {len(leaking)} leak")
    return 1 if leaking else 0


if __name__ == "__main__":
    sys.exit(main())
