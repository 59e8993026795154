"""Checks that `count`, in the JSON on standard input, goes up by one except over a gap."""

import json
import sys


def main() -> None:
    last, has_gap, is_restating = -1, False, False
    for event in map(json.loads, sys.stdin):
        if event["event"] == "gap":
            assert event["cause"] != "cut", event
            has_gap = True
        elif event.get("path") == "count":
            # A restated store is one that was kept from within the gap.
            if event.get("restated"):
                assert has_gap or is_restating, event
            else:
                assert event["value"] > last if has_gap else event["value"] == last + 1, event
            is_restating = "restated" in event
            last, has_gap = event["value"], False
    assert last > 0, "no count was read"


if __name__ == "__main__":
    main()
