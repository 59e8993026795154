"""Sums lit's JSON reports into one line, and fails if a test was skipped without good reason."""

import json
import platform
import sys
from collections import Counter
from pathlib import Path

# The features of lit that test.sh cannot provide, and what a test that needs one is waiting for.
UNAVAILABLE = {
    "root": "it must run as root",
    "mounts": "it must be allowed to mount file systems",
    "btrfs": "the kernel must have btrfs and loop devices",
    "arm64-kernel": "test-arm64-kernel.sh runs it",
    "conda-tools": "test-ecosystem.sh runs it",
}
NEWEST_LLVM_ONLY = "it runs only with the newest LLVM"


def excuse_for(name: str, output: str, has_newest_llvm: bool) -> str | None:
    """Why this test could not run, or None if it should have."""
    excuses = dict(UNAVAILABLE)
    if not has_newest_llvm:
        excuses["llvm-22"] = excuses["aarch64"] = NEWEST_LLVM_ONLY
    if platform.machine() == "aarch64":
        excuses["aarch64"] = "it emulates AArch64 on another processor"
    # This folder is switched off as a whole, so lit names no feature.
    if ":: aarch64/" in name and output == "Test is unsupported":
        return excuses.get("aarch64")
    missing = output.partition("unavailable features: ")[2].split(", ")
    return next((excuses[feature] for feature in missing if feature in excuses), None)


def main() -> int:
    counts: Counter[str] = Counter()
    for report in map(Path, sys.argv[1:]):
        for test in json.loads(report.read_text())["tests"]:
            name, code, output = test["name"], test["code"], test.get("output", "")
            if code == "EXCLUDED":  # By LIT_FILTER.
                continue
            if code != "UNSUPPORTED":
                counts["passed" if code == "PASS" else "failed"] += 1
                continue
            excuse = excuse_for(name, output, has_newest_llvm=report.parts[-3] == "build")
            print(f"skipped {name}: {excuse}" if excuse else f"FAILED to run {name}: {output}")
            counts["skipped" if excuse else "failed"] += 1
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
