"""instructions.py WRAPPER CLANG STEPS: counts what tracing adds to a store and to a call."""

import subprocess
import sys

wrapper, clang, source = sys.argv[1:]
FEW, MORE = 20, 220
EMULATORS = {"x86_64": [], "aarch64": ["-L", "/usr/aarch64-linux-gnu"]}


def executed(processor, program, arguments):
    command = [f"qemu-{processor}", *EMULATORS[processor], "-singlestep", "-d", "exec,nochain"]
    log = subprocess.run([*command, program, *map(str, arguments)], capture_output=True, check=True)
    return log.stderr.count(b"Trace ")


def each_step(processor, compiler):
    """The instructions of one store, and of one call."""
    target = f"--target={processor}-linux-gnu"
    subprocess.check_call([*compiler, target, "-O2", "-Wl,-z,now", source, "-o", "steps"])
    base, stores, calls = (
        executed(processor, "./steps", arguments)
        for arguments in ((FEW, FEW), (MORE, FEW), (FEW, MORE))
    )
    return [(total - base) / (MORE - FEW) for total in (stores, calls)]


def added(processor):
    traced, plain = each_step(processor, [wrapper, "--lstrace-all"]), each_step(processor, [clang])
    return [with_tracing - without for with_tracing, without in zip(traced, plain)]


for name, x86, arm in zip(("a store", "a call"), added("x86_64"), added("aarch64")):
    verdict = "within" if 0 < arm <= 1.5 * x86 else "beyond"
    print(f"{name}: {arm:.0f} against {x86:.0f}, {verdict} the bound")
