"""Hidden Markov models, their data, and the same models in the peers.

The peers hold a value for each state at each step, so most inputs that take us a second are more
than their memory or anyone's patience allows. Their time is linear in the length, so they get a
shorter input from the same model, on which the answers are compared, and their time is scaled up.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from hmmlearn.hmm import CategoricalHMM
from numpy.typing import NDArray

from benchmark import peers
from benchmark.harness import Bench, Command, SelfTimed, UserCall, run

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

    def hmmlearn_decoding(self, symbols: Ints, lengths: Ints | None) -> UserCall[Ints]:
        """A contestant that is timed on `decode` alone, and whose answer is the path."""
        peer, column = self.in_hmmlearn(), symbols.reshape(-1, 1)
        return UserCall(lambda: peer.decode(column, lengths)[1])


class Libhmm:
    """pylibhmm's contestants, on a model's file and rows in memory."""

    def __init__(
        self, bench: Bench, model: Path, rows: NDArray[Any], lengths: Ints | None = None
    ) -> None:
        program, data = peers.libhmm(bench), bench.work / "rows-for-libhmm.npz"
        rows = rows.reshape(len(rows), -1)
        np.savez(data, rows=rows, lengths=[len(rows)] if lengths is None else lengths)
        self.name, self.saved = program.name, bench.work / "path-of-libhmm.npy"
        self.decode = SelfTimed([*program.command, model, data, self.saved])
        self.iterate = SelfTimed([*program.command, model, data])

    def path(self) -> Ints:
        return np.asarray(np.load(self.saved), np.int64)


def sample(model: Path, length: int, to: Path, *flags: str | int) -> None:
    """The format follows the name, unless the flags give one."""
    command: Command = ["hmm-sample", model, "--length", length, *flags]
    run([*command, "-o", to])


def describe_scaling(times: int) -> str:
    return f"the peer is scaled from 1/{times:,}" if times > 1 else ""


def read_text(path: Path) -> Ints:
    return np.fromstring(path.read_bytes(), dtype=np.int64, sep=" ")
