"""Prediction beside fastText-turbo, with Debian's fastText as the judge of the answers.

turbo labels the whole text in one call from Python, and only that call is timed, except in
`first-line`. Each model is first read from disk, so that a recent Linux keeps it in huge pages.
Most of the time of `manuals` goes to fetching rows of 1 KB at random, so its ratio depends on the
processor's memory more than the others do.
"""

import os
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import fasttext
import numpy as np
from scipy.special import softmax

from benchmark import corpora, ft_data, peers
from benchmark.ft_data import corpus, trained
from benchmark.ft_limits import describe_limits
from benchmark.harness import (
    Bench,
    Call,
    Command,
    Row,
    Workload,
    capture,
    process,
    reported_seconds,
    run,
)

FASTTEXT_ROUNDING = 1e-4
"""How far fastText's probabilities may stray from exact arithmetic, and so from ours."""
MAX_PRIVATE_MEGABYTES = 1000


class Labeller:
    """A contestant that also reports, as "1.23 s", its time after loading the model."""

    def __init__(self, command: Command, spared_loading: bool = False) -> None:
        self.call = Call(lambda: capture(command))
        self.spared_loading = spared_loading

    def __call__(self) -> float:
        seconds = self.call()
        self.answer, log = self.call.answer.stdout, self.call.answer.stderr
        return reported_seconds(log) if self.spared_loading else seconds


def labels_of(answer: bytes) -> bytes:
    return re.sub(rb"(__label__\S+) [0-9]\S*", rb"\1", answer)


def largest_gap(answer: bytes, reference: bytes) -> float:
    """Between the probabilities of two outputs."""
    pairs = zip(answer.split()[1::2], reference.split()[1::2], strict=False)
    return max(abs(float(ours) - float(theirs)) for ours, theirs in pairs)


def gap_from_exact(model_path: Path, text: Path, answer: bytes, lines: int = 500) -> float:
    """Between the first lines of an output and a softmax in double precision. The model has no word
    n-grams."""
    model = fasttext.load_model(str(model_path))
    rows, output = np.asarray(model.f.getInputMatrix()), model.get_output_matrix().astype(float)
    labels, gaps = [label.encode() for label in model.labels], []
    for line, said in zip(
        text.read_bytes().split(b"\n")[:lines], answer.splitlines(), strict=False
    ):
        words = [*line.split(), b"</s>"]
        ids = [id for word in words for id in model.f.getSubwords(word, "replace")[1]]
        exact = softmax(output @ rows[ids].mean(axis=0, dtype=float)) + 1e-5
        label, probability = said.split()
        gaps.append(abs(float(probability) - exact[labels.index(label)]))
    return float(max(gaps))


def share_alike(answer: bytes, other: bytes) -> float:
    pairs = zip(answer.splitlines(), other.splitlines(), strict=True)
    return statistics.mean(a == b for a, b in pairs)


def private_megabytes(command: Command) -> float:
    """The peak, without the pages of mapped files, which processes share."""
    peak = 0
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as tool:
        while tool.poll() is None:
            found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{tool.pid}/status").read_text())
            peak = max(peak, int(found[1]) if found else 0)
            time.sleep(0.005)
    return peak * 1024 / 1e6


def read_afresh(bench: Bench, model: Path) -> Path:
    """Has ft-predict read the model from disk, so that the size of its pages in the page cache does
    not depend on what wrote or read it last."""
    with model.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    run(["ft-predict", model, text_for(bench, "sentences")])
    return model


def model_for(bench: Bench, name: str) -> Path:
    if name == "lid176":
        return corpora.find(bench, corpora.LID176)
    return read_afresh(bench, trained(bench, name))


def text_for(bench: Bench, name: str) -> Path:
    if name == "manuals":
        return corpora.find(bench, "manuals.txt")
    make = {
        "paragraphs": ft_data.paragraphs,
        "sentences": ft_data.sentences,
        "mixed": ft_data.mixed,
        "backwards": ft_data.backwards,
        "longer": ft_data.longer,
        "first-line": ft_data.first_line,
    }[name]
    return bench.prepared(f"unlabelled-{name}.txt", lambda to: to.write_bytes(make(bench)))


def compacted(bench: Bench, model: Path, rows: str) -> Path:
    return bench.prepared(
        f"{model.stem}.{rows}", lambda to: run(["ft-quantize", model, "--rows", rows, "-o", to])
    )


def ours(model: Path, text: Path, flags: str, spared_loading: bool = False) -> Labeller:
    return Labeller(["ft-predict", model, text, "-v", *flags.split()], spared_loading)


@dataclass(frozen=True)
class Job:
    """A model, a text and a query, for each of the programs."""

    bench: Bench
    model: Path
    text: Path
    k: int = 1
    threshold: float = 0

    def ours(self, flags: str, spared_loading: bool = False) -> Labeller:
        query = f"-k {self.k} --threshold {self.threshold}"
        return ours(self.model, self.text, f"{query} {flags}", spared_loading)

    def turbo(self) -> Labeller:
        arguments: Command = ["predict", self.model, self.text, self.k, self.threshold]
        return Labeller([*peers.turbo(self.bench).command, *arguments], spared_loading=True)

    def reference(self) -> bytes:
        """fastText's labels and probabilities."""
        arguments: Command = ["predict-prob", self.model, self.text, self.k, self.threshold]
        return self.bench.prepared(
            f"{self.model.stem}-{self.text.stem}-{self.k}-{self.threshold}.fasttext",
            lambda to: run([*peers.fasttext().command, *arguments], to),
        ).read_bytes()

    def row(
        self, case: str, answer: bytes, seconds: float, theirs: float, target: float | None
    ) -> Row:
        reference = self.reference()
        agrees, checked = labels_of(answer) == labels_of(reference), "fastText's labels"
        if answer != labels_of(answer):
            gap = largest_gap(answer, reference)
            agrees, checked = agrees and gap <= FASTTEXT_ROUNDING, f"{checked}; within {gap:.0e}"
        notes = describe_limits(self.bench, self.model, self.text, seconds, self.model)
        peer = peers.turbo(self.bench).name
        return Row(case, peer, 1, seconds, theirs, target, checked, agrees, notes)


def prediction(model: str, text: str, target: float | None = None) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        job = Job(bench, model_for(bench, model), text_for(bench, text))
        scored = job.ours("-j 1 --prob")
        theirs, seconds = bench.race(job.turbo(), scored)
        yield job.row("`--prob`", scored.answer, seconds, theirs, target)

    return workload


def sentences(bench: Bench) -> Iterator[Row]:
    job = Job(bench, model_for(bench, "glot"), text_for(bench, "sentences"))
    plain = job.ours("-j 1", spared_loading=True)
    theirs, seconds = bench.race(job.turbo(), plain)
    yield job.row("labels only, loading left out", plain.answer, seconds, theirs, 6)


def manuals(bench: Bench) -> Iterator[Row]:
    model, text = model_for(bench, "manuals"), text_for(bench, "manuals")
    top, listing = Job(bench, model, text), Job(bench, model, text, k=-1, threshold=0.01)
    int8 = read_afresh(bench, compacted(bench, model, "int8"))
    plain, scored, two, exact = (
        top.ours(flags) for flags in ("-j 1", "-j 1 --prob", "-j 2 --prob", "-j 1 --prob --exact")
    )
    listed, compact = listing.ours("-j 1 --prob"), ours(int8, text, "-j 1 --prob")
    sides = top.turbo(), plain, scored, listing.turbo(), listed, compact, two, exact
    seconds = dict(zip(sides, bench.race(*sides), strict=True))
    theirs, turbo = seconds[sides[0]], peers.turbo(bench).name

    row = top.row("`--prob`", scored.answer, seconds[scored], theirs, 8)
    gap = gap_from_exact(model, text, scored.answer)
    answer = f"{row.answer}, and {gap:.0e} of exact"
    yield replace(row, answer=answer, agrees=row.agrees and gap <= 2e-5)
    yield top.row("labels only", plain.answer, seconds[plain], theirs, 8)
    case = "`--prob -k -1 --threshold 0.01`"
    yield listing.row(case, listed.answer, seconds[listed], seconds[sides[3]], 8)

    agreement = share_alike(labels_of(compact.answer), plain.answer)
    checked = f"{agreement:.2%} of fastText's labels", agreement >= 0.995
    limits = describe_limits(bench, model, text, seconds[compact], int8)
    yield Row("`--prob`, int8 rows", turbo, 1, seconds[compact], theirs, 12, *checked, limits)

    checked = "fastText's bytes", exact.answer == top.reference()
    yield Row("`--exact --prob`", turbo, 1, seconds[exact], theirs, 1, *checked)

    megabytes = private_megabytes(["ft-predict", model, text, "--prob", "-j", 2])
    agrees = two.answer == scored.answer and megabytes < MAX_PRIVATE_MEGABYTES
    checked = f"identical bytes; {megabytes:.0f} MB private", agrees
    yield Row("`--prob`", "our one thread", 2, seconds[two], seconds[scored], 1.7, *checked)


def language_change(bench: Bench) -> Iterator[Row]:
    """The first half fills the cache with words that the second does not have."""
    halves = [text_for(bench, "backwards"), text_for(bench, "manuals")]
    model = model_for(bench, "manuals")
    first, second, both = (
        Labeller(["ft-predict", model, *texts, "--plain", "--prob", "-j", 1])
        for texts in (halves[:1], halves[1:], halves)
    )
    *apart, together = bench.race(first, second, both)
    same = "identical bytes", both.answer == first.answer + second.answer
    yield Row("", "our two halves apart", 1, together, sum(apart), 0.9, *same)


def first_line(bench: Bench) -> Iterator[Row]:
    """Here turbo's loading counts, since that is what a user waits for."""
    job, peer = (
        Job(bench, trained(bench, "glot"), text_for(bench, "first-line")),
        peers.turbo(bench),
    )
    one = job.ours("-j 1")
    seconds, theirs = bench.race(one, Labeller([*peer.command, "predict", job.model, job.text]))
    same = "fastText's label", one.answer == labels_of(job.reference())
    yield Row("", peer.name, 1, seconds, theirs, 10, *same)


def compact_rows(bench: Bench) -> Iterator[Row]:
    """The speed is that of `sentences`; the agreement is that of a more accurate model."""
    text, test = text_for(bench, "sentences"), corpus(bench, "lid-test")
    glot, accurate = trained(bench, "glot"), trained(bench, "accurate")
    original = capture(["ft-predict", accurate, test]).stdout
    for rows, least_agreement in ("f16", 0.999), ("int8", 0.995):
        models = read_afresh(bench, compacted(bench, glot, rows)), read_afresh(bench, glot)
        seconds = bench.race(*(process(["ft-predict", model, text, "-j", 1]) for model in models))
        labels = capture(["ft-predict", compacted(bench, accurate, rows), test]).stdout
        agreement = share_alike(labels, original)
        yield Row(
            case=rows,
            peer="our float rows",
            threads=1,
            our_seconds=seconds[0],
            peer_seconds=seconds[1],
            target=None,
            answer=f"at least {least_agreement:.1%} of the labels",
            agrees=agreement >= least_agreement,
            notes=f"{agreement:.2%} agree, at P@1 {ft_data.precision(accurate, test):.3f}",
        )


WORKLOADS: dict[str, Workload] = {
    "manuals": manuals,
    "paragraphs": prediction("manuals", "paragraphs", target=7),
    "quality": prediction("quality", "manuals", target=15),
    "manuals-lid176": prediction("lid176", "manuals", target=10),
    "quality-longer": prediction("quality", "longer"),
    "lid176-longer": prediction("lid176", "longer"),
    "sentences": sentences,
    "lid176": prediction("lid176", "mixed", target=4),
    "language-change": language_change,
    "first-line": first_line,
    "compact-rows": compact_rows,
}
