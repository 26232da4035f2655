"""The hmm- tools beside hmmlearn. They break ties differently, so paths are compared by score."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from numpy.typing import NDArray

Ints = NDArray[np.int64]

MANUAL = Path(__file__).parents[2] / "docs" / "migrating.md"
SYMBOLS = 5
TRANSITION_MASKS = {
    "dense": lambda n: np.ones((n, n)),
    "sticky": lambda n: 1 + 1e4 * n * np.eye(n),
    "left-to-right": lambda n: np.triu(np.ones((n, n))),
    "ring": lambda n: np.eye(n) + np.roll(np.eye(n), 1, axis=1),
}
each_shape = pytest.mark.parametrize("shape", TRANSITION_MASKS)
each_size = pytest.mark.parametrize("states", [2, 8, 27])


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def exported_model(shape: str, states: int, rng: np.random.Generator) -> CategoricalHMM:
    """A random model, which the manual's own snippet writes to model.json."""
    model = CategoricalHMM(n_components=states, n_features=SYMBOLS, init_params="")
    weights = rng.random((states, states)) * TRANSITION_MASKS[shape](states)
    model.startprob_ = rng.dirichlet(np.ones(states))
    model.transmat_ = weights / weights.sum(axis=1, keepdims=True)
    model.emissionprob_ = rng.dirichlet(np.ones(SYMBOLS), states)
    snippet = re.findall(r"```python\n(import json\n.*?)```", MANUAL.read_text(), re.DOTALL)[0]
    exec(snippet[snippet.index("fields = ") :], {"model": model, "json": json, "np": np})
    return model


def run(command: str, sequences: list[Ints]) -> str:
    text = "".join(" ".join(map(str, symbols)) + "\n" for symbols in sequences)
    return subprocess.check_output([*command.split(), "-j", "2"], input=text, text=True)


def log_probability(model: CategoricalHMM, symbols: Ints, path: Ints) -> float:
    moves = np.log(model.transmat_[path[:-1], path[1:]]).sum()
    emissions = np.log(model.emissionprob_[path, symbols]).sum()
    return float(np.log(model.startprob_[path[0]]) + moves + emissions)


def dense(row: list[float] | dict[str, float], size: int) -> list[float]:
    return row if isinstance(row, list) else [row.get(str(i), 0) for i in range(size)]


@each_shape
@pytest.mark.parametrize("states", [2, 8, 45])
def test_paths_score_as_well_as_hmmlearns(shape: str, states: int) -> None:
    rng = np.random.default_rng(states)
    model = exported_model(shape, states, rng)
    sequences = [rng.integers(SYMBOLS, size=length) for length in (1, 2, 30, 1_000_000 // states)]
    lines = run("hmm-viterbi model.json", sequences).splitlines()

    for symbols, line in zip(sequences, lines, strict=True):
        path = np.array(line.split(), dtype=int)
        best, _ = model.decode(symbols.reshape(-1, 1))
        assert log_probability(model, symbols, path) == pytest.approx(best, rel=1e-9)


@each_shape
@each_size
def test_likelihoods_and_posteriors(shape: str, states: int) -> None:
    rng = np.random.default_rng(states)
    model = exported_model(shape, states, rng)
    sequences = [
        rng.integers(SYMBOLS, size=length)
        for length in (1, 30, {2: 70_000, 8: 33_000, 27: 2_000}[states])
    ]
    by_path = run("hmm-viterbi model.json --scores", sequences).splitlines()
    by_posterior = run("hmm-viterbi model.json --scores --posterior", sequences).splitlines()

    for symbols, path_line, line in zip(sequences, by_path, by_posterior, strict=True):
        likelihood, posteriors = model.score_samples(symbols.reshape(-1, 1))
        chosen, confidences, score = (np.array(field.split(), float) for field in line.split("\t"))
        for ours in (score[0], float(path_line.split("\t")[-1])):
            assert ours == pytest.approx(likelihood, rel=1e-9, abs=1e-6)
        for ours in (confidences, posteriors[np.arange(len(symbols)), chosen.astype(int)]):
            np.testing.assert_allclose(ours, posteriors.max(axis=1), atol=2e-6)


@each_shape
@each_size
def test_training_from_the_same_start(shape: str, states: int) -> None:
    rng = np.random.default_rng(states)
    model = exported_model(shape, states, rng)
    lengths = [1, 2, {2: 70_000, 8: 3_000, 27: 500}[states], *[20] * 30]
    sequences = [rng.integers(SYMBOLS, size=length) for length in lengths]
    flags = "--init model.json --iterations 3 --tolerance 0 --report report.tsv"
    ours = json.loads(run(f"hmm-train {flags}", sequences))
    model.set_params(n_iter=3, tol=0).fit(np.concatenate(sequences).reshape(-1, 1), lengths)

    for rows, theirs in [
        ([ours["start"]], [model.startprob_]),
        (ours["transition"], model.transmat_),
        (ours["emission"], model.emissionprob_),
    ]:
        full = [dense(row, len(theirs[0])) for row in rows]
        np.testing.assert_allclose(full, theirs, rtol=1e-5, atol=1e-12)
    likelihoods = np.loadtxt("report.tsv", delimiter="\t", skiprows=1, usecols=2)
    np.testing.assert_allclose(likelihoods[:-1], model.monitor_.history, rtol=1e-9, atol=1e-6)
