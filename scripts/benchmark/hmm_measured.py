"""Gaussian and Poisson models beside hmmlearn and pylibhmm, and given scores beside librosa.

The peers are timed on one call with the rows in memory, and our tools as whole processes that read
.npy. Each side has one thread. Training is ten iterations, or for pylibhmm ten times one.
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
from benchmark.harness import (
    Bench,
    Command,
    Contestant,
    Row,
    UserCall,
    Workload,
    in_scratch,
    lengthen,
    process,
    run,
)
from benchmark.hmm import Ints, Libhmm, describe_scaling, read_text, sample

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


def decoding(data: Path, *model: str | float | Path) -> Command:
    output = data.with_name("path.chunks")
    return ["hmm-viterbi", *model, data, "-j", 1, "--format", "chunks", "-o", output]


def our_path(data: Path, *model: str | float | Path) -> Ints:
    run(["hmm-viterbi", *model, data, "--format", "text"], data.with_name("path.txt"))
    return read_text(data.with_name("path.txt"))


def measured(shape: Shape) -> Workload:
    def measure(bench: Bench, folder: Path) -> Iterator[Row]:
        model, part, whole = folder / "model.json", folder / "part.npy", folder / "whole.npy"
        model.write_text(json.dumps(shape.model()))
        sample(model, shape.length, part)
        rows = np.load(part).astype(np.int64 if shape.kind == "poisson" else np.float64)
        hmmlearn, libhmm = peers.library("hmmlearn"), Libhmm(bench, model, rows)
        target = 5 if shape.states <= 4 else 10

        def race(ours: Contestant, *theirs: Contestant) -> tuple[float, list[float], str]:
            times = lengthen(lambda times: sample(model, times * shape.length, whole), ours)
            with threadpool_limits(1):
                mine, *others = bench.race(ours, *theirs)
            return mine, [times * seconds for seconds in others], describe_scaling(times)

        decoder = UserCall(lambda: shape.in_hmmlearn().decode(rows)[1])
        mine, (first, second), notes = race(process(decoding(whole, model)), decoder, libhmm.decode)
        path = our_path(part, model)
        is_same = np.array_equal(path, decoder.answer)
        yield Row("decoding", hmmlearn, 1, mine, first, target, "same path", is_same, notes)
        is_same = np.array_equal(path, libhmm.path())
        yield Row("decoding", libhmm.name, 1, mine, second, 1, "same path", is_same, notes)

        fitted = folder / "fitted.json"
        flags: Command = ["--init", model, "--iterations", ITERATIONS, "--tolerance", 0, "-j", 1]
        trainer = UserCall(lambda: shape.in_hmmlearn().fit(rows))
        training = process(["hmm-train", whole, *flags, "-o", fitted])
        mine, (first, second), notes = race(training, trainer, libhmm.iterate)
        run(["hmm-train", part, *flags, "-o", fitted])
        tables = tables_of(json.loads(fitted.read_text())).items()
        is_near = all(np.allclose(x, getattr(trainer.answer, key), 0, 1e-8) for key, x in tables)
        verdict = "parameters within 1e-8", is_near
        yield Row("training", hmmlearn, 1, mine, first, target, *verdict, notes)
        yield Row("training", libhmm.name, 1, mine, ITERATIONS * second, 1, "", True, notes)

    return in_scratch(measure)


def given(states: int, length: int) -> Workload:
    def measure(bench: Bench, folder: Path) -> Iterator[Row]:
        peer = peers.from_pypi("librosa")
        sequence = importlib.import_module("librosa.sequence")
        rng, part, whole = np.random.default_rng(states), folder / "part.npy", folder / "whole.npy"
        np.save(part, rng.random((length, states)))
        scores, moves = np.ascontiguousarray(np.load(part).T), sequence.transition_loop(states, 0.9)
        sequence.viterbi(np.ascontiguousarray(scores[:, :10]), moves)  # It compiles itself.
        ours = process(decoding(whole, "--stay", 0.9))
        times = lengthen(lambda times: np.save(whole, rng.random((times * length, states))), ours)
        theirs = UserCall(lambda: sequence.viterbi(scores, moves))
        seconds, peer_seconds = bench.race(ours, theirs)
        verdict = "same path", np.array_equal(our_path(part, "--stay", 0.9), theirs.answer)
        yield Row("", peer, 1, seconds, times * peer_seconds, 10, *verdict, describe_scaling(times))

    return in_scratch(measure)


SHAPES = {
    "gaussian-3": Shape("diag", 3, 1, 6_000_000),
    "gaussian-8": Shape("diag", 8, 4, 2_000_000),
    "gaussian-8-full": Shape("full", 8, 4, 2_000_000),
    "gaussian-32": Shape("diag", 32, 13, 300_000),
    "poisson-4": Shape("poisson", 4, 1, 4_000_000),
}
FRAMES = {8: 4_000_000, 64: 200_000, 360: 10_000}
WORKLOADS: dict[str, Workload] = {name: measured(shape) for name, shape in SHAPES.items()}
WORKLOADS |= {f"scores-{states}": given(states, length) for states, length in FRAMES.items()}
