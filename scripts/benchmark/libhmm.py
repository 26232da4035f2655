"""Times pylibhmm, in the Python that has it: libhmm.py MODEL.json DATA.npy ITERATIONS PATH.npy

Prints the seconds of one decoding and of one iteration, and saves the path.
"""

import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

peer = importlib.import_module("pylibhmm")


def distribution(emission: dict[str, Any], state: int) -> Any:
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


def main(model_path: str, data_path: str, iterations: str, output: str) -> None:
    model = json.loads(Path(model_path).read_text())
    rows = np.load(data_path).astype(np.float64)
    is_wide = rows.shape[1] > 1
    rows = rows if is_wide else rows.ravel()
    chain = (peer.HmmMV if is_wide else peer.Hmm)(len(model["start"]))
    chain.set_pi(model["start"])
    chain.set_trans(model["transition"])
    for state in range(len(model["start"])):
        chain.set_distribution(state, distribution(model["emission"], state))

    start = time.perf_counter()
    decoder = (peer.MVViterbiCalculator if is_wide else peer.ViterbiCalculator)(chain, rows)
    # Making the decoder decodes. The wide one can only hand its path over by decoding again.
    decoding = time.perf_counter() - start
    np.save(output, decoder.decode())
    trainer = (peer.MVBaumWelchTrainer if is_wide else peer.BaumWelchTrainer)(chain, [rows])
    start = time.perf_counter()
    for _ in range(int(iterations)):
        trainer.train()
    print(decoding, (time.perf_counter() - start) / int(iterations))


if __name__ == "__main__":
    main(*sys.argv[1:])
