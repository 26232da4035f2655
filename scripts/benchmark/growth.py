"""Every tool at its usual input and at ten times that, in each direction in which an input grows.

These rows count CPU time on one thread. Two smaller runs forecast the largest: as ten times the
usual one, or by the straight line through both if that is less, since a fixed cost such as loading
a model would otherwise hide quadratic work. The largest may take half as long again, because less
of it fits in the processor's caches. `growth-known` tries the check on loops of known cost.
"""

import math
import resource
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from benchmark.growth_inputs import HEALTH, Inputs
from benchmark.harness import Bench, Command, Row, Skipped, Weighed, Workload

SCALES = 1, 4, 10
TARGET = 0.67
# Left to themselves, the trainers make more passes over less data.
SCHEDULE: list[str | int] = ["-epoch", 5, "-lr", "0.1"]
BAUM_WELCH: list[str | int] = ["--states", 2, "--restarts", 1, "--iterations", 3]
NGRAMS: list[str | int] = ["-dim", 50, "-minn", 2, "-maxn", 4, "-bucket", 100_000, *SCHEDULE]
TREE: list[str | int] = ["-dim", 20, "-loss", "hs", "-epoch", 2, "-lr", "0.1"]

Case = tuple[str, float, Callable[[Inputs], Command]]
"""What grows, the most megabytes that the larger run may take, and the command."""


def languages(make: Inputs) -> Path:
    return make.usual().classifier(make.usual().labelled(5000), *NGRAMS)


def many_labels(make: Inputs) -> Path:
    return make.classifier(make.labelled(10_000, more_labels=True), *TREE)


def news(make: Inputs) -> Path:
    return make.usual().topics(make.usual().text(4000, 100))


LABELS: list[Case] = [
    ("lines", 160, lambda m: ["ft-train", "-input", m.labelled(5000), *NGRAMS]),
    ("labels", 120, lambda m: ["ft-train", "-input", m.labelled(10_000, more_labels=True), *TREE]),
    ("one line", 300, lambda m: ["ft-compat", "cbow", "-input", m.text(20_000, end=" "), *TREE]),
    ("lines", 220, lambda m: ["ft-predict", languages(m), m.text(20_000)]),
    ("one line", 90, lambda m: ["ft-predict", languages(m), m.text(20_000, end=" ")]),
    (
        "files",
        90,
        lambda m: ["ft-predict", languages(m), *sorted(m.folder(m.text(1000)).iterdir())],
    ),
    (
        "JSON keys",
        250,
        lambda m: ["ft-predict", languages(m), m.wide_record(10**5), "--field", "text"],
    ),
    ("labels", 90, lambda m: ["ft-eval", many_labels(m), m.usual().labelled(500)]),
    ("lines", 160, lambda m: ["ft-eval", languages(m), m.labelled(10_000, more_labels=True)]),
    ("rows", 60, lambda m: ["ft-quantize", many_labels(m), "--dsub", 10]),
    ("lines", 50, lambda m: ["ft-vectors", languages(m), m.text(2000), "--sentences"]),
]

TOPICS: list[Case] = [
    ("documents", 70, lambda m: ["lda-corpus", m.text(4000, 100)]),
    ("files", 32, lambda m: ["lda-corpus", m.folder(m.text(1000))]),
    (
        "documents",
        60,
        lambda m: ["lda-train", m.matrix(m.text(4000, 100)), "--topics", 50, "--passes", 1],
    ),
    (
        "tiny documents",
        40,
        lambda m: ["lda-train", m.matrix(m.text(50_000, 2)), "--topics", 20, "--passes", 1],
    ),
    (
        "topics",
        32,
        lambda m: [
            "lda-train",
            m.usual().matrix(m.usual().text(2000)),
            "--topics",
            200 * m.scale,
            "--passes",
            1,
        ],
    ),
    (
        "documents, Gibbs",
        100,
        lambda m: [
            "lda-train",
            m.matrix(m.text(4000, 100)),
            "--topics",
            50,
            "--algorithm",
            "gibbs",
            "--sweeps",
            5,
        ],
    ),
    ("documents", 32, lambda m: ["lda-infer", news(m), m.text(4000, 100)]),
    ("one line", 70, lambda m: ["lda-infer", news(m), m.text(20_000, end=" ")]),
    ("documents", 32, lambda m: ["lda-eval", news(m), "--test", m.text(2000)]),
    ("terms", 40, lambda m: ["lda-topics", m.topics(m.text(4000, 100)), "--format", "html"]),
]

MPI: list[Case] = [
    (
        "documents",
        80,
        lambda m: ["lda-train-mpi", m.matrix(m.text(4000, 100)), "--topics", 50, "--passes", 1],
    ),
]

SEQUENCES: list[Case] = [
    ("one sequence", 32, lambda m: ["hmm-sample", HEALTH, "--length", 10**7 * m.scale]),
    ("one sequence", 32, lambda m: ["hmm-chunk", m.symptoms(length=3 * 10**6)]),
    ("distinct symbols", 120, lambda m: ["hmm-chunk", m.text(20_000)]),
    ("one sequence", 32, lambda m: ["hmm-viterbi", HEALTH, m.symptoms(length=3 * 10**6)]),
    (
        "one sequence, posterior",
        32,
        lambda m: ["hmm-viterbi", HEALTH, m.symptoms(length=10**6), "--posterior"],
    ),
    (
        "tiny sequences",
        32,
        lambda m: ["hmm-viterbi", HEALTH, m.symptoms(count=500_000), "--per", "line"],
    ),
    ("files", 32, lambda m: ["hmm-viterbi", HEALTH, m.folder(m.symptoms(count=1000))]),
    (
        "sparse states",
        140,
        lambda m: ["hmm-viterbi", m.ring(5000), m.usual().symptoms(length=1000)],
    ),
    ("one sequence", 80, lambda m: ["hmm-train", m.symptoms(length=10**6), *BAUM_WELCH]),
    (
        "tiny sequences",
        80,
        lambda m: ["hmm-train", m.symptoms(count=50_000, length=2), *BAUM_WELCH],
    ),
    ("tagged words", 90, lambda m: ["hmm-train", "--tagged", m.tagged(5000)]),
]


class OnCpu(Weighed):
    """A forecast magnifies noise, which only ever adds time, so the quickest run counts."""

    least = math.inf

    def __call__(self) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        super().__call__()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        self.least = min(self.least, seconds)
        return seconds


def forecast(usual: float, middle: float) -> float:
    """The seconds at the last scale, if they grow linearly."""
    slope = max(middle - usual, 0) / (SCALES[1] - SCALES[0])
    return min(usual * SCALES[2] / SCALES[0], middle + slope * (SCALES[2] - SCALES[1]))


def judge(bench: Bench, name: str, commands: list[Command], most_megabytes: float) -> Row:
    runs = [OnCpu(command) for command in commands]
    bench.race(*runs)
    usual, middle, largest = (run.least for run in runs)
    return Row(
        case=name,
        peer="our linear forecast",
        threads=1,
        our_seconds=largest,
        peer_seconds=forecast(usual, middle),
        target=TARGET,
        answer=f"under {most_megabytes:.0f} MB",
        agrees=runs[-1].megabytes < most_megabytes,
        notes=f"{runs[-1].megabytes:.0f} MB, and {runs[0].megabytes:.0f} MB on a tenth",
    )


def measure(bench: Bench, case: Case) -> Row:
    name, most_megabytes, build = case
    flags: Command = ["-j", 1, "-q", "--output", bench.work / "growth-output"]
    commands: list[Command] = [[*build(Inputs(bench, scale)), *flags] for scale in SCALES]
    return judge(bench, f"{commands[0][0]}, {name}", commands, most_megabytes)


def known_growth(bench: Bench) -> Iterator[Row]:
    """Both loops follow a fixed cost, which is a tenth of their largest run."""
    for name, power in ("linear", 1), ("quadratic", 2):
        steps = (int(1e7 + 1e8 * (scale / SCALES[-1]) ** power) for scale in SCALES)
        row = judge(bench, name, [[sys.executable, "-c", f"sum(range({n}))"] for n in steps], 100)
        answer = "passes the check" if row.meets_target else "fails the check"
        yield replace(row, target=None, answer=answer, agrees=row.meets_target == (power == 1))


def workload(cases: list[Case], tool: str) -> Workload:
    def rows(bench: Bench) -> Iterator[Row]:
        if shutil.which(tool) is None:
            raise Skipped(f"{tool} has not been built")
        return (measure(bench, case) for case in cases)

    return rows


WORKLOADS: dict[str, Workload] = {
    "growth-known": known_growth,
    "growth-labels": workload(LABELS, "ft-train"),
    "growth-topics": workload(TOPICS, "lda-train"),
    "growth-mpi": workload(MPI, "lda-train-mpi"),
    "growth-sequences": workload(SEQUENCES, "hmm-train"),
}
