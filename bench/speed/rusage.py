"""Runs a command and writes what it took to descriptor 3. Node cannot ask for a child's peak memory."""

import json
import os
import sys
import time

started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
wall = time.perf_counter() - started
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
os.write(3, json.dumps({"wall": wall, "cpu": usage.ru_utime + usage.ru_stime, "peakBytes": peak}).encode())
sys.exit(os.waitstatus_to_exitcode(status))
