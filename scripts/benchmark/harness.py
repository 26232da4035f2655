"""What every workload is built from: its surroundings, a stopwatch and a row of results.

A module of workloads has a dictionary WORKLOADS, from names to functions that take a Bench and
yield Rows; catalogue.py lists it under its job. Our tools are on the PATH.
"""

import contextlib
import math
import re
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Generic, TypeVar

ROOT = Path(__file__).parents[2]

Command = Sequence[str | int | float | Path]
Contestant = Callable[[], float]
"""Does the job once and returns the seconds that count."""
Answer = TypeVar("Answer")

LEAST_SECONDS = 1
"""A shorter run of ours measures starting and loading, and fits every cache."""


class Skipped(Exception):
    """The workload cannot run here. The message says what it lacks, and how to supply it."""


@dataclass(frozen=True)
class Row:
    case: str
    """What tells this row from the workload's others, if its threads do not."""
    peer: str
    """With its version, or "our ..." where we are set against ourselves."""
    threads: int
    our_seconds: float
    peer_seconds: float
    target: float | None
    """The least acceptable ratio, if there is one."""
    answer: str
    """What was checked, such as "identical bytes"."""
    agrees: bool
    notes: str = ""
    """Figures that are reported and not checked."""

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.our_seconds

    @property
    def meets_target(self) -> bool:
        return self.target is None or self.ratio >= self.target

    @property
    def is_against_peer(self) -> bool:
        return not self.peer.startswith("our ")

    @property
    def is_brief(self) -> bool:
        """Whether the input is too small for the ratio to be quoted."""
        return self.is_against_peer and self.our_seconds < LEAST_SECONDS

    @property
    def falls_short(self) -> bool:
        is_loss = self.is_against_peer and self.ratio < 1
        return is_loss or not (self.meets_target and self.agrees)


@dataclass(frozen=True)
class Bench:
    work: Path
    """Kept between runs, so that peers, inputs and models need be prepared only once."""
    data: Path | None = None
    runs: int = 3
    patience: float = 5
    """A side whose first run takes more seconds than this is not run again."""

    def prepared(self, name: str, make: Callable[[Path], object]) -> Path:
        """A path in the work folder, which `make` writes if it is missing. A file is left in the
        page cache."""
        path = self.work / name
        if not path.exists():
            draft = path.with_name("draft-" + path.name)
            make(draft)
            draft.rename(path)
        elif path.is_file():
            run(["cat", path])
        return path

    def race(self, *contestants: Contestant) -> list[float]:
        """Runs the contestants in turn, `runs` times over, and returns the median of each."""
        laps: list[list[float]] = [[] for _ in contestants]
        too_slow = set()
        for lap in range(self.runs):
            for side, contestant in enumerate(contestants):
                if side not in too_slow:
                    attempt = Call(contestant)
                    if attempt() > self.patience and lap == 0:
                        too_slow.add(side)
                    laps[side].append(attempt.answer)
        return [statistics.median(times) for times in laps]


Workload = Callable[[Bench], Iterator[Row]]


def in_scratch(measure: Callable[[Bench, Path], Iterator[Row]]) -> Workload:
    """Gives `measure` a folder for inputs that are quick to make and too large to keep."""

    def workload(bench: Bench) -> Iterator[Row]:
        with tempfile.TemporaryDirectory(dir=bench.work) as folder:
            yield from measure(bench, Path(folder))

    return workload


class Call(Generic[Answer]):
    """A contestant that is timed on one call in Python, and keeps what it returned."""

    def __init__(self, job: Callable[[], Answer]) -> None:
        self.job = job

    def __call__(self) -> float:
        start = time.perf_counter()
        self.answer = self.job()
        return time.perf_counter() - start


class UserCall(Call[Answer]):
    """A call on one thread that is timed on its user CPU time. It is for peers that take gigabytes,
    since a virtual machine can spend longer on supplying those pages than the peer on its work."""

    def __call__(self) -> float:
        start = resource.getrusage(resource.RUSAGE_SELF).ru_utime
        self.answer = self.job()
        return resource.getrusage(resource.RUSAGE_SELF).ru_utime - start


def run(command: Command, stdout: Path | None = None, stderr: Path | None = None) -> float:
    """Runs a process that must succeed, and returns its wall-clock seconds."""
    words = [str(word) for word in command]
    with contextlib.ExitStack() as files:
        out = files.enter_context(stdout.open("wb")) if stdout else subprocess.DEVNULL
        errors = files.enter_context(stderr.open("wb")) if stderr else None
        return Call(lambda: subprocess.run(words, stdout=out, stderr=errors, check=True))()


def capture(command: Command) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([str(word) for word in command], capture_output=True, check=True)


def run_measured(command: Command) -> tuple[float, float]:
    """Seconds and peak megabytes. A direct child would start out with our own peak."""
    with tempfile.NamedTemporaryFile() as report:
        seconds = run(["time", "--format=%M", "--output", report.name, *command])
        return seconds, int(report.read()) * 1024 / 1e6


def process(command: Command, stdout: Path | None = None, stderr: Path | None = None) -> Contestant:
    """A contestant that is timed as a whole process."""
    return lambda: run(command, stdout, stderr)


def reported_seconds(log: bytes) -> float:
    """The last figure of the form "1.23 s"."""
    return float(re.findall(rb"([0-9.]+) s\b", log)[-1])


class SelfTimed:
    """A process that is spared its loading: it reports the seconds that count on standard error."""

    def __init__(self, command: Command) -> None:
        self.command = command

    def __call__(self) -> float:
        finished = capture(self.command)
        self.answer = finished.stdout
        return reported_seconds(finished.stderr)


def lengthen(draw: Callable[[int], object], quickest: Contestant) -> int:
    """Has `draw` write an input so many times the usual length that `quickest` is not brief on it,
    with a margin for the machine's swings. Returns that number."""
    times = 1
    while True:
        draw(times)
        seconds = min(quickest(), quickest())
        if seconds > 1.3 * LEAST_SECONDS:
            return times
        times = math.ceil(times * 1.6 * LEAST_SECONDS / seconds)


class Weighed:
    """A whole process that also keeps its peak memory."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.megabytes = 0.0

    def __call__(self) -> float:
        seconds, megabytes = run_measured(self.command)
        self.megabytes = max(self.megabytes, megabytes)
        return seconds


def same_bytes(first: Path, second: Path) -> bool:
    return subprocess.run(["cmp", "--silent", first, second]).returncode == 0


def figure(value: float) -> str:
    """Three significant digits, and never an exponent."""
    return f"{Decimal(f'{value:.3g}'):,f}"


def growth(
    bench: Bench,
    case: str,
    shorter: Command,
    longer: Command,
    *,
    factor: int,
    threads: int,
    most_megabytes: float,
    target: float | None = 1,
) -> Row:
    """An input `factor` times as long takes at most `factor` times as long, in bounded memory."""
    small, large = Weighed(shorter), Weighed(longer)
    small_seconds, large_seconds = bench.race(small, large)
    return Row(
        case=case,
        peer=f"our time on 1/{factor}, times {factor}",
        threads=threads,
        our_seconds=large_seconds,
        peer_seconds=factor * small_seconds,
        target=target,
        answer=f"under {most_megabytes:.0f} MB",
        agrees=large.megabytes < most_megabytes,
        notes=f"{large.megabytes:.0f} MB, and {small.megabytes:.0f} MB on the shorter",
    )
