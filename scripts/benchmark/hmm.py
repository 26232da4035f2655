"""Hidden Markov models, sequences drawn from them, and the same models in hmmlearn."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from hmmlearn.hmm import CategoricalHMM
from numpy.typing import NDArray

from benchmark.harness import Call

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

    def score(self, symbols: Ints, path: Ints, lengths: Ints | None = None) -> float:
        """The log probability of paths, summed from counts so that little rounding builds up."""

        def total(table: Floats, rows: Ints, columns: Ints) -> float:
            counts = np.bincount(rows * table.shape[1] + columns, minlength=table.size)
            return float(counts[counts > 0] @ np.log(table.ravel()[counts > 0]))

        is_first = np.zeros(len(path), dtype=bool)
        is_first[0 if lengths is None else np.cumsum(lengths) - lengths] = True
        goes_on = ~is_first[1:]
        starts = float(np.log(self.start[path[is_first]]).sum())
        moves = total(self.transition, path[:-1][goes_on], path[1:][goes_on])
        return starts + moves + total(self.emission, path, symbols)

    def write(self, path: Path, symbols: str | None = None) -> None:
        """As JSON, with the transitions in the sparse form if most are impossible."""
        fields = {key: table.tolist() for key, table in vars(self).items()}
        if np.count_nonzero(self.transition) < self.transition.size / 8:
            fields["transition"] = [
                {str(to): row[to] for to in np.flatnonzero(row)} for row in self.transition
            ]
        if symbols is not None:
            fields["symbols"] = list(symbols)
        path.write_text(json.dumps(fields))

    def in_hmmlearn(self, **settings: object) -> CategoricalHMM:
        states, symbols = self.emission.shape
        peer = CategoricalHMM(states, n_features=symbols, init_params="", **settings)
        peer.startprob_ = self.start.copy()
        peer.transmat_ = self.transition.copy()
        peer.emissionprob_ = self.emission.copy()
        return peer

    def hmmlearn_decoding(self, symbols: Ints, lengths: Ints | None) -> Call[Ints]:
        """A contestant that is timed on `decode` alone, and whose answer is the path."""
        peer, column = self.in_hmmlearn(), symbols.reshape(-1, 1)
        return Call(lambda: peer.decode(column, lengths)[1])


def draw_for_ever(probabilities: Floats, rng: np.random.Generator) -> Iterator[int]:
    while True:
        yield from rng.choice(len(probabilities), size=1024, p=probabilities).tolist()


def write_text(symbols: Ints, path: Path, lengths: Ints | None = None) -> None:
    """One line, or one of each length."""
    count = symbols.max() + 1
    words = np.array([f"{symbol}{end}".encode() for end in " \n" for symbol in range(count)])
    codes = symbols.copy()
    codes[-1 if lengths is None else np.cumsum(lengths) - 1] += count
    path.write_bytes(words[codes].tobytes().replace(b"\0", b""))


def read_text(path: Path) -> Ints:
    return np.fromstring(path.read_bytes(), dtype=np.int64, sep=" ")
