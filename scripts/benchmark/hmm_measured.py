"""Gaussian and Poisson models beside hmmlearn and pylibhmm, and given scores beside librosa.

The peers are timed on one call with the rows in memory, and our tools as whole processes that read
.npy. Each side has one thread.
"""

import importlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from hmmlearn.hmm import GaussianHMM, PoissonHMM
from threadpoolctl import threadpool_limits

from benchmark import peers
from benchmark.harness import Bench, Call, Command, Row, Workload, capture, process, run
from benchmark.hmm import Ints, read_text

STAY = 0.98
ITERATIONS = 10


@dataclass(frozen=True)
class Shape:
    kind: str
    """poisson, diag or full."""
    states: int
    columns: int
    length: int

    def model(self) -> dict[str, Any]:
        """The states overlap, so that the path is not plain from each row alone."""
        rng = np.random.default_rng(self.states)
        size = self.states, self.columns
        emission: dict[str, Any] = {"type": "poisson" if self.kind == "poisson" else "gaussian"}
        if self.kind == "poisson":
            emission["rates"] = rng.uniform(2, 40, size).tolist()
        else:
            emission["means"] = rng.normal(0, 2, size).tolist()
        if self.kind == "diag":
            emission["variances"] = rng.uniform(0.5, 2, size).tolist()
        if self.kind == "full":
            roots = rng.normal(0, 0.5, (*size, self.columns))
            emission["covariances"] = (
                roots @ roots.transpose(0, 2, 1) + np.eye(self.columns) / 2
            ).tolist()
        moves = np.where(np.eye(self.states), STAY, (1 - STAY) / (self.states - 1))
        return {
            "start": [1 / self.states] * self.states,
            "transition": moves.tolist(),
            "emission": emission,
        }

    def in_hmmlearn(self) -> Any:
        model = self.model()
        settings = {
            "init_params": "",
            "implementation": "scaling",
            "n_iter": ITERATIONS,
            "tol": -np.inf,
        }
        if self.kind == "poisson":
            peer = PoissonHMM(self.states, **settings)
        else:
            peer = GaussianHMM(self.states, self.kind, covars_prior=0, **settings)
        for name, table in tables_of(model).items():
            setattr(peer, name, np.array(table))
        return peer


def tables_of(model: dict[str, Any]) -> dict[str, Any]:
    """By hmmlearn's names."""
    names = {
        "start": "startprob_",
        "transition": "transmat_",
        "rates": "lambdas_",
        "means": "means_",
    }
    names |= {"variances": "_covars_", "covariances": "_covars_"}
    return {names[key]: table for key, table in (model | model["emission"]).items() if key in names}


def decoding(bench: Bench, *arguments: str | float | Path) -> Command:
    return [
        "hmm-viterbi",
        *arguments,
        "-j",
        1,
        "--format",
        "chunks",
        "-o",
        bench.work / "path.chunks",
    ]


def our_path(bench: Bench) -> Ints:
    run(["hmm-chunk", "--unchunk", bench.work / "path.chunks"], bench.work / "path.txt")
    return read_text(bench.work / "path.txt")


def measured(name: str, shape: Shape) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        model = bench.prepared(f"{name}.json", lambda to: to.write_text(json.dumps(shape.model())))
        sample: Command = ["hmm-sample", model, "-l", shape.length, "--format", "npy"]
        data = bench.prepared(f"{name}.npy", lambda to: run(sample, to))
        rows = np.load(data).astype(np.int64 if shape.kind == "poisson" else np.float64)
        fitted = bench.work / f"{name}-fitted.json"
        flags: Command = ["--iterations", ITERATIONS, "--tolerance", 0, "-j", 1, "-o", fitted]
        peer_decoding = Call(lambda: shape.in_hmmlearn().decode(rows)[1])
        peer_training = Call(lambda: shape.in_hmmlearn().fit(rows))
        with threadpool_limits(1):
            decoded, peer_decoded = bench.race(process(decoding(bench, model, data)), peer_decoding)
            totals = bench.race(
                process(["hmm-train", data, "--init", model, *flags]), peer_training
            )
        iterated, peer_iterated = (seconds / ITERATIONS for seconds in totals)

        hmmlearn, target, path = (
            peers.library("hmmlearn"),
            5 if shape.states <= 4 else 10,
            our_path(bench),
        )
        is_same = np.array_equal(path, peer_decoding.answer)
        yield Row("decoding", hmmlearn, 1, decoded, peer_decoded, target, "same path", is_same)
        ours = tables_of(json.loads(fitted.read_text()))
        is_near = all(
            np.allclose(ours[key], getattr(peer_training.answer, key), 0, 1e-8) for key in ours
        )
        yield Row(
            "iteration",
            hmmlearn,
            1,
            iterated,
            peer_iterated,
            target,
            "parameters within 1e-8",
            is_near,
        )

        rival, saved = peers.libhmm(bench), bench.work / "path-of-libhmm.npy"
        laps = [capture([*rival.command, model, data, 1, saved]).stdout.split() for _ in range(2)]
        rival_decoded, rival_iterated = np.array(laps, np.float64).min(axis=0).tolist()
        yield Row(
            "decoding",
            rival.name,
            1,
            decoded,
            rival_decoded,
            1,
            "same path",
            np.array_equal(path, np.load(saved)),
        )
        yield Row("iteration", rival.name, 1, iterated, rival_iterated, 1, "", True)

    return workload


def given(name: str, states: int, length: int) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        peer = peers.from_pypi("librosa")
        sequence = importlib.import_module("librosa.sequence")
        rng = np.random.default_rng(states)
        data = bench.prepared(f"{name}.npy", lambda to: np.save(to, rng.random((length, states))))
        scores, moves = np.ascontiguousarray(np.load(data).T), sequence.transition_loop(states, 0.9)
        sequence.viterbi(np.ascontiguousarray(scores[:, :10]), moves)  # It compiles itself.
        theirs = Call(lambda: sequence.viterbi(scores, moves))
        seconds, peer_seconds = bench.race(process(decoding(bench, "--stay", 0.9, data)), theirs)
        yield Row(
            "",
            peer,
            1,
            seconds,
            peer_seconds,
            10,
            "same path",
            np.array_equal(our_path(bench), theirs.answer),
        )

    return workload


SHAPES = {
    "gaussian-3": Shape("diag", 3, 1, 6_000_000),
    "gaussian-8": Shape("diag", 8, 4, 2_000_000),
    "gaussian-8-full": Shape("full", 8, 4, 2_000_000),
    "gaussian-32": Shape("diag", 32, 13, 300_000),
    "poisson-4": Shape("poisson", 4, 1, 4_000_000),
}
FRAMES = {8: 4_000_000, 64: 200_000, 360: 10_000}
WORKLOADS: dict[str, Workload] = {name: measured(name, shape) for name, shape in SHAPES.items()} | {
    f"scores-{states}": given(f"scores-{states}", states, length)
    for states, length in FRAMES.items()
}
