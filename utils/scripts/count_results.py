"""Sums lit's JSON reports into one line."""

import json
import sys
from collections import Counter
from pathlib import Path

codes = Counter(
    test["code"] for path in sys.argv[1:] for test in json.loads(Path(path).read_text())["tests"]
)
del codes["EXCLUDED"]  # By LIT_FILTER.
passed = codes.pop("PASS", 0)
skipped = sum(codes.pop(code, 0) for code in ("UNSUPPORTED", "SKIPPED", "XFAIL"))
print(f"{passed} passed, {codes.total()} failed" + (f", {skipped} skipped" if skipped else ""))
