"""Wall time and peak memory of a whole process."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

BYLINE = str(Path(sys.executable).with_name("byline"))

# A child's peak memory starts at its parent's, so a small process stands between this one and the command.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float


def measure(command, repeats=1):
    """The median of `repeats` runs."""
    runs = []
    for _ in range(repeats):
        done = subprocess.run(
            [sys.executable, "-c", _STOPWATCH, *map(str, command)], capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")
        runs.append(Run(*map(float, done.stdout.split())))
    return sorted(runs)[repeats // 2]
