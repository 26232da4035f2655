"""GaussianHMM and PoissonHMM beside hmmlearn's classes, its own tests and the hmm- tools."""

import json
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hmmlearn import hmm as hmmlearn
from latent import hmm
from numpy.testing import assert_allclose, assert_array_equal
from planted_topics import tool
from sklearn.base import clone

KINDS = "spherical", "diag", "full", "tied", "poisson"
LENGTHS = [700, 1, 2, 297]
STATES, COLUMNS = 3, 2


def drawn(module, kind, seed=0, **arguments):
    """The same model in either package, for one seed."""
    rng = np.random.default_rng(seed)
    if kind == "poisson":
        model = module.PoissonHMM(STATES, **arguments)
        model.lambdas_ = rng.uniform(1, 20, (STATES, COLUMNS))
    else:
        model = module.GaussianHMM(STATES, kind, **{"covars_prior": 0} | arguments)
        model.means_ = rng.normal(0, 2, (STATES, COLUMNS))
        roots = rng.normal(size=(STATES, COLUMNS, COLUMNS))
        full = roots @ roots.transpose(0, 2, 1) + np.eye(COLUMNS)
        shaped = {"spherical": full[:, 0, 0], "diag": full[:, 0] ** 2 + 1, "tied": full[0]}
        model.covars_ = shaped.get(kind, full)
    model.startprob_ = rng.dirichlet(np.ones(STATES))
    model.transmat_ = (rng.dirichlet(np.ones(STATES), STATES) + 4 * np.eye(STATES)) / 5
    return model


def sample(kind, length=1000):
    return drawn(hmm, kind).sample(length, random_state=0)[0]


def tables(model):
    names = "startprob_", "transmat_", "lambdas_", "means_", "_covars_"
    return [getattr(model, name) for name in names if hasattr(model, name)]


def test_passes_hmmlearns_own_tests():
    """But for one, which wants the error that hmmlearn raises when its scaling underflows."""
    modules = [f"hmmlearn.tests.test_{kind}_hmm" for kind in ("categorical", "gaussian", "poisson")]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "as_hmmlearn", "-p", "no:cacheprovider"]
    path = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    report = subprocess.run(
        [*command, "--pyargs", *modules],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
        check=False,
    ).stdout
    assert re.findall(r"^FAILED \S*::(\S+)", report, re.MULTILINE) == [
        "test_underflow_from_scaling[scaling]"
    ], report
    assert int(re.findall(r"(\d+) passed", report)[0]) > 120


@pytest.mark.parametrize("kind", KINDS)
def test_answers_as_hmmlearn_does(kind):
    X, ours, theirs = sample(kind), drawn(hmm, kind), drawn(hmmlearn, kind)
    for method in ("score", "aic", "bic", "predict", "predict_proba"):
        answers = [getattr(model, method)(X, LENGTHS) for model in (ours, theirs)]
        assert_allclose(*answers, rtol=1e-8, atol=1e-14, err_msg=method)
    assert ours.decode(X)[0] == pytest.approx(theirs.decode(X)[0], rel=1e-11)
    assert ours.sample(5)[0].dtype == theirs.sample(5)[0].dtype
    if kind != "poisson":
        assert_allclose(ours.covars_, theirs.covars_)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("held", ["", "st", "mlc", "c"])
def test_iterates_as_hmmlearn_does(kind, held):
    params = "".join(set("stl" if kind == "poisson" else "stmc") - set(held))
    settings = {"n_iter": 6, "tol": -np.inf, "init_params": "", "params": params}
    if kind != "poisson" and held:
        settings |= {"means_prior": 1, "means_weight": 3, "covars_prior": 0.5, "covars_weight": 7}
    ours, theirs = (
        drawn(module, kind, 1, **settings).fit(sample(kind), LENGTHS) for module in (hmm, hmmlearn)
    )
    for table, expected in zip(tables(ours), tables(theirs), strict=True):
        assert_allclose(table, expected, rtol=1e-7, atol=1e-10)
    assert_allclose(ours.monitor_.history, theirs.monitor_.history, rtol=1e-10)


@pytest.mark.parametrize("kind", KINDS)
def test_finds_the_model_that_drew_the_data_although_a_fifth_is_missing(kind):
    truth, X = drawn(hmm, kind), sample(kind, 30_000).astype(np.float64)
    X[np.random.default_rng(0).random(X.shape) < 0.2] = np.nan
    fitted = clone(truth).set_params(random_state=0).fit(X)
    assert 0 < fitted.score(X) - truth.score(X) < 30
    means = tables(truth)[2]
    assert_allclose(tables(fitted)[2], means[np.argsort(means[:, 0])], atol=0.3)


def test_variances_are_taken_about_means_that_are_held():
    """hmmlearn gathers no weights then, so it cannot be the judge."""
    X, model = sample("full"), hmm.GaussianHMM(1, "full", params="c", init_params="stc")
    model.means_ = [[3, -1]]
    deviations = X - model.means_
    assert_allclose(model.fit(X).covars_[0], deviations.T @ deviations / len(X))


def test_training_with_missing_values_ends_at_a_maximum():
    X = sample("full")
    X[np.random.default_rng(0).random(X.shape) < 0.3] = np.nan
    model = drawn(hmm, "full", init_params="", tol=1e-9).fit(X)
    best = model.score(X)
    for step in (-0.01, 0.01):
        for nudge in ([[0, step], [step, 0]], [[step, 0], [0, 0]]):
            other = pickle.loads(pickle.dumps(model))
            other.covars_ = model.covars_ + nudge
            assert other.score(X) < best


@pytest.mark.parametrize(
    ("kind", "flags"), [("full", ["gaussian", "--covariance", "full"]), ("poisson", ["poisson"])]
)
@pytest.mark.parametrize("order", "CF")
def test_shares_its_files_and_its_seeds_with_the_tools(kind, flags, order, tmp_path):
    X, data, ours, theirs = (
        sample(kind),
        tmp_path / "x.npy",
        tmp_path / "a.json",
        tmp_path / "b.json",
    )
    np.save(data, np.asarray(X, order=order))
    model = clone(drawn(hmm, kind)).set_params(random_state=3).fit(X)
    model.save(ours)
    tool("hmm-train", data, "--emission", *flags, "--states", STATES, "--seed", 3, "-o", theirs)
    expected = json.loads(theirs.read_text())
    del expected["provenance"]
    assert json.loads(ours.read_text()) == expected
    theirs.write_text(json.dumps(json.loads(ours.read_text()) | {"labels": ["a", "a", "b"]}))
    type(model).load(theirs).save(ours)
    assert json.loads(ours.read_text()) == json.loads(theirs.read_text())
    assert_array_equal(type(model).load(ours).predict(X), model.predict(X))
    with pytest.raises(ValueError, match="cannot take"):
        hmm.CategoricalHMM.load(ours)


@pytest.mark.parametrize(
    ("kind", "X", "message"),
    [
        ("diag", [0, 1], "shape"),
        ("diag", [[0, 1, 2]], "3 values"),
        ("diag", [[0, 1], [np.inf, 0]], r"at \[1, 0\]: inf"),
        ("diag", [[0, 1], [1e30, 0]], "index 1: no path"),
        ("poisson", [[0, 1.5]], "not a count"),
        ("poisson", [[0, -1]], "not a count"),
    ],
)
def test_refuses_bad_input(kind, X, message):
    with pytest.raises(ValueError, match=message):
        drawn(hmm, kind).predict(X)
