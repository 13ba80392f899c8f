"""bench/speed/invoke.ts for the Python handler: invoke.py EVENTS [SECONDS]."""

import itertools
import json
import os
import sys
import time

from sklearn_predict import handler


def seconds_per_call(events, seconds):
    started = time.perf_counter()
    for calls, event in enumerate(itertools.cycle(events), 1):
        handler(event, None)
        if (elapsed := time.perf_counter() - started) >= seconds:
            return elapsed / calls


with open(sys.argv[1], encoding="utf-8") as file:
    groups = json.load(file)
result = handler(groups[0][0], None)
if len(sys.argv) > 2:
    result = []
    for events in groups:
        seconds_per_call(events, float(sys.argv[2]))
        result.append(seconds_per_call(events, float(sys.argv[2])))
print(json.dumps(result), flush=True)
os._exit(0)
