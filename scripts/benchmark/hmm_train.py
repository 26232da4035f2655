"""Baum-Welch and posterior decoding, beside both of hmmlearn's implementations.

hmmlearn is timed with the symbols in memory, and our tools as whole processes. Training is in
seconds an iteration. Ours includes its reading, its writing and a last pass for the likelihood.
"""

import json
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from benchmark.harness import Bench, Contestant, Row, Workload, process, run
from benchmark.hmm import Ints, Model, read_text

# "log" is the default, and too slow to wait for as many iterations.
PEER_ITERATIONS = {"scaling": 10, "log": 1}
ITERATIONS = PEER_ITERATIONS["scaling"]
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


def peer_model(model: Model, implementation: str) -> CategoricalHMM:
    states, symbols = model.emission.shape
    peer = CategoricalHMM(states, n_features=symbols, init_params="", implementation=implementation)
    peer.startprob_ = model.start.copy()
    peer.transmat_ = model.transition.copy()
    peer.emissionprob_ = model.emission.copy()
    return peer.set_params(n_iter=PEER_ITERATIONS[implementation], tol=-np.inf)


def rows(
    name: str, seconds: list[float], target: float | None, answer: str, agrees: bool
) -> Iterator[Row]:
    """`seconds` has each of hmmlearn's implementations, then each of our thread counts."""
    for implementation, theirs in zip(PEER_ITERATIONS, seconds, strict=False):
        for threads, ours in zip(THREADS, seconds[-len(THREADS) :], strict=True):
            yield Row(
                name, f"hmmlearn, {implementation}", threads, ours, theirs, target, answer, agrees
            )


def baum_welch(name: str, states: int, alphabet: int, length: int, count: int = 1) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        rng = np.random.default_rng(states)
        truth, start = (Model.random(states, alphabet, rng) for _ in range(2))
        _, chunks, symbols = prepare(bench, name, truth, count, length)
        initial = bench.prepared(f"{name}-start.json", start.write)
        outputs = {threads: bench.work / f"{name}-fitted-{threads}.json" for threads in THREADS}
        fitted = {}

        def theirs(implementation: str) -> Contestant:
            def contestant() -> float:
                peer = fitted[implementation] = peer_model(start, implementation)
                began = time.perf_counter()
                peer.fit(symbols, [length] * count)
                return (time.perf_counter() - began) / PEER_ITERATIONS[implementation]

            return contestant

        def ours(threads: int) -> Contestant:
            flags = ["--iterations", str(ITERATIONS), "--tolerance", "0", "-j", str(threads)]
            train = process(
                ["hmm-train", "--init", initial, chunks, *flags, "-o", outputs[threads]]
            )
            return lambda: train() / ITERATIONS

        seconds = bench.race(*map(theirs, PEER_ITERATIONS), *map(ours, THREADS))
        texts = {output.read_text() for output in outputs.values()}
        model, peer = json.loads(min(texts)), fitted["scaling"]
        gap = max(
            np.abs(model["transition"] - peer.transmat_).max(),
            np.abs(model["emission"] - peer.emissionprob_).max(),
        )
        yield from rows(
            name, seconds, 8, "probabilities within 1e-8", len(texts) == 1 and gap < 1e-8
        )

    return workload


def posterior(name: str, states: int, alphabet: int, length: int) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        model = Model.random(states, alphabet, np.random.default_rng(states))
        source, chunks, symbols = prepare(bench, name, model, 1, length)
        output = bench.work / f"{name}-decoded.txt"
        posteriors = {}

        def theirs(implementation: str) -> Contestant:
            def contestant() -> float:
                began = time.perf_counter()
                posteriors[implementation] = peer_model(model, implementation).predict_proba(
                    symbols
                )
                return time.perf_counter() - began

            return contestant

        def ours(threads: int) -> Contestant:
            return process(
                ["hmm-viterbi", source, chunks, "--posterior", "-j", threads, "-o", output]
            )

        seconds = bench.race(*map(theirs, PEER_ITERATIONS), *map(ours, THREADS))
        confidences = np.fromstring(output.read_bytes().split(b"\t")[1], sep=" ")
        gap = np.abs(confidences - posteriors["scaling"].max(axis=1)).max()
        yield from rows(name, seconds, None, "confidences within 1e-6", gap < 1e-6)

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
