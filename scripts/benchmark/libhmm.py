"""Times pylibhmm, in the Python that has it. It prints its user CPU seconds on standard error.

libhmm.py MODEL.json DATA.npz PATH.npy  decodes the arrays `rows` and `lengths`, and saves the path
libhmm.py MODEL.json DATA.npz           trains for one iteration
"""

import importlib
import json
import resource
import sys
from pathlib import Path
from typing import Any

import numpy as np

peer = importlib.import_module("pylibhmm")


def user_seconds() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_utime


def distribution(emission: Any, state: int) -> Any:
    if isinstance(emission, list):
        discrete = peer.Discrete(len(emission[state]))
        for symbol, probability in enumerate(emission[state]):
            discrete.set_probability(symbol, probability)
        return discrete
    if emission["type"] == "poisson":
        return peer.Poisson(emission["rates"][state][0])
    means = np.array(emission["means"][state])
    if means.size == 1:
        return peer.Gaussian(means[0], emission["variances"][state][0] ** 0.5)
    is_full = "covariances" in emission
    gaussian = (peer.FullCovGaussian if is_full else peer.DiagonalGaussian)(means.size)
    gaussian.set_parameters(
        means, np.array(emission["covariances" if is_full else "variances"][state])
    )
    return gaussian


def chain_of(model: dict[str, Any], is_wide: bool) -> Any:
    states = range(len(model["start"]))
    chain = (peer.HmmMV if is_wide else peer.Hmm)(len(states))
    chain.set_pi(model["start"])
    chain.set_trans(
        [
            row if isinstance(row, list) else [row.get(str(to), 0) for to in states]
            for row in model["transition"]
        ]
    )
    for state in states:
        chain.set_distribution(state, distribution(model["emission"], state))
    return chain


def main(model_path: str, data_path: str, output: str | None = None) -> float:
    data = np.load(data_path)
    rows = data["rows"].astype(np.float64)
    is_wide = rows.shape[1] > 1
    sequences = np.split(rows if is_wide else rows.ravel(), np.cumsum(data["lengths"])[:-1])
    chain = chain_of(json.loads(Path(model_path).read_text()), is_wide)
    if output is None:
        trainer = (peer.MVBaumWelchTrainer if is_wide else peer.BaumWelchTrainer)(chain, sequences)
        start = user_seconds()
        trainer.train()
        return user_seconds() - start

    seconds, paths = 0.0, []
    for sequence in sequences:
        start = user_seconds()
        decoder = (peer.MVViterbiCalculator if is_wide else peer.ViterbiCalculator)(chain, sequence)
        # Making the decoder decodes. The wide one can only hand its path over by decoding again.
        seconds += user_seconds() - start
        paths.append(decoder.decode())
    np.save(output, np.concatenate(paths))
    return seconds


if __name__ == "__main__":
    print(f"{main(*sys.argv[1:]):.4f} s", file=sys.stderr)
