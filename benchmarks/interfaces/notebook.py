"""Times the functions of the API as a notebook meets them: in a process that has used them once."""

import inspect
import json
import os
import tempfile
import time
from functools import partial

import psutil

import regbench
from benchmarks.interfaces.cases import CASES


def cpu_time():
    """Return the CPU time of this process and its descendants, living or not."""
    living = [sum(each.cpu_times()[:4]) for each in psutil.Process().children(recursive=True)]
    return time.process_time() + sum(os.times()[2:4]) + sum(living)


def seconds(job):
    start = cpu_time()
    job()
    return cpu_time() - start


def ours(case):
    """Call the function. One that stores results gets an empty directory for them."""
    function, options = getattr(regbench, case.function), dict(case.options)
    if "results" in inspect.signature(function).parameters:
        options.setdefault("results", tempfile.mkdtemp(dir="."))
    function(*filter(None, [case.first]), **options, quiet=True)


def time_cases(positions, rounds):
    """Print the best times of regbench and of the plain way. The first case also warms up."""
    times = []
    for case in (CASES[position] for position in positions):
        jobs = [partial(ours, case), partial(case.plain, *case.plain_arguments)]
        for job in () if times else jobs:
            job()
        taken = [[seconds(job) for job in jobs] for _ in range(rounds)]
        times.append([min(each) for each in zip(*taken, strict=True)])
    print(json.dumps(times))
