"""Viterbi decoding of one long sequence, beside hmmlearn.

hmmlearn is timed on `decode` alone, with the symbols in memory; hmm-viterbi as a whole process.
"""

import filecmp
import json
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from hmmlearn.hmm import CategoricalHMM
from numpy.typing import NDArray

from benchmark.harness import Bench, Contestant, Row, Workload, process, run

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Model:
    start: Floats
    transition: Floats
    emission: Floats

    @staticmethod
    def random(states: int, symbols: int, rng: np.random.Generator) -> "Model":
        """A dense model that stays in a state with probability about 0.9."""
        stay = rng.uniform(0.88, 0.92, states)
        moves = rng.exponential(size=(states, states)) * (1 - np.eye(states))
        moves *= ((1 - stay) / moves.sum(axis=1))[:, None]
        emission = rng.dirichlet(np.ones(symbols), states)
        return Model(rng.dirichlet(np.ones(states)), moves + np.diag(stay), emission)

    def sample(self, length: int, rng: np.random.Generator) -> Ints:
        """Draws the states a visit at a time, which is quick enough in Python."""
        stay = self.transition.diagonal()
        moves = (self.transition - np.diag(stay)) / (1 - stay)[:, None]
        visits = int(1.5 * length * (1 - stay.min())) + 100
        successors = [draw_for_ever(row, rng) for row in moves]
        state = int(rng.choice(len(stay), p=self.start))
        visited = np.array([state] + [state := next(successors[state]) for _ in range(visits)])
        path = np.repeat(visited, rng.geometric(1 - stay[visited]))[:length]

        symbols = np.empty(length, dtype=np.int64)
        for state, row in enumerate(self.emission):
            here = path == state
            symbols[here] = rng.choice(len(row), size=int(here.sum()), p=row)
        return symbols

    def score(self, symbols: Ints, path: Ints) -> float:
        """The log probability of a path, summed from counts so that little rounding builds up."""

        def total(table: Floats, rows: Ints, columns: Ints) -> float:
            counts = np.bincount(rows * table.shape[1] + columns, minlength=table.size)
            return float(counts @ np.log(table).ravel())

        moves = total(self.transition, path[:-1], path[1:])
        return math.log(self.start[path[0]]) + moves + total(self.emission, path, symbols)


class Peer:
    """hmmlearn as a contestant, which keeps the path it found."""

    def __init__(self, model: Model, symbols: Ints) -> None:
        states, features = model.emission.shape
        self.hmm = CategoricalHMM(n_components=states, n_features=features)
        self.hmm.startprob_ = model.start
        self.hmm.transmat_ = model.transition
        self.hmm.emissionprob_ = model.emission
        self.symbols = symbols.reshape(-1, 1)

    def __call__(self) -> float:
        start = time.perf_counter()
        self.path: Ints = self.hmm.decode(self.symbols)[1]
        return time.perf_counter() - start


def draw_for_ever(probabilities: Floats, rng: np.random.Generator) -> Iterator[int]:
    while True:
        yield from rng.choice(len(probabilities), size=1024, p=probabilities).tolist()


def write_text(symbols: Ints, path: Path) -> None:
    words = np.array([f"{symbol} ".encode() for symbol in range(symbols.max() + 1)])
    path.write_bytes(words[symbols].tobytes().replace(b"\0", b"")[:-1] + b"\n")


def read_text(path: Path) -> Ints:
    return np.fromstring(path.read_bytes(), dtype=np.int64, sep=" ")


def viterbi(states: int, alphabet: int, length: int, target: float | None = None) -> Workload:
    name = f"viterbi-{states}"

    def workload(bench: Bench) -> Iterator[Row]:
        rng = np.random.default_rng(states)
        model = Model.random(states, alphabet, rng)
        fields = json.dumps({key: table.tolist() for key, table in vars(model).items()})
        model_file = bench.prepared(f"{name}.json", lambda path: path.write_text(fields))
        text = bench.prepared(f"{name}.txt", lambda to: write_text(model.sample(length, rng), to))
        chunks = bench.prepared(f"{name}.chunks", lambda to: run(["hmm-chunk", text, "-o", to]))
        symbols = read_text(text)

        def output(form: str, threads: int) -> Path:
            return bench.work / f"{name}-decoded-{threads}.{form}"

        def ours(form: str, threads: int) -> Contestant:
            source = chunks if form == "chunks" else text
            flags = ["--format", form, "-j", str(threads), "-o", str(output(form, threads))]
            return process(["hmm-viterbi", model_file, source, *flags])

        peer = Peer(model, symbols)
        entries = [("chunks", 1), ("chunks", 2), ("text", 2)]
        peer_seconds, *our_seconds = bench.race(peer, *(ours(*entry) for entry in entries))

        decoded = output("text", 2)
        scores = [model.score(symbols, path) for path in (read_text(decoded), peer.path)]
        for (form, threads), seconds in zip(entries, our_seconds, strict=True):
            as_text = output(form, threads)
            if form == "chunks":
                as_text = bench.work / f"{name}-unchunked.text"
                run(["hmm-chunk", "--unchunk", output(form, threads), "-o", as_text])
            same_path = filecmp.cmp(as_text, decoded, shallow=False)
            yield Row(
                workload=name if form == "chunks" else f"{name}, text",
                peer="hmmlearn",
                threads=threads,
                our_seconds=seconds,
                peer_seconds=peer_seconds,
                target=target if form == "chunks" else None,
                answer="path scores within 1e-9",
                agrees=same_path and math.isclose(scores[0], scores[1], rel_tol=1e-9),
            )

    return workload


# Each sequence takes hmmlearn about five seconds or more.
WORKLOADS: dict[str, Workload] = {
    "viterbi-2": viterbi(2, 4, 100_000_000),
    "viterbi-8": viterbi(8, 4, 30_000_000, target=3),
    "viterbi-16": viterbi(16, 32, 12_000_000),
    "viterbi-64": viterbi(64, 64, 2_000_000),
    "viterbi-256": viterbi(256, 256, 60_000),
}
