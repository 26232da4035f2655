"""Baum-Welch beside hmmlearn and pylibhmm, and posterior decoding beside hmmlearn.

The peers are timed with the symbols in memory, and our tools as whole processes. hmmlearn has
`implementation="scaling"`, which is faster than its default. All sides train for ten iterations
from the same model, except that pylibhmm's time is ten times that of one.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmark import peers
from benchmark.harness import (
    Bench,
    Command,
    Row,
    UserCall,
    Workload,
    capture,
    in_scratch,
    lengthen,
    process,
    run,
    same_bytes,
)
from benchmark.hmm import Libhmm, Model, describe_scaling, read_text, sample

ITERATIONS = 10
THREADS = (1, 2)


def baum_welch(states: int, alphabet: int, length: int, count: int = 1) -> Workload:
    """Several sequences grow in number, and a lone one in length."""

    def measure(bench: Bench, folder: Path) -> Iterator[Row]:
        rng = np.random.default_rng(states)
        source, initial = folder / "source.json", folder / "start.json"
        Model.random(states, alphabet, rng).write(source)
        start = Model.random(states, alphabet, rng)
        start.write(initial)
        text, chunks = folder / "part.txt", folder / "whole.chunks"
        sample(source, length, text, "--count", count)

        def draw(times: int) -> None:
            size, number = (times * length, 1) if count == 1 else (length, times * count)
            sample(source, size, chunks, "--count", number, "--format", "chunks")

        flags: Command = ["--init", initial, "--iterations", ITERATIONS, "--tolerance", 0]
        outputs = [folder / f"fitted-{threads}.json" for threads in THREADS]
        ours = [
            process(["hmm-train", chunks, *flags, "-j", threads, "-o", output])
            for threads, output in zip(THREADS, outputs, strict=True)
        ]
        times = lengthen(draw, ours[-1])
        symbols, lengths = read_text(text).reshape(-1, 1), np.full(count, length)
        settings = {"implementation": "scaling", "n_iter": ITERATIONS, "tol": -np.inf}
        hmmlearn = UserCall(lambda: start.in_hmmlearn(**settings).fit(symbols, lengths))
        libhmm = Libhmm(bench, initial, symbols, lengths)
        fitted, iterated, *seconds = bench.race(hmmlearn, libhmm.iterate, *ours)

        run(["hmm-train", text, *flags, "-o", folder / "part.json"])
        model, peer = json.loads((folder / "part.json").read_text()), hmmlearn.answer
        gap = max(
            np.abs(model["start"] - peer.startprob_).max(),
            np.abs(model["transition"] - peer.transmat_).max(),
            np.abs(model["emission"] - peer.emissionprob_).max(),
        )
        verdict = "probabilities within 1e-8", same_bytes(*outputs) and gap < 1e-8
        name, notes = peers.library("hmmlearn"), describe_scaling(times)
        for threads, mine in zip(THREADS, seconds, strict=True):
            yield Row("", name, threads, mine, times * fitted, 8, *verdict, notes)
            theirs = times * ITERATIONS * iterated
            yield Row("", libhmm.name, threads, mine, theirs, None, "", True, notes)

    return in_scratch(measure)


def posterior(states: int, alphabet: int, length: int) -> Workload:
    def measure(bench: Bench, folder: Path) -> Iterator[Row]:
        model = Model.random(states, alphabet, np.random.default_rng(states))
        source, text, chunks = folder / "model.json", folder / "part.txt", folder / "whole.chunks"
        model.write(source)
        sample(source, length, text)
        outputs = [folder / f"decoded-{threads}.txt" for threads in THREADS]
        ours = [
            process(["hmm-viterbi", source, chunks, "--posterior", "-j", threads, "-o", output])
            for threads, output in zip(THREADS, outputs, strict=True)
        ]
        times = lengthen(
            lambda times: sample(source, times * length, chunks, "--format", "chunks"), ours[-1]
        )
        symbols, peer = read_text(text).reshape(-1, 1), model.in_hmmlearn(implementation="scaling")
        hmmlearn = UserCall(lambda: peer.predict_proba(symbols))
        theirs, *seconds = bench.race(hmmlearn, *ours)

        decoded = capture(["hmm-viterbi", source, text, "--posterior"]).stdout
        confidences = np.fromstring(decoded.split(b"\t")[1], sep=" ")
        gap = np.abs(confidences - hmmlearn.answer.max(axis=1)).max()
        verdict = "confidences within 1e-6", same_bytes(*outputs) and gap < 1e-6
        name, notes = peers.library("hmmlearn"), describe_scaling(times)
        for threads, mine in zip(THREADS, seconds, strict=True):
            yield Row("", name, threads, mine, times * theirs, None, *verdict, notes)

    return in_scratch(measure)


WORKLOADS: dict[str, Workload] = {
    "baum-welch-2": baum_welch(2, 4, 4_000_000),
    "baum-welch-8": baum_welch(8, 4, 1_000_000),
    "baum-welch-16": baum_welch(16, 32, 400_000),
    "baum-welch-64": baum_welch(64, 64, 40_000),
    "baum-welch-256": baum_welch(256, 256, 4_000),
    "baum-welch-short": baum_welch(8, 4, 24, count=4_000),
    "posterior-8": posterior(8, 4, 2_000_000),
}
