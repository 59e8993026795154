"""kills.py LSTRACE STRESS COUNT [EMULATOR...]: kills stress.c at random, and checks each trace."""

import os
import random
import signal
import subprocess
import sys
from collections import Counter

from sequences import check

lstrace, stress, count, *emulator = sys.argv[1:]
slowdown = 25 if emulator else 1
trace = f"{stress}.killed.lstrace"
chance = random.Random(1)
totals = Counter()
for kill in range(int(count)):
    options = f"output={trace}:size=32K:clock={chance.choice(['calls', 'coarse'])}"
    arguments = [chance.choice("002"), str(10**15), chance.choice(["at-once", "storm"])]
    arguments += [str(slowdown), str(slowdown * chance.randint(1, 5000))]
    environment = {**os.environ, "LSTRACE_OPTIONS": options}
    assert subprocess.call([*emulator, stress, *arguments], env=environment) == -signal.SIGKILL
    shown = subprocess.run([lstrace, "show", "--json", trace], capture_output=True, check=True)
    totals += check(shown.stdout.splitlines())
    os.remove(trace)
causes = sorted(name for name in totals if name.startswith("gap"))
print(count, "kills,", totals["steps of count"], "steps,", causes)
