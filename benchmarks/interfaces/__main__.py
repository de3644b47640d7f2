"""Times every command and every function of the API beside the plain way to do the same job.

    python -m benchmarks.interfaces [NAME ...] [--only commands|functions|growth] [--size small]

It needs Linux and the papers' datasets. The manual has the method and the figures.
"""

import json
import os
import shlex
import subprocess
import sys
from argparse import ArgumentParser
from compileall import compile_dir
from contextlib import chdir
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.interfaces.cases import CASES, GROWTH, Case
from benchmarks.interfaces.plain import ROOT

PARTS = ("commands", "functions", "growth")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_runs = count()


class Usage(NamedTuple):
    seconds: float
    """CPU time, with that of all its descendants."""
    megabytes: float
    """The peak resident memory of its largest process."""
    printed: str


def python(*arguments: str) -> Usage:
    """Run Python in a new process, with an empty results directory."""
    environment = {**os.environ, **ONE_THREAD, "REGBENCH_RESULTS": f"results-{next(_runs)}"}
    environment["PYTHONPATH"] = str(ROOT)
    with Path("out").open("w") as out, Path("err").open("w") as err:
        child = subprocess.Popen(
            [sys.executable, *arguments], stdout=out, stderr=err, env=environment
        )
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        sys.exit(f"{shlex.join(arguments)} failed:\n{Path('err').read_text()}")
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    return Usage(seconds, megabytes, Path("out").read_text())


def call(module: str, function: str, *arguments: object) -> Usage:
    """Call a function of this package in a new process, so that this one stays small."""
    return python("-c", f"from {__package__}.{module} import {function}; {function}(*{arguments})")


def show(case: Case, ours: float, plain: float) -> None:
    job = case.plain.__name__.replace("_", " ")
    print(f"{case.name:13}{case.size:7}{ours:9.3f}{plain:9.3f}{ours / plain:8.1f}  {job}")


def time_commands(cases: list[Case], rounds: int) -> None:
    print(f"\n{'Command':20}{'CPU s':>9}{'plain':>9}{'ratio':>8}  The plain way")
    for case in cases:
        ours, plain = [], []
        for _ in range(rounds):
            ours.append(python("-m", "regbench", *case.command_line).seconds)
            plain.append(call("plain", case.plain.__name__, *case.plain_arguments).seconds)
        show(case, min(ours), min(plain))


def time_functions(cases: list[Case], rounds: int) -> None:
    print(f"\n{'Function':20}{'CPU s':>9}{'plain':>9}{'ratio':>8}  The plain way")
    for name in dict.fromkeys(case.name for case in cases):
        sizes = [case for case in cases if case.name == name]
        timed = call("notebook", "time_cases", [CASES.index(case) for case in sizes], rounds)
        for case, times in zip(sizes, json.loads(timed.printed), strict=True):
            show(case, *times)


def time_growth(names: list[str]) -> None:
    print(f"\n{'Growth':13}{'size':>9}{'CPU s':>8}{'MB':>6}{'size':>9}{'CPU s':>8}{'MB':>6}")
    for name in names:
        line, usual, command = f"{name:13}", *GROWTH[name]
        for size in (usual, 10 * usual):
            words = command.format(size).split()
            call("inputs", "make", words)
            usage = python("-m", "regbench", *words)
            line += f"{size:9,}{usage.seconds:8.1f}{usage.megabytes:6.0f}"
        print(line)


def main() -> None:
    names = list(dict.fromkeys([*(case.name for case in CASES), *GROWTH]))
    parser = ArgumentParser(prog="python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"by default all: {', '.join(names)}")
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--size", choices=("small", "large"))
    parser.add_argument("--rounds", type=int, default=1, help="the best of so many counts")
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    names, parts = options.names or names, [options.only] if options.only else PARTS
    cases = [case for case in CASES if case.name in names and options.size in (None, case.size)]

    sys.stdout.reconfigure(line_buffering=True)
    compile_dir(ROOT / "regbench", quiet=1)  # As installing does, whatever Python's settings.
    with TemporaryDirectory() as folder, chdir(folder):
        call("inputs", "make", [word for case in cases for word in case.words])
        if "commands" in parts and (commands := [case for case in cases if case.command]):
            time_commands(commands, options.rounds)
        if "functions" in parts and (functions := [case for case in cases if case.function]):
            time_functions(functions, options.rounds)
        if "growth" in parts and (growing := [name for name in GROWTH if name in names]):
            time_growth(growing)


if __name__ == "__main__":
    main()
