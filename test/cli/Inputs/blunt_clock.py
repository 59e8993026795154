"""blunt_clock.py TRACE: makes a nanosecond of each microsecond, so that threads often tie."""

import struct
import sys

NANOS_PER_TICK_OFFSET = 64

with open(sys.argv[1], "r+b") as trace:
    trace.seek(NANOS_PER_TICK_OFFSET)
    (rate,) = struct.unpack("<Q", trace.read(8))
    trace.seek(NANOS_PER_TICK_OFFSET)
    trace.write(struct.pack("<Q", rate // 1000))
