"""What the benchmarks share: running a command under a stopwatch, and keeping results."""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

COMMAND = [sys.executable, "-m", "mtrain_markup"]


class Cost(NamedTuple):
    """Seconds, with those of all child processes, and the largest memory of any one process."""

    wall: float
    cpu: float
    gigabytes: float


def measure(command, source=None, output=None, cwd=None):
    with Path(source or os.devnull).open("rb") as stdin, Path(output or os.devnull).open("wb") as stdout:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdin=stdin, stdout=stdout, cwd=cwd)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 3):  # With 3 the run has finished, but left a segment or an error.
        sys.exit(f"{' '.join(map(str, command))} ended with status {process.returncode}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20)


def new_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of data sets that docs/background/results.md describes")
    parser.add_argument("work", type=Path, help="for models and results; what is there already is not measured again")
    return parser


def kept(work, name, compute):
    """A long benchmark resumes: delete NAME.json to measure that part again."""
    path = work / f"{name}.json"
    if not path.exists():
        work.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(compute()))
    return json.loads(path.read_text())


def lines(path):
    return Path(path).read_bytes().decode().split("\n")[:-1]


def write_lines(path, rows):
    with Path(path).open("wb") as stream:
        stream.writelines(f"{row}\n".encode() for row in rows)


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print()
