"""kills.py LSTRACE STRESS COUNT: kills stress.c at random moments, and checks each trace."""

import os
import random
import subprocess
import sys
import time
from collections import Counter

from sequences import check

lstrace, stress, count = sys.argv[1:]
trace = f"{stress}.killed.lstrace"
chance = random.Random(1)
totals = Counter()
for kill in range(int(count)):
    options = f"output={trace}:size=32K:clock={chance.choice(['calls', 'coarse'])}"
    arguments = [chance.choice("002"), str(10**15), chance.choice(["at-once", "storm"])]
    with subprocess.Popen([stress, *arguments], env={"LSTRACE_OPTIONS": options}) as victim:
        while not os.path.exists(trace) or os.path.getsize(trace) <= 4096:
            time.sleep(0.0005)
        time.sleep(chance.random() * 0.005)
        victim.kill()
    shown = subprocess.run([lstrace, "show", "--json", trace], capture_output=True, check=True)
    totals += check(shown.stdout.splitlines())
    os.remove(trace)
causes = sorted(name for name in totals if name.startswith("gap"))
print(count, "kills,", totals["steps of count"], "steps,", causes)
