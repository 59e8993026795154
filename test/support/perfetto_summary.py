"""Prints what a Perfetto trace holds, and fails if its slices do not nest."""

import struct
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

Message = dict[int, list[Any]]

TIMESTAMP, TRACK_EVENT, TRACK_DESCRIPTOR = 8, 11, 60
ANNOTATION, TYPE, TRACK, NAME, AMOUNT, FLOW = 4, 9, 11, 23, 44, 47
ANNOTATION_NAME, TRACK_ID, TRACK_NAME = 10, 1, 2
PROCESS, THREAD, PID, TID, PROCESS_NAME = 3, 4, 1, 2, 6
BEGIN, END, COUNTER = 1, 2, 4


def read_varint(data: bytes, at: int) -> tuple[int, int]:
    number = shift = 0
    while data[at] & 0x80:
        number |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
    return number | data[at] << shift, at + 1


def parse(data: bytes) -> Message:
    fields: Message = defaultdict(list)
    at = 0
    while at < len(data):
        tag, at = read_varint(data, at)
        number, at = (8, at) if tag & 7 == 1 else read_varint(data, at)
        length = number if tag & 7 else 0
        fields[tag >> 3].append(data[at:][:length] if tag & 7 else number)
        at += length
    return fields


def listed(counts: Counter[bytes]) -> str:
    return ", ".join(f"{name.decode()} {count}" for name, count in sorted(counts.items()))


def main() -> None:
    slices: Counter[bytes] = Counter()
    annotations: Counter[bytes] = Counter()
    flows: Counter[bytes] = Counter()
    depths: Counter[int] = Counter()
    times: dict[int, int] = {}
    names: dict[int, bytes] = {}
    processes: dict[int, bytes] = {}
    threads: list[tuple[int, int]] = []
    amounts: dict[bytes, list[float]] = defaultdict(list)
    for packet in map(parse, parse(Path(sys.argv[1]).read_bytes())[1]):
        for track in map(parse, packet[TRACK_DESCRIPTOR]):
            names[track[TRACK_ID][0]] = b"".join(track[TRACK_NAME])
            for owner in map(parse, track[PROCESS]):
                processes[owner[PID][0]] = owner[PROCESS_NAME][0]
            threads += [(owner[PID][0], owner[TID][0]) for owner in map(parse, track[THREAD])]
        for event in map(parse, packet[TRACK_EVENT]):
            [kind], [track_id], [time] = event[TYPE], event[TRACK], packet[TIMESTAMP]
            depths[track_id] += (kind == BEGIN) - (kind == END)
            assert track_id in names and depths[track_id] >= 0 and time >= times.get(track_id, 0)
            times[track_id] = time
            slices.update(event[NAME] if kind == BEGIN else [])
            flows.update(event[FLOW])
            annotations.update(parse(each)[ANNOTATION_NAME][0] for each in event[ANNOTATION])
            if kind == COUNTER:
                amounts[names[track_id]] += struct.unpack("<d", event[AMOUNT][0])
    print("slices:", listed(slices))
    print("unended:", depths.total())
    print("arrows:", flows.total() - len(flows))
    print("annotations:", listed(annotations))
    for name, values in amounts.items():
        print(f"{name.decode()}:", *(f"{value:g}" for value in values))
    assert len(threads) == len({thread for _, thread in threads}), "two threads have one id"
    for process, count in Counter(process for process, _ in threads).items():
        print(f"threads of {processes[process].decode()}:", count)


if __name__ == "__main__":
    main()
