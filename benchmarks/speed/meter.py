"""Run a command, and print its seconds and its peak memory in bytes.

A child starts with its parent's peak as its own, so the parent has to be as small as this script.
"""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    status = subprocess.call(sys.argv[1:])
    seconds = time.perf_counter() - start
    unit = 1 if sys.platform == "darwin" else 1024
    print(f"\n{seconds} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit}")
    sys.exit(status)
