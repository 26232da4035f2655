"""What every workload is built from: its surroundings, a stopwatch and a row of results.

A family's module has a dictionary WORKLOADS, from names to functions that take a Bench and
yield Rows. Our tools are on the PATH.
"""

import contextlib
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | int | float | Path]
Contestant = Callable[[], float]
"""Does the job once and returns the seconds that count."""


class MissingData(Exception):
    """The workload is skipped, for want of the file, program or device that the message names."""


@dataclass(frozen=True)
class Row:
    workload: str
    peer: str
    threads: int
    our_seconds: float
    peer_seconds: float
    target: float | None
    """The least acceptable ratio, if there is one."""
    answer: str
    """What was compared, such as "identical bytes"."""
    agrees: bool

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.our_seconds

    @property
    def meets_target(self) -> bool:
        return self.target is None or self.ratio >= self.target


@dataclass(frozen=True)
class Bench:
    data_folder: Path | None
    work: Path
    """Kept between runs, so that inputs and models need be prepared only once."""
    runs: int

    def data(self, name: str) -> Path:
        if self.data_folder is None or not (self.data_folder / name).exists():
            raise MissingData(f"{name} in --data")
        return self.data_folder / name

    def prepared(self, name: str, make: Callable[[Path], object]) -> Path:
        """A file in the work folder, which `make` writes to the given path if it is missing."""
        path = self.work / name
        if not path.exists():
            draft = path.with_name("draft-" + name)
            make(draft)
            draft.rename(path)
        return path

    def race(self, *contestants: Contestant) -> list[float]:
        """Runs the contestants in turn, `runs` times over, and returns the median of each."""
        laps = [[contestant() for contestant in contestants] for _ in range(self.runs)]
        return [statistics.median(times) for times in zip(*laps, strict=True)]


Workload = Callable[[Bench], Iterator[Row]]


def run(command: Command, stdout: Path | None = None, stderr: Path | None = None) -> float:
    """Runs a process that must succeed, and returns its wall-clock seconds."""
    with contextlib.ExitStack() as files:
        out = files.enter_context(stdout.open("wb")) if stdout else subprocess.DEVNULL
        errors = files.enter_context(stderr.open("wb")) if stderr else None
        start = time.perf_counter()
        subprocess.run([str(word) for word in command], stdout=out, stderr=errors, check=True)
        return time.perf_counter() - start


def run_measured(command: Command) -> tuple[float, float]:
    """Seconds and peak megabytes. A direct child would start out with our own peak."""
    with tempfile.NamedTemporaryFile() as report:
        seconds = run(["time", "--format=%M", "--output", report.name, *command])
        return seconds, int(report.read()) * 1024 / 1e6


def process(command: Command, stdout: Path | None = None) -> Contestant:
    """A contestant that is timed as a whole process."""
    return lambda: run(command, stdout)
