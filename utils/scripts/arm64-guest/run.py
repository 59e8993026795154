"""run.py FOLDER PROGRAM [ARGUMENT...]: runs it on the machine whose emulator runs in FOLDER.

The files that it leaves in the current folder are copied back. See init.c.
"""

import fcntl
import os
import signal
import sys
import time
from pathlib import Path

TIME_LIMIT_SECONDS = 280


def run(exchange: Path, program: str, arguments: list[str]) -> int:
    words = [os.getcwd(), os.environ.get("LSTRACE_OPTIONS", ""), os.path.abspath(program)]
    (exchange / "next").write_text("".join(f"{word}\0" for word in words + arguments))
    (exchange / "next").rename(exchange / "job")
    status = exchange / "status"
    deadline = time.monotonic() + TIME_LIMIT_SECONDS
    while not status.exists():
        if time.monotonic() > deadline:
            sys.exit(f"the emulated machine did not finish {program}")
        time.sleep(0.005)
    ending = int(status.read_text())
    status.unlink()
    os.write(sys.stdout.fileno(), (exchange / "stdout").read_bytes())
    os.write(sys.stderr.fileno(), (exchange / "stderr").read_bytes())
    return os.waitstatus_to_exitcode(ending)


def main() -> int:
    exchange = Path(sys.argv[1])
    with open(exchange / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        code = run(exchange, sys.argv[2], sys.argv[3:])
    if code < 0:
        if code != -signal.SIGKILL:
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    return code


if __name__ == "__main__":
    sys.exit(main())
