"""includes.py EXPECTED: each event on standard input has all the fields of that file's."""

import json
import sys
from pathlib import Path

expected = Path(sys.argv[1]).read_text().splitlines()
for wanted, got in zip(map(json.loads, expected), map(json.loads, sys.stdin), strict=True):
    assert {key: got.get(key) for key in wanted} == wanted, (wanted, got)
