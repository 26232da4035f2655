"""hmm-viterbi beside hmmlearn. They break ties differently, so paths are compared by score."""

import json
import subprocess

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

SYMBOLS = 5
TRANSITION_MASKS = {
    "dense": lambda n: np.ones((n, n)),
    "sticky": lambda n: 1 + 1e4 * n * np.eye(n),
    "left-to-right": lambda n: np.triu(np.ones((n, n))),
    "ring": lambda n: np.eye(n) + np.roll(np.eye(n), 1, axis=1),
}


def random_model(shape, states, rng):
    model = CategoricalHMM(n_components=states, n_features=SYMBOLS)
    weights = rng.random((states, states)) * TRANSITION_MASKS[shape](states)
    model.startprob_ = rng.dirichlet(np.ones(states))
    model.transmat_ = weights / weights.sum(axis=1, keepdims=True)
    model.emissionprob_ = rng.dirichlet(np.ones(SYMBOLS), states)
    return model


def log_probability(model, symbols, path):
    moves = np.log(model.transmat_[path[:-1], path[1:]]).sum()
    emissions = np.log(model.emissionprob_[path, symbols]).sum()
    return np.log(model.startprob_[path[0]]) + moves + emissions


@pytest.mark.parametrize("shape", TRANSITION_MASKS)
@pytest.mark.parametrize("states", [2, 8, 45])
def test_paths_score_as_well_as_hmmlearns(shape, states, tmp_path):
    rng = np.random.default_rng(states)
    model = random_model(shape, states, rng)
    sequences = [rng.integers(SYMBOLS, size=length) for length in (1, 2, 30, 1_000_000 // states)]

    # The way to bring a model from hmmlearn that docs/sequences.md shows.
    fields = {
        "start": model.startprob_.tolist(),
        "transition": model.transmat_.tolist(),
        "emission": model.emissionprob_.tolist(),
    }
    (tmp_path / "model.json").write_text(json.dumps(fields))
    text = "".join(" ".join(map(str, symbols)) + "\n" for symbols in sequences)
    command = ["hmm-viterbi", tmp_path / "model.json", "-j", "2"]
    lines = subprocess.check_output(command, input=text, text=True).splitlines()

    for symbols, line in zip(sequences, lines, strict=True):
        path = np.array(line.split(), dtype=int)
        best, _ = model.decode(symbols.reshape(-1, 1))
        assert log_probability(model, symbols, path) == pytest.approx(best, rel=1e-9)
