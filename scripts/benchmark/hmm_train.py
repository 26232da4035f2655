"""Baum-Welch and posterior decoding, beside both of hmmlearn's implementations.

hmmlearn is timed with the symbols in memory, and our tools as whole processes. Training is in
seconds an iteration. Ours includes its reading, its writing and a last pass for the likelihood.
Both sides make one start, from the same model.
"""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from benchmark import peers
from benchmark.harness import Bench, Call, Command, Row, Workload, figure, process, run, same_bytes
from benchmark.hmm import Ints, Model, read_text

ITERATIONS = 10
THREADS = (1, 2)


def prepare(
    bench: Bench, name: str, model: Model, count: int, length: int
) -> tuple[Path, Path, Ints]:
    """The model's file, and sequences drawn from it as a chunk file and as hmmlearn takes them."""
    source = bench.prepared(f"{name}.json", model.write)
    sample = ["hmm-sample", str(source), "--count", str(count), "--length", str(length)]
    chunks = bench.prepared(f"{name}.chunks", lambda to: run([*sample, "--format", "chunks"], to))
    text = bench.prepared(f"{name}.txt", lambda to: run(sample, to))
    return source, chunks, read_text(text).reshape(-1, 1)


def rows(seconds: list[float], target: float | None, answer: str, agrees: bool) -> Iterator[Row]:
    """`seconds` has hmmlearn's faster implementation, its default, and each of our THREADS."""
    scaling, log, *ours = seconds
    peer = peers.library("hmmlearn")
    for threads, taken in zip(THREADS, ours, strict=True):
        notes = f"{figure(log / taken)}x `log`, which takes {figure(log)} s"
        yield Row("", peer, threads, taken, scaling, target, answer, agrees, notes)


def baum_welch(name: str, states: int, alphabet: int, length: int, count: int = 1) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        rng = np.random.default_rng(states)
        truth, start = (Model.random(states, alphabet, rng) for _ in range(2))
        _, chunks, symbols = prepare(bench, name, truth, count, length)
        initial = bench.prepared(f"{name}-start.json", start.write)
        outputs = [bench.work / f"{name}-fitted-{threads}.json" for threads in THREADS]

        def fit(implementation: str, iterations: int) -> CategoricalHMM:
            peer = start.in_hmmlearn(implementation=implementation, n_iter=iterations, tol=-np.inf)
            return peer.fit(symbols, [length] * count)

        # "log" is too slow to wait for as many iterations.
        scaling, log = Call(partial(fit, "scaling", ITERATIONS)), Call(partial(fit, "log", 1))
        flags: Command = ["--restarts", 1, "--iterations", ITERATIONS, "--tolerance", 0]
        ours = [
            process(["hmm-train", chunks, "--init", initial, *flags, "-j", threads, "-o", output])
            for threads, output in zip(THREADS, outputs, strict=True)
        ]
        totals = bench.race(scaling, log, *ours)
        seconds = np.divide(totals, [ITERATIONS, 1, *(ITERATIONS for _ in ours)]).tolist()

        model, peer = json.loads(outputs[0].read_text()), scaling.answer
        gap = max(
            np.abs(model["start"] - peer.startprob_).max(),
            np.abs(model["transition"] - peer.transmat_).max(),
            np.abs(model["emission"] - peer.emissionprob_).max(),
        )
        return rows(seconds, 8, "probabilities within 1e-8", same_bytes(*outputs) and gap < 1e-8)

    return workload


def posterior(name: str, states: int, alphabet: int, length: int) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        model = Model.random(states, alphabet, np.random.default_rng(states))
        source, chunks, symbols = prepare(bench, name, model, 1, length)
        outputs = [bench.work / f"{name}-decoded-{threads}.txt" for threads in THREADS]
        scaling, log = (
            Call(partial(model.in_hmmlearn(implementation=implementation).predict_proba, symbols))
            for implementation in ("scaling", "log")
        )
        ours = [
            process(["hmm-viterbi", source, chunks, "--posterior", "-j", threads, "-o", output])
            for threads, output in zip(THREADS, outputs, strict=True)
        ]
        seconds = bench.race(scaling, log, *ours)
        confidences = np.fromstring(outputs[0].read_bytes().split(b"\t")[1], sep=" ")
        gap = np.abs(confidences - scaling.answer.max(axis=1)).max()
        return rows(seconds, None, "confidences within 1e-6", same_bytes(*outputs) and gap < 1e-6)

    return workload


# An iteration takes hmmlearn's default about three seconds or more.
WORKLOADS: dict[str, Workload] = {
    "baum-welch-2": baum_welch("baum-welch-2", 2, 4, 4_000_000),
    "baum-welch-8": baum_welch("baum-welch-8", 8, 4, 1_000_000),
    "baum-welch-16": baum_welch("baum-welch-16", 16, 32, 400_000),
    "baum-welch-64": baum_welch("baum-welch-64", 64, 64, 40_000),
    "baum-welch-256": baum_welch("baum-welch-256", 256, 256, 4_000),
    "baum-welch-short": baum_welch("baum-welch-short", 8, 4, 24, count=4_000),
    "posterior-8": posterior("posterior-8", 8, 4, 2_000_000),
}
